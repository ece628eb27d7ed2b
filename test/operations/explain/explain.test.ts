import { explain } from '../../../src/operations/explain/explain';
import { asking, requiring, workloadObject } from '../../support/objects';
import {
  askingAbout,
  karpenterPool,
  member,
  pending,
  poolsFile,
  running,
  taint,
  viewOf,
} from '../support';

const all = (objects, { target = undefined, ...options } = {}) =>
  explain(viewOf(objects), { ...askingAbout(target), ...options });
const one = (objects, options = {}) => {
  const explanations = all(objects, options);
  expect(explanations).toHaveLength(1);
  return explanations[0];
};
const general = member('general-1', 'general');
const billing = member('billing-1', 'billing', {
  labels: { dedicated: 'billing' },
  taints: [taint('dedicated', 'billing')],
});
const toBilling = { nodeSelector: { dedicated: 'billing' } };
const claim = (spec) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data' },
  spec,
});
const storageClass = (volumeBindingMode) => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name: 'fast' },
  volumeBindingMode,
});
const mounting = { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] };
const pinnedTo = (name) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [
          { matchFields: [{ key: 'metadata.name', operator: 'In', values: [name] }] },
        ],
      },
    },
  },
});

describe('what holds a pod', () => {
  const notReady = {
    ...general,
    status: { ...general.status, conditions: [{ type: 'Ready', status: 'Unknown' }] },
  };
  const young = (options) => member('new-1', 'general', { minutesOld: 2, ...options });
  const gpuPool = (more = {}) =>
    poolsFile([{ name: 'gpu', allocatable: { 'nvidia.com/gpu': '4' }, ...more }]);
  const gpu = asking({ 'nvidia.com/gpu': 1 });

  test.each([
    [
      'a gate',
      [general, pending('p', { schedulingGates: [{ name: 'example.com/quota' }] })],
      'gated',
      false,
      'example.com/quota',
    ],
    [
      'a bound pod',
      [general, pending('p', { nodeName: 'general-1' })],
      'bound',
      false,
      'placement is not what holds it',
    ],
    [
      'a pod bound to a dead node',
      [notReady, pending('p', { nodeName: 'general-1' })],
      'bound',
      true,
      'not ready',
    ],
    [
      'a silent other scheduler',
      [general, pending('p', { schedulerName: 'volcano' })],
      'other-scheduler',
      false,
      'see whether it runs',
    ],
    [
      'another scheduler that has refused',
      [general, pending('p', { schedulerName: 'volcano' }, { said: 'no' })],
      'other-scheduler',
      true,
      'volcano',
    ],
    [
      'a nominated node',
      [general, pending('p', {}, { status: { nominatedNodeName: 'general-1' } })],
      'nominated',
      false,
      'general-1',
    ],
    [
      'a missing claim',
      [
        general,
        pending('p', mounting, {
          said: '0/1 nodes are available: persistentvolumeclaim "data" not found.',
        }),
      ],
      'claim',
      true,
      'does not exist',
    ],
    [
      'an unbound claim',
      [
        general,
        pending('p', mounting),
        claim({ storageClassName: 'fast' }),
        storageClass('Immediate'),
      ],
      'claim',
      true,
      'not bound',
    ],
    [
      'a claim with no class',
      [general, pending('p', mounting), claim({})],
      'claim',
      true,
      'no storage class',
    ],
    [
      'a claim that waits for its pod',
      [
        general,
        pending('p', mounting),
        claim({ storageClassName: 'fast' }),
        storageClass('WaitForFirstConsumer'),
      ],
      'unknown',
      false,
      'claim data',
    ],
    [
      'a pod that fits by now',
      [
        general,
        running('r', 'general-1'),
        pending('p', {}, { said: '0/1 nodes are available: 1 Too many pods.' }),
      ],
      'fits',
      false,
      'earlier try',
    ],
    [
      'a dump without the running pods',
      [general, pending('p', {}, { said: '0/1 nodes are available: 1 Too many pods.' })],
      'unknown',
      true,
      'not all seen',
    ],
    [
      'a filter that we lack',
      [
        general,
        running('r', 'general-1'),
        pending('p', {}, { said: '0/1 nodes are available: 1 node(s) exceed max volume count.' }),
      ],
      'unknown',
      true,
      'max volume count',
    ],
    [
      'a new node that is not ready',
      [young({ taints: [taint('node.kubernetes.io/not-ready')] }), pending('p')],
      'node-starting',
      false,
      'not-ready',
    ],
    [
      'an old node that is not ready',
      [member('n', 'general', { taints: [taint('node.kubernetes.io/not-ready')] }), pending('p')],
      'unschedulable',
      true,
      'add a node',
    ],
    [
      'a declared startup taint',
      [
        young({ taints: [taint('warming')] }),
        poolsFile([{ name: 'general', startupTaints: [taint('warming')] }]),
        pending('p'),
      ],
      'node-starting',
      false,
      'warming',
    ],
    [
      'a new node without its GPUs yet',
      [member('g', 'gpu', { minutesOld: 1 }), gpuPool(), pending('p', gpu)],
      'node-starting',
      false,
      'offers nvidia.com/gpu',
    ],
    [
      'a new node that is too small anyway',
      [
        young({ taints: [taint('node.kubernetes.io/not-ready')] }),
        pending('p', asking({ cpu: 9 })),
      ],
      'unschedulable',
      true,
      'No node is that large: none has 9 cpu',
    ],
    [
      'a declared pool with no node',
      [general, gpuPool(), pending('p', gpu)],
      'needs-node',
      true,
      'gpu could add one',
    ],
    [
      'an empty pool that it does not tolerate',
      [general, gpuPool({ taints: [taint('a')] }), pending('p', gpu)],
      'unschedulable',
      true,
      'a new one would not help: does not tolerate a:NoSchedule',
    ],
    [
      'a Karpenter pool',
      [general, karpenterPool('big'), pending('p', asking({ cpu: 60 }))],
      'needs-node',
      true,
      'Karpenter tells why',
    ],
    [
      'a full pool that may grow',
      [
        general,
        running('r', 'general-1', asking({ cpu: 8 })),
        poolsFile([{ name: 'general', maxNodes: 2 }]),
        pending('p', asking({ cpu: 1 })),
      ],
      'needs-node',
      true,
      'may grow',
    ],
    [
      'a full pool at its limit',
      [
        general,
        running('r', 'general-1', asking({ cpu: 8 })),
        poolsFile([{ name: 'general', maxNodes: 1 }]),
        pending('p', asking({ cpu: 1 })),
      ],
      'unschedulable',
      true,
      'limit of 1 node',
    ],
    [
      'a pool whose nodes are too small',
      [general, poolsFile([{ name: 'general', maxNodes: 9 }]), pending('p', asking({ cpu: 9 }))],
      'unschedulable',
      true,
      'even when it is empty',
    ],
  ])('%s', (_, objects, state, stuck, words) => {
    const explanation = one(objects);
    expect(explanation).toMatchObject({ state, stuck });
    expect(JSON.stringify(explanation)).toContain(words);
  });

  test('room that is promised to a pod of no lower priority is not free', () => {
    const nominee = pending(
      'vip',
      { ...asking({ cpu: 8 }), priority: 5 },
      { status: { nominatedNodeName: 'general-1' } },
    );
    const stateAt = (priority) =>
      one([general, nominee, pending('p', { ...asking({ cpu: 1 }), priority })], { target: 'p' })
        .state;
    expect([stateAt(5), stateAt(6)]).toEqual(['unschedulable', 'fits']);
  });
});

