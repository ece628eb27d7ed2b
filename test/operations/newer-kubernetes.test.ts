import { askingAbout, member, pending, poolsFile, running, taint, viewOf } from './support';
import { checkView } from '../../src/cli/check-view';
import { explain } from '../../src/operations/explain/explain';
import { decodeMessages } from '../../src/operations/explain/message';
import {
  claiming,
  claimTemplate,
  deviceClass,
  DRIVER,
  GPU,
  resourceSlice,
} from '../support/devices';
import { asking, workloadObject } from '../support/objects';
import { planOn } from '../support/plan';

/** As a dump has it. */
function stored(object) {
  const { name } = object.metadata;
  const marks = { uid: name, resourceVersion: '1', creationTimestamp: '2026-01-01T00:00:00Z' };
  return { ...object, metadata: { ...object.metadata, ...marks } };
}

function node(name, status = {}, options = {}) {
  const object = member(name, 'general', options);
  const nodeInfo = { kubeletVersion: 'v1.36.0' };
  return { ...object, status: { ...object.status, nodeInfo, ...status } };
}

const SYSTEM_CLASS = {
  apiVersion: 'scheduling.k8s.io/v1',
  kind: 'PriorityClass',
  metadata: { name: 'system-node-critical' },
  value: 2000001000,
};
const dumpOf = (...objects) => [SYSTEM_CLASS, ...objects].map(stored);
const gpus = (count) => asking({ [GPU]: count });
const GPU_CLASS = deviceClass('gpu', GPU);
const TWO_GPUS = resourceSlice('a', ['gpu', 'mig', 'gpu']);

function answerFor(objects, spec, options = {}) {
  const view = viewOf([...objects, pending('p', spec, options)]);
  const [{ state, summary, notes, groups }] = explain(view, askingAbout('p'));
  const reasons = groups.flatMap((group) => group.reasons);
  return [`${state}:`, summary, ...notes, ...reasons].join(' ');
}

function checked(objects, spec, replicas = 1) {
  const web = workloadObject('StatefulSet', 'web', spec, { replicas });
  const { findings, unjudged } = checkView(viewOf([...objects, web]));
  return {
    errors: findings.filter(({ severity }) => severity === 'error').map(({ message }) => message),
    open: unjudged.flatMap(({ reasons }) => reasons),
  };
}

describe('an extended resource that DRA serves', () => {
  const withSlice = (options) => [GPU_CLASS, resourceSlice('a', ['gpu'], options)];
  const holder = {
    apiVersion: 'resource.k8s.io/v1',
    kind: 'ResourceClaim',
    metadata: { name: 'held' },
    status: {
      allocation: { devices: { results: [{ driver: DRIVER, pool: 'a', device: 'device-0' }] } },
    },
  };
  const older = {
    ...resourceSlice('a', ['gpu'], { pool: { name: 'a' } }),
    metadata: { name: 'old' },
  };

  test.each([
    ['fits', [GPU_CLASS, TWO_GPUS], 2, /^fits/],
    ['is counted', [GPU_CLASS, TWO_GPUS], 3, /^unschedulable.*has 2 in its ResourceSlices/],
    ['is held by a pod', [GPU_CLASS, TWO_GPUS, running('r', 'a', gpus(1))], 2, /pods leave 1/],
    ['ignores an old generation', [GPU_CLASS, TWO_GPUS, older], 3, /^unschedulable/],
    ['needs a class that names it', [deviceClass('gpu'), TWO_GPUS], 1, /^unschedulable/],
    ['may be held by a claim', [GPU_CLASS, TWO_GPUS, holder], 2, /^unknown.*claims hold/],
    ['may need CEL', [deviceClass('gpu', GPU, 'size(x) > 1'), TWO_GPUS], 3, /^unknown.*CEL/],
    ['may be tainted', withSlice({ device: { taints: [taint('a')] } }), 1, /^unknown.*tainted/],
    ['may be shared', withSlice({ device: { allowMultipleAllocations: true } }), 5, /^unknown/],
    ['may be on the network', withSlice({ nodeName: undefined, allNodes: true }), 1, /^unknown/],
    ['may be in a class that was not seen', [], 1, /^unknown.*DeviceClasses were not seen/],
  ])('%s', (_, objects, count, expected) => {
    const cluster = dumpOf(node('a'), running('other', 'a'), ...objects);
    expect(answerFor(cluster, gpus(count))).toMatch(expected);
  });

  test('is left to the device plugin of a node that has one', () => {
    const cluster = dumpOf(node('a', {}, { allocatable: { [GPU]: 1 } }), GPU_CLASS, TWO_GPUS);
    expect(answerFor(cluster, gpus(2))).toMatch(/^unschedulable/);
  });

  test('is a plain no before 1.36, where no class was seen', () => {
    const old = node('a', { nodeInfo: { kubeletVersion: 'v1.35.0' } });
    expect(answerFor([old], gpus(1))).toMatch(/^unschedulable/);
  });

  test('makes a GPU pool by its own name, and not by that of its class', () => {
    const { findings } = checkView(viewOf(dumpOf(node('a'), GPU_CLASS, TWO_GPUS)));
    expect(findings).toMatchObject([
      { rule: 'gpu-pool-untainted', fix: expect.stringContaining(GPU) },
    ]);
  });

  test('is counted for all the replicas by check', () => {
    const cluster = dumpOf(node('a'), node('b'), GPU_CLASS, TWO_GPUS);
    expect(checked(cluster, gpus(1), 2)).toEqual({ errors: [], open: [] });
    expect(checked(cluster, gpus(1), 3).errors).toHaveLength(1);
  });

  test('is unknown on a pool that does not declare it, and else a no', () => {
    const pools = poolsFile([{ name: 'a', allocatable: { cpu: '4', memory: '8Gi' } }]);
    expect(checked([pools, GPU_CLASS], gpus(1))).toEqual({
      errors: [],
      open: [expect.stringContaining('which devices its nodes will publish')],
    });
    expect(checked([pools], gpus(1)).errors).toHaveLength(1);
  });
});

