import { ApiObject, Size } from 'cdk8s';
import {
  ClusterWideDaemonSet,
  DedicatedNodePool,
  NodePool,
  OperatingSystem,
  Placement,
  ReservationMode,
  Taint,
} from '../../src';
import {
  CONTAINERS,
  deployment,
  findingsOf,
  newApp,
  raw,
  selecting,
  tolerating,
} from '../support/app';
import { asking, requiring } from '../support/objects';
import { evenly } from '../support/plan';

// Where each rule starts and stops. The folder examples holds the plain case of each.

function world(props = {}) {
  const { chart, cluster } = newApp(props);
  return {
    chart,
    cluster,
    open: (id, more = {}) => new NodePool(chart, id, { cluster, ...more }),
    dedicated: (id, more = {}) => new DedicatedNodePool(chart, id, { cluster, ...more }),
    described: (id, selector, more = {}) =>
      NodePool.fromAttributes(chart, id, { cluster, selector, ...more }),
    app: (id, spec = {}, rest = {}) => raw(chart, 'Deployment', id, spec, rest),
    agent: (id, spec = {}) => raw(chart, 'DaemonSet', id, spec),
    object: (apiVersion, kind, rest) => new ApiObject(chart, kind, { apiVersion, kind, ...rest }),
  };
}

const GPUS = { allocatable: { gpus: 1 } };
const GPU_TOLERATION = { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' };
const PLUGIN = {
  tolerations: [GPU_TOLERATION],
  containers: [{ name: 'p', image: 'nvcr.io/nvidia/k8s-device-plugin:v1' }],
};
const ZONE = 'topology.kubernetes.io/zone';
const port = (hostPort) => ({
  containers: [{ name: 'c', image: 'app', ports: [{ containerPort: 80, hostPort }] }],
});
const CONTROL_PLANE = [
  { 'node-role.kubernetes.io/control-plane': '' },
  { taints: [Taint.CONTROL_PLANE] },
];
const IN_PLACE = { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } } };

const spreading = (topologyKey, more = {}) => ({
  topologySpreadConstraints: [
    { ...evenly('a', topologyKey).topologySpreadConstraints[0], ...more },
  ],
});
const besideTaintedPool =
  (spec, replicas, general: object = { maxNodes: 3 }, tainted = {}) =>
  (w) => {
    w.open('p', general);
    w.dedicated('d', tainted);
    w.app('a', spec, { replicas, ...IN_PLACE });
  };
const BY_HOST = spreading('kubernetes.io/hostname');

