import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as net from 'node:net';
import * as path from 'node:path';
import { dump, load } from 'js-yaml';
import { readYaml } from '../../../src/input/read-yaml';
import { RESOURCES } from '../../../src/input/resources';
import { cli, folderWith } from '../../support/cli';
import { dedicatedTo, karpenterPool, placedOn } from '../../support/input';
import { asking, nodeObject, podObject, workloadObject } from '../../support/objects';
import { ROOT } from '../../support/scratch';
import { ControlPlane, freePorts } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const STUCK = {
  nodeSelector: { dedicated: 'db' },
  containers: [{ name: 'a', image: 'a', env: [{ name: 'PASSWORD', value: 'hunter2' }] }],
};
const RBAC = path.join(ROOT, 'docs/rbac.yaml');

let plane: ControlPlane;
const run = (...args) => cli(args, { env: plane.env });
const json = (...args) => {
  const { stdout, stderr } = run(...args, '-o', 'json');
  expect(stderr).toBe('');
  return JSON.parse(stdout);
};
const names = ({ workloads }) => workloads.map(({ kind, name }) => `${kind}/${name}`).sort();

/** The flag for a copy of the kubeconfig, with these changes. */
function kubeconfig({ user = {}, cluster = {}, context = {}, top = {} }) {
  const config = JSON.parse(fs.readFileSync(plane.kubeconfig, 'utf8'));
  Object.assign(config.users[0].user, user);
  Object.assign(config.clusters[0].cluster, cluster);
  Object.assign(config.contexts[0].context, context);
  return `--kubeconfig=${path.join(folderWith({ config: { ...config, ...top } }), 'config')}`;
}

beforeAll(async () => {
  plane = await ControlPlane.start();
  const known = workloadObject('Deployment', 'known', STUCK);
  for (const object of [
    ...['shop', 'bulk'].map((name) => ({
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name },
    })),
    nodeObject('w'),
    nodeObject('d', dedicatedTo('db')),
    workloadObject('Deployment', 'stuck', STUCK),
    {
      ...known,
      metadata: { name: 'known', annotations: { 'cdk8s-placement/acknowledged': 'unschedulable' } },
    },
    workloadObject('Deployment', 'db', placedOn('db'), { namespace: 'shop', replicas: 2 }),
  ]) {
    await plane.api.create(object);
  }
  await until('the pods', async () => (await plane.api.list('/api/v1/pods')).length === 4);
  plane.kubectl(['apply', '-f', RBAC]);
  plane.kubectl([
    'create',
    'clusterrolebinding',
    'reader',
    '--clusterrole=cdk8s-placement',
    '--user=reader',
  ]);
  plane.kubectl([
    'create',
    'rolebinding',
    'tenant',
    '-n',
    'shop',
    '--clusterrole=cdk8s-placement',
    '--user=tenant',
    '--user=blind',
  ]);
  plane.kubectl(['create', 'clusterrole', 'nodes', '--verb=list', '--resource=nodes']);
  plane.kubectl(['create', 'clusterrolebinding', 'nodes', '--clusterrole=nodes', '--user=tenant']);
});
afterAll(() => plane?.stop());
// While a command blocks this process, the server may close an idle connection without our
// noticing.
afterEach(() => plane.api.close());

test('check reads the cluster, honours a live annotation, and prints no environment value', () => {
  const { status, stdout } = run('check', '-A');
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^error unschedulable: Deployment\/default\/stuck [^]*3 workloads on 2 pools: 1 error, 0 warnings, 1 acknowledged/,
  );
  expect(stdout).not.toContain('hunter2');
});

test('the namespace is that of the context, unless -n names another', () => {
  expect(names(json('where', kubeconfig({ context: { namespace: 'shop' } })))).toEqual([
    'Deployment/db',
  ]);
  expect(
    names(json('where', '-n', 'default', kubeconfig({ context: { namespace: 'shop' } }))),
  ).toEqual(['Deployment/known', 'Deployment/stuck']);
});

test.each(['json', 'yaml'])('a dump in %s gives what the cluster gives', (format) => {
  const input = plane.kubectl([
    'get',
    'nodes,deployments,replicasets,pods,priorityclasses',
    '-A',
    '-o',
    format,
  ]);
  expect(JSON.parse(cli(['where', '-o', 'json', '-f', '-'], { input }).stdout)).toEqual(
    json('where', '-A'),
  );
});

