import { asking, nodeObject, workloadObject } from '../../support/objects';
import { apart, evenly, near, planOn, running, runningPod } from '../../support/plan';

const node = (name, cpu, labels = {}) =>
  nodeObject(name, { allocatable: { cpu: String(cpu) }, labels });
const cpu = (cores) => asking({ cpu: String(cores) });
const app = (name, nodes, spec = {}) => running('ReplicaSet', name, nodes, spec);
const outcomes = (objects, args = 'drain a') =>
  planOn(objects, args).pods.map(({ replacement }) => replacement?.outcome);

describe('replacements are fitted together', () => {
  test('so of three that each fit alone, one stays Pending', () => {
    expect(outcomes([node('a', 8), node('b', 4), app('web', ['a', 'a', 'a'], cpu(2))])).toEqual([
      'fits',
      'fits',
      'pending',
    ]);
  });

  test("and a pod that the scheduler's own choice could strand only may stay Pending", () => {
    const plan = planOn(
      [
        node('a', 8),
        node('b', 3),
        node('c', 1),
        app('big', ['a'], cpu(3)),
        app('small', ['a'], cpu(1)),
      ],
      'drain a',
    );
    expect(plan.pods.map(({ replacement }) => replacement.outcome)).toEqual([
      'may-stay-pending',
      'fits',
    ]);
    expect(plan).toMatchObject({
      leastPending: 0,
      findings: [{ severity: 'error', message: '1 new pod may stay Pending' }],
    });
  });

  test.each([
    [1, 1],
    [100, 100],
  ])(
    'and of two workloads of %i with room for one, %i certainly stay Pending',
    (replicas, least) => {
      const on = Array(replicas).fill('a');
      const plan = planOn(
        [node('a', 500), node('b', replicas), app('one', on, cpu(1)), app('two', on, cpu(1))],
        'drain a',
      );
      expect(plan.findings).toMatchObject([
        {
          message: `${2 * replicas} new pods may stay Pending, and at least ${least} of them will`,
        },
      ]);
    },
  );

  test('with the evicted pods gone', () => {
    const zone = { zone: 'z' };
    expect(
      outcomes([node('a', 8, zone), node('b', 8, zone), app('web', ['a'], apart('web', 'zone'))]),
    ).toEqual(['fits']);
  });

  test('against pods that are Pending already', () => {
    const waiting = runningPod('waiting', undefined, cpu(2), { status: { phase: 'Pending' } });
    expect(outcomes([node('a', 2), node('b', 2), app('web', ['a'], cpu(2)), waiting])).toEqual([
      'may-stay-pending',
    ]);
  });

  test('keeping apart those that must be', () => {
    const nodes = ['a', 'b', 'c', 'd'].map((name) => node(name, 8));
    expect(outcomes([nodes, app('web', ['a', 'b', 'c'], apart('web'))], 'drain a b')).toEqual([
      'fits',
      'pending',
    ]);
  });

  test('where a cordoned node still counts in a spread', () => {
    const plan = planOn(
      [node('a', 8), node('b', 8), app('web', ['a', 'b'], evenly('web', 'kubernetes.io/hostname'))],
      'drain a',
    );
    expect(plan.pods[0].replacement).toEqual({
      outcome: 'pending',
      reason: 'its spread counts the node a, which is cordoned, so that domain caps the others',
      fix: 'first set nodeTaintsPolicy: Honor on the spread over kubernetes.io/hostname',
    });
  });

  test('and many that spread over zones fit when every zone has room', () => {
    const nodes = Array.from({ length: 9 }, (_, i) => node(`n${i}`, 64, { zone: `z${i % 3}` }));
    const pods = app(
      'web',
      Array.from({ length: 90 }, (_, i) => `n${i % 3}`),
      { ...cpu(0.1), ...evenly('web', 'zone') },
    );
    expect(new Set(outcomes([nodes, pods], 'drain n0 n1 n2'))).toEqual(new Set(['fits']));
  });
});

