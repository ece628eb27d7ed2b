/** From a shortage to what would end it. */
import { memoized, sumBy } from '../model/collections';
import { nodesOf, Pool } from '../model/pool';
import { someOf } from '../model/text';
import { LABEL } from '../model/well-known';
import { poolsOf, Shortage } from '../simulation/bounds/shortage';
import { Limit } from '../simulation/limit';
import { packFrom } from '../simulation/pack';
import { Packing } from '../simulation/packing';

/** Each fix that is tried costs a packing for each pool, so only the first few are. */
const MOST_FIXES_TRIED = 10;
const MOST_POOLS_TRIED = 4;

/** A shortage, and a packing in which some of its pods are Pending. */
export type Shortfall = Pick<Shortage, 'groups' | 'limit'> & { readonly packing: Packing };

/**
 * Gives a function that says how to make room: `raise maxNodes on shop/gpu to 6`, or the like. It
 * names a number only if the pods have been packed with it.
 */
export function growthAdvisor(): (shortfall: Shortfall) => string {
  let tries = 0;
  return memoized((shortfall: Shortfall) => {
    const pools = poolsOf(shortfall.packing.scenario, shortfall.groups);
    const limited = pools.filter(({ declared }) => declared?.maxNodes !== undefined);
    const mayTry = limited.length > 0 && tries++ < MOST_FIXES_TRIED;
    for (const pool of mayTry ? limited.slice(0, MOST_POOLS_TRIED) : []) {
      const nodes = nodesNeeded(pool, shortfall);
      if (nodes !== undefined) return `raise maxNodes on ${pool.path} to ${nodes}`;
    }
    return untriedFix(pools, limited, shortfall.limit);
  });
}

/** Undefined when more nodes of this pool do not end the shortage. */
function nodesNeeded(pool: Pool, { groups, packing }: Shortfall): number | undefined {
  const names = new Set(groups.map(({ name }) => name));
  const waiting = packing.pendingGroups.filter(({ name }) => names.has(name));
  const grown = packFrom(new Packing(packing.scenario.withoutLimitOn(pool), packing), waiting);
  const nodes = sizeOf(pool, grown);
  const isEnded = grown.pendingGroups.every((group) => !names.has(group.name));
  return isEnded && nodes > pool.maxNodes! ? nodes : undefined;
}

function untriedFix(pools: readonly Pool[], limited: readonly Pool[], limit: Limit): string {
  if (pools.length === 0) return 'add nodes that suit it';
  const key = topologyKeyOf(limit);
  if (key !== undefined && key !== LABEL.hostname) {
    return `give ${pools[0].path} nodes with more values of ${key}`;
  }
  if (limited.length > 0) return `raise maxNodes on ${someOf(limited.map(({ path }) => path))}`;
  return `add nodes to ${someOf(pools.map(({ name }) => name))}`;
}

function sizeOf(pool: Pool, { newNodes }: Packing): number {
  const added = sumBy(newNodes.values(), ({ template }) => Number(template.headroom.pool === pool));
  return nodesOf(pool).length + added;
}

function topologyKeyOf(limit: Limit): string | undefined {
  if (limit.kind === 'spread') return limit.constraint.topologyKey;
  return limit.kind === 'anti-affinity' ? limit.topologyKey : undefined;
}
