import { sortBy, sumBy } from '../../../src/model/collections';
import { capacityOf, replicated, sharedPool } from '../../support/capacity';
import { Dice, times } from '../../support/dice';
import { declaredPoolsOf, manifestsOf, randomApp } from '../../support/random-apps';
import { sampleSize } from '../../support/sample';
import { mostPlaced } from '../brute-force';

/** In thousandths of a core, and in Mi. */
const NODE = [16_000, 65_536];
const pool = sharedPool('general', { allocatable: { cpu: '16', memory: '64Gi', pods: '110' } });

function sized(pods) {
  const objects = pods.map(([cpu, memory], index) =>
    replicated(`pod-${index}`, 1, { cpu: `${cpu}m`, memory: `${memory}Mi` }),
  );
  return capacityOf(objects, [pool]).steady.pools[0];
}

function shuffled(items, dice) {
  return sortBy(items, () => dice.fraction());
}

/** Whole amounts that add up to the total. */
function cut(total, parts, dice) {
  const weights = times(parts, () => 0.15 + dice.fraction());
  const amounts = weights.map((weight) => Math.floor((total * weight) / sumBy(weights, Number)));
  amounts[0] += total - sumBy(amounts, Number);
  return amounts;
}

function podsOfFullNode(parts, isProportional, dice) {
  const cpus = cut(NODE[0], parts, dice);
  const memories = isProportional ? cpus.map((cpu) => cpu * 4) : cut(NODE[1], parts, dice);
  return cpus.map((cpu, index) => [cpu, memories[index]]);
}

const CUTS = {
  'in one resource': (nodes, dice) =>
    times(nodes, () => podsOfFullNode(dice.between(2, 6), true, dice)),
  'in threes': (nodes, dice) => times(nodes, () => podsOfFullNode(3, true, dice)),
  'in two resources': (nodes, dice) =>
    times(nodes, () => podsOfFullNode(dice.between(2, 8), false, dice)),
  'into replicas': (nodes, dice) => {
    const ways = times(3, () => podsOfFullNode(dice.between(3, 12), false, dice));
    return times(nodes, () => dice.pick(ways));
  },
};

const fitsBeside = (pod, used) => pod.every((amount, index) => amount + used[index] <= NODE[index]);
const added = (pod, used) => pod.map((amount, index) => amount + used[index]);

/** The best of the usual meanings of "decreasing". */
function firstFitDecreasing(pods) {
  const sharesOf = (pod) => pod.map((amount, index) => amount / NODE[index]);
  const sizes = [
    ([cpu]) => cpu,
    ([, memory]) => memory,
    ([a, b]) => a + b,
    ([a, b]) => Math.max(a, b),
  ];
  const nodesBy = (sizeOf) => {
    const nodes = [];
    for (const pod of sortBy(pods, (each) => -sizeOf(sharesOf(each)))) {
      const index = nodes.findIndex((used) => fitsBeside(pod, used));
      if (index < 0) nodes.push(pod);
      else nodes[index] = added(pod, nodes[index]);
    }
    return nodes.length;
  };
  return Math.min(...sizes.map(nodesBy));
}

function optimum([pod, ...rest]: any[], nodes = []) {
  if (!pod) return nodes.length;
  const beside = nodes.flatMap((used, index) =>
    fitsBeside(pod, used)
      ? [nodes.map((each, at) => (at === index ? added(pod, used) : each))]
      : [],
  );
  return Math.min(...[...beside, [...nodes, pod]].map((next) => optimum(rest, next)));
}

test.each(Object.keys(CUTS))(
  'pods cut from full nodes %s are packed within a tenth of the optimum, which the bound meets',
  (way) => {
    const misses = times(sampleSize(2, 50), (seed) => {
      const dice = new Dice(seed);
      const best = dice.between(3, 60);
      const pods = shuffled(CUTS[way](best, dice).flat(), dice);
      const { nodes, leastNodes } = sized(pods);
      const most = Math.min(Math.floor(best * 1.1), firstFitDecreasing(pods));
      return leastNodes === best && nodes >= best && nodes <= most
        ? []
        : { seed, best, most, nodes, leastNodes };
    });
    expect(misses.flat()).toEqual([]);
  },
);

test.each(['in threes', 'in two resources'])('pods cut %s from 8 full nodes take 8', (way) => {
  const dice = new Dice(1);
  expect(sized(shuffled(CUTS[way](8, dice).flat(), dice)).nodes).toBe(8);
});

test('on a few pods, the bound and the packing are both the optimum', () => {
  for (let seed = 0; seed < sampleSize(20, 500); seed++) {
    const dice = new Dice(seed);
    const pods = dice.list(2, 9, () => NODE.map((size) => dice.between(size / 16, size * 0.7)));
    const best = optimum(pods);
    expect({ seed, ...sized(pods) }).toMatchObject({ seed, nodes: best, leastNodes: best });
  }
});

test('with rules about other pods, no pool can do with fewer nodes than its bound', () => {
  const allRun = (app) => {
    const { most, wanted } = mostPlaced(app);
    return most === wanted;
  };
  const heldTo = (app, nodesOf) => ({
    ...app,
    pools: app.pools.map((each) => ({ ...each, maxNodes: nodesOf(each.name) ?? each.maxNodes })),
  });
  let compared = 0;
  for (let seed = 0; seed < sampleSize(40, 1000); seed++) {
    const app = randomApp(new Dice(seed), 'app');
    // An affinity may be met by a pod of another app, which brute force does not know.
    if (app.workloads.some(({ near }) => near)) continue;
    const { fits, pools } = capacityOf(manifestsOf(app), declaredPoolsOf(app)).steady;
    if (fits !== 'unproved') expect([seed, allRun(app)]).toEqual([seed, fits === 'yes']);
    if (fits !== 'yes') continue;
    compared++;
    const found = heldTo(app, (name) => pools.find((each) => each.name === name).nodes);
    expect([seed, allRun(found)]).toEqual([seed, true]);
    for (const { name, leastNodes } of pools.filter((each) => each.leastNodes > 0)) {
      const fewer = heldTo(app, (other) => (other === name ? leastNodes - 1 : undefined));
      expect([seed, name, allRun(fewer)]).toEqual([seed, name, false]);
    }
  }
  expect(compared).toBeGreaterThan(5);
});

test('the answer does not depend on the order of the objects or the pools', () => {
  for (let seed = 0; seed < sampleSize(5, 100); seed++) {
    const dice = new Dice(seed);
    const app = randomApp(dice, 'app', 8);
    const [objects, pools] = [manifestsOf(app), declaredPoolsOf(app)];
    expect(capacityOf(shuffled(objects, dice), shuffled(pools, dice))).toEqual(
      capacityOf(objects, pools),
    );
  }
});