describe('a resource claim', () => {
  const selectors = [{ cel: { expression: 'true' } }];
  test.each([
    [{ deviceClassName: 'gpus' }, /^claim: needs the DeviceClass gpus, which does not exist/],
    [{ deviceClassName: 'gpu', count: 3 }, /^unschedulable.*has 2 in its ResourceSlices/],
    [{ deviceClassName: 'gpu', count: 3, adminAccess: true }, /^unknown/],
    [{ deviceClassName: 'gpu', selectors }, /^unknown.*claim gpu selects devices with CEL/],
  ])('for %j', (request, expected) => {
    const cluster = dumpOf(node('a'), GPU_CLASS, TWO_GPUS, claimTemplate('t', request));
    expect(answerFor(cluster, claiming('t'))).toMatch(expected);
  });

  test('whose template is missing is stuck, where the templates are known', () => {
    const isStuck = (cluster) =>
      explain(viewOf([...cluster, pending('p', claiming('typo'))]), askingAbout('p'))[0].stuck;
    const objects = [node('a'), GPU_CLASS, claimTemplate('t', { deviceClassName: 'gpu' })];
    expect([isStuck(dumpOf(...objects)), isStuck(objects)]).toEqual([true, false]);
  });

  test('fails a check for a missing class only where the classes are known', () => {
    const template = claimTemplate('t', { deviceClassName: 'gpus' });
    const known = checked([...dumpOf(node('a'), GPU_CLASS), template], claiming('t'));
    expect(known.errors).toEqual([expect.stringContaining('DeviceClass gpus does not exist')]);
    expect(checked([node('a'), GPU_CLASS, template], claiming('t')).errors).toEqual([]);
  });
});

describe('a feature that a node must declare', () => {
  const container = (fields) => ({ containers: [{ name: 'a', image: 'a', ...fields }] });
  test.each([
    [
      'RestartAllContainersOnContainerExits',
      container({ restartPolicyRules: [{ action: 'RestartAllContainers' }] }),
    ],
    ['UserNamespacesHostNetworkSupport', { hostNetwork: true, hostUsers: false }],
    ['VolumeBindMountOptions', container({ volumeMounts: [{ bindMountOptions: ['noexec'] }] })],
  ])('%s', (feature, spec) => {
    const without = node('a', { declaredFeatures: ['Other'] });
    expect(answerFor([without], spec)).toMatch(new RegExp(`^unschedulable.*feature ${feature}`));
    expect(answerFor([without, node('b')], spec)).toMatch(/^unknown: may fit b,/);
    expect(answerFor([without, node('b', { declaredFeatures: [feature] })], spec)).toMatch(
      /^fits: now fits b /,
    );
  });
});

