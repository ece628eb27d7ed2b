import { Size } from 'cdk8s';
import {
  Architecture,
  CapacityType,
  DedicatedNodePool,
  Ec2NodeClass,
  GpuNodePool,
  GpuWorkload,
  NodePool,
  Provisioner,
} from '../../src';
import { checkView } from '../../src/cli/check-view';
import { admitWorkload } from '../../src/scheduling/eligibility';
import { canAddNode, growthFor } from '../../src/simulation/growth';
import { Snapshot } from '../../src/simulation/snapshot';
import { CONTAINERS, findingsOf, newApp, raw, selecting } from '../support/app';
import { karpenterPool, viewOf } from '../support/input';
import { asking, nodeObject, requiring, workloadObject } from '../support/objects';

const TYPE = 'node.kubernetes.io/instance-type';
const ZONE = 'topology.kubernetes.io/zone';
const AWS = 'karpenter.k8s.aws/instance-';
const GPU = 'nvidia.com/gpu';
const CLASSES = {
  EC2NodeClass: 'karpenter.k8s.aws',
  NodeClass: 'eks.amazonaws.com',
  AKSNodeClass: 'karpenter.azure.com',
};

function pool(
  requirements = [],
  { name = 'p', kind = 'EC2NodeClass', spec = {}, ...rest }: any = {},
) {
  const nodeClassRef = { group: CLASSES[kind], kind, name: 'default' };
  const object = karpenterPool(name, { nodeClassRef, requirements });
  return { ...object, spec: { ...object.spec, ...spec }, ...rest };
}

function nodeClass(spec = {}, kind = 'EC2NodeClass', name = 'default') {
  const image = kind === 'EC2NodeClass' && { amiSelectorTerms: [{ alias: 'al2023@latest' }] };
  return {
    apiVersion: `${CLASSES[kind]}/v1`,
    kind,
    metadata: { name },
    spec: { ...image, ...spec },
  };
}

const app = (spec, replicas = 1) => workloadObject('ReplicaSet', 'web', spec, { replicas });
const choosing = (key, value, rest = {}) => ({ nodeSelector: { [key]: value }, ...rest });
const only = (...types) => [selecting(TYPE, ...types)];
const view = (objects, others = {}) => viewOf({ 'in.json': objects, ...others });
const check = (...objects) => checkView(view(objects));
const outcome = ({ findings, unjudged }) =>
  findings.map(({ severity, rule }) => `${severity} ${rule}`).join() ||
  (unjudged.length > 0 ? 'unjudged' : 'fine');

const NO = 'error unschedulable';
const NODE = nodeObject('other');
const FUSE = asking({ 'example.com/fuse': 1 });
const OVERLAY = {
  apiVersion: 'karpenter.sh/v1alpha1',
  kind: 'NodeOverlay',
  metadata: { name: 'fuse' },
  spec: { requirements: [selecting(`${AWS}category`, 'm')], capacity: { 'example.com/fuse': 2 } },
};
const disk = (size) => app(asking({ 'ephemeral-storage': size }));
const R6I = pool(only('r6i.xlarge'));
const EITHER = pool(only('m5.large', 'm5.24xlarge'));

