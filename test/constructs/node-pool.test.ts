import { ApiObject, App, Chart, Size, Testing } from 'cdk8s';
import { load } from 'js-yaml';
import {
  Cluster,
  DedicatedNodePool,
  NodePool,
  Placement,
  Provisioner,
  Taint,
  TaintCatalog,
  Toleration,
} from '../../src';
import { deployment, newApp, specIn } from '../support/app';

const described = ({ selector, taints }) => ({ selector, taints: taints.map(String) });

describe('defaults', () => {
  test.each([
    ['an open pool', NodePool, {}, { 'node-pool': 'a' }, []],
    ['a dedicated pool', DedicatedNodePool, {}, { dedicated: 'a' }, ['dedicated=a:NoSchedule']],
    [
      'a named pool',
      DedicatedNodePool,
      { name: 'b' },
      { dedicated: 'b' },
      ['dedicated=b:NoSchedule'],
    ],
    [
      'a GPU pool',
      DedicatedNodePool,
      { allocatable: { gpus: 1 } },
      { dedicated: 'a' },
      ['nvidia.com/gpu=present:NoSchedule'],
    ],
    [
      'an AMD pool',
      DedicatedNodePool,
      { allocatable: { gpus: 1, gpuResource: 'amd.com/gpu' } },
      { dedicated: 'a' },
      ['amd.com/gpu=present:NoSchedule'],
    ],
    [
      'own taints',
      DedicatedNodePool,
      { taints: [Taint.noExecute('x')], selector: { y: 'z' } },
      { y: 'z' },
      ['x:NoExecute'],
    ],
  ])('of %s', (_, Kind, props, selector, taints) => {
    const { chart, cluster } = newApp();
    expect(described(new Kind(chart, 'a', { cluster, ...props }))).toEqual({ selector, taints });
  });

  test('dedicatedKey moves the taint and the selector under a domain', () => {
    const { chart, cluster } = newApp({ dedicatedKey: 'example.com/for' });
    expect(described(new DedicatedNodePool(chart, 'a', { cluster }))).toEqual({
      selector: { 'example.com/for': 'a' },
      taints: ['example.com/for=a:NoSchedule'],
    });
  });
});

test('a pool from attributes may carry reserved taints, and emits nothing', () => {
  const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
  const selector = { 'node-role.kubernetes.io/control-plane': '' };
  const pool = NodePool.fromAttributes(chart, 'control', {
    cluster,
    selector,
    taints: [Taint.CONTROL_PLANE],
  });
  expect(described(pool)).toEqual({ selector, taints: [String(Taint.CONTROL_PLANE)] });
  expect(Testing.synth(chart)).toEqual([]);
  expect(JSON.parse(cluster.renderFiles()['pools.json']).pools).toMatchObject([
    { name: 'control', external: true },
  ]);
  expect(cluster.pools).toEqual([pool]);
});

test('with emitPools off, the same declarations place alike and emit nothing', () => {
  const synth = (emitPools) => {
    const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter(), emitPools });
    new DedicatedNodePool(chart, 'a', { cluster, reservedFor: ['default'] }).place(
      deployment(chart),
    );
    return Testing.synth(chart);
  };
  expect(synth(true).length).toBe(6);
  expect(synth(false)).toEqual(synth(true).filter(({ kind }) => kind === 'Deployment'));
});

test("a cluster-scoped pool object does not take the chart's namespace", () => {
  const chart = new Chart(new App(), 'c', { namespace: 'team' });
  const pool = new NodePool(chart, 'a', {
    cluster: new Cluster(chart, 'prod', { provisioner: Provisioner.karpenter() }),
  });
  expect(ApiObject.of(pool).toJson().metadata).toEqual({ name: 'a' });
});

test("the check knows the size that a provisioner's default gives a pool", () => {
  const { chart, cluster } = newApp({
    provisioner: Provisioner.eksctl({ region: 'eu-west-1', defaultMaxNodes: 2 }),
  });
  new NodePool(chart, 'a', { cluster });
  deployment(chart, 'api', { replicas: 3, spread: true });
  expect(cluster.check().findings.map(({ rule }) => rule)).toEqual(['replicas-do-not-fit']);
});

test('allocatable is recorded exactly', () => {
  const { chart, cluster } = newApp();
  const resources = { pods: 58, 'ephemeral-storage': '100Gi' };
  new NodePool(chart, 'a', {
    cluster,
    allocatable: { cpu: 3.92, memory: Size.mebibytes(1536), gpus: 2, resources },
  });
  expect(JSON.parse(cluster.renderFiles()['pools.json']).pools[0].allocatable).toEqual({
    cpu: '3920m',
    memory: '1536Mi',
    'nvidia.com/gpu': '2',
    pods: '58',
    'ephemeral-storage': '100Gi',
  });
});

