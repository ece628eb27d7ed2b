import Ajv from 'ajv';
import schema from '../../schemas/pools.schema.json';
import {
  declared,
  dedicatedTo,
  karpenterPool,
  poolsFile,
  refusalOf,
  viewOf,
} from '../support/input';
import { nodeObject, podObject, workloadObject } from '../support/objects';

const isValid = new Ajv({ allowUnionTypes: true }).compile(schema);
const summary = (pools) =>
  pools.map(({ name, hosts }) => `${name}: ${hosts.map((host) => (host.open ? '+' : host.name))}`);

describe('pools.json', () => {
  const taints = [{ key: 'a', effect: 'NoExecute' }];
  const FULL = declared('gpu', {
    description: 'Ranking',
    owner: 'search',
    external: true,
    requirements: [
      { key: 'zone', operator: 'In', values: ['a', 'b'] },
      { key: 'disk', operator: 'Exists', minValues: 2 },
    ],
    startupTaints: taints,
    allocatable: { cpu: '3500m', 'nvidia.com/gpu': '4' },
    minNodes: 0,
    maxNodes: 8,
    limits: { cpu: '100' },
    weight: 10,
    maxPods: 58,
    deferred: ['maxNodes'],
    diskSize: '80Gi',
    nodeClass: { kind: 'EC2NodeClass', name: 'gpu' },
    platform: 'eks-karpenter',
    nodeNames: ['n1'],
    reservation: { namespaces: ['ml'], mode: 'warn', agents: ['logs/agent'], taints },
    unsupported: ['spot'],
    acknowledgements: [{ rule: 'pool-too-small', pool: 'gpu', reason: 'a trial' }],
  });

  test('reads back every field that was written, and the schema takes it', () => {
    const settings = {
      hasUndeclaredNodes: true,
      extendedResourceToleration: true,
      warnOnly: true,
      severities: { unschedulable: 'info' },
    };
    const file = poolsFile([FULL, declared('db')], settings);
    expect(Object.keys(FULL).sort()).toEqual(
      Object.keys(schema.definitions.pool.properties).sort(),
    );
    expect(isValid(file)).toBe(true);
    expect(viewOf({ file }).poolsFile).toEqual({
      cluster: 'prod',
      settings,
      pools: [FULL, declared('db')],
    });
  });

  test.each([
    ['an empty name', poolsFile([{ ...declared('db'), name: '' }]), /pools\[0\]\.name: is empty/],
    [
      'a newer version',
      { ...poolsFile([]), formatVersion: 3, novel: 1 },
      /^in:3: formatVersion: is 3.*\n {2}fix: upgrade cdk8s-placement$/,
    ],
    [
      'a misspelt field',
      { ...poolsFile([]), pools: [declared('a', { tains: [] })] },
      /^in:\d+: pools\[0\].tains: is not a known field \(did you mean "taints"\?\)/,
    ],
    [
      'no selector',
      poolsFile([declared('a', { selector: undefined })]),
      /pools\[0\].selector: is missing/,
    ],
    [
      'a bad effect',
      poolsFile([declared('a', { taints: [{ key: 'a', effect: 'NO_SCHEDULE' }] })]),
      /taints\[0\]: the effect/,
    ],
    [
      'a field of version 2 in version 1',
      { ...poolsFile([declared('a', { weight: 1 })]), formatVersion: 1 },
      /weight: is not a known field/,
    ],
    ['a negative count', poolsFile([declared('a', { maxNodes: -1 })]), /maxNodes: is -1/],
    [
      'a bad severity',
      poolsFile([], { severities: { a: 'fatal' } }),
      /severities.a: "fatal" is not allowed/,
    ],
  ])('with %s is refused by the reader and the schema alike', (_, file, expected) => {
    expect(refusalOf(file)).toMatch(expected);
    expect(isValid(file)).toBe(false);
  });

  test('is refused when it names a pool twice, or beside that of another cluster', () => {
    expect(refusalOf(poolsFile([declared('a'), declared('a')]))).toContain(
      'two pools are named "a"',
    );
    expect(refusalOf(poolsFile([], {}, 'dev'), { other: poolsFile([]) })).toMatch(
      /but other has declared "prod".*\n.*name one folder.*or delete the folder of a cluster that was renamed/,
    );
  });

  test('hides no Karpenter NodePool that merely has the name of one of its pools', () => {
    const { pools } = viewOf({
      a: [karpenterPool('gpu'), karpenterPool('spot')],
      b: poolsFile([declared('gpu')]),
    });
    expect(pools.map(({ path, hosts }) => [path, hosts[0].open.anyResource])).toEqual([
      ['shop/gpu', false],
      ['NodePool/gpu', true],
      ['NodePool/spot', true],
    ]);
  });
});

