import { nodeObject, requiring } from '../../support/objects';
import { budgetObject, planOn, running, runningPod } from '../../support/plan';

const NODES = [nodeObject('a', { labels: { disk: 'ssd' } }), nodeObject('b'), nodeObject('c')];
const EVICT = 'taint nodes a k=v:NoExecute';
const DRAIN = 'drain a --ignore-daemonsets --force --delete-emptydir-data';
const timed = (key, tolerationSeconds = undefined) => ({
  key,
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds,
});
const ids = (plan) => plan.findings.map(({ rule }) => rule);
const fates = (plan) => plan.pods.map(({ fate }) => fate);
const SCRATCH = { volumes: [{ name: 'tmp', emptyDir: {} }] };

describe('a NoExecute taint', () => {
  test.each([
    ['no toleration', [], { fate: 'evicted', afterSeconds: 0 }],
    ['a timer', [timed('k', 60)], { fate: 'evicted', afterSeconds: 60 }],
    [
      'a timer before a lasting toleration',
      [timed('k', 60), timed('k')],
      { fate: 'evicted', afterSeconds: 60 },
    ],
    ['a lasting toleration before a timer', [timed('k'), timed('k', 60)], { fate: 'stays' }],
  ])('and a pod with %s', (_, tolerations, expected) => {
    expect(
      planOn([NODES, running('ReplicaSet', 'web', ['a'], { tolerations })], EVICT).pods,
    ).toMatchObject([expected]);
  });

  test.each([
    [
      'neither shortens',
      'k=v:NoExecute',
      { fate: 'evicted', afterSeconds: 300, timerRunning: true },
    ],
    [
      'nor restarts',
      'old- k=v:NoExecute',
      { fate: 'evicted', afterSeconds: 300, timerRunning: true },
    ],
    [
      'overtakes, when it is not tolerated,',
      'other:NoExecute',
      { fate: 'evicted', afterSeconds: 0 },
    ],
    ['cancels, by going,', 'old-', { fate: 'stays', reason: 'its eviction timer is cancelled' }],
  ])('%s a timer that runs', (_, specs, expected) => {
    const node = nodeObject('a', { taints: [{ key: 'old', effect: 'NoExecute' }] });
    const pods = running('ReplicaSet', 'web', ['a'], {
      tolerations: [timed('old', 300), timed('k', 0)],
    });
    expect(planOn([node, pods], `taint nodes a ${specs}`).pods).toMatchObject([expected]);
  });

  test('loses a bare pod and emptyDir data, and the undo says so', () => {
    const plan = planOn(
      [NODES, runningPod('debug', 'a'), running('ReplicaSet', 'web', ['a'], SCRATCH)],
      EVICT,
    );
    expect(plan.findings).toMatchObject([
      { rule: 'pod-lost', subjects: ['default/debug'] },
      { rule: 'data-lost', subjects: ['default/web-0'] },
    ]);
    expect(plan.commands.notUndone.slice(0, 2)).toEqual([
      '1 pod that no controller makes again',
      'the emptyDir data of 1 pod',
    ]);
  });

  test('breaks a budget, and offers a drain that kubectl accepts', () => {
    const objects = [
      NODES,
      running('ReplicaSet', 'web', ['a', 'a', 'b'], SCRATCH),
      budgetObject('web', { maxUnavailable: 1 }),
    ];
    const plan = planOn(objects, EVICT);
    expect(plan.findings[0]).toMatchObject({
      rule: 'budget-broken',
      message: 'the budget default/web allows 1 disruption, but this deletes 2 ready pods',
    });
    expect(plan.commands.instead).toEqual([
      'kubectl drain a --ignore-daemonsets --delete-emptydir-data',
    ]);
    expect(ids(planOn(objects, plan.commands.instead[0].split(' ').slice(1)))).toEqual([
      'data-lost',
      'budget-paces-drain',
    ]);
  });

  test("on an unreachable node does not free a StatefulSet's pod, unless it is the out-of-service taint", () => {
    const dead: any = nodeObject('a');
    dead.status.conditions = [{ type: 'Ready', status: 'Unknown' }];
    const objects = [dead, NODES[1], running('StatefulSet', 'db', ['a'])];
    expect(planOn(objects, EVICT)).toMatchObject({
      pods: [{ comesBack: 'unknown' }],
      findings: [{ rule: 'node-unreachable' }],
    });
    expect(
      planOn(objects, 'taint nodes a node.kubernetes.io/out-of-service=nodeshutdown:NoExecute'),
    ).toMatchObject({ pods: [{ comesBack: 'yes' }], findings: [] });
  });
});

