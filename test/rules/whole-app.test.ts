import { checkView } from '../../src/cli/check-view';
import { times } from '../support/dice';
import { declared, poolsFile, viewOf } from '../support/input';
import { asking, nodeObject, podObject, podSpec, workloadObject } from '../support/objects';
import { apart, evenly, near } from '../support/plan';

const ZONE = 'topology.kubernetes.io/zone';
const HOSTNAME = 'kubernetes.io/hostname';

function pool(name, maxNodes, { zones = undefined, cpu = '4', ...rest }: any = {}) {
  const requirements = zones ? [{ key: ZONE, operator: 'In', values: zones }] : [];
  return declared(name, { taints: [], allocatable: { cpu }, maxNodes, requirements, ...rest });
}

function service(
  name,
  replicas,
  spec = {},
  { kind = 'StatefulSet', labels = { app: name } as object } = {},
) {
  const object = workloadObject(kind, name, spec, { replicas });
  return {
    ...object,
    spec: { ...object.spec, template: { ...object.spec.template, metadata: { labels } } },
  };
}

const job = (name, spec) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name },
  spec: { template: { spec: podSpec(spec) } },
});
const cpu = (amount) => asking({ cpu: amount });
const inZone = (zone) => ({ nodeSelector: { [ZONE]: zone } });
const onPort = { containers: [{ name: 'c', ports: [{ containerPort: 80, hostPort: 80 }] }] };
const WEB = { labels: { app: 'web' } };