const cases: [string, (w) => unknown, string[]][] = [
  [
    "a spread counts a tainted pool's node",
    besideTaintedPool(BY_HOST, 4),
    ['spread-counts-tainted-pool shop/a on d'],
  ],
  ['a spread with a node for each replica is not capped', besideTaintedPool(BY_HOST, 3), []],
  ['a spread on a pool with no limit is not capped', besideTaintedPool(BY_HOST, 4, {}), []],
  [
    'a spread that honours taints is not capped',
    besideTaintedPool(spreading('kubernetes.io/hostname', { nodeTaintsPolicy: 'Honor' }), 4),
    [],
  ],
  [
    'a spread counts a zone that only a tainted pool has',
    besideTaintedPool(spreading(ZONE), 3, { zones: ['a', 'b'] }, { zones: ['b', 'c'] }),
    ['spread-counts-tainted-pool shop/a on d'],
  ],
  [
    'a tainted pool in the same zones caps no spread',
    besideTaintedPool(spreading(ZONE), 3, { zones: ['a', 'b'] }, { zones: ['b'] }),
    [],
  ],
  [
    "agents count against a pool's size",
    (w) => {
      w.open('p', { allocatable: { cpu: 4 } });
      w.agent('a', asking({ cpu: '500m' }));
      w.app('fits', asking({ cpu: '3500m' }));
      w.app('x', asking({ cpu: '3501m' }));
    },
    ['unschedulable shop/x on p'],
  ],
  [
    'an agent holds its host port',
    (w) => [w.open('p'), w.agent('a', port(80)), w.app('x', port(80)), w.app('y', port(81))],
    ['unschedulable shop/x on p'],
  ],
  [
    'two agents cannot share a host port',
    (w) => [w.open('p'), w.agent('a', port(80)), w.agent('b', port(80))],
    ['unschedulable shop/b on p'],
  ],
  [
    'an agent too large for one pool stays Pending there',
    (w) => {
      w.open('small', { allocatable: { memory: Size.gibibytes(1) } });
      w.open('large', { allocatable: { memory: Size.gibibytes(8) } });
      w.agent('a', asking({ memory: '2Gi' }));
    },
    ['unschedulable shop/a on small'],
  ],
  [
    "a LimitRange's default request counts",
    (w) => {
      w.open('p', { allocatable: { cpu: 1 } });
      w.object('v1', 'LimitRange', {
        spec: { limits: [{ type: 'Container', defaultRequest: { cpu: '2' } }] },
      });
      w.app('x');
    },
    ['unschedulable shop/x on p'],
  ],
  [
    'a RuntimeClass brings its tolerations and selector',
    (w) => {
      w.dedicated('p');
      const scheduling = {
        nodeSelector: { dedicated: 'p' },
        tolerations: [tolerating('dedicated', 'p')],
      };
      w.object('node.k8s.io/v1', 'RuntimeClass', {
        metadata: { name: 'sandbox' },
        handler: 'h',
        scheduling,
      });
      w.app('x', { runtimeClassName: 'sandbox' });
    },
    [],
  ],
  [
    'a declared zone is judged',
    (w) => {
      w.open('p', { zones: ['a', 'b'] });
      w.app('x', { nodeSelector: { [ZONE]: 'c' } });
      w.app('y', { nodeSelector: { [ZONE]: 'b' } });
    },
    ['unschedulable shop/x on p'],
  ],
  [
    'a GPU request is nearest to the GPU pool, taint or not',
    (w) => [w.open('p'), w.dedicated('gpu', GPUS), w.app('x', asking({ 'nvidia.com/gpu': 1 }))],
    ['unschedulable shop/x on gpu'],
  ],
  [
    'an unquoted true is invalid',
    (w) => [w.open('p'), w.app('x', { nodeSelector: { ssd: true } })],
    ['invalid-placement shop/x'],
  ],

  [
    'replicas may use every pool that they reach',
    (w) => {
      w.open('a', { maxNodes: 1 });
      w.open('b', { maxNodes: 2 });
      w.app('x', port(80), { replicas: 3, ...IN_PLACE });
      w.app('y', port(81), { replicas: 4 });
    },
    ['replicas-do-not-fit shop/y'],
  ],
  [
    'spread: true needs a zone for each replica',
    (w) => {
      w.open('p', { zones: ['a', 'b', 'c'] });
      deployment(w.chart, 'x', { spread: true, replicas: 4 });
      deployment(w.chart, 'y', { spread: true, replicas: 2 });
    },
    ['replicas-do-not-fit shop/x on p'],
  ],
  [
    'only the zones that a pod selects count',
    (w) => {
      w.open('p', { zones: ['a', 'b', 'c'] });
      const apart = {
        requiredDuringSchedulingIgnoredDuringExecution: [
          { topologyKey: ZONE, labelSelector: { matchLabels: { app: 'x' } } },
        ],
      };
      w.app(
        'x',
        {
          affinity: { ...requiring([selecting(ZONE, 'a', 'b')]).affinity, podAntiAffinity: apart },
        },
        { replicas: 3 },
      );
    },
    ['replicas-do-not-fit shop/x on p'],
  ],
  [
    'a pool with no limit takes any number of replicas',
    (w) => [w.open('p'), deployment(w.chart, 'x', { spread: true, replicas: 99 })],
    [],
  ],
  [
    "an autoscaler's minimum must fit",
    (w) => {
      w.open('p', { maxNodes: 2 });
      w.app('x', port(80));
      w.object('autoscaling/v2', 'HorizontalPodAutoscaler', {
        spec: { scaleTargetRef: { kind: 'Deployment', name: 'x' }, minReplicas: 3 },
      });
    },
    ['replicas-do-not-fit shop/x on p'],
  ],
  [
    'pods are not split between nodes',
    (w) => {
      const gpu = w.dedicated('gpu', { allocatable: { gpus: 4 }, maxNodes: 3 });
      ['a', 'b', 'c', 'd'].forEach((id) => gpu.place(w.app(id, {}, IN_PLACE), { gpus: 3 }));
    },
    ['pool-too-small shop/gpu on gpu'],
  ],
  [
    'pods of two sizes may fill a pool exactly',
    (w) => {
      const gpu = w.dedicated('gpu', { allocatable: { gpus: 4 }, maxNodes: 2 });
      [3, 1].forEach((gpus) =>
        gpu.place(w.app(`x${gpus}`, {}, { replicas: 2, ...IN_PLACE }), { gpus }),
      );
    },
    [],
  ],
  [
    'workloads compete for a host port',
    (w) => [
      w.open('p', { maxNodes: 1 }),
      w.app('x', port(80), IN_PLACE),
      w.app('y', port(80), IN_PLACE),
    ],
    ['pool-too-small shop/p on p'],
  ],
  [
    'minDomains needs that many zones',
    (w) => {
      w.open('p', { zones: ['a', 'b'] });
      for (const [id, minDomains] of [
        ['x', 3],
        ['y', 2],
      ]) {
        const spread = {
          topologyKey: ZONE,
          maxSkew: 1,
          minDomains,
          whenUnsatisfiable: 'DoNotSchedule',
          labelSelector: { matchLabels: { app: id } },
        };
        w.app(id, { topologySpreadConstraints: [spread] }, { replicas: 3 });
      }
    },
    ['replicas-do-not-fit shop/x on p'],
  ],
  [
    'a Job cannot wait for a Deployment',
    (w) => {
      const gpu = w.dedicated('gpu', { ...GPUS, maxNodes: 1 });
      gpu.place(w.app('x', {}, IN_PLACE), { gpus: 1 });
      gpu.place(
        w.object('batch/v1', 'Job', {
          spec: { template: { spec: asking({ 'nvidia.com/gpu': 1 }) } },
        }),
      );
    },
    ['pool-too-small shop/Job on gpu'],
  ],
  [
    'Jobs can wait for each other',
    (w) => {
      const gpu = w.dedicated('gpu', { ...GPUS, maxNodes: 1 });
      for (const id of ['x', 'y']) {
        const spec = { parallelism: 5, template: { spec: asking({ 'nvidia.com/gpu': 1 }) } };
        gpu.place(new ApiObject(w.chart, id, { apiVersion: 'batch/v1', kind: 'Job', spec }));
      }
    },
    [],
  ],
  [
    'a rollout sticks when others fill the pool',
    (w) => {
      w.open('p', { allocatable: { cpu: 2 }, maxNodes: 1 });
      w.app('x', asking({ cpu: 1 }));
      w.app('y', asking({ cpu: 1 }), { strategy: { type: 'Recreate' } });
    },
    ['rollout-would-stick shop/x on p'],
  ],
  [
    'four replicas let one go by default',
    (w) => [w.open('p', { maxNodes: 4 }), w.app('x', port(80), { replicas: 4 })],
    [],
  ],

  [
    'allow, weight, anyOf and DaemonSets ask for no affinity',
    (w) => {
      const [general, p] = [w.open('general'), w.dedicated('p')];
      p.allow(w.app('allowed'));
      p.place(w.app('weighted'), { weight: 1 });
      Placement.of(w.app('either')).anyOf(general, p);
      w.agent('a', { tolerations: [tolerating('dedicated', 'p')] });
    },
    [],
  ],
  [
    'a GPU request holds a pod to the GPU pools',
    (w) => {
      w.open('general');
      w.dedicated('a', GPUS);
      w.dedicated('b', GPUS);
      w.app('x', { tolerations: [GPU_TOLERATION], ...asking({ 'nvidia.com/gpu': 1 }) });
    },
    [],
  ],
  [
    "a cloud's own pool label may hold a pod, but a zone does not",
    (w) => {
      w.open('general');
      w.dedicated('p');
      w.app('x', {
        tolerations: [tolerating('dedicated', 'p')],
        nodeSelector: { 'eks.amazonaws.com/nodegroup': 'p' },
      });
      w.app('y', { tolerations: [tolerating('dedicated', 'p')], nodeSelector: { [ZONE]: 'a' } });
    },
    ['toleration-without-affinity shop/y on p'],
  ],
  [
    'CriticalAddonsOnly is a permission',
    (w) => {
      w.open('general');
      w.described('system', { mode: 'system' }, { taints: [Taint.CRITICAL_ADDONS_ONLY] });
      w.app('dns', { tolerations: [{ key: 'CriticalAddonsOnly', operator: 'Exists' }] });
    },
    [],
  ],

  [
    'an agent does not miss what its selector leaves out',
    (w) => {
      w.open('general');
      w.dedicated('p');
      w.agent('a', { nodeSelector: { 'node-pool': 'general' } });
      w.agent('windows', { nodeSelector: { 'kubernetes.io/os': 'windows' } });
      w.agent('optional', { nodeSelector: { 'example.com/fpga': 'true' } });
    },
    [],
  ],
  [
    'a GPU agent misses only GPU pools',
    (w) => {
      w.dedicated('p');
      w.dedicated('gpu', GPUS);
      w.agent('dcgm-exporter');
      w.agent('plugin', PLUGIN);
    },
    ['daemonset-misses-pool shop/dcgm-exporter on gpu'],
  ],
  [
    'one plugin that reaches a pool is enough',
    (w) => {
      const own = w.dedicated('own', { ...GPUS, taints: [Taint.noSchedule('team')] });
      w.dedicated('stock', GPUS);
      w.agent('a', PLUGIN);
      own.place(w.agent('b', PLUGIN));
    },
    [],
  ],
  [
    'a plugin placed on one GPU pool leaves the other without',
    (w) => {
      w.dedicated('a', GPUS).place(w.agent('plugin', PLUGIN));
      w.dedicated('b', GPUS);
      w.dedicated('amd', { allocatable: { gpus: 1, gpuResource: 'amd.com/gpu' } });
    },
    ['gpu-plugin-blocked shop/plugin on b'],
  ],
  [
    'admission does not get a DaemonSet past a taint',
    (w) => {
      w.dedicated('p');
      w.object('node.k8s.io/v1', 'RuntimeClass', {
        metadata: { name: 'r' },
        scheduling: { tolerations: [tolerating('dedicated', 'p')] },
      });
      w.agent('a', { runtimeClassName: 'r' });
    },
    ['daemonset-misses-pool shop/a on p'],
  ],
  [
    'an untainted GPU pool is one finding, not one for each pod',
    (w) => [w.open('gpu', GPUS), w.app('x'), w.app('y')],
    ['gpu-pool-untainted shop/gpu on gpu'],
  ],
  [
    'a wildcard is one finding, not one for each pool',
    (w) => {
      w.open('general');
      w.dedicated('gpu', GPUS);
      w.app('x', { tolerations: [{ operator: 'Exists' }] });
    },
    ['universal-toleration shop/x'],
  ],
  [
    'a workload may be placed on the control plane on purpose',
    (w) => w.described('control', ...CONTROL_PLANE).place(w.app('x')),
    [],
  ],
  [
    'a toleration that suppresses the default failover is short',
    (w) => {
      w.open('p');
      w.app('x', { tolerations: [{ key: 'node.kubernetes.io/not-ready', value: 'nope' }] });
      w.app('y', {
        tolerations: [
          {
            key: 'node.kubernetes.io/not-ready',
            operator: 'Exists',
            effect: 'NoExecute',
            tolerationSeconds: 30,
          },
        ],
      });
    },
    ['short-failover shop/x'],
  ],
  [
    'a pod that is meant for Windows may go there',
    (w) => {
      const windows = w.open('windows', { os: OperatingSystem.WINDOWS });
      windows.place(w.app('x'));
      w.app('y', { nodeSelector: { 'kubernetes.io/os': 'windows' } });
    },
    [],
  ],
  [
    'startup taints may be removed in turn, but not in a ring',
    (w) => {
      const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((key) => Taint.noSchedule(key));
      w.open('chain', { startupTaints: [a, b] });
      w.open('ring', { startupTaints: [c, d] });
      const remover = (id, removesStartupTaints) =>
        new ClusterWideDaemonSet(w.chart, id, {
          cluster: w.cluster,
          removesStartupTaints,
          containers: CONTAINERS,
        });
      [[a, b], [b], [c], [d]].forEach((taints, i) => remover(`r${i}`, taints));
    },
    ['startup-taint-stuck shop/ring on ring', 'startup-taint-stuck shop/ring on ring'],
  ],
  [
    'a pool made elsewhere has its remover elsewhere',
    (w) => w.described('p', { a: 'b' }, { startupTaints: [Taint.noSchedule('booting')] }),
    [],
  ],

  [
    'a reservation spares its namespaces, kube-system, agents and a pool with the same taint',
    (w) => {
      const [reserved, shared] = [
        w.dedicated('reserved', { ...GPUS, reservedFor: ['ml'] }),
        w.dedicated('shared', { ...GPUS, selector: { tier: 'shared' } }),
      ];
      reserved.place(w.app('a', {}, { namespace: 'ml' }), { gpus: 1 });
      reserved.place(w.app('b', {}, { namespace: 'kube-system' }), { gpus: 1 });
      shared.place(w.app('c'), { gpus: 1 });
      new ClusterWideDaemonSet(w.chart, 'agent', { cluster: w.cluster, containers: CONTAINERS });
      w.app('x', { tolerations: [GPU_TOLERATION], ...asking({ 'nvidia.com/gpu': 1 }) });
    },
    ['reserved-pool shop/x on reserved'],
  ],
];