describe('a replacement', () => {
  const two = [node('a', 8), node('b', 2)];
  const pool = (limits = {}) => ({
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name: 'spare' },
    spec: { limits, template: { spec: {} } },
  });
  const localDisk = [
    workloadObject(
      'StatefulSet',
      'db',
      {},
      { volumeClaimTemplates: [{ metadata: { name: 'data' } }] },
    ),
    runningPod(
      'db-0',
      'a',
      { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data-db-0' } }] },
      { owner: 'StatefulSet/db' },
    ),
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'data-db-0' },
      spec: { volumeName: 'disk' },
    },
    {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: 'disk' },
      spec: {
        nodeAffinity: {
          required: {
            nodeSelectorTerms: [
              {
                matchExpressions: [
                  { key: 'kubernetes.io/hostname', operator: 'In', values: ['a'] },
                ],
              },
            ],
          },
        },
      },
    },
  ];

  test("comes from its owner's template, or else is like the pod", () => {
    const pod = app('web', ['a'], cpu(1))[1];
    expect(outcomes([two, pod, workloadObject('ReplicaSet', 'web', cpu(4))])).toEqual(['pending']);
    expect(outcomes([two, pod])).toEqual(['fits']);
  });

  test('needs a new node where a pool can grow, up to its limit', () => {
    expect(outcomes([two, app('web', ['a'], cpu(4)), pool()])).toEqual(['new-node']);
    expect(outcomes([two, app('web', ['a'], cpu(4)), pool({ nodes: 0 })])).toEqual(['pending']);
    expect(
      outcomes([two, app('web', ['a', 'b'], apart('web')), pool({ nodes: 1 })], 'drain a b'),
    ).toEqual(['new-node', 'may-stay-pending']);
  });

  test('cannot leave a volume that is bound to its node, however a pool grows', () => {
    const { replacement } = planOn([two, localDisk, pool()], 'drain a').pods[0];
    expect(replacement).toEqual({
      outcome: 'pending',
      reason:
        'a: is cordoned; b: cannot reach the volume of claim data-db-0; ' +
        'a new node of spare: cannot reach the volume of claim data-db-0',
    });
  });

  test('of a StatefulSet may wait for the one before it', () => {
    const second = runningPod('db-1', 'a', {}, { owner: 'StatefulSet/db' });
    expect(outcomes([two, localDisk, second])).toEqual(['pending', 'unknown']);
  });

  test.each([
    [
      'a volume that was not seen',
      { volumes: [{ name: 'v', persistentVolumeClaim: { claimName: 'x' } }] },
    ],
    [
      'namespaces whose labels were not seen',
      {
        affinity: {
          podAntiAffinity: {
            requiredDuringSchedulingIgnoredDuringExecution: [
              {
                topologyKey: 'zone',
                labelSelector: {},
                namespaceSelector: { matchLabels: { a: 'b' } },
              },
            ],
          },
        },
      },
    ],
    ['another scheduler', { schedulerName: 'volcano', ...cpu(4) }],
  ])('is unknown with %s', (_, spec) => {
    const findings = [
      ...('volumes' in spec ? [{ rule: 'partial-view' }] : []),
      { rule: 'not-judged' },
    ];
    expect(planOn([two, app('web', ['a'], spec), app('other', ['b'])], 'drain a')).toMatchObject({
      pods: [{ replacement: { outcome: 'unknown' } }],
      findings,
    });
  });

  test('may preempt pods of lower priority only', () => {
    const withPriority = (priority) =>
      outcomes([two, app('web', ['a'], { ...cpu(2), priority }), app('batch', ['b'], cpu(2))]);
    expect([withPriority(10), withPriority(0)]).toEqual([['may-preempt'], ['pending']]);
  });

  test.each([
    [{}, { priority: 10 }, 'may-preempt'],
    [{}, { priority: 10, preemptionPolicy: 'Never' }, 'pending'],
    [{ preemptionPolicy: 'Never' }, { priority: 10 }, 'pending'],
    [{ priority: 0 }, { priority: 10 }, 'pending'],
  ])('of the template %j and the pod %j: %s', (template, old, outcome) => {
    const web = [
      workloadObject('ReplicaSet', 'web', { ...cpu(2), ...template }),
      runningPod('web-0', 'a', { ...cpu(2), ...old }, { owner: 'ReplicaSet/web' }),
    ];
    expect(outcomes([two, web, app('batch', ['b'], cpu(2))])).toEqual([outcome]);
  });

  test.each([
    ['drain a', { tolerations: [{ operator: 'Exists' }] }, 'may-return'],
    ['drain a', { tolerations: [{ operator: 'Exists' }], ...cpu(4) }, 'returns'],
    ['drain a', { nodeName: 'a' }, 'returns'],
    [
      'taint nodes a k:NoExecute',
      { tolerations: [{ key: 'k', effect: 'NoExecute', tolerationSeconds: 9 }] },
      'may-return',
    ],
    [
      'taint nodes a k:NoExecute k:NoSchedule',
      { tolerations: [{ key: 'k', effect: 'NoExecute', tolerationSeconds: 9 }] },
      'fits',
    ],
  ])('after %s, with %j: %s', (args, spec, outcome) => {
    expect(outcomes([two, app('web', ['a'], spec)], args)).toEqual([outcome]);
  });
});