test('a Karpenter NodePool gives its labels, requirements and taints', () => {
  const requirements = [
    { key: 'kubernetes.io/arch', operator: 'In', values: ['arm64'] },
    { key: 'cores', operator: 'Gte', values: ['4'] },
  ];
  const [{ declared: pool }] = viewOf({
    a: karpenterPool('arm', { requirements, taints: dedicatedTo('arm').taints }, { team: 'a' }),
  }).pools;
  expect(pool.labels).toEqual({
    'karpenter.sh/nodepool': 'arm',
    'kubernetes.io/arch': 'arm64',
    team: 'a',
  });
  expect(pool.requirements).toContainEqual({ key: 'cores', operator: 'Gt', values: ['3'] });
  expect(pool.taints).toEqual(dedicatedTo('arm').taints);
});

describe('nodes', () => {
  const group = (name) => ({ 'eks.amazonaws.com/nodegroup': name });

  test('group by declaration, then by platform, then by lasting taints and role', () => {
    const { pools, nodePools } = viewOf({
      pools: poolsFile([declared('gpu', { maxNodes: 8 }), declared('idle')]),
      nodes: [
        nodeObject('g1', { labels: { dedicated: 'gpu', ...group('ng-1') } }),
        nodeObject('g2', { labels: group('gpu') }),
        nodeObject('e1', { labels: group('ng-2') }),
        nodeObject('d1', dedicatedTo('db')),
        nodeObject('c1', { labels: { 'node-role.kubernetes.io/control-plane': '' } }),
        nodeObject('w1'),
        nodeObject('w2', {
          taints: [{ key: 'node.kubernetes.io/disk-pressure', effect: 'NoSchedule' }],
        }),
      ],
    });
    expect(summary(pools)).toEqual([
      'gpu: g1,g2',
      'idle: +',
      'control-plane: c1',
      'db: d1',
      'default: w1,w2',
      'ng-2: e1',
    ]);
    expect(nodePools.map(({ maxNodes }) => maxNodes)).toEqual([8, 1, 1, 2, 1]);
    expect(nodePools[0].declared.name).toBe('gpu');
    expect(nodePools[2].selector).toEqual({ dedicated: 'db' });
  });

  test.each([
    [
      'the label that its siblings have too',
      [{ pool: 'general' }, { pool: 'general' }],
      { pool: 'billing' },
      'general',
    ],
    [
      'the label that matches their taints',
      [{ disk: 'hdd', team: 'web' }],
      { disk: 'ssd', team: 'billing' },
      'web',
    ],
    ['a pool label that only it has', [{ 'node-pool': 'general' }], {}, 'general'],
    [
      'no label that its own nodes differ in',
      [{ pool: 'a' }, { pool: 'b' }],
      { pool: 'billing' },
      'default',
    ],
    ['no label that a sibling shares', [{ pool: 'all' }], { pool: 'all' }, 'default'],
    ['no mere yes or no', [{ secure: 'false' }], { secure: 'true' }, 'default'],
    [
      'no zone or architecture',
      [{ 'topology.kubernetes.io/zone': 'a', 'kubernetes.io/arch': 'arm64' }],
      { 'topology.kubernetes.io/zone': 'b' },
      'default',
    ],
  ])('with no taint or role are named for %s', (_, plain, sibling, name) => {
    const nodes = [
      ...plain.map((labels, i) => nodeObject(`w${i}`, { labels })),
      nodeObject('b', { ...dedicatedTo('billing'), labels: sibling }),
    ];
    expect(viewOf({ nodes }).pools.map((pool) => pool.name)).toEqual(['billing', name]);
  });

  test('of Karpenter can grow, with or without their NodePool', () => {
    const nodes = ['a', 'b'].map((name) =>
      nodeObject(name, { labels: { 'karpenter.sh/nodepool': name } }),
    );
    const { pools } = viewOf({ in: [...nodes, karpenterPool('a')] });
    expect(summary(pools)).toEqual(['a: a,+', 'b: b']);
    expect(pools.map(({ maxNodes }) => maxNodes)).toEqual([undefined, undefined]);
  });

  test.each([
    ['aws:///us-east-1a/i-0', 'v1.33.5-eks-113cf36', true],
    ['aws:///us-east-1a/i-0', 'v1.33.5', false],
    ['gce://p/z/n', 'v1.33.5-gke.1080000', true],
    ['gce://p/z/n', 'v1.33.5', false],
    ['azure:///subscriptions/0/resourceGroups/mc_rg_prod_westus/providers/x', 'v1.33.5', true],
    ['azure:///subscriptions/0/resourceGroups/own/providers/x', 'v1.33.5', false],
  ])(
    'with %s and %s show ExtendedResourceToleration: %s',
    (providerID, kubeletVersion, expected) => {
      const { settings, version } = viewOf({
        in: { ...nodeObject('a'), spec: { providerID }, status: { nodeInfo: { kubeletVersion } } },
      });
      expect([settings.extendedResourceToleration, version]).toEqual([
        expected,
        { major: 1, minor: 33 },
      ]);
    },
  );
});