test.each([
  ['describe nodes', 'kubectl describe'],
  ['describe deployments', 'kubectl describe'],
  ['get pods -A -o wide', 'is a table'],
])('the output of kubectl %s is named for what it is', (command, expected) => {
  const input = plane.kubectl(command.split(' '));
  expect(cli(['check', '-f', '-'], { input })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(`<stdin>:1: .*${expected}`),
  });
});

test("with --live, the files are judged on the cluster's nodes in place of what runs there", () => {
  const folder = folderWith({
    'app.yaml': dump(workloadObject('Deployment', 'stuck', placedOn('db'))),
  });
  expect(json('check', '-f', folder, '--live')).toMatchObject({
    findings: [],
    workloadCount: 1,
    poolCount: 2,
  });
});

test("with --live and files that hold no workload, it says that it judges the cluster's", () => {
  const folder = folderWith({ 'none.json': '[]' });
  expect(run('check', '-f', folder, '--live').stderr).toContain('the files hold no workload');
});

test('capacity says how many nodes the cluster lacks for a release', () => {
  const spec = { ...asking({ cpu: 5 }), ...placedOn('db') };
  const folder = folderWith({
    'app.yaml': dump(workloadObject('Deployment', 'stuck', spec, { replicas: 3 })),
  });
  const [steady] = json('capacity', '-f', folder, '--live').scenarios;
  expect(steady).toMatchObject({ fits: 'no', nodesToAdd: [{ nodes: 2 }] });
});

test('docs/rbac.yaml is enough, and grants exactly what is listed', () => {
  expect(json('check', '-A', kubeconfig({ user: { as: 'reader' } }))).toEqual(json('check', '-A'));
  const granted = (load(fs.readFileSync(RBAC, 'utf8')) as any).rules.flatMap(
    (rule) => rule.resources,
  );
  expect(granted.sort()).toEqual(
    RESOURCES.map(({ plural }) => plural)
      .filter((plural) => plural !== 'configmaps')
      .sort(),
  );
});

test('that role gives a whole view to any command, and the catalog is read only where ConfigMaps may be listed', async () => {
  const taints = [
    {
      taint: 'dedicated=db:NoSchedule',
      pool: 'db',
      toleration: placedOn('db').tolerations[0],
      nodeSelector: { dedicated: 'db' },
    },
  ];
  const data = { 'catalog.json': JSON.stringify({ formatVersion: 1, cluster: 'prod', taints }) };
  for (const [name, labels] of [
    ['taints', { 'cdk8s-placement/catalog': 'true' }],
    ['other', {}],
  ]) {
    await plane.api.create({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name, namespace: 'shop', labels },
      data,
    });
  }
  const script = `require('./lib/input/load-view')
    .loadView({ files: [], cluster: { kubeconfig: process.argv[1] }, needs: ['workloads', 'pods', 'storage', 'budgets', 'catalog'] })
    .then((view) => console.log(JSON.stringify([view.missing, view.catalog.length, view.inventory.pods.size, view.version.minor])))`;
  const viewAs = (user) =>
    JSON.parse(
      String(
        execFileSync(
          process.execPath,
          ['-e', script, kubeconfig({ user }).slice('--kubeconfig='.length)],
          { cwd: ROOT, env: plane.env },
        ),
      ),
    );
  expect([viewAs({}), viewAs({ as: 'reader' })]).toEqual([
    [[], 1, 4, 34],
    [[], 0, 4, 34],
  ]);
});

test.each([
  'check text',
  'check json',
  'check sarif',
  'check markdown',
  'where text',
  'where json',
  'where markdown',
  'where html',
])('%s labels the view of a user with one namespace as partial', (how) => {
  const [command, format] = how.split(' ');
  const { status, stdout } = run(
    command,
    '-o',
    format,
    kubeconfig({ user: { as: 'tenant' }, context: { namespace: 'shop' } }),
  );
  expect(stdout).toMatch(/partial[^]*daemonsets.apps[^]*forbidden outside the namespace shop/i);
  expect(stdout).not.toContain('nodepools');
  expect(status).toBe(0);
});