describe.each([EVICT, DRAIN])('%s', (args) => {
  test.each([
    [
      'a static pod runs on',
      { owner: 'Node/a', annotations: { 'kubernetes.io/config.mirror': 'x' } },
      { fate: 'stays' },
      [],
    ],
    [
      'a finished pod goes, and is no loss',
      { status: { phase: 'Succeeded' } },
      { fate: 'evicted', comesBack: 'no' },
      [],
    ],
    [
      'a terminating pod is not counted again',
      { deletionTimestamp: '2026-01-01T00:00:00Z' },
      { fate: 'terminating' },
      [],
    ],
    [
      'a Job may not retry',
      { owner: 'Job/j' },
      { fate: 'evicted', comesBack: 'unknown' },
      ['job-interrupted'],
    ],
    [
      'an operator decides for itself',
      { owner: 'Cluster/pg' },
      { fate: 'evicted', comesBack: 'unknown' },
      ['unknown-controller'],
    ],
  ])('%s', (_, metadata, expected, findings) => {
    const plan = planOn([NODES, runningPod('p', 'a', {}, metadata)], args);
    expect(plan.pods).toMatchObject([expected]);
    expect(ids(plan)).toEqual(findings);
  });
});

describe('a drain', () => {
  const web = (nodes, budget) => [
    NODES,
    running('ReplicaSet', 'web', nodes),
    budgetObject('web', budget),
  ];

  test('is refused with every flag that kubectl would miss', () => {
    const objects = [
      NODES,
      runningPod('debug', 'a', SCRATCH),
      running('DaemonSet', 'logs', ['a'], SCRATCH),
    ];
    expect(() => planOn(objects, 'drain a')).toThrow(
      /default\/debug\n.*--delete-emptydir-data.*\n.*default\/debug\n.*--force.*\n.*default\/logs-0\n.*--ignore-daemonsets/,
    );
    expect(fates(planOn(objects, 'drain a --pod-selector=app=logs --ignore-daemonsets'))).toEqual([
      'stays',
      'stays',
    ]);
  });

  test('hangs on a budget, and reaches the next node only with a timeout', () => {
    const objects = [...web(['a'], { minAvailable: 1 }), running('ReplicaSet', 'other', ['b'])];
    expect(planOn(objects, 'drain a b').pods).toMatchObject([
      { fate: 'blocked' },
      { fate: 'blocked', reason: 'the drain does not get past a' },
    ]);
    expect(fates(planOn(objects, 'drain a b --timeout=1m'))).toEqual(['blocked', 'evicted']);
    expect(fates(planOn(objects, 'drain b a'))).toEqual(['evicted', 'blocked']);
  });

  test('breaks the budget with --disable-eviction', () => {
    expect(
      planOn(web(['a'], { minAvailable: 1 }), 'drain a --disable-eviction').findings,
    ).toMatchObject([{ rule: 'budget-broken', fix: 'leave out --disable-eviction' }]);
  });

  test('may stall when the replacements that a budget waits for cannot run', () => {
    expect(fates(planOn(web(['a', 'a'], { maxUnavailable: 1 }), 'drain a'))).toEqual([
      'evicted',
      'evicted',
    ]);
    const stalled = { fate: 'maybe-evicted', replacement: { outcome: 'may-stay-pending' } };
    expect(planOn(web(['a', 'a'], { maxUnavailable: 1 }), 'drain a b c')).toMatchObject({
      pods: [stalled, stalled],
      leastPending: 0,
    });
  });

  test("believes a budget's status over its own count", () => {
    const budget = {
      ...budgetObject('web', { maxUnavailable: 1 }),
      status: { disruptionsAllowed: 0 },
    };
    expect(
      fates(planOn([NODES, running('ReplicaSet', 'web', ['a', 'b']), budget], 'drain a')),
    ).toEqual(['blocked']);
  });

  test.each([
    ['Pending', ['b'], 'evicted'],
    ['Running', ['b', 'c'], 'evicted'],
    ['Running', ['b'], 'blocked'],
  ])('and a %s pod that is not ready, with ready peers on %j: %s', (phase, peers, fate) => {
    const sick = runningPod(
      'sick',
      'a',
      {},
      { owner: 'ReplicaSet/web', labels: { app: 'web' }, status: { phase, conditions: [] } },
    );
    expect(fates(planOn([...web(peers, { minAvailable: 2 }), sick], 'drain a'))).toEqual([fate]);
  });
});