test.each<[string, object[], string]>([
  ['below the lower bound', [R6I, app(asking({ memory: '28Gi' }))], 'fine'],
  ['between the bounds', [R6I, app(asking({ memory: '30Gi' }))], 'warning size-uncertain'],
  ['above the upper bound', [R6I, app(asking({ memory: '32Gi' }))], NO],
  [
    'two that share one node only above it',
    [
      pool(only('r6i.xlarge'), { spec: { limits: { nodes: 1 } } }),
      app(asking({ memory: '15Gi' }), 2),
    ],
    'warning size-uncertain',
  ],
  [
    'a selector that leaves a small machine',
    [EITHER, app(choosing(TYPE, 'm5.large', asking({ cpu: 40 })))],
    NO,
  ],
  [
    'a second term that leaves a large one',
    [EITHER, app({ ...requiring(only('m5.large'), only('m5.24xlarge')), ...asking({ cpu: 40 }) })],
    'fine',
  ],
  [
    'labels that no one machine has',
    [pool(), app({ nodeSelector: { [`${AWS}family`]: 'm6i', 'kubernetes.io/arch': 'arm64' } })],
    NO,
  ],
  [
    'Linux and spot on a silent pool',
    [
      pool(),
      app({ nodeSelector: { 'kubernetes.io/os': 'linux', 'karpenter.sh/capacity-type': 'spot' } }),
    ],
    'fine',
  ],
  [
    'a GPU on c, m and r',
    [pool([selecting(`${AWS}category`, 'c', 'm', 'r')]), app(asking({ [GPU]: 1 }))],
    NO,
  ],
  ['a GPU on a pool that allows all', [pool(), app(asking({ [GPU]: 8 }))], 'fine'],
  [
    'an unknown type in a pool',
    [pool(only('m5.large', 'm99.large')), app(asking({ cpu: 40 }))],
    'warning unknown-machine',
  ],
  [
    'an unknown family in a selector',
    [pool(), app(choosing(`${AWS}family`, 'm99'))],
    'warning unknown-machine',
  ],
  [
    'a label that an agent adds',
    [pool(), app(choosing(`${GPU}.product`, 'T4'))],
    'warning unknown-to-karpenter',
  ],
  [
    'that label, with the nodes in sight',
    [pool(), NODE, app(choosing(`${GPU}.product`, 'T4'))],
    NO,
  ],
  [
    'that label on a node',
    [
      pool(),
      nodeObject('n', { labels: { [`${GPU}.product`]: 'T4' } }),
      app(choosing(`${GPU}.product`, 'T4')),
    ],
    'fine',
  ],
  [
    'that label for a DaemonSet',
    [pool(), NODE, workloadObject('DaemonSet', 'd', choosing(`${GPU}.product`, 'T4'))],
    'unjudged',
  ],
  ['an unknown resource', [pool(), app(FUSE)], 'warning unknown-to-karpenter'],
  ['that resource, with the nodes in sight', [pool(), NODE, app(FUSE)], NO],
  ['that resource in an overlay', [pool(), NODE, OVERLAY, app(FUSE)], 'fine'],
  ['an overlay for other machines', [R6I, NODE, OVERLAY, app(FUSE)], NO],
  [
    'the zone by its alias',
    [pool([selecting(ZONE, 'a', 'b')]), app(choosing('topology.ebs.csi.aws.com/zone', 'b'))],
    'fine',
  ],
  [
    'another zone by its alias',
    [pool([selecting(ZONE, 'a', 'b')]), app(choosing('topology.ebs.csi.aws.com/zone', 'c'))],
    NO,
  ],
  [
    '200 CPUs under a limit of 100',
    [pool([], { spec: { limits: { cpu: 100 } } }), app(asking({ cpu: 2 }), 100)],
    'error replicas-do-not-fit',
  ],
  [
    '90 CPUs under it',
    [pool([], { spec: { limits: { cpu: 100 } } }), app(asking({ cpu: 2 }), 45)],
    'fine',
  ],
  [
    'more GPUs than the limit',
    [pool([], { spec: { limits: { [GPU]: 4 } } }), app(asking({ [GPU]: 1 }), 5)],
    'error replicas-do-not-fit',
  ],
  ['a disk with no node class', [R6I, disk('90Gi')], 'unjudged'],
  ['the default disk', [R6I, nodeClass(), disk('90Gi')], NO],
  [
    "Bottlerocket's data volume",
    [
      R6I,
      nodeClass({
        amiFamily: 'Bottlerocket',
        blockDeviceMappings: [
          { deviceName: '/dev/xvda', ebs: { volumeSize: '4Gi' } },
          { deviceName: '/dev/xvdb', ebs: { volumeSize: '200Gi' } },
        ],
      }),
      disk('90Gi'),
    ],
    'fine',
  ],
  [
    "Auto Mode's disk",
    [pool(only('r6i.xlarge'), { kind: 'NodeClass' }), nodeClass({}, 'NodeClass'), disk('90Gi')],
    NO,
  ],
  [
    "AKS's disk",
    [pool([], { kind: 'AKSNodeClass' }), nodeClass({}, 'AKSNodeClass'), disk('90Gi')],
    'fine',
  ],
  [
    'a pod limit that a DaemonSet fills',
    [R6I, nodeClass({ kubelet: { maxPods: 1 } }), workloadObject('DaemonSet', 'd'), app({})],
    NO,
  ],
  [
    'a contradiction',
    [pool([selecting(ZONE, 'a'), selecting(ZONE, 'b')])],
    'error pool-launches-nothing',
  ],
  [
    'a GPU name in the wrong case',
    [pool([selecting(`${AWS}gpu-name`, 'A100')])],
    'error pool-launches-nothing',
  ],
  [
    'a GPU count that no machine has',
    [pool([selecting(`${AWS}gpu-name`, 't4'), selecting(`${AWS}gpu-count`, '2')])],
    'error pool-launches-nothing',
  ],
  [
    'unmet minValues',
    [pool([{ ...selecting(`${AWS}family`, 'm5'), minValues: 2 }])],
    'error pool-launches-nothing',
  ],
  [
    'Windows on Arm',
    [pool([selecting('kubernetes.io/os', 'windows'), selecting('kubernetes.io/arch', 'arm64')])],
    'error pool-launches-nothing',
  ],
  [
    'a node class of another name',
    [pool(), nodeClass({}, 'EC2NodeClass', 'main')],
    'warning pool-launches-nothing',
  ],
  [
    "another product's key",
    [pool([selecting('eks.amazonaws.com/instance-family', 'm5')])],
    'warning wrong-requirement-key',
  ],
  [
    'GPU machines with no taint',
    [pool([selecting(`${AWS}family`, 'g5')])],
    'warning gpu-pool-untainted',
  ],
])('%s', (_, objects, expected) => {
  expect(outcome(check(...objects))).toBe(expected);
});