test.each(['true', 'on', 'no', 'y', 'null', '010', '1.10', '1e3', '0x1F'])(
  'the value %s stays a string',
  (value) => {
    const { app, chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
    const api = deployment(chart);
    new DedicatedNodePool(chart, 'a', {
      cluster,
      taints: [Taint.noSchedule('k', value)],
      selector: { k: value },
    }).place(api);
    Placement.of(api).tolerate(Toleration.equal('other', value));
    const text = app.synthYaml();
    expect(text.split(`"${value}"`).length - 1).toBe(5);
    expect(specIn(load(text.split('---')[0]) as any).tolerations.map((t) => t.value)).toEqual([
      value,
      value,
    ]);
  },
);

describe('bad input is refused when the pool is made, with its path and a fix', () => {
  test.each([
    [{ name: 'two words' }, /name "two words" is not valid/],
    [
      { taints: [Taint.noSchedule('k', 'a'), Taint.noSchedule('k', 'b')] },
      /k=a:NoSchedule and k=b:NoSchedule share a key and an effect/,
    ],
    [
      { taints: [Taint.noSchedule('k')], startupTaints: [Taint.noSchedule('k')] },
      /share a key and an effect/,
    ],
    [{ taints: [Taint.MEMORY_PRESSURE] }, /only Kubernetes and its controllers may set/],
    [{ taints: [Taint.CONTROL_PLANE] }, /fromAttributes/],
    [{ startupTaints: [Taint.NOT_READY] }, /only Kubernetes/],
    [{ taints: [] }, /a dedicated pool needs a taint/],
    [{ taints: ['k=v:NoSchedule'] }, /use Taint.parse/],
    [{ taints: [{ key: 'k', effect: 'NO_SCHEDULE' }] }, /spell it NoSchedule/],
    [{ labels: { 'a b': 'c' } }, /"a b" is not valid/],
    [{ labels: { a: 1 } }, /put it in quotes/],
    [{ labels: { a: '0o17' } }, /without quotes/],
    [
      { labels: { dedicated: 'other' } },
      /the label dedicated is "other", but the selector makes it "a"/,
    ],
    [{ labels: { 'kubernetes.io/arch': 'arm64' } }, /but architecture makes it "amd64"/],
    [
      {
        labels: { 'node-role.kubernetes.io/gpu': 'true' },
        provisioner: Provisioner.eksctl({ region: 'eu-west-1' }),
      },
      /node-role.kubernetes.io\/gpu" is reserved/,
    ],
    [{ selector: {} }, /could not tell this pool from the others/],
    [{ allocatable: { gpus: 0.5 } }, /allocatable.gpus is 0.5.*\n.*whole GPUs/],
    [{ allocatable: { cpu: '4' } }, /number of cores/],
    [{ allocatable: { memory: 16 } }, /must be a Size/],
    [{ allocatable: { gpuResource: 'amd.com/gpu' } }, /but not gpus/],
    [{ allocatable: { gpus: 1, gpuResource: 'gpu' } }, /not the name of a device/],
    [{ allocatable: { resources: { cpu: 4 } } }, /set allocatable.cpu/],
    [{ allocatable: { resources: { 'example.com/fpga': 'lots' } } }, /give a whole number/],
    [{ minNodes: 3, maxNodes: 2 }, /minNodes \(3\) is above maxNodes \(2\)/],
    [{ maxNodes: -1 }, /maxNodes is -1/],
    [{ minNodes: NaN }, /minNodes is NaN/],
    [{ zones: 'eu-west-1a' }, /must be a list/],
    [{ architecture: 'arm' }, /did you mean "arm64"/],
    [{ cluster: undefined }, /cluster is undefined/],
    [{ provisioner: Provisioner.karpenter }, /call a factory/],
    [{ reservedFor: [] }, /reservedFor is empty/],
    [{ reservedFor: ['ML'] }, /not a namespace's name/],
    [
      { reservedFor: ['ml'], taints: [Taint.preferNoSchedule('k')] },
      /needs a NoSchedule or NoExecute taint/,
    ],
    [{ reservationMode: 'warn' }, /but not reservedFor/],
  ])('%j', (props, message) => {
    const { chart, cluster } = newApp();
    const make = () =>
      new DedicatedNodePool(new Chart(chart, `c${chart.node.children.length}`), 'a', {
        cluster,
        ...props,
      } as any);
    expect(make).toThrow(message);
    expect(make).toThrow(/^shop\/c\d\/a: .*\n {2}fix: /);
    expect(cluster.pools).toEqual([]);
  });

  test('two pools with one name', () => {
    const { chart, cluster } = newApp();
    new NodePool(chart, 'a', { cluster });
    expect(() => new NodePool(chart, 'b', { cluster, name: 'a' })).toThrow(
      'shop/b: the name "a" is taken by the pool shop/a',
    );
    expect(() => new NodePool(chart, 'c', { cluster, platformName: 'a' })).toThrow(
      'the platformName "a" is taken',
    );
  });

  test('attributes without a selector', () => {
    const { chart, cluster } = newApp();
    expect(() => NodePool.fromAttributes(chart, 'a', { cluster } as any)).toThrow(
      'shop/a: the selector is undefined',
    );
  });

  test('a pool that emits objects outside a chart', () => {
    const { app, cluster } = newApp({ provisioner: Provisioner.karpenter() });
    expect(() => new NodePool(app, 'a', { cluster })).toThrow('make it inside a Chart');
  });
});

test("the taint catalog lists every pool's taints, even those declared after it", () => {
  const { chart, cluster } = newApp();
  const catalog = new TaintCatalog(chart, 'catalog', {
    cluster,
    metadata: { namespace: 'kube-public' },
  });
  new NodePool(chart, 'general', { cluster });
  new DedicatedNodePool(chart, 'gpu', {
    cluster,
    allocatable: { gpus: 1 },
    description: 'Training: "large" jobs',
    owner: 'ml@example.com',
  });
  const { metadata, data } = ApiObject.of(catalog).toJson();
  expect(metadata).toEqual({
    name: 'taint-catalog',
    namespace: 'kube-public',
    labels: { 'cdk8s-placement/catalog': 'true' },
  });
  expect(JSON.parse(data['catalog.json'])).toEqual({
    formatVersion: 1,
    cluster: 'prod',
    taints: [
      {
        taint: 'nvidia.com/gpu=present:NoSchedule',
        pool: 'gpu',
        purpose: 'Training: "large" jobs',
        owner: 'ml@example.com',
        toleration: { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' },
        nodeSelector: { dedicated: 'gpu' },
      },
    ],
  });
});