describe('the nodes', () => {
  test('are grouped by pool and reason, nearest miss first', () => {
    const { groups, notes } = one([
      general,
      member('general-2', 'general'),
      billing,
      pending('p', toBilling),
    ]);
    expect(groups).toEqual([
      {
        pool: 'billing',
        nodeCount: 1,
        selected: true,
        nodes: ['billing-1'],
        reasons: ['does not tolerate dedicated=billing:NoSchedule'],
      },
      {
        pool: 'general',
        nodeCount: 2,
        selected: false,
        nodes: ['general-1', 'general-2'],
        reasons: ['lacks the label dedicated=billing'],
      },
    ]);
    expect(notes).toEqual([
      'The nodes that it tolerates (general) are not the nodes that it selects (billing).',
    ]);
  });

  test('that have enough between them are told from those that have not', () => {
    const full = [
      general,
      member('general-2', 'general'),
      running('a', 'general-1', asking({ cpu: 6 })),
      running('b', 'general-2', asking({ cpu: 5 })),
      billing,
    ];
    const holders = expect.stringContaining('the cpu is held by');
    expect(one([...full, pending('p', asking({ cpu: 5 }))]).notes).toEqual([
      expect.stringContaining('2 nodes have 5 free, at most 3 each'),
      holders,
    ]);
    expect(one([...full, pending('p', asking({ cpu: 6 }))]).notes).toEqual([
      holders,
      'Adding 1 node to general in any zone would make room for it.',
    ]);
  });

  test('say whose taint is in the way', () => {
    const declared = poolsFile([
      { name: 'billing', owner: 'payments', taints: [taint('dedicated', 'billing')] },
    ]);
    expect(one([billing, declared, pending('p')]).taints).toEqual([
      { taint: 'dedicated=billing:NoSchedule', owners: [{ pool: 'billing', owner: 'payments' }] },
    ]);
  });
});

