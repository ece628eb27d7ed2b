import { randomObjects, scenarioOf } from './scenarios';
import { inAnyOrder } from '../../../src/simulation/any-order/any-order';
import { leftoversOf } from '../../../src/simulation/any-order/leftovers';
import { Dice } from '../../support/dice';
import { nodeObject } from '../../support/objects';
import { sampleSize } from '../../support/sample';

const ROUNDS = sampleSize(60, 200);

function randomPool(dice) {
  const selector = { pool: 'spare' };
  return {
    name: 'spare',
    selector,
    labels: { ...selector, zone: dice.pick(['x', 'y', 'z']) },
    allocatable: { cpu: String(dice.between(1, 4)), memory: `${dice.between(1, 4)}Gi` },
    maxNodes: dice.between(1, 2),
  };
}

/** For each group, the fewest Pending pods once the pool has so many real nodes. */
function leastWith(nodeCount, objects, { labels, allocatable }) {
  const added = Array.from({ length: nodeCount }, (_, i) =>
    nodeObject(`added${i}`, { labels, allocatable }),
  );
  const scenario = scenarioOf([...objects, ...added]);
  const { pending } = inAnyOrder(scenario);
  return scenario.groups.map((group) => pending.get(group).least);
}

test("what is said of new nodes holds once a pool's nodes are really there", () => {
  const dice = new Dice(11);
  const met = { served: 0, pending: 0 };
  for (let round = 0; round < ROUNDS; round++) {
    const objects = randomObjects(dice);
    const pool = randomPool(dice);
    const scenario = scenarioOf(objects, [pool]);
    const today = inAnyOrder(scenario);
    const leftovers = leftoversOf(scenario, today);
    if (leftovers.size === 0) continue;

    const bySize = [0, 1, 2].slice(0, pool.maxNodes + 1).map((n) => leastWith(n, objects, pool));
    for (const [group, { pools, pending }] of leftovers) {
      const fewest = Math.min(...bySize.map((least) => least[scenario.groups.indexOf(group)]));
      const unserved = today.pending.get(group).most - pools.length;
      const holds = pending <= fewest && fewest <= unserved;
      expect({ round, holds }).toEqual({ round, holds: true });
      met.served += Number(pools.length > 0);
      met.pending += Number(pending > 0);
    }
  }
  expect(Math.min(met.served, met.pending)).toBeGreaterThan(ROUNDS / 10);
});
