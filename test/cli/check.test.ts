import { dump } from 'js-yaml';
import { cli, cliOn, folderWith } from '../support/cli';
import { declared, dedicatedTo, karpenterPool, placedOn, poolsFile } from '../support/input';
import { asking, nodeObject, workloadObject } from '../support/objects';

const NODES = [nodeObject('w'), nodeObject('d', dedicatedTo('db'))];
const STUCK = workloadObject('Deployment', 'stuck', { nodeSelector: { dedicated: 'db' } });
const annotated = (object, value) => ({
  ...object,
  metadata: {
    ...object.metadata,
    name: 'known',
    annotations: { 'cdk8s-placement/acknowledged': value },
  },
});

function check(objects, ...flags) {
  const { status, stdout, stderr } = cliOn(objects, ['check', '-o', 'json', ...flags]);
  expect(stderr).toBe('');
  return [status, ...JSON.parse(stdout).findings.map(({ rule, path }) => `${rule} ${path}`)];
}

describe('each format', () => {
  const cwd = folderWith({
    'nodes.json': NODES,
    'my app/all.yaml': `# two\n${dump(STUCK)}---\n${dump(annotated(STUCK, 'unschedulable'))}`,
  });
  const run = (format) => cli(['check', '-f', cwd, '-o', format], { cwd });

  test('text names the taint, the file and the line, without colour', () => {
    const { status, stdout } = run('text');
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^error unschedulable: Deployment\/default\/stuck [^]*not tolerate dedicated=db:NoSchedule[^]*all.yaml:2\n/,
    );
    expect(stdout).toContain('1 acknowledged');
  });

  test('Markdown has the finding and its fix', () => {
    expect(run('markdown').stdout).toMatch(
      /\*\*error\*\* `unschedulable`: `Deployment\/default\/stuck`[^]*```text\n[^]*> Fix: [^]*#### Acknowledged/,
    );
  });
});

test('a warning fails only with --fail-on-warning', () => {
  const objects = [
    ...NODES,
    workloadObject('Deployment', 'loose', { tolerations: placedOn('db').tolerations }),
  ];
  expect(check(objects)).toEqual([0, 'toleration-without-affinity Deployment/default/loose']);
  expect(check(objects, '--fail-on-warning')[0]).toBe(1);
});

test('a cordon and passing taints do not count', () => {
  const node = nodeObject('w', {
    unschedulable: true,
    taints: [{ key: 'node.kubernetes.io/not-ready', effect: 'NoExecute' }],
  });
  expect(check([node, workloadObject('Deployment', 'api')])).toEqual([0]);
});

test('-n narrows the findings, but agents of other namespaces still take room', () => {
  const agent = workloadObject('DaemonSet', 'agent', asking({ cpu: '2' }), { namespace: 'system' });
  const objects = [
    nodeObject('w'),
    STUCK,
    agent,
    workloadObject('Deployment', 'big', asking({ cpu: '7' }), { namespace: 'shop' }),
  ];
  expect(check(objects, '-n', 'shop')).toEqual([1, 'unschedulable Deployment/shop/big']);
});

test('-n is the namespace of a manifest with none, and -l selects by the labels of pods too', () => {
  const objects = [
    ...NODES,
    { ...STUCK, metadata: { name: 'stuck' } },
    workloadObject('Deployment', 'fine'),
  ];
  expect(check(objects, '-n', 'shop')).toEqual([1, 'unschedulable Deployment/shop/stuck']);
  expect(check(objects, '-l', 'app=fine')).toEqual([0]);
});

test('a pool with no node yet counts beside real nodes, and the settings of pools.json hold', () => {
  expect(
    check([
      nodeObject('w'),
      poolsFile([declared('db')]),
      workloadObject('Deployment', 'db', placedOn('db')),
    ]),
  ).toEqual([0]);
  expect(check([poolsFile([declared('db')], { warnOnly: true }), STUCK])).toEqual([
    0,
    'unschedulable Deployment/default/stuck',
  ]);
});

test('replicas outgrow a fixed group of nodes, but not a Karpenter pool or a declared maximum', () => {
  const wide = workloadObject('Deployment', 'wide', asking({ cpu: '6' }), { replicas: 3 });
  const grown = nodeObject('k', { labels: { 'karpenter.sh/nodepool': 'main', dedicated: 'main' } });
  expect(check([nodeObject('w'), wide])).toEqual([
    1,
    'replicas-do-not-fit Deployment/default/wide',
  ]);
  expect(
    check([
      grown,
      karpenterPool('main'),
      wide,
      workloadObject('Deployment', 'huge', asking({ cpu: '64' })),
    ]),
  ).toEqual([0]);
  expect(check([grown, poolsFile([declared('main', { taints: [], maxNodes: 5 })]), wide])).toEqual([
    0,
  ]);
});

test('--extended-resource-toleration lets a GPU pod past the GPU taint', () => {
  const node = nodeObject('g', {
    taints: [{ key: 'nvidia.com/gpu', effect: 'NoSchedule' }],
    allocatable: { 'nvidia.com/gpu': '2' },
  });
  const objects = [node, workloadObject('Deployment', 'infer', asking({ 'nvidia.com/gpu': '1' }))];
  expect([check(objects)[0], check(objects, '--extended-resource-toleration')[0]]).toEqual([1, 0]);
});
