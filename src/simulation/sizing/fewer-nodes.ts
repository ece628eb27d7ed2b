/** For a small app, asks the simulation whether it also fits on fewer nodes. */
import { Layout } from './layout';
import { MachineChoice } from './machine-choice';
import { spreadKeysOf } from './spread-domains';
import { isFavoured } from './thrift';
import { sortBy, sumBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Pool } from '../../model/pool';
import { addMinimumNodes } from '../pack';
import { Packing } from '../packing';
import { podCount } from '../pod-group';
import { Scenario } from '../scenario';
import { Budget } from '../search/search';
import { simulate } from '../simulate';

/** Every choice among so many nodes that exist is tried. */
const MOST_NODES_CHOSEN_FROM = 7;

/** @param least the nodes below which no pool can go */
export function withFewerNodes(
  start: Layout,
  least: ReadonlyMap<Pool, number>,
  choice: MachineChoice,
  budget: Budget,
): Layout {
  const { scenario } = start.packing;
  // A search would put all such pods in one zone, which their spread then has nothing against.
  if (scenario.groups.some((group) => spreadKeysOf(group).length > 0)) return start;

  let best = start;
  const improvesWith = (narrowed: Scenario): boolean => {
    const found = new Packing(scenario, simulate(narrowed, budget).packing);
    addMinimumNodes(found);
    const layout = new Layout(found, choice);
    if (!layout.isBetterThan(best) || unfavoured(layout) > unfavoured(best)) return false;
    best = layout;
    return true;
  };

  for (const pool of least.keys()) {
    while (best.nodesOf(pool).length > least.get(pool)!) {
      const added = addedByPool(best);
      if (added.get(pool) === 0) break;
      if (!improvesWith(scenario.withAtMost(added.set(pool, added.get(pool)! - 1)))) break;
    }
  }

  const { nodes } = scenario.snapshot;
  if (nodes.length > MOST_NODES_CHOSEN_FROM || best.packing.newNodes.size > 0) return best;
  const leastInAll = sumBy(least.values(), (count) => count);
  for (const some of subsetsOf(nodes)) {
    const isFewer = some.length >= leastInAll && some.length < best.nodes.length;
    if (isFewer) improvesWith(scenario.withoutGrowth().withOnlyNodes(new Set(some)));
  }
  return best;
}

function addedByPool(layout: Layout): Map<Pool, number> {
  const { pools } = layout.packing.snapshot.base.pools;
  const added = (pool: Pool): number => sumBy(layout.nodesOf(pool), ({ isNew }) => Number(isNew));
  return new Map(pools.map((pool) => [pool, added(pool)]));
}

/** The smallest first. */
function subsetsOf(nodes: readonly Host[]): Host[][] {
  const subsets = nodes.reduce<Host[][]>(
    (found, node) => [...found, ...found.map((some) => [...some, node])],
    [[]],
  );
  return sortBy(subsets, ({ length }) => length);
}

function unfavoured({ nodes }: Layout): number {
  return sumBy(nodes, ({ pool, bindings }) =>
    podCount(bindings.filter(({ group }) => !isFavoured(pool, group))),
  );
}