describe('pods', () => {
  test('that are alike are explained once, and those that differ apart', () => {
    const replica = (i, spec) =>
      pending(`db-${i}`, spec, {
        owner: 'StatefulSet/db',
        labels: { 'statefulset.kubernetes.io/pod-name': `db-${i}` },
      });
    expect(
      all([billing, replica(0, {}), replica(1, {}), replica(2, asking({ cpu: 1 }))]).map(
        ({ pods }) => pods,
      ),
    ).toEqual([['db-0', 'db-1'], ['db-2']]);
  });

  test('of a DaemonSet are judged on their own nodes, and alike when those refuse them alike', () => {
    const names = ['n1', 'n2', 'n3'];
    const agents = names.map((name) =>
      pending(
        `agent-${name}`,
        { ...pinnedTo(name), ...asking({ cpu: 9 }) },
        { owner: 'DaemonSet/agent' },
      ),
    );
    const { pods, groups, fixes } = one([
      ...names.map((name) => member(name, 'general')),
      ...agents,
    ]);
    expect([pods.length, groups.map(({ nodes }) => nodes)]).toEqual([3, [['n1']]]);
    expect(fixes.map(({ summary }) => summary)).toEqual(['ask for 8 cpu instead of 9']);
  });

  const web = [
    billing,
    workloadObject('Deployment', 'web'),
    pending('web-ab-1', {}, { owner: 'ReplicaSet/web-ab', labels: { 'pod-template-hash': 'ab' } }),
    pending('other'),
  ];

  test.each([
    'web-ab-1',
    'pod/web-ab-1',
    'po/web-ab-1',
    'deployment/web',
    'deploy/web',
    'Deployments.apps/web',
    'rs/web-ab',
  ])('are found by %s', (target) => {
    expect(one(web, { target }).pods).toEqual(['web-ab-1']);
  });

  test('that are not there get a hint', () => {
    expect(() => all(web, { target: 'web' })).toThrow('fix: write deployment/web');
    expect(() => all(web, { target: 'othre' })).toThrow('did you mean "other"');
    expect(() =>
      explain(
        viewOf([general, pending('p', {}, { namespace: 'shop' })], { namespace: 'ml' }),
        askingAbout('p'),
      ),
    ).toThrow('there is one in shop');
  });

  test('that a workload has yet to make are judged after admission', () => {
    const refused = workloadObject('Deployment', 'web', {
      tolerations: [{ operator: 'Exists', key: 'a', value: 'b' }],
    });
    expect(one([general, refused], { target: 'deploy/web' })).toMatchObject({
      state: 'refused',
      stuck: true,
      pods: [],
    });
    expect(
      one([billing, workloadObject('Deployment', 'web', toBilling)], { target: 'deploy/web' })
        .fixes[0],
    ).toMatchObject({ commands: [], podSpecPatch: { tolerations: [{ key: 'dedicated' }] } });
  });
});

