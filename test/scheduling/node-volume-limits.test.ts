import { describeReason } from '../../src/scheduling/wording';
import { inAnyOrder, pendingBounds } from '../../src/simulation/any-order/any-order';
import { searchEveryOrder } from '../../src/simulation/any-order/search';
import { Scenario } from '../../src/simulation/scenario';
import { simulate } from '../../src/simulation/simulate';
import { Dice, times } from '../support/dice';
import { fitsByNode, inventoryOf, prepared, snapshotOf } from '../support/engine';
import { nodeObject, podObject, workloadObject } from '../support/objects';
import { groupsOf, planOn, running, runningPod } from '../support/plan';
import {
  boundClaim,
  claimObject,
  claimSpec,
  csiNodeObject,
  DRIVER,
  mounting,
  storageClassObject,
} from '../support/storage';

const FULL = `needs 1 volume of ${DRIVER}, a node can attach 1, and other pods use 1`;
const DEFAULT_CLASS = { annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } };

function ephemeral(storageClassName) {
  const volumeClaimTemplate = { spec: claimSpec({ storageClassName }) };
  return { volumes: [{ name: 'scratch', ephemeral: { volumeClaimTemplate } }] };
}

function reasonsByNode(objects, spec) {
  const inventory = inventoryOf(objects);
  const fits = fitsByNode(snapshotOf(inventory), prepared(podObject('new', spec), inventory));
  return fits.map(({ reasons }) => reasons.map(describeReason));
}

function scenarioOf(objects) {
  const inventory = inventoryOf(objects);
  return Scenario.of(snapshotOf(inventory), groupsOf({ inventory } as any));
}

describe('on a node whose one slot is taken', () => {
  const objects = [
    csiNodeObject('n1', { [DRIVER]: 1, 'nfs.example.com': null }),
    nodeObject('n1'),
    ...boundClaim('held'),
    ...boundClaim('other'),
    ...boundClaim('alias', { source: { csi: { driver: DRIVER, volumeHandle: 'default-held' } } }),
    ...boundClaim('share', { source: { csi: { driver: 'nfs.example.com', volumeHandle: 'a' } } }),
    storageClassObject('disk', DRIVER, DEFAULT_CLASS),
    storageClassObject('nfs', 'nfs.example.com'),
    claimObject('unbound', { storageClassName: 'disk' }),
    runningPod('holder', 'n1', mounting('held')),
  ];

  test.each([
    ['another volume is refused', mounting('other'), [FULL]],
    ['the same claim counts once', mounting('held'), []],
    ['the same disk under another name counts once', mounting('alias'), []],
    ['a driver with no limit is let in', mounting('share'), []],
    ['an unbound claim counts by its class', mounting('unbound'), [FULL]],
    ['an ephemeral volume counts by its class', ephemeral('nfs'), []],
    ['an ephemeral volume with no class counts by the default', ephemeral(undefined), [FULL]],
  ])('%s', (_, spec, reasons) => {
    expect(reasonsByNode(objects, spec)).toEqual([reasons]);
  });
});

test('a driver that asks for it keeps its pods off the nodes that lack it', () => {
  const driver = {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'CSIDriver',
    metadata: { name: DRIVER },
    spec: { preventPodSchedulingIfMissing: true },
  };
  const objects = [
    ...['n1', 'n2', 'n3'].map((name) => nodeObject(name)),
    csiNodeObject('n1', { [DRIVER]: null }),
    csiNodeObject('n2', {}),
    ...boundClaim('data'),
  ];
  const lacks = [`lacks the CSI driver ${DRIVER}`];
  expect(reasonsByNode([...objects, driver], mounting('data'))).toEqual([[], lacks, lacks]);
  expect(reasonsByNode(objects, mounting('data'))).toEqual([[], [], []]);
});

test("a packing gives each of a StatefulSet's pods a slot of its own", () => {
  const volumeClaimTemplates = [
    { metadata: { name: 'data' }, spec: claimSpec({ storageClassName: 'disk' }) },
  ];
  const simulated = (replicas) =>
    simulate(
      scenarioOf([
        nodeObject('n1'),
        csiNodeObject('n1', { [DRIVER]: 3 }),
        storageClassObject('disk', DRIVER),
        workloadObject('StatefulSet', 'db', {}, { replicas, volumeClaimTemplates }),
      ]),
    );
  expect(simulated(3).verdict).toBe('yes');
  expect(simulated(4).shortages).toMatchObject([{ limit: { kind: 'volumes', driver: DRIVER } }]);
});

test('more replicas than can be searched need one slot for the volume that they share', () => {
  const scenario = scenarioOf([
    nodeObject('n1'),
    csiNodeObject('n1', { [DRIVER]: 1 }),
    ...boundClaim('shared'),
    workloadObject('Deployment', 'web', mounting('shared'), { replicas: 100 }),
  ]);
  expect([...inAnyOrder(scenario).pending.values()]).toEqual([{ least: 0, most: 0 }]);
});

test('the bounds hold in every order of pods that share volumes', () => {
  const dice = new Dice(14);
  const claims = times(5, (index) => `c${index}`);
  const outcomes = times(150, () => {
    const nodes = dice.list(1, 3, (index) => `n${index}`);
    const someClaims = () => mounting(...dice.subset(claims, 0.3));
    const scenario = scenarioOf([
      ...nodes.flatMap((name) => [
        nodeObject(name),
        csiNodeObject(name, { [DRIVER]: dice.between(1, 4) }),
        runningPod(`on-${name}`, name, someClaims()),
      ]),
      ...claims.flatMap((name) => boundClaim(name)),
      ...dice.list(1, 3, (index) =>
        workloadObject('Deployment', `app${index}`, someClaims(), { replicas: dice.between(1, 2) }),
      ),
    ]);
    const bounds = pendingBounds(scenario);
    const exact = [...searchEveryOrder(scenario).pending];
    for (const [group, { least, most }] of exact) {
      expect(bounds.get(group).least).toBeLessThanOrEqual(least);
      expect(bounds.get(group).most).toBeGreaterThanOrEqual(most);
    }
    return exact.some(([, { most }]) => most > 0);
  });
  expect(outcomes.filter(Boolean).length).toBeGreaterThan(30);
  expect(outcomes.filter((isShort) => !isShort).length).toBeGreaterThan(30);
});

describe('a drain', () => {
  const cluster = [
    nodeObject('n1'),
    nodeObject('n2'),
    ...['a', 'b'].map((name) =>
      [boundClaim(name), running('ReplicaSet', name, ['n1'], mounting(name))].flat(),
    ),
  ];
  const rulesWith = (...more) =>
    planOn([...cluster, ...more], 'drain n1').findings.map(({ rule }) => rule);

  test('is not safe when the replacements compete for one slot', () => {
    expect(rulesWith(csiNodeObject('n2', { [DRIVER]: 1 }))).toEqual(['may-stay-pending']);
    expect(rulesWith(csiNodeObject('n2', { [DRIVER]: 2 }))).toEqual([]);
  });

  test('says that a dump lacks the CSINodes', () => {
    expect(planOn(cluster, 'drain n1').findings).toMatchObject([
      { rule: 'partial-view', severity: 'warning', subjects: ['csinodes.storage.k8s.io'] },
    ]);
  });
});