/** Each finding and each unjudged workload, as a line. */
function check(pools, items, settings = {}) {
  const files = { 'app.json': { apiVersion: 'v1', kind: 'List', items } };
  const view = viewOf(
    pools.length > 0 ? { ...files, 'pools.json': poolsFile(pools, settings) } : files,
  );
  const { findings, unjudged } = checkView(view);
  const lines = [
    ...findings.map(({ rule, path, message, fix }) => `${rule}: ${path} ${message}. Fix: ${fix}`),
    ...unjudged.map(({ path, reasons }) => `unjudged: ${path}: ${reasons.join('; ')}`),
  ];
  return lines.map((line) => line.replace(/\w+\/default\//g, ''));
}

describe('workloads that fit one by one fail together', () => {
  test('on the total of several pools', () => {
    expect(
      check([pool('a', 2), pool('b', 1)], [service('x', 4, cpu(2)), service('y', 3, cpu(2))]),
    ).toEqual([
      'pool-too-small: shop/a offers 12 cpu at its largest, together with b, but x and y ask for 14 together. Fix: raise maxNodes on shop/a to 3, or run fewer replicas',
    ]);
  });

  test('on some of the pools, however much the others have', () => {
    const onA = { ...cpu(2), nodeSelector: { dedicated: 'a' } };
    const [line, ...others] = check(
      [pool('a', 1), pool('b', 9)],
      [service('x', 2, onA), service('y', 1, onA), service('free', 9, cpu(1))],
    );
    expect(line).toContain('offers 4 cpu at its largest, but x and y ask for 6');
    expect(others).toEqual([]);
  });

  test('on zones, of which a node has one', () => {
    const items = [...'abc'].flatMap((zone) =>
      times(30, (index) => service(`${zone}${index}`, 1, { ...cpu('200m'), ...inZone(zone) })),
    );
    expect(check([pool('p', 5, { zones: [...'abc'] })], items)).toEqual([
      expect.stringMatching(
        /has at most 5 nodes, but .* need 6, since no one node has all the labels .* to 6/,
      ),
    ]);
    expect(check([pool('p', 6, { zones: [...'abc'] })], items)).toEqual([]);
  });

  test('on a host port, across pools', () => {
    expect(
      check([pool('a', 1), pool('b', 2)], [service('x', 2, onPort), service('y', 2, onPort)]),
    ).toEqual([
      expect.stringContaining(
        'has at most 3 nodes, together with b, but x and y need host port 80/TCP for 4 pods',
      ),
    ]);
  });

  test('on an anti-affinity between them', () => {
    const items = [service('x', 60, { ...cpu(1), ...apart('y') }), service('y', 60, cpu(1))];
    expect(check([pool('p', 30)], items)).toEqual([]);
    items[0].spec.replicas = 57;
    items[1].spec.replicas = 61;
    expect(check([pool('p', 30)], items)).toEqual([
      expect.stringContaining('has at most 30 nodes, but x and y need 31, since anti-affinity'),
    ]);
  });

  test('on a spread that they share', () => {
    const [constraint] = evenly('web', ZONE).topologySpreadConstraints;
    const spec = { topologySpreadConstraints: [{ ...constraint, minDomains: 3 }] };
    expect(
      check(
        [pool('p', 9, { zones: ['a', 'b'] })],
        [service('x', 2, spec, WEB), service('y', 1, spec, WEB)],
      ),
    ).toEqual([
      expect.stringContaining(
        `holds 2 pods under one spread over ${ZONE}, but x and y share it, and need 3`,
      ),
    ]);
  });

  test('in every arrangement, and no bystander is named', () => {
    const items = [service('x', 2, cpu(3)), service('y', 1, cpu(2)), service('z', 1, cpu('10m'))];
    const [line] = check([pool('p', 2, { cpu: '4100m' })], items);
    expect(line).toMatch(/^pool-too-small: .* but x and y .* to 3/);
  });

  test('as bare pods, unless those are meant to end', () => {
    const pods = (restartPolicy) =>
      times(3, (index) => podObject(`p${index}`, { ...cpu(2), restartPolicy }));
    expect(check([pool('p', 1)], pods(undefined))).toEqual([
      expect.stringContaining('ask for 6 together'),
    ]);
    expect(check([pool('p', 1)], pods('Never'))).toEqual([]);
  });
});

test('a search finds the packing that first fit misses', () => {
  const items = [4, 4, 3, 3, 3, 3].map((amount, index) => service(`w${index}`, 1, cpu(amount)));
  expect(check([pool('p', 2, { cpu: '10' })], items)).toEqual([]);
});

test('a second shortage is not hidden by the first', () => {
  const on = (name) => ({ ...cpu(3), nodeSelector: { dedicated: name } });
  const items = [service('x', 3, on('a')), service('y', 1, on('a')), service('z', 2, on('a'))];
  expect(check([pool('a', 2)], items).map((line) => line.split(':')[0])).toEqual([
    'replicas-do-not-fit',
    'pool-too-small',
  ]);
});

describe('a Job', () => {
  test('waits for other Jobs', () => {
    expect(
      check([pool('p', 1)], [job('a', cpu(3)), job('b', cpu(3)), service('x', 1, cpu(1))]),
    ).toEqual([]);
  });

  test('fails when the services leave it room on no one node', () => {
    expect(check([pool('p', 2)], [job('j', cpu(2)), service('x', 2, cpu(3))])).toEqual([
      'pool-too-small: j would wait for ever: x leaves it no place on p. Fix: raise maxNodes on shop/p to 3, or run fewer replicas there',
    ]);
  });
});

describe('what is neither proved nor refuted is said to be so', () => {
  test('a partner that leaves no room beside it, as another may run elsewhere', () => {
    const items = [
      service('cache', 1, cpu(3)),
      service('x', 1, { ...cpu(2), ...near('cache', HOSTNAME) }),
    ];
    expect(check([pool('p', 5)], items)).toEqual([
      expect.stringMatching(/^fit-unproved: x may stay Pending/),
    ]);
  });

  test('a partner that is not in the app, unlike one that is', () => {
    const follower = service('x', 1, near('cache', HOSTNAME));
    expect(check([pool('p', 5)], [follower])).toEqual([expect.stringMatching(/^unjudged: x: /)]);
    expect(check([pool('p', 5)], [follower, service('cache', 1)])).toEqual([]);
  });

  test('more pods than a kubelet usually takes', () => {
    expect(check([pool('p', 1)], [service('x', 200)])).toEqual([
      expect.stringMatching(/^fit-unproved: .* 90 of its 200 pods/),
    ]);
  });

  test('a spread that counts the least nodes of a pool which it cannot enter', () => {
    const taints = [{ key: 'dedicated', value: 'gpu', effect: 'NoSchedule' }];
    const pools = (minNodes) => [pool('p', 2), pool('gpu', 2, { taints, minNodes })];
    const items = [service('x', 3, evenly('x', HOSTNAME))];
    const capped = expect.stringMatching(/^spread-counts-tainted-pool: .*only 2 can be placed/);
    expect(check(pools(0), items)).toEqual([capped]);
    expect(check(pools(1), items)).toEqual([
      expect.stringMatching(/^fit-unproved: .*nodeTaintsPolicy/),
      capped,
    ]);
  });

  test('an anti-affinity by zone, on a pool that lists no zones', () => {
    expect(check([pool('p', 9)], [service('x', 4, apart('x', ZONE))])).toEqual([
      expect.stringMatching(/^unjudged: x: .*zone/),
    ]);
  });

  test('pods that only undeclared nodes could take', () => {
    const items = [
      service('x', 3, cpu(2)),
      service('held', 1, { ...cpu(2), nodeSelector: { dedicated: 'p' } }),
    ];
    expect(check([pool('p', 1)], items, { hasUndeclaredNodes: true })).toEqual([
      expect.stringMatching(/^unjudged: x: 2 pods found no room/),
    ]);
  });

  test('pods that overflow to a pool of unknown size', () => {
    const pools = [pool('small', 1), pool('other', 1, { allocatable: {} })];
    expect(check(pools, [service('x', 2, cpu(2))])).toEqual([]);
    expect(check(pools, [service('x', 3, cpu(2))])).toEqual([
      expect.stringMatching(/^unjudged: x: .*cpu/),
    ]);
  });
});

test("a real node's empty domain caps a spread", () => {
  const nodes = [
    nodeObject('a', { labels: { [ZONE]: 'a' } }),
    nodeObject('b', { labels: { [ZONE]: 'b' }, taints: [{ key: 'db', effect: 'NoSchedule' }] }),
  ];
  expect(check([], [...nodes, service('x', 2, evenly('x', ZONE))])).toEqual([
    expect.stringContaining(`only 1 can run on default: its spread counts ${ZONE}=b`),
  ]);
});

test('matchLabelKeys keeps an anti-affinity to one revision of one workload', () => {
  const [term] =
    apart('web').affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution;
  const deployments = (matchLabelKeys) => {
    const podAntiAffinity = {
      requiredDuringSchedulingIgnoredDuringExecution: [{ ...term, matchLabelKeys }],
    };
    return ['x', 'y'].map((name) =>
      service(name, 2, { affinity: { podAntiAffinity } }, { ...WEB, kind: 'Deployment' }),
    );
  };
  expect(check([pool('p', 2)], deployments(['pod-template-hash']))).toEqual([]);
  expect(check([pool('p', 2)], deployments(undefined))).toEqual([
    expect.stringMatching(/^pool-too-small/),
  ]);
});

test('a rollout sticks when the other workloads leave no node with room for its extra pod', () => {
  const items = [service('x', 1, cpu(3), { kind: 'Deployment' }), service('y', 1, cpu(3))];
  expect(check([pool('a', 1), pool('b', 1)], items)).toEqual([
    expect.stringMatching(/^rollout-would-stick: x .* raise maxNodes on shop\/a to 2$/),
  ]);
});

describe('a pool that does not say whether it runs Linux', () => {
  const onLinux = { nodeSelector: { 'kubernetes.io/os': 'linux' } };
  const agent = workloadObject('DaemonSet', 'logs', { ...cpu(1), ...onLinux });
  const aboutX = (lines) => lines.filter((line) => line.includes(' x'));

  test('may suit a pod that asks for it', () => {
    expect(check([pool('p', 1)], [service('x', 1, onLinux)])).toEqual([
      expect.stringMatching(/^unjudged: x: .*kubernetes.io\/os/),
    ]);
  });

  test('keeps room for an agent that asks for it, or else says so', () => {
    expect(aboutX(check([pool('p', 2)], [agent, service('x', 6, cpu(1))]))).toEqual([]);
    for (const tight of [service('x', 7, cpu(1)), service('x', 1, cpu(4))]) {
      expect(aboutX(check([pool('p', 2)], [agent, tight]))).toEqual([
        expect.stringMatching(/^unjudged: x: the DaemonSet logs may run/),
      ]);
    }
  });
});

describe("today's nodes do not prove what a growing pool can add", () => {
  const TYPE = 'node.kubernetes.io/instance-type';
  const node = (labels) =>
    nodeObject('n', { labels: { [ZONE]: 'a', ...labels }, allocatable: { cpu: '4' } });
  const apartByZone = service('x', 2, apart('x', ZONE));

  test('in zones, unless it lists them or is at its limit', () => {
    const items = [node({ dedicated: 'p' }), apartByZone];
    expect(check([pool('p', 3)], items)).toEqual([
      expect.stringMatching(/^unjudged: .*does not declare its zones/),
    ]);
    for (const known of [pool('p', 3, { zones: ['a'] }), pool('p', 1)]) {
      expect(check([known], items)).toEqual([expect.stringMatching(/^replicas-do-not-fit/)]);
    }
  });

  test('but they do in size, for a pod that cares for no zone', () => {
    expect(check([pool('p', 3)], [node({ dedicated: 'p' }), service('x', 4, cpu(3))])).toEqual([
      expect.stringMatching(/^replicas-do-not-fit/),
    ]);
  });

  test('in machines, when it allows others', () => {
    const requirements = [{ key: TYPE, operator: 'In', values: ['small', 'large'] }];
    const pools = [pool('p', 3, { requirements, allocatable: {} })];
    expect(
      check(pools, [node({ dedicated: 'p', [TYPE]: 'small' }), service('x', 1, cpu(6))]),
    ).toEqual([expect.stringMatching(/^unjudged: .*machine types/)]);
  });

  test("at all, for Karpenter's nodes without their NodePool", () => {
    expect(check([], [node({ 'karpenter.sh/nodepool': 'k' }), service('x', 1, cpu(6))])).toEqual([
      expect.stringMatching(/^unjudged: .*NodePool is not in the input/),
    ]);
  });
});

test.each([
  ['an HPA sets the count', 'autoscaling/v2', 'HorizontalPodAutoscaler', 1, 1],
  ['zero replicas switch an HPA off', 'autoscaling/v2', 'HorizontalPodAutoscaler', 0, 0],
  ['KEDA sets the count, even from zero', 'keda.sh/v1alpha1', 'ScaledObject', 0, 1],
])('%s', (_, apiVersion, kind, replicas, errors) => {
  const spec = {
    scaleTargetRef: { kind: 'StatefulSet', name: 'x' },
    minReplicas: 3,
    minReplicaCount: 3,
  };
  const items = [
    service('x', replicas, cpu(2)),
    { apiVersion, kind, metadata: { name: 'x' }, spec },
  ];
  expect(check([pool('p', 1)], items)).toEqual(
    times(errors, () => expect.stringContaining('wants 3 replicas, but only 2')),
  );
});

test('a Job that may preempt the pods in its way is not proved to wait', () => {
  const ballast = service('ballast', 1, { ...cpu(4), priorityClassName: 'overprovisioning' });
  expect(check([pool('p', 1)], [ballast, job('j', cpu(1))])).toEqual([
    expect.stringMatching(/^fit-unproved: j /),
  ]);
});

test('a rollout that needs a partner on one more node is a warning', () => {
  const affinity = { ...apart('web').affinity, ...near('cache', HOSTNAME).affinity };
  const items = [
    service('cache', 3, apart('cache')),
    service('web', 3, { affinity }, { kind: 'Deployment' }),
  ];
  expect(check([pool('p', 9)], items)).toEqual([
    expect.stringMatching(/^fit-unproved: web may not roll out/),
  ]);
});

test('more nodes are not advised where they would not help', () => {
  const items = [
    service('cache', 1, cpu(3)),
    service('x', 1, { ...cpu(2), ...near('cache', HOSTNAME) }),
  ];
  expect(check([pool('p', 5)], items)).toEqual([
    expect.stringMatching(/Fix: leave room beside the pods that its affinity needs/),
  ]);
});

test("a DaemonSet's anti-affinity by zone is not passed as fine", () => {
  const agent = workloadObject('DaemonSet', 'logs', apart('logs', ZONE));
  expect(check([pool('p', 2, { zones: ['a'] })], [agent])).toEqual([
    expect.stringMatching(/^unjudged: logs: /),
  ]);
});