test.each(cases)('%s', (_, build, expected) => {
  const w = world();
  build(w);
  expect(findingsOf(w.cluster)).toEqual(expected);
});

test('ExtendedResourceToleration lets a GPU request past the GPU taint', () => {
  const findings = (extendedResourceToleration) => {
    const w = world({ extendedResourceToleration });
    w.dedicated('gpu', GPUS);
    w.app('x', asking({ 'nvidia.com/gpu': 1 }));
    return findingsOf(w.cluster);
  };
  expect([findings(true), findings(false)]).toEqual([[], ['unschedulable shop/x on gpu']]);
});

test.each([0, 1])(
  'with %i dedicated pools and no open one, the fix points to undeclared nodes',
  (pools) => {
    const w = world();
    if (pools > 0) w.dedicated('p');
    w.app('x');
    expect(w.cluster.check().findings[0].fix).toMatch(
      /NodePool.fromAttributes.*hasUndeclaredNodes/,
    );
  },
);

test('among many pools, the one whose label is misspelt comes first, and the rest are counted', () => {
  const w = world();
  ['north', 'south', 'east', 'west', 'upper', 'lower', 'billing'].forEach((name) => w.open(name));
  w.app('x', { nodeSelector: { 'node-pool': 'biling' } });
  const [{ message, fix }] = w.cluster.check().findings;
  expect(message.split('\n')[1]).toMatch(/^billing/);
  expect(message).toContain('the other 4 pools');
  expect(fix).toContain('did you mean node-pool=billing?');
});

