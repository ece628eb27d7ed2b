import { Prices } from '../../src/model/prices';
import { capacity } from '../../src/operations/capacity/capacity';
import { capacityChanges } from '../../src/operations/capacity/changes';
import { subjectOfView } from '../../src/operations/capacity/subject';
import { remarksOn } from '../../src/report/capacity-outline';
import { autoscaler, capacityOf, oneOf, replicated, sharedPool, ZONE } from '../support/capacity';
import { times } from '../support/dice';
import { declared, placedOn, poolsFile, viewOf } from '../support/input';
import { asking, nodeObject, podObject, workloadObject } from '../support/objects';

const TYPE = 'node.kubernetes.io/instance-type';
const allocatable = { cpu: '4', memory: '16Gi', pods: '110' };
const inZones = (...zones) => ({ allocatable, requirements: [oneOf(ZONE, ...zones)] });
const general = (rest = {}) => sharedPool('general', { ...inZones('a', 'b', 'c'), ...rest });
const web = replicated('web', 4, { cpu: '1' });
const ownPods = { labelSelector: { matchLabels: { app: 'web' } }, topologyKey: ZONE };
const evenly = { ...ownPods, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' };
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
const ofType = (type, rest = {}) =>
  sharedPool('general', { requirements: [oneOf(TYPE, type)], ...rest });
const karpenter = (rest = {}) =>
  sharedPool('general', {
    labels: { pool: 'general', 'karpenter.sh/nodepool': 'general' },
    requirements: [oneOf('karpenter.k8s.aws/instance-family', 'm6i', 'c6i')],
    ...rest,
  });

function priced(table) {
  const prices = new Prices();
  for (const [type, hourly, capacityType] of table) prices.set(type, capacityType, hourly);
  return { prices };
}

describe('the scenarios', () => {
  test('peak names what would not fit, and the maxNodes that would do', () => {
    const { steady, peak, findings } = capacityOf(
      [web, autoscaler(web, 2, 50)],
      [general({ maxNodes: 3 })],
    );
    expect(steady).toMatchObject({ fits: 'yes', nodes: 1 });
    expect(peak).toMatchObject({
      fits: 'no',
      pools: [{ name: 'general', leastNodes: 13, nodes: 13, maxNodes: 3 }],
      unplaced: [{ path: 'StatefulSet/default/web', pods: 38, wanted: 50 }],
      fixes: ['raise maxNodes on shop/general to 13'],
    });
    expect(findings[0].message).toMatch(
      /^may scale to 50 replicas, but only 12 can run on general/,
    );
  });

  test("a limit is raised to what holds the pods at the low end of their nodes' size", () => {
    const app = [replicated('web', 40, { memory: '3600Mi' })];
    const steadyAt = (maxNodes) =>
      capacityOf(app, [ofType('m6i.xlarge', { platform: 'eks', maxNodes })]).steady;
    const fixes = ['raise maxNodes on shop/general to 14'];
    expect(steadyAt(4)).toMatchObject({ fits: 'no', nodes: 14, fixes });
    expect(steadyAt(12)).toMatchObject({ fits: 'unproved', nodes: 14, fixes });
    expect(steadyAt(14)).toMatchObject({ fits: 'yes', fixes: [] });
  });

  test('zone-loss names what the loss of each other zone needs', () => {
    const pools = ['a', 'b'].map((zone) => sharedPool(zone, { ...inZones(zone), maxNodes: 2 }));
    expect(capacityOf([replicated('web', 12, { cpu: '1' })], pools)['zone-loss']).toMatchObject({
      fixes: ['raise maxNodes on shop/b to 3'],
      notes: ['the loss of b does not fit either: for that, raise maxNodes on shop/a to 3'],
    });
  });

  test("a Karpenter pool's limit is raised to an amount that then fits", () => {
    const app = [replicated('web', 30, { cpu: '1' })];
    const { fixes } = capacityOf(app, [karpenter({ limits: { cpu: '8' } })]).steady;
    const [, cpu] = /^raise limits.cpu on shop\/general to (\d+)$/.exec(fixes[0]);
    expect(capacityOf(app, [karpenter({ limits: { cpu } })]).steady.fits).toBe('yes');
  });

  test('a ScaledObject goes to 100 by default, whichever of it and its HPA comes first', () => {
    const scaled = {
      apiVersion: 'keda.sh/v1alpha1',
      kind: 'ScaledObject',
      metadata: { name: 'web' },
      spec: { scaleTargetRef: { kind: 'StatefulSet', name: 'web' } },
    };
    for (const both of [
      [scaled, autoscaler(web, 1, 8)],
      [autoscaler(web, 1, 8), scaled],
    ]) {
      expect(capacityOf([web, ...both], [general()]).peak.nodes).toBe(25);
    }
  });

  test.each([
    [{ parallelism: 12 }, 3],
    [{ parallelism: 12, completions: 4 }, 1],
  ])('a Job with %j counts only at the peak', (counts, nodes) => {
    const template = { spec: asking({ cpu: '1' }) };
    const job = {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'job' },
      spec: { template, ...counts },
    };
    const { steady, peak } = capacityOf([job], [general()]);
    expect([steady.nodes, peak.nodes]).toEqual([0, nodes]);
  });

  test.each([
    [undefined, 10],
    [{ rollingUpdate: { maxSurge: '100%' } }, 16],
    [{ type: 'Recreate' }, 8],
  ])('rollout adds the surge of the strategy %j', (strategy, nodes) => {
    const api = workloadObject('Deployment', 'api', asking({ cpu: '4' }), {
      replicas: 8,
      strategy,
    });
    expect(capacityOf([api], [general()]).rollout.nodes).toBe(nodes);
  });

  test('a surge that lacks room says so if the update can do without it', () => {
    const notesWith = (maxUnavailable) => {
      const strategy = { rollingUpdate: { maxUnavailable } };
      const api = workloadObject('Deployment', 'api', asking({ cpu: '4' }), {
        replicas: 2,
        strategy,
      });
      return capacityOf([api], [general({ maxNodes: 2 })]).rollout.notes;
    };
    expect(notesWith(0)).toEqual([
      expect.stringMatching(/api waits for room, unless you set maxSurge to 0/),
    ]);
    expect(notesWith(1)).toEqual([expect.stringMatching(/^maxUnavailable lets .*api roll out/)]);
  });

  const routed = { trafficRouting: { nginx: {} } };
  test.each([
    [{ canary: {} }, 10],
    [{ canary: { maxSurge: 0 } }, 8],
    [{ canary: { ...routed, maxSurge: 1 } }, 16],
    [
      {
        canary: {
          ...routed,
          dynamicStableScale: true,
          steps: [{ setWeight: 25 }, { pause: {} }, { setWeight: 75 }],
        },
      },
      12,
    ],
    [{ blueGreen: { activeService: 'api' } }, 16],
  ])('rollout adds the surge of an Argo Rollout with %j', (strategy, nodes) => {
    const api = workloadObject('Rollout', 'api', asking({ cpu: '4' }), { replicas: 8, strategy });
    const app = [{ ...api, apiVersion: 'argoproj.io/v1alpha1' }];
    expect(capacityOf(app, [general()]).rollout.nodes).toBe(nodes);
  });

  test('rollout adds the surge of a CloneSet, and a second Knative revision', () => {
    const spec = asking({ cpu: '3' });
    const clones = workloadObject('CloneSet', 'api', spec, {
      replicas: 4,
      updateStrategy: { maxSurge: '50%' },
    });
    const metadata = { annotations: { 'autoscaling.knative.dev/min-scale': '3' } };
    const knative = {
      apiVersion: 'serving.knative.dev/v1',
      kind: 'Service',
      metadata: { name: 'fn' },
      spec: { template: { metadata, spec } },
    };
    const { steady, rollout } = capacityOf(
      [{ ...clones, apiVersion: 'apps.kruise.io/v1alpha1' }, knative],
      [general()],
    );
    expect([steady.nodes, rollout.nodes]).toEqual([7, 12]);
  });

  test.each([
    ['20', [5, 5]],
    ['4', [1, 3]],
    ['soon', [2, 3]],
  ])('KEDA paused at %s replicas takes %j nodes, steady and at the peak', (paused, nodes) => {
    const scaled = {
      apiVersion: 'keda.sh/v1alpha1',
      kind: 'ScaledObject',
      metadata: { name: 'web', annotations: { 'autoscaling.keda.sh/paused-replicas': paused } },
      spec: {
        scaleTargetRef: { kind: 'StatefulSet', name: 'web' },
        minReplicaCount: 8,
        maxReplicaCount: 12,
      },
    };
    const { steady, peak } = capacityOf([web, scaled], [general()]);
    expect([steady.nodes, peak.nodes]).toEqual(nodes);
  });

  test('peak names the target of an autoscaler that is not in the input', () => {
    const app = [web, autoscaler(web, 2, 9), autoscaler(replicated('wbe', 1, {}), 2, 50)];
    expect(capacityOf(app, [general()]).peak.notes).toEqual([
      'this leaves out StatefulSet/default/wbe, which only an autoscaler names',
    ]);
  });

  test.each([
    [-10, 12, []],
    [-10, 13, ['autoscaler-exceeds-pools']],
    [0, 12, ['autoscaler-exceeds-pools']],
  ])('beside placeholders of priority %d, a maximum of %d gets %j', (value, most, rules) => {
    const low = {
      apiVersion: 'scheduling.k8s.io/v1',
      kind: 'PriorityClass',
      metadata: { name: 'low' },
      value,
    };
    const spare = replicated('spare', 2, { cpu: '4' }, { priorityClassName: 'low' });
    const report = capacityOf(
      [low, spare, web, autoscaler(web, 4, most)],
      [general({ maxNodes: 3 })],
    );
    expect(rulesOf(report)).toEqual(rules);
    expect(report.peak.notes).toHaveLength(Number(value < 0));
  });

  test('named nodes are not taken to move to another zone, and more can be added', () => {
    const pools = [general({ nodeNames: ['m1', 'm2', 'm3'] })];
    const reportOn = (replicas) => capacityOf([replicated('web', replicas, { cpu: '4' })], pools);
    expect(reportOn(3).scenarios.map(({ fits }) => fits)).toEqual([
      'yes',
      'yes',
      'yes',
      'unproved',
    ]);
    expect(reportOn(5).steady.fixes).toEqual(['add 2 nodes to shop/general']);
  });

  test.each([
    [2, []],
    [3, ['this counts on the lost nodes of general being replaced in other zones']],
  ])('a pool that is fixed at 3 nodes, and needs %d without a zone, notes %j', (needed, notes) => {
    const app = [replicated('web', needed, { cpu: '4' })];
    expect(capacityOf(app, [general({ minNodes: 3, maxNodes: 3 })])['zone-loss'].notes).toEqual(
      notes,
    );
  });

  test('zone-loss finds the worst zone', () => {
    const pools = ['a', 'b'].map((zone, index) =>
      sharedPool(zone, { ...inZones(zone), maxNodes: 1 + 2 * index }),
    );
    const report = capacityOf([replicated('web', 3, { cpu: '4' })], pools);
    expect(report['zone-loss']).toMatchObject({
      zone: 'b',
      fits: 'no',
      fixes: ['raise maxNodes on shop/a to 3'],
    });
  });

  test('zone-loss honours an anti-affinity', () => {
    const affinity = {
      podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [ownPods] },
    };
    const report = capacityOf([replicated('web', 3, { cpu: '1' }, { affinity })], [general()]);
    expect(report.steady).toMatchObject({ fits: 'yes', nodes: 3, leastNodes: 3 });
    expect(report['zone-loss']).toMatchObject({
      fits: 'no',
      unplaced: [{ pods: 1, reason: `its anti-affinity allows one for each ${ZONE}` }],
    });
    expect(report.findings).toEqual([]);
  });

  test.each([
    [undefined, 'yes'],
    [3, 'no'],
  ])(
    'a spread with minDomains %s uses every zone, and after a loss fits: %s',
    (minDomains, fits) => {
      const topologySpreadConstraints = [{ ...evenly, minDomains, nodeTaintsPolicy: 'Honor' }];
      const report = capacityOf(
        [replicated('web', 3, { cpu: '1' }, { topologySpreadConstraints })],
        [general()],
      );
      expect([report.steady.nodes, report['zone-loss'].fits]).toEqual([3, fits]);
    },
  );

  test.each([
    [2, 'yes', []],
    [3, 'unproved', [expect.stringMatching(/lost nodes as empty.*nodeTaintsPolicy: Honor/)]],
  ])('%i replicas whose spread counts the lost nodes fit: %s', (replicas, fits, reasons) => {
    const report = capacityOf(
      [replicated('web', replicas, { cpu: '1' }, { topologySpreadConstraints: [evenly] })],
      [general()],
    );
    expect(report['zone-loss'].fits).toBe(fits);
    expect(report.unjudged.flatMap((entry) => entry.reasons)).toEqual(reasons);
  });

  test('what is not known is said, and is not said to fit', () => {
    const report = capacityOf([web], [sharedPool('general')]);
    expect(report.scenarios.map(({ fits }) => fits)).toEqual(times(4, () => 'unproved'));
    expect(report.unjudged.flatMap(({ reasons }) => reasons)).toEqual([
      expect.stringMatching(/^the pool does not declare its cpu/),
      expect.stringMatching(/^its zones are not known, .*declare the pool's zones/),
    ]);
    expect(capacityOf([web], [general()], { isPartial: true }).steady.fits).toBe('unproved');
  });
});

