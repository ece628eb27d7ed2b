import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ask, paste, settled } from './live';
import { CLUSTERS } from '../../operations/import/clusters';
import { cli } from '../../support/cli';
import { workloadObject } from '../../support/objects';
import { ROOT, scratch } from '../../support/scratch';
import { ControlPlane } from '../support/control-plane';

let plane;
beforeAll(async () => {
  plane = await ControlPlane.start();
  for (const node of [...CLUSTERS.eks, ...CLUSTERS.kubeadm]) await plane.api.create(node);
});
afterAll(() => plane?.stop());

test('an imported cluster has no drift until it is changed by hand, and the printed commands mend that', () => {
  // Inside the repository, where the package can import itself by name.
  const folder = scratch(path.join(ROOT, 'dist'));
  fs.writeFileSync(path.join(folder, 'main.ts'), cli(['import'], { env: plane.env }).stdout);
  expect(
    spawnSync(process.execPath, ['--import', 'tsx', 'main.ts'], { cwd: folder, encoding: 'utf8' }),
  ).toMatchObject({ status: 0 });
  const drift = () => {
    const { status, findings } = ask(
      plane,
      'audit',
      '--live',
      '-f',
      path.join(folder, 'dist-pools/cluster/pools.json'),
    );
    return { status, findings, rules: findings.map(({ rule }) => rule) };
  };
  expect(drift()).toMatchObject({ status: 0, rules: [] });

  paste(plane, [
    'kubectl cordon w1',
    'kubectl taint node b hold:NoSchedule',
    'kubectl taint node db1 dedicated-',
    'kubectl label node fargate-1 debug=on',
  ]);
  const { status, rules, findings } = drift();
  expect([status, rules]).toEqual([
    1,
    ['drift-taint-missing', 'drift-taint-undeclared', 'drift-label-undeclared'],
  ]);
  paste(
    plane,
    findings.map(({ fix }) => fix.slice(fix.indexOf('kubectl'))),
  );
  expect(drift()).toMatchObject({ status: 0, rules: [] });
});

test('an agent is on just the nodes for which the real controller makes a pod', async () => {
  await plane.api.create(
    workloadObject('DaemonSet', 'logs', {
      tolerations: [{ key: 'dedicated', operator: 'Exists' }],
      nodeSelector: { 'kubernetes.io/arch': 'amd64' },
    }),
  );
  const {
    agents: [{ nodeCount, misses }],
    pools,
  } = ask(plane, 'audit');
  const covered = (await settled(plane, nodeCount)).map(({ spec }) => spec.nodeName);
  expect(misses.flatMap(({ nodes }) => nodes).sort()).toEqual(
    pools
      .flatMap(({ nodes }) => nodes)
      .filter((name) => !covered.includes(name))
      .sort(),
  );
  expect(plane.kubectl(['get', 'ds/logs', '-o', 'jsonpath={.status.desiredNumberScheduled}'])).toBe(
    String(nodeCount),
  );
});

test("the catalog in the cluster names a taint's owner", () => {
  const taints = [
    {
      taint: 'dedicated=db:NoSchedule',
      pool: 'db',
      owner: 'storage-team',
      toleration: { key: 'dedicated', operator: 'Exists' },
      nodeSelector: {},
    },
  ];
  plane.kubectl([
    '-n',
    'kube-system',
    'create',
    'configmap',
    'catalog',
    `--from-literal=catalog.json=${JSON.stringify({ formatVersion: 1, taints })}`,
  ]);
  plane.kubectl([
    '-n',
    'kube-system',
    'label',
    'configmap',
    'catalog',
    'cdk8s-placement/catalog=true',
  ]);
  expect(ask(plane, 'audit', '--taint', 'dedicated').taints).toMatchObject([
    { owners: [{ owner: 'storage-team' }] },
  ]);
});

test('what a user may not read makes the view partial, in every format', async () => {
  paste(plane, [
    'kubectl create clusterrole peek --verb=list --resource=nodes,pods',
    'kubectl create clusterrolebinding peek --clusterrole=peek --user=guest',
  ]);
  const config = JSON.parse(fs.readFileSync(plane.kubeconfig, 'utf8'));
  config.users[0].user.as = 'guest';
  const kubeconfig = path.join(scratch(), 'kubeconfig');
  fs.writeFileSync(kubeconfig, JSON.stringify(config));
  for (const command of ['audit', 'explain']) {
    expect(cli([command, '--kubeconfig', kubeconfig], { env: plane.env }).stdout).toMatch(
      /^partial view: could not read deployments/,
    );
    expect(ask(plane, command, '--kubeconfig', kubeconfig).partial).toContainEqual({
      resource: 'daemonsets.apps',
      reason: 'forbidden',
    });
  }
});