test.each([
  ['devices that were not seen', gpus(1), 'DeviceClasses were not seen'],
  ['a feature', { hostNetwork: true, hostUsers: false }, 'does not list its features'],
  ['a gang', { schedulingGroup: { podGroupName: 'g' } }, 'pod group g'],
  ['a gang of 1.35', { workloadRef: { name: 'w', podGroup: 'g' } }, 'pod group g'],
])('a drain does not promise a node to a pod with %s', (_, spec, reason) => {
  const pod = running('p', 'a', spec, { owner: 'ReplicaSet/web' });
  const result = JSON.stringify(planOn([node('a'), node('b'), pod], 'drain a'));
  expect(result).toContain('"outcome":"unknown"');
  expect(result).toContain(reason);
});

describe('a Gt toleration', () => {
  const spec = { tolerations: [{ key: 'sla', operator: 'Gt', value: '900' }] };
  const nodeWith = (value) => node('a', {}, { taints: [taint('sla', value)] });

  test.each([
    ['950', /^fits/],
    ['900', /^unschedulable/],
    ['0950', /^unschedulable/],
    ['high', /^unschedulable/],
  ])('meets the value %s', (value, expected) => {
    expect(answerFor([nodeWith(value)], spec)).toMatch(expected);
  });

  test('keeps a running pod under a greater NoExecute taint, and not under a smaller', () => {
    const cluster = [node('a'), running('p', 'a', spec, { owner: 'ReplicaSet/web' })];
    const fateUnder = (value) =>
      planOn(cluster, `taint nodes a sla=${value}:NoExecute`).pods[0].fate;
    expect([950, 850].map(fateUnder)).toEqual(['stays', 'evicted']);
  });

  test('is refused in a manifest, until a stored object shows that the gate is on', () => {
    expect(checked([nodeWith('950')], spec).errors).toEqual([
      expect.stringContaining('TaintTolerationComparisonOperators'),
    ]);
    const proof = stored(workloadObject('Deployment', 'old', spec));
    expect(checked([nodeWith('950'), proof], spec).errors).toEqual([]);
  });
});

test.each([
  ['shrinks', 1, 7, undefined, /^unschedulable/],
  ['waits to grow', 7, 1, 'Deferred', /^unschedulable/],
  ['cannot grow', 7, 1, 'Infeasible', /^fits/],
])('a pod that %s holds what the scheduler counts', (_, asked, has, reason, expected) => {
  const resized = running('r', 'a', asking({ cpu: asked }));
  resized.status.containerStatuses = [{ name: 'main', resources: { requests: { cpu: has } } }];
  resized.status.conditions = reason && [{ type: 'PodResizePending', status: 'True', reason }];
  expect(answerFor([node('a'), resized], asking({ cpu: 2 }))).toMatch(expected);
});

test('a nominated pod waits for its victims only where it has some', () => {
  const victim = running('low', 'a', {}, { deletionTimestamp: '2026-03-02T12:00:00Z' });
  const status = { nominatedNodeName: 'a' };
  const said = '0/1 nodes are available: 1 Insufficient cpu.';
  const answer = (options) => answerFor([node('a'), victim], { priority: 5 }, options);
  expect(answer({ status, said })).toMatch(/preempts there have ended: default\/low/);
  expect(answer({ status })).not.toContain('preempt');
});

test.each([
  ['0/2 nodes are available: 2 cannot allocate all claims. still not schedulable', 'device'],
  ['0/2 nodes are available: request gpu: device class gpu.nvidia.com does not exist.', 'device'],
  ['0/2 nodes are available: could not find ResourceClaim "shop/gpu".', 'device'],
  ['0/2 nodes are available: pod "shop/p": ResourceClaim not created yet.', 'device'],
  ["0/2 nodes are available: 2 node(s) didn't match Pod's required features.", 'feature'],
  ['waiting for minCount pods from a gang to appear in scheduling queue', 'gang'],
  ['waiting for pods\'s pod group "g" to appear in scheduling queue', 'gang'],
  [
    'Failed to schedule pod, unsatisfiable topology constraint for topology spread, key=a',
    'spread',
  ],
  [
    'Failed to schedule pod, nodepool requirements filtered out all available instance types',
    'instance-type',
  ],
])('%s is decoded', (text, kind) => {
  expect(decodeMessages(text)).toMatchObject([{ reasons: [{ kind }] }]);
});

test.each(['Failed to schedule pod, ', ''])(
  "Karpenter's limit on nodes is tied to maxNodes",
  (start) => {
    const text = `${start}node limits have been exhausted for nodepool (NodePool=gpu)`;
    const reason = { kind: 'limit', pool: 'gpu', advice: expect.stringContaining('maxNodes') };
    expect(decodeMessages(text)).toMatchObject([{ source: 'karpenter', reasons: [reason] }]);
  },
);
