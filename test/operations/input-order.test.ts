import { checkView } from '../../src/cli/check-view';
import { audit } from '../../src/operations/audit/audit';
import { capacity } from '../../src/operations/capacity/capacity';
import { subjectOfView } from '../../src/operations/capacity/subject';
import { hostNames, placementMap } from '../../src/operations/where';
import { Dice } from '../support/dice';
import { declared, karpenterPool, poolsFile, viewOf } from '../support/input';
import { asking, nodeObject, workloadObject } from '../support/objects';
import { sampleSize } from '../support/sample';

const POOL = 'eks.amazonaws.com/nodegroup';
const SERVERLESS = { type: 'virtual-kubelet' };
const TAINTS = ['team', 'spot', 'node-role.kubernetes.io/control-plane'].map((key) => ({
  key,
  effect: 'NoSchedule',
}));

function randomCluster(dice) {
  const node = (index) =>
    nodeObject(`node-${index}`, {
      labels: {
        ...dice.record({ [POOL]: ['a', 'b'] }, 0.8),
        ...dice.record({ disk: ['ssd', 'hdd'] }, 0.5),
        ...dice.maybe(0.3, () => SERVERLESS),
        ...dice.maybe(0.1, () => ({ 'kubernetes.io/os': 'windows' })),
      },
      taints: dice.subset(TAINTS, 0.2),
      allocatable: { cpu: dice.pick(['2', '4']) },
    });
  const workload = (index) =>
    workloadObject(
      dice.pick(['DaemonSet', 'Deployment', 'StatefulSet']),
      `app-${index}`,
      {
        tolerations: dice.subset(TAINTS, 0.4).map(({ key }) => ({ key, operator: 'Exists' })),
        nodeSelector: dice.record({ [POOL]: ['a', 'b'], disk: ['ssd', 'hdd'] }, 0.2),
        ...asking({ cpu: dice.pick(['100m', '1', '1500m', '3']) }),
      },
      { replicas: dice.between(1, 3) },
    );
  const nodePool = (index) => karpenterPool(`k-${index}`, { taints: dice.subset(TAINTS, 0.5) });
  return [
    ...dice.list(2, 6, node),
    ...dice.list(2, 6, workload),
    ...(dice.maybe(0.3, () => dice.list(1, 2, nodePool)) ?? []),
    ...dice.subset([poolsFile([declared('a')])], 0.2),
  ];
}

function shuffled(dice, items) {
  const drawn = items.map((item) => ({ item, rank: dice.fraction() }));
  return drawn.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/** A report lists objects as the input does, and says where it found them. The rest must agree. */
function inAnyOrder(items) {
  return items.map((item) => JSON.stringify({ ...item, file: undefined, line: undefined })).sort();
}

function answersFor(objects) {
  const view = viewOf({ 'in.json': objects });
  const { findings, unjudged } = checkView(view);
  const rows = placementMap(view).rows.map((row) => ({
    path: row.workload.path,
    eligible: hostNames(row, 'yes'),
    cells: row.cells.map(({ pool, standing }) => `${pool.name} ${standing}`).sort(),
  }));
  const audited = audit(view, { taints: [], now: 0 });
  const sized = capacity(subjectOfView(view), {});
  return {
    capacity: inAnyOrder([
      ...sized.findings,
      ...sized.unjudged,
      ...sized.scenarios.map(({ name, fits, pools }) => ({ name, fits, pools: inAnyOrder(pools) })),
    ]),
    check: inAnyOrder([...findings, ...unjudged]),
    where: inAnyOrder(rows),
    audit: inAnyOrder([
      ...audited.findings,
      ...audited.pools,
      ...audited.taints,
      ...audited.agents,
    ]),
  };
}

test('check, where, audit and capacity answer alike for any order of the input', () => {
  for (let seed = 0; seed < sampleSize(80, 3000); seed++) {
    const dice = new Dice(seed);
    const objects = randomCluster(dice);
    expect({ seed, ...answersFor(shuffled(dice, objects)) }).toEqual({
      seed,
      ...answersFor(objects),
    });
  }
});

describe.each([
  ['a', 'b'],
  ['b', 'a'],
])('in a pool of the serverless node %s and the ordinary node %s', (serverless, ordinary) => {
  const rulesFor = (taints, spec) => {
    const objects = [
      nodeObject(serverless, { labels: { [POOL]: 'mixed', ...SERVERLESS }, taints }),
      nodeObject(ordinary, { labels: { [POOL]: 'mixed' }, taints }),
      workloadObject('DaemonSet', 'logs', spec),
    ];
    return checkView(viewOf({ 'in.json': objects })).findings.map(({ rule }) => rule);
  };

  test('an agent that a taint keeps off misses the pool', () => {
    expect(rulesFor([TAINTS[0]], {})).toEqual(['daemonset-misses-pool']);
  });

  test('an agent that is too large stays Pending', () => {
    expect(rulesFor([], asking({ cpu: '64' }))).toContain('unschedulable');
  });
});