describe('a change of labels', () => {
  const onSsd = requiring([{ key: 'disk', operator: 'In', values: ['ssd'] }]);

  test("removes a DaemonSet's pod, and leaves others on a node that they no longer select", () => {
    const plan = planOn(
      [
        NODES,
        running('DaemonSet', 'trim', ['a'], onSsd),
        running('ReplicaSet', 'web', ['a'], onSsd),
      ],
      'label nodes a disk-',
    );
    expect(plan.pods).toMatchObject([{ fate: 'evicted', comesBack: 'no' }, { fate: 'stays' }]);
    expect(ids(plan)).toEqual(['daemon-pod-removed', 'shut-out', 'selector-mismatch']);
  });

  test('starts one', () => {
    const plan = planOn(
      [NODES, running('DaemonSet', 'trim', ['a'], onSsd)],
      'label nodes b disk=ssd',
    );
    expect(plan.starting).toEqual([
      {
        namespace: 'default',
        workload: { kind: 'DaemonSet', name: 'trim' },
        node: 'b',
        outcome: 'fits',
      },
    ]);
  });

  test('cannot be judged for a pod whose DaemonSet was not seen', () => {
    const plan = planOn([NODES, running('DaemonSet', 'trim', ['a'])[1]], 'label nodes a disk-');
    expect(plan).toMatchObject({
      pods: [{ fate: 'maybe-evicted' }],
      partial: [{ resource: 'daemonsets.apps' }],
    });
    expect(plan.findings).toMatchObject([{ rule: 'partial-view', severity: 'error' }]);
  });
});

describe('a change that something will take back', () => {
  const taint = { key: 'dedicated', value: 'gpu', effect: 'NoSchedule' };
  const objects = [
    {
      apiVersion: 'karpenter.sh/v1',
      kind: 'NodePool',
      metadata: { name: 'gpu' },
      spec: { template: { metadata: { labels: { team: 'ml' } }, spec: { taints: [taint] } } },
    },
    nodeObject('a', {
      labels: { 'karpenter.sh/nodepool': 'gpu', team: 'ml' },
      taints: [taint, { key: 'node.kubernetes.io/disk-pressure', effect: 'NoSchedule' }],
    }),
    runningPod('p', 'a'),
  ];
  test.each([
    [
      'taint nodes a dedicated-',
      'reverted',
      'the pool gpu sets the taint dedicated=gpu:NoSchedule',
    ],
    ['label nodes a team=web --overwrite', 'reverted', 'the pool gpu sets the label team=ml'],
    ['taint nodes a node.kubernetes.io/disk-pressure-', 'reverted', 'controller puts back'],
    ['taint nodes a node.kubernetes.io/not-ready:NoSchedule', 'reverted', 'controller removes'],
    ['label nodes a kubernetes.io/os-', 'reverted', 'the kubelet sets'],
    ['taint nodes a mine:NoSchedule', 'not-in-pool', 'no pool knows of this change'],
  ])('%s', (args, rule, message) => {
    expect(planOn(objects, args).findings).toMatchObject([
      { rule, message: expect.stringContaining(message), subjects: ['a'] },
    ]);
  });
});