describe('a replacement that may meet a pod which is still leaving', () => {
  const nodes = [node('a', 8, { zone: 'x' }), node('b', 8, { zone: 'x' })];

  test('may be let in by it, and so is not certain to stay Pending', () => {
    const follower = app('web', ['a'], near('cache', 'zone'));
    const partner = runningPod('cache', 'a', {}, { labels: { app: 'cache' } });
    expect(outcomes([nodes, follower, partner], 'drain a --force')).toEqual([
      undefined,
      'may-stay-pending',
    ]);
    expect(outcomes([nodes, follower])).toEqual(['pending']);
  });
});

test('two StatefulSets too large for a search still count together in leastPending', () => {
  const on = Array(40).fill('a');
  const sets = ['one', 'two'].map((name) => running('StatefulSet', name, on, cpu(1)));
  expect(planOn([node('a', 80), node('b', 50), ...sets], 'drain a').leastPending).toBe(30);
});

test('a workload is let in, or shut out, by the one node of many that is large enough', () => {
  const taints = [{ key: 'k', effect: 'NoSchedule' }];
  const sized = (spec) =>
    [2, 8, 2].map((cores, i) => nodeObject(`n${i}`, { allocatable: { cpu: `${cores}` }, ...spec }));
  const workloads = [4, 16].map((cores) => workloadObject('Deployment', `w${cores}`, cpu(cores)));
  const subjects = ['Deployment/default/w4'];
  expect(planOn([sized({ taints }), workloads], 'taint nodes --all k-').findings).toContainEqual(
    expect.objectContaining({ rule: 'lets-in', subjects }),
  );
  expect(planOn([sized({}), workloads], 'cordon n0 n1').findings).toContainEqual(
    expect.objectContaining({ rule: 'shut-out', subjects }),
  );
});

test('a removed taint lets in workloads, agents and Pending pods', () => {
  const waiting = runningPod('waiting', undefined, {}, { status: { phase: 'Pending' } });
  const tainted = nodeObject('a', { taints: [{ key: 'k', effect: 'NoSchedule' }] });
  const plan = planOn(
    [tainted, waiting, workloadObject('DaemonSet', 'logs'), workloadObject('Deployment', 'web')],
    'taint nodes a k-',
  );
  expect(plan.starting).toEqual([
    {
      namespace: 'default',
      workload: { kind: 'DaemonSet', name: 'logs' },
      node: 'a',
      outcome: 'fits',
    },
    {
      namespace: 'default',
      workload: { kind: 'Pod', name: 'waiting' },
      name: 'waiting',
      outcome: 'fits',
    },
  ]);
  expect(plan.findings).toMatchObject([
    { rule: 'lets-in', subjects: ['DaemonSet/default/logs', 'Deployment/default/web'] },
  ]);
});

describe('pods of one controller that ask for different things', () => {
  const nodes = [node('a', 8), node('b', 2)];
  const pods = (...sizes) =>
    sizes.map((size, i) => runningPod(`web-${i}`, 'a', cpu(size), { owner: 'ReplicaSet/web' }));

  test('each stand in for themselves when the controller was not seen', () => {
    expect(outcomes([nodes, pods(1, 3)])).toEqual(['fits', 'pending']);
    expect(outcomes([nodes, pods(3, 1)])).toEqual(['pending', 'fits']);
  });

  test('are all made from its template when it was seen', () => {
    expect(
      outcomes([nodes, workloadObject('ReplicaSet', 'web', cpu(1), { replicas: 2 }), pods(1, 3)]),
    ).toEqual(['fits', 'fits']);
  });
});