describe('a fix', () => {
  const summaries = (objects) => one(objects).fixes.map(({ summary }) => summary);
  const apart = {
    affinity: {
      podAntiAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [
          { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'a' } } },
        ],
      },
    },
  };

  test('makes every change that the node needs', () => {
    expect(summaries([billing, pending('p', { ...toBilling, ...asking({ cpu: 9 }) })])).toEqual([
      'tolerate dedicated=billing:NoSchedule and ask for 8 cpu instead of 9',
    ]);
  });

  test('mends a misspelt label before it drops one', () => {
    const node = member('n', 'general', { labels: { team: 'search' } });
    expect(
      summaries([
        node,
        pending('p', requiring([{ key: 'team', operator: 'In', values: ['serach'] }])),
      ]),
    ).toEqual(['select team=search instead of team=serach']);
  });

  test('is not offered when the engine finds that it would not work', () => {
    const labels = { labels: { app: 'a' } };
    expect(
      summaries([general, running('r', 'general-1', apart, labels), pending('p', apart, labels)]),
    ).toEqual(['add a node like general-1 to general']);
    expect(
      summaries([general, running('r', 'general-1', {}, labels), pending('p', apart, labels)]),
    ).toContain('remove the required pod anti-affinity');
  });

  test('is not offered when admission would refuse it', () => {
    const floor = {
      apiVersion: 'v1',
      kind: 'LimitRange',
      metadata: { name: 'l' },
      spec: { limits: [{ type: 'Container', min: { cpu: 9 } }] },
    };
    const objects = [
      general,
      workloadObject('StatefulSet', 'db', asking({ cpu: 10 })),
      pending('db-0', asking({ cpu: 10 }), { owner: 'StatefulSet/db' }),
    ];
    expect([summaries(objects), summaries([...objects, floor])]).toEqual([
      ['ask for 8 cpu instead of 10'],
      [],
    ]);
  });

  test('never tolerates a failing node, enters a reserved pool, or changes the system', () => {
    const guard = [taint('dedicated', 'billing')];
    const reserved = poolsFile([
      {
        name: 'billing',
        maxNodes: 1,
        taints: guard,
        reservation: { namespaces: ['pay'], mode: 'deny', agents: [], taints: guard },
      },
    ]);
    expect(summaries([billing, reserved, pending('p', toBilling)])).toEqual([]);
    expect(
      summaries([
        member('n', 'general', { taints: [taint('node.kubernetes.io/disk-pressure')] }),
        pending('p'),
      ]),
    ).toEqual(['add a node like n to general']);
    expect(
      summaries([general, pending('p', { nodeSelector: { 'kubernetes.io/os': 'windows' } })]),
    ).toEqual([]);
  });

  test('only replaces the pod when the template is right already', () => {
    const [fix] = one([
      general,
      workloadObject('StatefulSet', 'db', asking({ cpu: 1 })),
      pending('db-0', asking({ cpu: 9 }), { owner: 'StatefulSet/db' }),
    ]).fixes;
    expect(fix.commands).toEqual(['kubectl -n default delete pod/db-0']);
  });

  test('names the cluster that was asked, and quotes every name', () => {
    const [fix] = one([member("-x; rm $HOME'", 'general', { unschedulable: true }), pending('p')], {
      context: 'my prod',
    }).fixes;
    expect(fix.commands).toEqual(["kubectl '--context=my prod' uncordon -- '-x; rm $HOME'\\'''"]);
  });
});
