import Ajv from 'ajv';
import { ApiObject, Duration, JsonPatch, Size } from 'cdk8s';
import * as fc from 'fast-check';
import schema from '../../schemas/pools.schema.json';
import {
  Architecture,
  CapacityType,
  DedicatedNodePool,
  Ec2NodeClass,
  GpuNodePool,
  GpuWorkload,
  NodePool,
  Placement,
  Provisioner,
  Requirement,
  Taint,
} from '../../src';
import { mergeAlternatives } from '../../src/constructs/placing/affinity';
import { selectorOf, selects } from '../../src/model/selector';
import {
  CONTAINERS,
  findingsOf,
  manifestOf,
  newApp,
  raw,
  selecting,
  specOf,
  stderrOf,
  termsIn,
} from '../support/app';
import { folderWith } from '../support/cli';

const onKarpenter = (props = {}) => newApp({ provisioner: Provisioner.karpenter(), ...props });
const poolsFile = (cluster) => JSON.parse(cluster.renderFiles()['pools.json']);
const CLASS = { role: 'prod-nodes', amiAlias: 'al2023@latest' };

test('pools with nothing measured by hand synthesize, and pools.json holds what they say', () => {
  const { app, chart, cluster } = onKarpenter();
  new Ec2NodeClass(chart, 'default', {
    cluster,
    ...CLASS,
    diskSize: Size.gibibytes(80),
    maxPods: 58,
  });
  const general = new NodePool(chart, 'general', {
    cluster,
    instanceCategories: ['c', 'm', 'r'],
    minInstanceGeneration: 6,
    architectures: [Architecture.AMD64, Architecture.ARM64],
    capacityTypes: [CapacityType.SPOT, CapacityType.ON_DEMAND],
    limits: { cpu: 1000 },
  });
  new DedicatedNodePool(chart, 'data', { cluster, instanceTypes: ['r6i.xlarge'], maxNodes: 6 });
  const gpu = new GpuNodePool(chart, 'gpu', { cluster, instanceFamilies: ['g5', 'g6'] });
  new GpuWorkload(chart, 'ranker', { pool: gpu, gpus: 2, containers: CONTAINERS });
  stderrOf(() => app.synth());

  expect(manifestOf(general).spec.template.spec.requirements.slice(1)).toEqual([
    selecting('kubernetes.io/arch', 'amd64', 'arm64'),
    selecting('karpenter.sh/capacity-type', 'spot', 'on-demand'),
    selecting('karpenter.k8s.aws/instance-category', 'c', 'm', 'r'),
    { key: 'karpenter.k8s.aws/instance-generation', operator: 'Gt', values: ['5'] },
  ]);
  const file = poolsFile(cluster);
  expect(file.formatVersion).toBe(2);
  expect(file.pools[0]).toMatchObject({
    limits: { cpu: '1000' },
    diskSize: '80Gi',
    maxPods: 58,
    platform: 'eks-karpenter',
  });
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  expect([validate(file), validate({ ...file, formatVersion: 1 })]).toEqual([true, false]);
});

test('released props write version 1, whatever their overrides', () => {
  const { chart, cluster } = onKarpenter();
  new NodePool(chart, 'a', { cluster, overrides: { spec: { weight: 5, limits: { cpu: 8 } } } });
  expect(new Ajv({ allowUnionTypes: true }).validate(schema, poolsFile(cluster))).toBe(true);
  expect(poolsFile(cluster).formatVersion).toBe(1);
});

test("a cloud's own listing reaches pools.json", () => {
  const listing = [{ name: 'z9-standard-4', guestCpus: 4, memoryMb: 16384 }];
  const folder = folderWith({ 'types.json': JSON.stringify(listing) });
  const { cluster } = newApp({ machineTypeFiles: [`${folder}/types.json`] });
  expect(poolsFile(cluster)).toMatchObject({
    formatVersion: 2,
    machineTypes: [{ name: 'z9-standard-4', cpu: 4 }],
  });
  expect(() => newApp({ machineTypeFiles: [`${folder}/none.json`] })).toThrow('is not a file');
});

test('a GPU pool keeps the GPU taint beside its own, and on GKE states the GPUs of its type', () => {
  const { chart, cluster } = newApp({
    provisioner: Provisioner.configConnector({ location: 'europe-west4-a', defaultMaxNodes: 2 }),
  });
  const pool = new GpuNodePool(chart, 'gpu', {
    cluster,
    instanceTypes: ['g2-standard-24'],
    taints: [Taint.noSchedule('team', 'ml')],
  });
  expect(pool.taints.map(({ key }) => key)).toEqual(['nvidia.com/gpu', 'team']);
  expect(manifestOf(pool).spec.nodeConfig.guestAccelerator).toMatchObject([
    { type: 'nvidia-l4', count: 2 },
  ]);
  expect(() => new GpuNodePool(chart, 'n1', { cluster, instanceTypes: ['n1-standard-4'] })).toThrow(
    'set allocatable.gpus and gpuType',
  );
});

