import { canBind, mostPlaced } from './brute-force';
import { Dice, times } from '../support/dice';
import { judge, randomApp } from '../support/random-apps';
import { sampleSize } from '../support/sample';

const APPS = sampleSize(500, 1500);

const cases = times(APPS, (seed) => {
  const app = randomApp(new Dice(seed), `app${seed}`);
  return { app, ...judge(app) };
});
const withVerdict = (wanted) => cases.filter(({ verdict }) => verdict === wanted);

// A pod that wants to be near another may find it in another app, so no proof may count on that.
const withoutAffinity = (app) => ({
  ...app,
  workloads: app.workloads.map((workload) => ({ ...workload, near: undefined })),
});

test('a witness holds every pod, within the limits, and each passes every rule in its turn', () => {
  const isWitness = ({ app, nodes, pods }) =>
    app.workloads.every(
      (workload) => pods.filter((pod) => pod.workload === workload).length === workload.replicas,
    ) &&
    app.pools.every((pool) => nodes.filter((node) => node.pool === pool).length <= pool.maxNodes) &&
    nodes.every(({ pool, zone }) => pool.zones.includes(zone)) &&
    pods.every(({ workload, node }, index) =>
      canBind(app, nodes, pods.slice(0, index), judged(workload, app), node),
    );
  // An affinity to a pod that the app cannot place is listed as not judged.
  const judged = (workload, app) =>
    app.workloads.some(({ name }) => name === workload.near?.to.app)
      ? workload
      : { ...workload, near: undefined };

  expect(
    withVerdict('yes')
      .filter((found) => !isWitness(found))
      .slice(0, 1),
  ).toEqual([]);
  expect(withVerdict('yes').length).toBeGreaterThan(APPS * 0.3);
});

test('where a bound or a search says no, brute force leaves at least as many pods Pending', () => {
  const isWrong = ({ app, shortages }) => {
    const { most, wanted } = mostPlaced(withoutAffinity(app));
    const claimed = shortages.reduce((sum, { leastPending }) => sum + leastPending, 0);
    return wanted - most < Math.max(claimed, 1);
  };
  expect(
    withVerdict('no')
      .filter(isWrong)
      .slice(0, 1)
      .map(({ app }) => app),
  ).toEqual([]);
});

test.each([
  'resource',
  'pod-size',
  'host-port',
  'anti-affinity',
  'spread',
  'labels',
  'arrangement',
])('those proofs include many by %s', (kind) => {
  expect(cases.filter(({ cause }) => cause === kind).length).toBeGreaterThan(APPS * 0.004);
});

test('a small app is unproved only for an affinity, or a spread that needs a node to join late', () => {
  const dependsOnOrder = ({ app }) => app.workloads.some(({ near, spread }) => near || spread);
  expect(withVerdict('unproved').filter((found) => !dependsOnOrder(found))).toEqual([]);
  expect(withVerdict('unproved').length).toBeLessThan(APPS * 0.05);
});