test('a real node knows the size of its type best', () => {
  const labels = { 'karpenter.sh/nodepool': 'p', [TYPE]: 'r6i.xlarge' };
  const node = nodeObject('n', {
    labels,
    allocatable: { cpu: '3920m', memory: '30Gi', pods: '58' },
  });
  expect(outcome(check(R6I, node, app(asking({ memory: '30Gi' }), 3)))).toBe('fine');
  expect(outcome(check(R6I, node, app(asking({ memory: '31Gi' }))))).toBe(NO);
});

test("a cloud's listing adds a type", () => {
  const type = {
    InstanceType: 'm99.large',
    VCpuInfo: { DefaultVCpus: 2 },
    MemoryInfo: { SizeInMiB: 8192 },
    ProcessorInfo: { SupportedArchitectures: ['x86_64'] },
  };
  const outcomeFor = (cpu) => {
    const objects = [pool(only('m99.large')), app(asking({ cpu }))];
    return outcome(checkView(view(objects, { 'types.json': { InstanceTypes: [type] } })));
  };
  expect([1, 2].map(outcomeFor)).toEqual(['fine', NO]);
});

test.each<[string, object, string[]]>([
  ['the heaviest first', {}, ['a', 'b']],
  [
    'not one at its limit',
    { spec: { weight: 9, limits: { cpu: 16 } }, status: { resources: { cpu: 16 } } },
    ['b'],
  ],
  ['not a full static one', { spec: { replicas: 1 }, status: { resources: { nodes: 1 } } }, ['b']],
  ['not an unready one', { status: { conditions: [{ type: 'Ready', status: 'False' }] } }, ['b']],
  [
    'not a deleted one',
    { metadata: { name: 'a', deletionTimestamp: '2026-01-01T00:00:00Z' } },
    ['b'],
  ],
])('pools grow: %s', (_, state, expected) => {
  const pools = [pool([], { name: 'b' }), pool([], { name: 'a', spec: { weight: 9 }, ...state })];
  const cluster = view([...pools, NODE, app(asking({ cpu: 1 }))]);
  const admitted = admitWorkload(cluster.workloads[0], { ...cluster, ...cluster.settings });
  const growing = growthFor(admitted, Snapshot.of(cluster)).filter(canAddNode);
  expect(growing.map((growth) => growth.pool.name)).toEqual(expected);
});