describe('a pool', () => {
  test('has its binding resource, and the shares of pods, DaemonSets and reservations', () => {
    const agent = workloadObject('DaemonSet', 'logs', asking({ memory: '1Gi' }));
    const app = [agent, replicated('db', 2, { cpu: '500m', memory: '8Gi' })];
    const [pool] = capacityOf(app, [ofType('m6i.xlarge')]).steady.pools;
    expect(pool).toMatchObject({
      machines: [{ type: 'm6i.xlarge', nodes: 2 }],
      bindingResource: 'memory',
    });
    expect(pool.usage[1]).toMatchObject({ resource: 'memory', used: 0.5, daemonSets: 0.063 });
    expect(pool.usage[1].reserved).toBeGreaterThan(0.03);
  });

  test('that a pod prefers gets it, although another has room', () => {
    const preference = { matchExpressions: [oneOf('pool', 'spare')] };
    const affinity = {
      nodeAffinity: {
        preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference }],
      },
    };
    const app = [
      replicated('web', 1, { cpu: '2' }),
      replicated('batch', 1, { cpu: '1' }, { affinity }),
    ];
    const { pools } = capacityOf(app, [
      general({ minNodes: 1 }),
      sharedPool('spare', inZones('a')),
    ]).steady;
    expect(pools.map(({ nodes }) => nodes)).toEqual([1, 1]);
  });
});

