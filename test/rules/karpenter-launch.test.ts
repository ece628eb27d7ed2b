import { GpuNodePool, NodePool, Provisioner } from '../../src';
import { checkView } from '../../src/cli/check-view';
import { isReservedKey } from '../../src/machines/platform-labels';
import {
  AKS_KARPENTER,
  AUTO_MODE,
  AWS_KARPENTER,
} from '../../src/provisioners/platforms/karpenter-flavours';
import { newApp, raw, selecting } from '../support/app';
import { karpenterPool, viewOf } from '../support/input';
import { asking, nodeObject, requiring, workloadObject } from '../support/objects';

const GPU = 'nvidia.com/gpu';
const GROUP = 'eks.amazonaws.com/nodegroup';
const COMPUTE = 'eks.amazonaws.com/compute-type';
const AWS = 'karpenter.k8s.aws/instance-';
const UNKNOWN = 'warning unknown-to-karpenter';

function pool(flavour = AWS_KARPENTER, requirements = [], spec = {}) {
  const nodeClassRef = { ...flavour.nodeClass, name: 'default' };
  const object = karpenterPool('p', { nodeClassRef, requirements });
  return { ...object, spec: { ...object.spec, ...spec } };
}

const app = (spec, replicas = 1, name = 'web') =>
  workloadObject('ReplicaSet', name, spec, { replicas });
const choosing = (key, value) => ({ nodeSelector: { [key]: value } });
const check = (...objects) => checkView(viewOf({ 'in.json': objects }));
const outcome = ({ findings, unjudged }) =>
  findings.map(({ severity, rule }) => `${severity} ${rule}`).join() ||
  (unjudged.length > 0 ? 'unjudged' : 'fine');

describe("a label of EKS's other nodes", () => {
  test.each([
    [GROUP, 'old'],
    ['eks.amazonaws.com/capacityType', 'SPOT'],
    [COMPUTE, 'auto'],
  ])('%s is a warning, until the nodes are in sight', (key, value) => {
    const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
    new NodePool(chart, 'general', { cluster });
    raw(chart, 'Deployment', 'web', choosing(key, value));
    const web = app(choosing(key, value));
    expect(outcome(cluster.check())).toBe(UNKNOWN);
    expect(cluster.check().unjudged).toHaveLength(1);
    expect(outcome(check(pool(), web))).toBe(UNKNOWN);
    expect(outcome(check(pool(), nodeObject('n'), web))).toBe('error unschedulable');
  });

  test('does not excuse a pod that is too large for the pool which has it', () => {
    const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
    new NodePool(chart, 'general', { cluster });
    new NodePool(chart, 'old', {
      cluster,
      labels: { [GROUP]: 'old' },
      instanceTypes: ['m5.large'],
    });
    raw(chart, 'Deployment', 'web', { ...choosing(GROUP, 'old'), ...asking({ cpu: 8 }) });
    expect(outcome(cluster.check())).toBe('error unschedulable');
  });

  test('the compute type is judged on a NodePool that does not name it', () => {
    const avoiding = { key: COMPUTE, operator: 'NotIn', values: ['fargate', 'auto', 'hybrid'] };
    const driver = workloadObject('DaemonSet', 'ebs', requiring([avoiding]));
    expect(outcome(check(pool(), driver))).toBe('fine');
    expect(outcome(check(pool(AUTO_MODE), app(choosing(COMPUTE, 'auto'))))).toBe('fine');
    expect(outcome(check(pool(AUTO_MODE), app(requiring([avoiding]))))).toBe('error unschedulable');
  });
});

describe('one GPU in four time slices', () => {
  function sliced(gpus, replicas, limit?, names = ['ml']) {
    const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
    const gpu = new GpuNodePool(chart, 'gpu', {
      cluster,
      instanceTypes: ['g5.xlarge'],
      allocatable: { gpus: 4 },
      limits: limit && { gpus: limit },
    });
    for (const name of names) {
      gpu.place(raw(chart, 'StatefulSet', name, asking({ [GPU]: gpus }), { replicas }));
    }
    return cluster.check();
  }

  test.each([
    [1, 8, undefined, 'fine'],
    [2, 1, undefined, UNKNOWN],
    [5, 1, undefined, 'error unschedulable'],
    [1, 1, 2, 'fine'],
    [1, 8, 2, 'warning size-uncertain'],
    [1, 9, 2, 'error replicas-do-not-fit'],
  ])('%d for each of %d pods, under a limit of %s: %s', (gpus, replicas, limit, expected) => {
    expect(outcome(sliced(gpus, replicas, limit))).toBe(expected);
  });

  test('the warning gives the number that Karpenter knows', () => {
    expect(sliced(4, 1).findings[0].message).toContain(`no node for more than 1 ${GPU}`);
  });

  test('workloads share the slices under a limit', () => {
    expect(outcome(sliced(1, 4, 2, ['a', 'b']))).not.toContain('error');
    expect(outcome(sliced(1, 5, 2, ['a', 'b']))).toBe('error pool-too-small');
  });
});

