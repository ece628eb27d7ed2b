import { inAnyOrder } from '../../../src/simulation/any-order/any-order';
import { Scenario } from '../../../src/simulation/scenario';
import { Snapshot } from '../../../src/simulation/snapshot';
import { asking, nodeObject, workloadObject } from '../../support/objects';
import { evenly, groupsOf, near, runningPod, viewOf } from '../../support/plan';

// Only node b, in zone y, is large enough for the new pod, and it holds a peer already.
const cluster = [
  nodeObject('a', { labels: { zone: 'x' }, allocatable: { cpu: '1' } }),
  nodeObject('b', { labels: { zone: 'y' }, allocatable: { cpu: '4' } }),
  runningPod('peer', 'b', {}, { labels: { app: 'web' } }),
];

/** How many of one new pod of `web` stay Pending, while pods with these labels leave. */
function pendingWith(spec, leavingLabels) {
  const leavers = leavingLabels.map((labels, i) => runningPod(`old-${i}`, 'a', {}, { labels }));
  const leaving = [...viewOf([cluster[0], ...leavers]).inventory.pods.values()];
  const web = workloadObject('ReplicaSet', 'web', { ...asking({ cpu: '2' }), ...spec });
  const view = viewOf([...cluster, web]);
  const [group] = groupsOf(view);
  const options = { leaving: leaving.map(({ pod }) => pod) };
  return inAnyOrder(Scenario.of(Snapshot.of(view), [group], options)).pending.get(group);
}

const CERTAINLY = { least: 1, most: 1 };
const PERHAPS = { least: 0, most: 1 };
const [WEB, CACHE] = [{ app: 'web' }, { app: 'cache' }];

test.each([
  ['its partner, which may still be there', [CACHE], PERHAPS],
  ['a pod that it does not select', [{ app: 'other' }], CERTAINLY],
  ['nothing', [], CERTAINLY],
])('a pod whose affinity no staying pod meets, when what leaves is %s', (_, leaving, range) => {
  expect(pendingWith(near('cache', 'zone'), leaving)).toEqual(range);
});

test.each([
  ['only the pod that it replaces, which a spread no longer counts', [WEB], CERTAINLY],
  ['a second replica, which may still even out the zones', [WEB, WEB], PERHAPS],
  ['a peer with other labels, which it does not replace', [{ ...WEB, track: 'old' }], PERHAPS],
  ['no peer', [CACHE], CERTAINLY],
])('a pod that would skew its spread, when what leaves is %s', (_, leaving, range) => {
  expect(pendingWith(evenly('web', 'zone'), leaving)).toEqual(range);
});
