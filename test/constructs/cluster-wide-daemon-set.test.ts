import { Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import {
  ClusterWideDaemonSet,
  DedicatedNodePool,
  NodePool,
  OperatingSystem,
  Taint,
  Toleration,
} from '../../src';
import {
  CONTAINERS,
  deployment,
  findingsOf,
  manifestOf,
  newApp,
  raw,
  selecting,
  specIn,
  specOf,
  termsIn,
} from '../support/app';

const printed = (spec) =>
  spec.tolerations.map((toleration) => Toleration.prototype.toString.call(toleration));
const reach = (cluster, agent) =>
  cluster
    .explain(agent)
    .filter(({ verdict }) => verdict !== 'no')
    .map(({ pool }) => pool);

function setUp(props = {}) {
  const { app, chart, cluster } = newApp();
  const general = new NodePool(chart, 'general', { cluster });
  return {
    app,
    chart,
    cluster,
    general,
    agent: new ClusterWideDaemonSet(chart, 'agent', { cluster, containers: CONTAINERS, ...props }),
  };
}

test('spells out the standard tolerations, and those of pools declared after it', () => {
  const { chart, cluster, agent } = setUp();
  new DedicatedNodePool(chart, 'late', {
    cluster,
    startupTaints: [Taint.preferNoSchedule('booting')],
  });
  expect(printed(specOf(agent))).toEqual([
    'CriticalAddonsOnly op=Exists',
    'dedicated=late:NoSchedule',
    'node-role.kubernetes.io/control-plane:NoSchedule op=Exists',
    'node-role.kubernetes.io/master:NoSchedule op=Exists',
    'node.kubernetes.io/disk-pressure:NoSchedule op=Exists',
    'node.kubernetes.io/memory-pressure:NoSchedule op=Exists',
    'node.kubernetes.io/not-ready:NoExecute op=Exists',
    'node.kubernetes.io/pid-pressure:NoSchedule op=Exists',
    'node.kubernetes.io/unreachable:NoExecute op=Exists',
    'node.kubernetes.io/unschedulable:NoSchedule op=Exists',
  ]);
});

test('is small, rolls a tenth at a time, and keeps the strict security context', () => {
  const { spec } = manifestOf(setUp().agent);
  expect(spec.updateStrategy.rollingUpdate).toEqual({ maxUnavailable: '10%' });
  expect(spec.template.spec.priorityClassName).toBeUndefined();
  expect(spec.template.spec.containers[0].resources).toEqual({
    requests: { cpu: '50m', memory: '64Mi' },
  });
  expect(spec.template.spec.containers[0].securityContext).toMatchObject({
    runAsNonRoot: true,
    readOnlyRootFilesystem: true,
  });
});

test('keeps the resources and the priority class that it was given', () => {
  const spec = specOf(
    setUp({
      priorityClassName: 'agents',
      containers: [{ image: 'a', resources: { cpu: { limit: kplus.Cpu.units(1) } } }],
    }).agent,
  );
  expect([spec.priorityClassName, spec.containers[0].resources]).toEqual([
    'agents',
    { limits: { cpu: '1' } },
  ]);
});

test("on the host's network, it tolerates a missing pod network and keeps cluster DNS", () => {
  const spec = specOf(setUp({ hostNetwork: true }).agent);
  expect(printed(spec)).toContain('node.kubernetes.io/network-unavailable:NoSchedule op=Exists');
  expect(spec.dnsPolicy).toBe('ClusterFirstWithHostNet');
});

test('tolerateEverything is one wildcard', () => {
  expect(specOf(setUp({ tolerateEverything: true }).agent).tolerations).toEqual([
    { operator: 'Exists' },
  ]);
});

test('the remover of a startup taint gets past it, and onto a node that is not ready', () => {
  const taint = Taint.noExecute('node.cilium.io/agent-not-ready', 'true');
  const { chart, cluster, agent } = setUp({ removesStartupTaints: [taint] });
  new NodePool(chart, 'p', { cluster, startupTaints: [taint] });
  expect(printed(specOf(agent))).toEqual(
    expect.arrayContaining([
      'node.cilium.io/agent-not-ready:NoExecute op=Exists',
      'node.kubernetes.io/not-ready:NoSchedule op=Exists',
    ]),
  );
  expect(findingsOf(cluster)).toEqual([]);
});

test.each([false, true])(
  'stays off Windows, serverless and excluded pools (tolerateEverything: %s)',
  (tolerateEverything) => {
    const { chart, cluster } = newApp();
    const describe_ = (id, selector, more = {}) =>
      NodePool.fromAttributes(chart, id, { cluster, selector, ...more });
    describe_('windows', { a: 'w' }, { os: OperatingSystem.WINDOWS });
    describe_('fargate', { 'eks.amazonaws.com/compute-type': 'fargate' });
    describe_('virtual', { type: 'virtual-kubelet' });
    describe_(
      'control',
      { 'node-role.kubernetes.io/control-plane': '' },
      { taints: [Taint.CONTROL_PLANE] },
    );
    describe_('half', { tier: 'db', disk: 'hdd' });
    const excluded = describe_('excluded', { tier: 'db', disk: 'ssd' });
    const agent = new ClusterWideDaemonSet(chart, 'agent', {
      cluster,
      tolerateEverything,
      excludePools: [excluded],
      containers: CONTAINERS,
    });
    expect(reach(cluster, agent)).toEqual(['control', 'half']);
    expect(findingsOf(cluster)).toEqual([]);
  },
);

test('placing the whole chart skips it, and placing the agent itself does not', () => {
  const { chart, cluster, general, agent } = setUp();
  const billing = new DedicatedNodePool(chart, 'billing', { cluster });
  deployment(chart);
  general.place(chart);
  expect(reach(cluster, agent)).toEqual(['general', 'billing']);
  billing.place(agent);
  expect(reach(cluster, agent)).toEqual(['billing']);
});

describe('cover', () => {
  test('changes only the tolerations and affinity of DaemonSets', () => {
    const { chart, cluster } = setUp();
    const group = new Construct(chart, 'group');
    const [agent, operator] = [
      raw(group, 'DaemonSet', 'a', { tolerations: [{ key: 'own', operator: 'Exists' }] }),
      raw(group, 'Deployment', 'b'),
    ];
    const before = [agent.toJson(), operator.toJson()];
    ClusterWideDaemonSet.cover(group, { cluster });
    const after = agent.toJson();
    const { tolerations, affinity, ...rest } = specIn(after);
    expect(termsIn({ affinity })[0][0]).toEqual(selecting('kubernetes.io/os', 'linux'));
    after.spec.template.spec = { ...rest, tolerations: tolerations.slice(0, 1) };
    expect([after, operator.toJson()]).toEqual(before);
  });

  test('keeps an existing choice of operating system', () => {
    const { chart, cluster } = setUp();
    new NodePool(chart, 'windows', { cluster, os: OperatingSystem.WINDOWS });
    const agent = raw(chart, 'DaemonSet', 'a', { nodeSelector: { 'kubernetes.io/os': 'windows' } });
    ClusterWideDaemonSet.cover(agent, { cluster });
    expect(reach(cluster, agent)).toEqual(['windows']);
  });

  test('needs a DaemonSet', () => {
    const { chart, cluster } = setUp();
    ClusterWideDaemonSet.cover(deployment(chart), { cluster });
    expect(() => Testing.synth(chart)).toThrow('shop/api: cover() found no DaemonSet here');
  });
});