describe('with prices', () => {
  const app = [replicated('web', 6, { cpu: '1', memory: '1Gi' })];

  test('it packs for cost, and not for the fewest nodes', () => {
    const table = [
      ['m6i.2xlarge', 1],
      ['c6i.xlarge', 0.2],
      ['c6i.large', 0.1],
    ];
    expect(capacityOf(app, [karpenter()]).steady.nodes).toBe(1);
    expect(capacityOf(app, [karpenter()], priced(table)).steady).toMatchObject({
      monthlyCost: 292,
      pools: [{ machines: [{ type: 'c6i.xlarge', nodes: 2 }] }],
    });
  });

  test('pods that have a choice take the cheaper pool', () => {
    const pools = [general(), sharedPool('other', inZones('a'))];
    const { steady } = capacityOf(
      app,
      pools,
      priced([
        ['general', 2],
        ['other', 1],
      ]),
    );
    expect(steady.pools.map(({ nodes }) => nodes)).toEqual([0, 2]);
  });

  test('a spot pool takes no on-demand price, and no total is given without one', () => {
    const pool = ofType('m6i.2xlarge', {
      labels: { pool: 'general', 'eks.amazonaws.com/capacityType': 'SPOT' },
    });
    const onDemand = ['m6i.2xlarge', 1, 'on-demand'];
    expect(
      capacityOf(app, [pool], priced([onDemand, ['m6i.2xlarge', 0.1, 'spot']])).steady.monthlyCost,
    ).toBe(73);
    expect(capacityOf(app, [pool], priced([onDemand])).steady).toMatchObject({
      monthlyCost: undefined,
      notes: ['there is no price for m6i.2xlarge in the capacity type of general'],
    });
  });

  test('a cheaper type is one that saves a quarter', () => {
    const rulesAt = (hourly) =>
      rulesOf(
        capacityOf(
          app,
          [ofType('m6i.2xlarge')],
          priced([
            ['m6i.2xlarge', 1],
            ['c6i.2xlarge', hourly],
            ['m7g.2xlarge', 0.1],
          ]),
        ),
      );
    expect([rulesAt(0.75), rulesAt(0.76)]).toEqual([['cheaper-machine-type'], []]);
  });

  test('a change has the nodes and cost of each pool that differs', () => {
    const at = (replicas) =>
      capacityOf(
        [replicated('web', replicas, { cpu: '1' })],
        [general()],
        priced([['general', 1]]),
      );
    expect(capacityChanges(at(4), at(5))[0].pools).toMatchObject([
      {
        name: 'general',
        nodes: { before: 1, after: 2 },
        monthlyCost: { before: 730, after: 1460 },
      },
    ]);
    expect(capacityChanges(at(3), at(4))[0].pools).toEqual([]);
  });
});