test('a reservation in warn mode gives a warning', () => {
  const w = world();
  w.dedicated('p', { reservedFor: ['ml'], reservationMode: ReservationMode.WARN }).place(
    w.app('x'),
  );
  expect(w.cluster.check().findings).toMatchObject([
    { rule: 'reserved-pool', severity: 'warning' },
  ]);
});

test("a fix names the limit that holds: the zones, or the autoscaler's minimum", () => {
  const w = world();
  w.open('p', { zones: ['a', 'b'], maxNodes: 1000 });
  deployment(w.chart, 'x', { spread: true, replicas: 2 });
  const scaleTargetRef = {
    kind: 'Deployment',
    name: deployment(w.chart, 'y', { spread: true }).name,
  };
  w.object('autoscaling/v2', 'HorizontalPodAutoscaler', {
    spec: { scaleTargetRef, minReplicas: 3 },
  });
  expect(w.cluster.check().findings.map(({ fix }) => fix)).toEqual([
    expect.stringContaining("lower its autoscaler's minReplicas to at most 2"),
    expect.stringContaining(`give shop/p nodes with more values of ${ZONE}`),
  ]);
});

const EVERY_EVICTION = { operator: 'Exists', effect: 'NoExecute' };

test.each([
  [[EVERY_EVICTION], 'nor an operator to move it'],
  [[{ ...EVERY_EVICTION, tolerationSeconds: 300 }], 'only to be evicted'],
  [[EVERY_EVICTION, { operator: 'Exists', effect: 'NoSchedule' }], 'a drain cannot move it'],
])('the harm of the wildcards %j is "%s"', (tolerations, harm) => {
  const w = world();
  w.open('general');
  w.app('x', { tolerations });
  expect(w.cluster.check().findings).toMatchObject([
    { rule: 'universal-toleration', message: expect.stringContaining(harm) },
  ]);
});
