import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { acceptedOutputs, problems } from '../../provisioners/support/pools';
import { scratch } from '../../support/scratch';
import { tool } from '../../support/tools';

function validate(version, text) {
  const folder = scratch();
  const discovery = path.join(folder, 'discovery.conf');
  fs.writeFileSync(discovery, '');
  // kubeadm wants the discovery file to exist, and without a socket's name it would look for this
  // machine's container runtime.
  const socket = `nodeRegistration:\n  criSocket: unix://${folder}/cri.sock`;
  fs.writeFileSync(
    path.join(folder, 'join.yaml'),
    text
      .replace('/etc/kubernetes/discovery.conf', discovery)
      .replace(/nodeRegistration:( \{\})?/, socket),
  );
  const { status, stderr } = spawnSync(
    tool(`k8s-${version}`, 'kubeadm'),
    ['config', 'validate', '--config', 'join.yaml'],
    { cwd: folder, encoding: 'utf8' },
  );
  return status === 0 ? 'ok' : stderr;
}

test.each([
  ['kubeadm', '1.34'],
  ['kubeadmV1beta3', '1.34'],
  ['kubeadmV1beta3', '1.29'],
])('%s passes kubeadm %s', (target, version) => {
  const texts = acceptedOutputs(target).map(({ files }) => Object.values<string>(files)[0]);
  expect(texts).toHaveLength(11);
  for (const text of new Set(texts)) expect(validate(version, text)).toBe('ok');
  expect(validate(version, texts[1].replace('taints:', 'taintz:'))).toMatch(/unknown field/);
});

const KEYS = [
  'team',
  'kubernetes.io',
  'example.com/team',
  'kubernetes.io.example.com/a',
  'notkubernetes.io/a',
  'node.cluster.x-k8s.io/a',
  ...['hostname', 'os', 'arch', 'role', 'instance-type'].map((name) => `kubernetes.io/${name}`),
  ...['os', 'arch', 'instance-type', 'other'].map((name) => `beta.kubernetes.io/${name}`),
  ...['topology', 'failure-domain', 'failure-domain.beta'].flatMap((domain) =>
    ['zone', 'region', 'rack'].map((name) => `${domain}.kubernetes.io/${name}`),
  ),
  ...['node', 'kubelet', 'sub.node', 'sub.kubelet', 'mynode', 'node-role', 'node-restriction'].map(
    (domain) => `${domain}.kubernetes.io/a`,
  ),
  'k8s.io/a',
  'kops.k8s.io/a',
  'node.k8s.io/a',
];

/**
 * The kubelet checks its flags before it reads its config, so with a missing config it always exits
 * without starting.
 */
function startKubelet(version, keys) {
  const folder = scratch();
  const flags = [
    `--node-labels=${keys.map((key) => `${key}=x`).join(',')}`,
    `--config=${folder}/missing.yaml`,
    `--root-dir=${folder}`,
  ];
  return spawnSync(tool(`k8s-${version}`, 'kubelet'), flags, { encoding: 'utf8', timeout: 60_000 })
    .stderr;
}

test.each(['1.34', '1.29'])('we refuse exactly the labels that kubelet %s refuses', (version) => {
  const ours = KEYS.filter((key) => problems('kubeadm', { labels: { [key]: 'x' } }).length > 0);
  const theirs = /labels specified with --node-labels: \[(.*?)\]/
    .exec(startKubelet(version, KEYS))[1]
    .split(' ');
  expect(ours.sort()).toEqual(theirs.sort());
  expect(
    startKubelet(
      version,
      KEYS.filter((key) => !ours.includes(key)),
    ),
  ).toMatch(/failed to load kubelet config file/i);
});