test('a cheaper type is of the same cloud, on a pool that names no platform', () => {
  const { findings } = capacityOf([replicated('web', 2, { cpu: '3' })], [ofType('m6i.8xlarge')]);
  expect(findings.map(({ fix }) => fix)).toEqual([expect.stringMatching(/^use [a-z]\d\w*\.\w+,/)]);
});

describe('the findings stay silent', () => {
  const billing = (rest = {}) =>
    declared('billing', { ...inZones('a', 'b'), minNodes: 2, ...rest });
  const onBilling = (requests, replicas = 1) => [
    replicated('api', replicas, requests, placedOn('billing')),
  ];

  test.each([
    ['one resource is used enough', onBilling({ cpu: '100m', memory: '10Gi' }), billing()],
    ['the size is not known', onBilling({ cpu: '100m' }), billing({ allocatable: {} })],
    [
      'a shared pool is nearly empty',
      [replicated('api', 1, { cpu: '100m' })],
      general({ minNodes: 2 }),
    ],
    ['a single replica has one zone', onBilling({ cpu: '3' }), billing(inZones('a'))],
    [
      'a smaller type would not hold the peak',
      [web, autoscaler(web, 1, 14)],
      ofType('c6i.4xlarge', { maxNodes: 1 }),
    ],
    ['the maximum just fits', [web, autoscaler(web, 1, 12)], general({ maxNodes: 3 })],
  ])('when %s', (_, objects, pool) => {
    expect(capacityOf(objects, [pool]).findings).toEqual([]);
  });
});