describe('a pool that cannot grow', () => {
  const node = nodeObject('n', {
    labels: { 'karpenter.sh/nodepool': 'p', [`${GPU}.product`]: 'T4' },
    allocatable: { cpu: '4', memory: '16Gi', pods: '58', 'example.com/fuse': '9' },
  });
  const large = asking({ cpu: 3 });

  test.each<[object, object, string, string]>([
    [
      { status: { conditions: [{ type: 'Ready', status: 'False' }] } },
      large,
      'p can launch no node: it is not ready',
      'repair or replace NodePool/p',
    ],
    [
      { metadata: { name: 'p', deletionTimestamp: '2026-01-01T00:00:00Z' } },
      large,
      'it is being deleted',
      'repair or replace NodePool/p',
    ],
    [
      {},
      { ...large, ...choosing(`${GPU}.product`, 'T4') },
      `no node for the label ${GPU}.product`,
      'to the labels of NodePool/p',
    ],
    [{}, asking({ cpu: 3, 'example.com/fuse': 1 }), 'no node for example.com/fuse', 'NodeOverlay'],
  ])('says why, to one workload and to several: %#', (state, spec, why, fix) => {
    for (const apps of [[app(spec, 2)], [app(spec, 1, 'a'), app(spec, 1, 'b')]]) {
      expect(check({ ...pool(), ...state }, node, ...apps).findings).toMatchObject([
        { message: expect.stringContaining(why), fix: expect.stringContaining(fix) },
      ]);
    }
  });
});

describe('a fix', () => {
  const fixOf = (...objects) => check(...objects).findings[0].fix;

  test('names each requirement that excludes the type', () => {
    const requirements = [
      selecting(`${AWS}category`, 'c', 'm'),
      selecting(`${AWS}generation`, '7'),
      selecting(`${AWS}cpu`, '4', '8'),
    ];
    expect(fixOf(pool(AWS_KARPENTER, requirements), app(asking({ [GPU]: 1 })))).toBe(
      `allow g5.xlarge on NodePool/p by widening its requirements on ${AWS}generation and ${AWS}category`,
    );
  });

  test('prefers a current generation', () => {
    const small = pool(AWS_KARPENTER, [selecting(`${AWS}family`, 't3')]);
    expect(fixOf(small, app(asking({ cpu: 12 })))).toMatch(/allow c[5-9]/);
  });

  test.each([
    [AUTO_MODE, `${AWS}family`, 'select by eks.amazonaws.com/instance-family'],
    [AKS_KARPENTER, 'kubernetes.azure.com/agentpool', 'select karpenter.sh/nodepool=p instead'],
    [AUTO_MODE, GROUP, 'select karpenter.sh/nodepool=p instead'],
  ])('never adds a label that the pool must not set: %#', (flavour, key, expected) => {
    for (const nodes of [[], [nodeObject('n', { taints: [{ key: 'a', effect: 'NoSchedule' }] })]]) {
      const fix = fixOf(pool(flavour), ...nodes, app(choosing(key, 'm6i')));
      expect(fix).toContain(expected);
      expect(fix).not.toContain('add ');
    }
  });

  test.each([AWS_KARPENTER, AUTO_MODE, AKS_KARPENTER])('knows what $name reserves', (flavour) => {
    const plain = flavour.reservedKeys.filter((key) => !key.includes('kubernetes.io/'));
    const keys = [...plain, ...flavour.reservedDomains.map((domain) => `${domain}/x`)];
    expect(keys.filter((key) => !isReservedKey(key, flavour.platform))).toEqual([]);
  });

  test('gives a bound on the replicas as a bound', () => {
    const limited = pool(AWS_KARPENTER, [], { limits: { memory: '64Gi' } });
    expect(fixOf(limited, app(asking({ memory: '8Gi' }), 10))).toContain('replicas to at most 8');
  });
});