test('what keeps the cluster from being read is named', async () => {
  const [port] = await freePorts(1);
  for (const [flags, expected] of [
    [['--context', 'prod'], '--context: kubectl has no context "prod"'],
    [[kubeconfig({ top: { 'current-context': '' } })], 'kubectl: has no current context'],
    [['--kubeconfig', path.join(plane.folder, 'absent')], 'absent does not exist'],
    [
      [kubeconfig({ cluster: { server: `https://127.0.0.1:${port}` } })],
      'refused.*\n  fix: check that the cluster is up',
    ],
    [[kubeconfig({ user: { token: 'expired' } })], 'fix: log in'],
    [[kubeconfig({ user: { token: undefined } })], 'has no credentials\n  fix: log in'],
    [
      [kubeconfig({ user: { as: 'blind' } })],
      'could not read its nodes \\(forbidden\\)\n.*docs/rbac.yaml',
    ],
  ] as const) {
    const { status, stdout, stderr } = cli(['check', ...flags], {
      env: { ...plane.env, KUBERNETES_SERVICE_HOST: undefined },
    });
    expect({ status, stdout, stderr }).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(expected),
    });
  }
});

test('flags stand before the command, and a name finds its own namespace', () => {
  const db = json('where', '-n', 'shop');
  expect(names(db)).toEqual(['Deployment/db']);
  expect(json('-n', 'shop', `--kubeconfig=${plane.kubeconfig}`, 'where', 'deploy/db')).toEqual(db);
  expect(json('--as', 'tenant', 'where', 'Deployment/shop/db').workloads).toEqual(db.workloads);
  expect(names(json('where', 'Deployment/shop/db', 'deploy/stuck'))).toEqual([
    'Deployment/db',
    'Deployment/stuck',
  ]);
  expect(run('where', 'Deployment/default/stuck', 'deploy/db').stderr).toContain('one in shop');
});

test('--as and --as-group read as someone else, and the printed commands carry them', () => {
  expect(run('where', '--as', 'nobody').stderr).toContain('could not read its nodes (forbidden)');
  const admin = ['--as=nobody', '--as-group=system:masters', '--as-group=ops'];
  const start = `kubectl ${admin.join(' ')} `;
  const [{ fixes }] = json('explain', 'deploy/stuck', ...admin).explanations;
  expect(fixes[0].commands[0]).toContain(start);
  expect(run('plan', 'cordon', 'w', ...admin).stdout).toContain(`${start}cordon w`);
});

test('--as without the right to impersonate is an error, and no partial view', () => {
  plane.kubectl(['create', 'serviceaccount', 'plain']);
  const token = plane.kubectl(['create', 'token', 'plain']).trim();
  expect(run('explain', '--as=reader', kubeconfig({ user: { token } }))).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^error: --as: .*cannot impersonate/),
  });
});

test('--request-timeout ends a read that gets no answer', async () => {
  const silent = net.createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const server = `https://127.0.0.1:${(silent.address() as net.AddressInfo).port}`;
  // The connection is accepted only once the command has ended and this process goes on.
  const result = run('audit', '--request-timeout=500ms', kubeconfig({ cluster: { server } }));
  silent.close();
  expect(result).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/timeout of 0.5 seconds/),
  });
  expect(run('import', '--request-timeout=1m').status).toBe(0);
});

test("a credential plugin's prompt is shown, once", () => {
  const { token } = JSON.parse(fs.readFileSync(plane.kubeconfig, 'utf8')).users[0].user;
  const apiVersion = 'client.authentication.k8s.io/v1';
  const credential = JSON.stringify({ apiVersion, kind: 'ExecCredential', status: { token } });
  const args = ['-c', 'echo "To sign in, enter the code AB12" >&2; echo "$0"', credential];
  const exec = { apiVersion, command: '/bin/sh', args, interactiveMode: 'Never' };
  expect(run('where', kubeconfig({ user: { token: undefined, exec } }))).toEqual({
    ...run('where'),
    stderr: 'To sign in, enter the code AB12\n',
  });
});

test('many pods of a StatefulSet get one answer, whose short commands bind them all', async () => {
  const set: any = workloadObject('StatefulSet', 'many', STUCK, {
    namespace: 'shop',
    replicas: 12,
  });
  set.spec.podManagementPolicy = 'Parallel';
  await plane.api.create(set);
  const pods = () => plane.api.list('/api/v1/namespaces/shop/pods?labelSelector=app%3Dmany');
  await until('the pods', async () => (await pods()).length === 12);

  const { explanations } = json('explain', 'StatefulSet/shop/many');
  expect(explanations).toHaveLength(1);
  const { commands } = explanations[0].fixes[0];
  expect(commands[1]).toMatch(/delete pods -l \S+ --field-selector spec.nodeName=$/);
  execFileSync('/bin/sh', ['-ec', commands.join('\n')], { env: plane.env });
  plane.api.close();
  await until('them to be bound', async () => {
    return (await pods()).filter(({ spec }) => spec.nodeName === 'd').length === 12;
  });
  plane.kubectl(['delete', '-n', 'shop', 'sts/many', '--wait=false']);
});