describe('on real nodes', () => {
  const nodeIn = (zone) =>
    nodeObject(`node-${zone}`, {
      labels: { [ZONE]: zone, 'eks.amazonaws.com/nodegroup': 'general' },
      allocatable,
    });
  const nodes = ['a', 'b'].map(nodeIn);
  const reportOn = (objects, files = {}) => {
    const list = { apiVersion: 'v1', kind: 'List', items: [...nodes, ...objects] };
    return capacity(subjectOfView(viewOf({ 'dump.json': list, ...files })));
  };
  const volumeIn = (zone, ordinal) => {
    const name = `data-db-${ordinal}`;
    const required = { nodeSelectorTerms: [{ matchExpressions: [oneOf(ZONE, zone)] }] };
    return [
      {
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { name },
        spec: { volumeName: name },
      },
      {
        apiVersion: 'v1',
        kind: 'PersistentVolume',
        metadata: { name },
        spec: { nodeAffinity: { required } },
      },
    ];
  };
  const db = workloadObject('StatefulSet', 'db', asking({ cpu: '3' }), {
    replicas: 2,
    volumeClaimTemplates: [{ metadata: { name: 'data' } }],
  });

  test('it says how many nodes to add, of which pool and in which zone', () => {
    const [steady] = reportOn([
      replicated('web', 3, { cpu: '3' }, { nodeSelector: { [ZONE]: 'b' } }),
    ]).scenarios;
    expect(steady).toMatchObject({
      fits: 'no',
      nodesToAdd: [{ pool: 'general', nodes: 2, zone: 'b' }],
    });
  });

  test("AKS's fault domains are not zones", () => {
    const inDomain = (domain) =>
      nodeObject(`aks-${domain}`, {
        labels: { [ZONE]: domain, 'topology.disk.csi.azure.com/zone': '' },
        allocatable,
      });
    const view = viewOf({ in: [inDomain('0'), inDomain('1'), web] });
    expect(capacity(subjectOfView(view)).scenarios[3]).toMatchObject({ fits: 'unproved' });
  });

  test('a small app takes the fewest of them', () => {
    const large = nodeObject('large', { allocatable: { ...allocatable, cpu: '8' } });
    const app = [replicated('a', 1, { cpu: '4' }), replicated('b', 4, { cpu: '1' })];
    expect(reportOn([large, ...app]).scenarios[0]).toMatchObject({ nodes: 1, leastNodes: 1 });
  });

  test.each([
    [{}, undefined],
    [{ 'cdk8s-placement/acknowledged': 'zone-loss-outage' }, true],
  ])('with the annotations %j, a replica lost with its zone is accepted: %s', (annotations, is) => {
    const annotated = { ...db, metadata: { ...db.metadata, annotations } };
    const { scenarios } = reportOn([annotated, ...volumeIn('a', 0), ...volumeIn('b', 1)]);
    expect(scenarios[3]).toMatchObject({ fits: 'no', acknowledged: is });
  });

  test('it adds no node to the zone that is lost', () => {
    const { scenarios } = reportOn([nodeIn('c'), replicated('web', 3, { cpu: '3' })]);
    expect(remarksOn(scenarios[3])).toContain('add 1 node to general in any zone but a');
  });

  test('it says when an autoscaler is above the minimum that is counted', () => {
    const stored = { ...web, metadata: { ...web.metadata, uid: '1' } };
    const [steady, peak] = reportOn([stored, autoscaler(web, 2, 6)]).scenarios;
    expect(steady.notes).toEqual([expect.stringMatching(/right now .*web has 4 replicas$/)]);
    expect(peak.notes).toEqual([]);
  });

  test('a declared pool that may grow fits, with nodes to add', () => {
    const pool = sharedPool('general', { ...inZones('a', 'b'), maxNodes: 5 });
    const [steady] = reportOn([replicated('web', 3, { cpu: '3' })], {
      'pools.json': poolsFile([pool]),
    }).scenarios;
    expect(steady).toMatchObject({
      fits: 'yes',
      nodes: 3,
      nodesToAdd: [{ pool: 'general', nodes: 1 }],
    });
  });

  test("each replica is held to its own volume's zone", () => {
    const apart = reportOn([db, ...volumeIn('a', 0), ...volumeIn('b', 1)]);
    expect(apart.scenarios[3].unplaced).toMatchObject([
      { pods: 1, reason: 'no node can reach its volume' },
    ]);
    expect([apart.scenarios[0].fits, apart.findings]).toEqual(['yes', []]);
    const together = reportOn([db, ...volumeIn('a', 0), ...volumeIn('a', 1)]);
    expect(together.findings[0].message).toBe(
      'would lose all its 2 replicas with the zone a: its volumes are there',
    );
  });

  test('a cordoned node counts, and is named', () => {
    const cordoned = { ...nodeIn('c'), spec: { unschedulable: true } };
    expect(reportOn([cordoned, replicated('web', 3, { cpu: '3' })]).scenarios[0]).toMatchObject({
      fits: 'yes',
      notes: ['this counts on nodes that take no pods now: node-c'],
    });
  });

  test('a static pod needs no room once its zone is lost', () => {
    const annotations = { 'kubernetes.io/config.mirror': 'x' };
    const proxies = ['a', 'b'].map((zone) => ({
      ...podObject(`proxy-${zone}`, { nodeName: `node-${zone}` }, { annotations, uid: zone }),
      status: { phase: 'Running' },
    }));
    const { scenarios, unjudged } = reportOn([...proxies, web]);
    expect([scenarios[3].fits, unjudged]).toEqual(['yes', []]);
  });

  test('every pod of an owner that was not read counts', () => {
    const ownerReferences = [
      { apiVersion: 'example.com/v1', kind: 'Database', name: 'db', controller: true },
    ];
    const pods = ['a', 'b'].map((zone) => ({
      ...podObject(
        `db-${zone}`,
        { ...asking({ cpu: '3' }), nodeName: `node-${zone}` },
        { ownerReferences, uid: zone },
      ),
      status: { phase: 'Running' },
    }));
    expect(reportOn(pods).scenarios[0].nodes).toBe(2);
  });
});