test('owned pods and ReplicaSets count under their workload, and an ended Job not at all', () => {
  const owned = (object, kind, name) => ({
    ...object,
    metadata: { ...object.metadata, ownerReferences: [{ kind, name, controller: true }] },
  });
  const ended = {
    ...workloadObject('Job', 'done'),
    apiVersion: 'batch/v1',
    status: { conditions: [{ type: 'Complete', status: 'True' }] },
  };
  const { workloads } = viewOf({
    in: [
      owned(podObject('api-1-x'), 'ReplicaSet', 'api-1'),
      owned(workloadObject('ReplicaSet', 'api-1'), 'Deployment', 'api'),
      workloadObject('Deployment', 'api'),
      ended,
      podObject('bare', {}, { uid: '1', annotations: { 'cdk8s-placement/acknowledged': 'a' } }),
    ],
  });
  expect(workloads.map(({ path, acknowledgements }) => [path, acknowledgements.length])).toEqual([
    ['Deployment/default/api', 0],
    ['Pod/default/bare', 1],
  ]);
});

test('the taint catalog is read from the ConfigMap with its label', () => {
  const entry = {
    taint: 'a=b:NoSchedule',
    pool: 'gpu',
    owner: 'ml',
    toleration: { key: 'a', value: 'b' },
    nodeSelector: { a: 'b' },
  };
  const map = (name, labels, formatVersion = 1) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, labels },
    data: { 'catalog.json': JSON.stringify({ formatVersion, taints: [entry] }) },
  });
  const label = { 'cdk8s-placement/catalog': 'true' };
  expect(viewOf({ in: [map('a', label), map('b', {})] }).catalog).toEqual([
    { ...entry, taint: { key: 'a', value: 'b', effect: 'NoSchedule' } },
  ]);
  expect(refusalOf(map('a', label, 2))).toContain('upgrade cdk8s-placement');
});