test('a list of several pages arrives whole', async () => {
  await inParallel(Array.from({ length: 1100 }), (_, i) =>
    plane.api.create(podObject(`pod-${i}`, { schedulerName: 'none' }, { namespace: 'bulk' })),
  );
  expect(new Set(names(json('where', '-n', 'bulk'))).size).toBe(1100);
});

/** Defines a custom resource with no schema, and creates one object of it. */
async function createWithCrd(object, plural) {
  const [group, version] = object.apiVersion.split('/');
  const schema = {
    openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  };
  await plane.api.create({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Cluster',
      names: { kind: object.kind, plural },
      versions: [{ name: version, served: true, storage: true, schema }],
    },
  });
  const url = `/apis/${object.apiVersion}/${plural}`;
  await until(`the ${object.kind}`, () =>
    plane.api.request('POST', url, object).catch(() => false),
  );
}

test('Karpenter NodePools are read once the cluster serves them', async () => {
  await createWithCrd(karpenterPool('spare', {}, { dedicated: 'db' }), 'nodepools');
  expect(
    json('where', '-n', 'shop', kubeconfig({ user: { as: 'reader' } })).workloads[0].eligible,
  ).toEqual(['d', 'spare']);
  expect(
    json('where', '-n', 'shop', kubeconfig({ user: { as: 'tenant' } })).partial,
  ).toContainEqual({ resource: 'nodepools.karpenter.sh', reason: 'forbidden' });
});

test("the role reads a pool's node class and overlays, which decide what it can launch", async () => {
  const nodeClassRef = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' };
  const pool = karpenterPool('batch', { nodeClassRef }, { dedicated: 'batch' });
  await plane.api.request('POST', '/apis/karpenter.sh/v1/nodepools', pool);
  const wanting = (name, limits) =>
    workloadObject('StatefulSet', name, { ...placedOn('batch'), ...asking(limits) });
  const folder = folderWith({
    'disk.json': wanting('disk', { 'ephemeral-storage': '50Gi' }),
    'fuse.json': wanting('fuse', { 'example.com/fuse': '1' }),
  });
  const refused = () => {
    const { findings } = json(
      'check',
      '--live',
      '-f',
      folder,
      kubeconfig({ user: { as: 'reader' } }),
    );
    return findings.filter(({ rule }) => rule === 'unschedulable').map(({ path: id }) => id);
  };
  expect(refused()).toEqual(['StatefulSet/default/fuse']);

  const metadata = { name: 'default' };
  const blockDeviceMappings = [{ deviceName: '/dev/xvda', ebs: { volumeSize: '20Gi' } }];
  const spec = { amiSelectorTerms: [{ alias: 'al2023@latest' }], blockDeviceMappings };
  await createWithCrd(
    { apiVersion: 'karpenter.k8s.aws/v1', kind: 'EC2NodeClass', metadata, spec },
    'ec2nodeclasses',
  );
  const overlay = { requirements: [], capacity: { 'example.com/fuse': '1' } };
  await createWithCrd(
    { apiVersion: 'karpenter.sh/v1alpha1', kind: 'NodeOverlay', metadata, spec: overlay },
    'nodeoverlays',
  );
  expect(refused()).toEqual(['StatefulSet/default/disk']);
});

test('scalars without quotes resolve as they do for kubectl', () => {
  const input = `apiVersion: v1\nkind: A\nmetadata: {name: a}\nwords: [yes, No, ON, off, y, N, tRue, True, ~, Null, nULL, =, _1, !a b, !!str 010]
numbers: [010, 0o10, 0x1F, -0x1, 0b11, 08, 1_000, 1e3, 1.10, .5, 5., +1, 12e03, 1.5e+3, 1e, 1e999, 1:30, 2001-01-01, 1.2.3, 500m]\n`;
  const theirs = JSON.parse(
    plane.kubectl(['patch', '--local', '-f', '-', '--type=merge', '-p', '{}', '-o', 'json'], input),
  );
  const ours = [];
  readYaml('in', input, ({ value }) => ours.push(value));
  expect(ours).toEqual([theirs]);
});