test.each([
  [4, 0],
  [8, 1],
])('under a limit of %d GPUs, a pod that needs a machine of 4 surges by %d', (gpus, maxSurge) => {
  const { chart, cluster } = onKarpenter();
  const pool = new GpuNodePool(chart, 'gpu', {
    cluster,
    instanceFamilies: ['g5'],
    limits: { gpus },
  });
  const workload = new GpuWorkload(chart, 'ranker', { pool, gpus: 3, containers: CONTAINERS });
  expect(manifestOf(workload).spec.strategy.rollingUpdate.maxSurge).toBe(maxSurge);
});

test.each([
  [{ spot: true, capacityTypes: [CapacityType.SPOT] }, 'both spot and capacityTypes'],
  [{ architectures: ['arm'] }, 'use amd64 or arm64'],
  [{ weight: 101 }, 'from 1 to 100'],
  [{ limits: { resources: { nodes: 3 } } }, 'set maxNodes'],
  [{ nodeClass: 'gpu' }, 'NodeClass.fromName'],
  [{ diskSize: Size.mebibytes(1500) }, 'whole number of GiB'],
  [
    { disruption: { budgets: [{ nodes: '1', duration: Duration.hours(1) }] } },
    'only one of schedule',
  ],
  [{ requirements: [Requirement.exists('karpenter.k8s.aws/instance-famly')] }, 'instance-family'],
  [{ weight: 5, overrides: { spec: { weight: 6 } } }, 'use weight'],
])('%j is refused', (props, message) => {
  const { chart, cluster } = onKarpenter();
  expect(() => new NodePool(chart, 'a', { cluster, ...(props as object) })).toThrow(message);
});

test("a provisioner of the user's own drops no setting in silence", () => {
  const { chart, cluster } = newApp({
    provisioner: { platform: 'self-managed', validate: () => [], render: () => ({}) },
  });
  new NodePool(chart, 'a', { cluster, weight: 5 });
  expect(findingsOf(cluster)).toEqual(['unsupported-setting shop/a on a']);
});

test('a removed pool is gone, and its name is free', () => {
  const { chart, cluster } = onKarpenter();
  new NodePool(chart, 'general', { cluster });
  new NodePool(chart, 'old', { cluster }).place(raw(chart, 'Deployment', 'api'));
  chart.node.tryRemoveChild('old');
  expect(findingsOf(cluster)).toEqual(['unschedulable shop/api on general']);
  expect(poolsFile(cluster).pools.map(({ name }) => name)).toEqual(['general']);
  new NodePool(chart, 'old', { cluster });
  expect(findingsOf(cluster)).toEqual([]);
});

test('a patch that breaks the NodePool is refused at its pool', () => {
  const { chart, cluster } = onKarpenter();
  ApiObject.of(new NodePool(chart, 'a', { cluster })).addJsonPatch(
    JsonPatch.add('/spec/template/spec/taints', 'none'),
  );
  expect(() => cluster.check()).toThrow('shop/a: in its NodePool, spec.template.spec.taints');
});

test('anyOf writes one term for pools that differ in one value', () => {
  const { chart, cluster } = onKarpenter();
  const api = raw(chart, 'Deployment', 'api');
  Placement.of(api).anyOf(
    new NodePool(chart, 'spot', { cluster }),
    new NodePool(chart, 'steady', { cluster }),
  );
  expect(termsIn(specOf(api))).toEqual([[selecting('node-pool', 'spot', 'steady')]]);
});

test('merged selectors match the same nodes', () => {
  const value = fc.constantFrom('x', 'y', 'z');
  const labels = fc
    .record({ a: value, b: value, c: value }, { requiredKeys: [] })
    .map((each) => Object.entries(each).sort());
  fc.assert(
    fc.property(fc.array(labels, { maxLength: 8 }), labels, (pools, node) => {
      const selectors = pools.map(selectorOf);
      const matches = (terms) => terms.some((term) => selects(term, new Map(node)));
      expect(matches(mergeAlternatives(selectors))).toBe(matches(selectors));
    }),
    { seed: 12, numRuns: 500 },
  );
});