describe('at synth', () => {
  function shop(memory, instanceTypes = ['r6i.xlarge']) {
    const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
    new Ec2NodeClass(chart, 'default', {
      cluster,
      clusterName: 'prod',
      role: 'nodes',
      amiAlias: 'al2023@latest',
    });
    new NodePool(chart, 'general', {
      cluster,
      instanceCategories: ['c', 'm', 'r'],
      minInstanceGeneration: 6,
      architectures: [Architecture.AMD64, Architecture.ARM64],
      capacityTypes: [CapacityType.SPOT, CapacityType.ON_DEMAND],
      limits: { cpu: 1000 },
    });
    const data = new DedicatedNodePool(chart, 'data', { cluster, instanceTypes, maxNodes: 6 });
    const gpu = new GpuNodePool(chart, 'gpu', { cluster, instanceFamilies: ['g5', 'g6'] });
    raw(chart, 'DaemonSet', 'logs', {
      ...asking({ memory: '64Mi' }),
      tolerations: [{ operator: 'Exists' }],
    });
    raw(chart, 'Deployment', 'web', asking({ cpu: 1 }), { replicas: 20 });
    data.place(raw(chart, 'StatefulSet', 'postgres', asking({ memory })));
    new GpuWorkload(chart, 'ranker', { pool: gpu, gpus: 2, containers: CONTAINERS });
    return cluster.check();
  }

  test('a finding names the machine, and each of its fixes leaves nothing unjudged', () => {
    const [{ message, fix }] = shop('32Gi').findings;
    expect(message).toContain(
      'an r6i.xlarge has 32Gi, of which at most 30.9Gi reach pods, and shop/logs takes 64Mi',
    );
    expect(fix).toBe(
      `ask for 28Gi memory or less, or allow r6i.2xlarge on shop/data by widening its requirement on ${TYPE}`,
    );
    expect(shop('28Gi')).toMatchObject({ findings: [], unjudged: [] });
    expect(shop('32Gi', ['r6i.xlarge', 'r6i.2xlarge'])).toMatchObject({
      findings: [],
      unjudged: [],
    });
  });

  test.each<[object, string[]]>([
    [{ memory: Size.gibibytes(180) }, ['allocatable-too-large shop/gpu on gpu']],
    [{ memory: Size.gibibytes(168) }, []],
    [{ cpu: 48 }, ['allocatable-too-large shop/gpu on gpu']],
  ])('a g5.12xlarge is declared to offer %j', (size, expected) => {
    const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
    const allocatable = { gpus: 4, ...size };
    new DedicatedNodePool(chart, 'gpu', { cluster, instanceTypes: ['g5.12xlarge'], allocatable });
    expect(findingsOf(cluster)).toEqual(expected);
  });

  test('a pool that does not choose its machines is sure only of the smallest', () => {
    const { chart, cluster } = newApp();
    new NodePool(chart, 'mixed', { cluster, instanceTypes: ['m5.large', 'm5.4xlarge'] });
    raw(chart, 'StatefulSet', 'db', asking({ cpu: 8 }));
    expect(findingsOf(cluster)).toEqual(['size-uncertain shop/db on mixed']);
  });

  test('the taint of a pool of GPU machines blocks the device plugin', () => {
    const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
    new DedicatedNodePool(chart, 'ml', { cluster, instanceTypes: ['g5.xlarge'] });
    new NodePool(chart, 'general', { cluster });
    raw(chart, 'DaemonSet', 'nvidia-device-plugin', {
      tolerations: [{ key: GPU, operator: 'Exists' }],
    });
    expect(findingsOf(cluster)).toContain('gpu-plugin-blocked shop/nvidia-device-plugin on ml');
    expect(findingsOf(cluster).join()).not.toContain('general');
  });
});
