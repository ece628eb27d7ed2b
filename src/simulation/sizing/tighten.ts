/** Closes the gap between a pool's bound and its packing, by asking the simulation for fewer nodes. */
import { withFewerNodes } from './fewer-nodes';
import { Layout } from './layout';
import { MachineChoice } from './machine-choice';
import { nodesOf, Pool } from '../../model/pool';
import { poolsOf } from '../bounds/shortage';
import { podCount } from '../pod-group';
import { Scenario } from '../scenario';
import { shortagesOf } from '../shortages';
import { newBudget, simulate } from '../simulate';

/** With more pods than this, a search for every arrangement seldom ends. */
const MOST_PODS_SEARCHED = 20;

/**
 * @param placed the layout's scenario, with only the pods that it holds
 * @param least the bound of each pool, which it raises where it can
 */
export function tighten(
  start: Layout,
  placed: Scenario,
  least: Map<Pool, number>,
  choice: MachineChoice,
): Layout {
  const budget = newBudget();
  const isSmall = podCount(placed.groups) <= MOST_PODS_SEARCHED;
  const { pools } = placed.snapshot.base.pools;
  const layout = isSmall ? withFewerNodes(start, least, choice, budget) : start;

  for (const pool of pools.filter(growsFreely)) {
    const nodes = layout.nodesOf(pool).length;
    if (nodes <= least.get(pool)!) continue;
    least.set(pool, provedByCounting(pool, placed, least.get(pool)!, nodes));

    const isTooFew = (most: number): boolean =>
      simulate(placed.withAtMost(new Map([[pool, most]])), budget).verdict === 'no';
    while (isSmall && nodes > least.get(pool)! && isTooFew(least.get(pool)!)) {
      least.set(pool, least.get(pool)! + 1);
    }
  }
  return layout;
}

/** Only then does a limit on its new nodes limit all its nodes. */
function growsFreely(pool: Pool): boolean {
  return nodesOf(pool).length === 0 && !pool.declared?.nodeNames;
}

/** The bounds on anti-affinities, host ports, spreads and labels, for the pods that need a pool. */
function provedByCounting(pool: Pool, placed: Scenario, least: number, enough: number): number {
  const confined = placed.groups.filter((group) => {
    const { nodes, templates } = placed.feasibleNodes(group);
    return nodes.length === 0 && templates.every(({ headroom }) => headroom.pool === pool);
  });
  if (!poolsOf(placed, confined).includes(pool)) return least;
  const isTooFew = (most: number): boolean => {
    // With every pod in the scenario, a spread's bound knows of the peers that could lift it.
    const scenario = placed.withAtMost(new Map([[pool, most]]));
    return shortagesOf(scenario, confined, confined).length > 0;
  };
  if (!isTooFew(least)) return least;
  let [low, high] = [least + 1, enough];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isTooFew(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
