/** From a shortage to what would end it. */
import { memoized, sumBy } from '../model/collections';
import { nodesOf, Pool } from '../model/pool';
import { formatEstimate } from '../model/quantity';
import { list, someOf } from '../model/text';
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

interface Raise {
  readonly prop: string;
  readonly amount: string;
}

/**
 * Gives a function that says how to make room: `raise maxNodes on shop/gpu to 6`, or the like. It
 * names a number only if the pods have been packed with it, and nothing if more nodes do not help.
 */
export function growthAdvisor(): (shortfall: Shortfall) => string[] {
  let tries = 0;
  return memoized((shortfall: Shortfall) => {
    const pools = poolsOf(shortfall.packing.scenario, shortfall.groups);
    const limited = pools.filter(isLimited);
    const fixed = pools.filter(({ declared }) => !declared);
    const otherwise = otherGrowth(pools, fixed, shortfall.limit);
    if (limited.length === 0) return otherwise;
    const prop = limited.some(({ limits }) => limits) ? 'the limits' : nodesProp(limited[0]);
    const raiseAll = `raise ${prop} on ${someOf(limited.map(({ path }) => path))}`;
    if (tries++ >= MOST_FIXES_TRIED) return otherwise.length > 0 ? otherwise : [raiseAll];

    for (const pool of limited.slice(0, MOST_POOLS_TRIED)) {
      const grown = packWithoutLimits([pool], shortfall);
      const raises = grown ? raisesFor(pool, grown) : [];
      if (raises.length > 0) return [describeRaises(pool, raises)];
    }
    return limited.length > 1 && packWithoutLimits(limited, shortfall) ? [raiseAll] : otherwise;
  });
}

function isLimited({ declared, limits }: Pool): boolean {
  return declared?.maxNodes !== undefined || limits !== undefined;
}

function nodesProp({ isStatic }: Pool): string {
  return isStatic ? 'replicas' : 'maxNodes';
}

/** The limits of a pool that a packing exceeds, each with what it needs. */
function raisesFor(pool: Pool, grown: Packing): Raise[] {
  const nodes = sizeOf(pool, grown);
  const raises: Raise[] = [];
  if (nodes > (pool.maxNodes ?? Infinity)) {
    raises.push({ prop: nodesProp(pool), amount: `${nodes}` });
  }
  for (const [resource, spent] of grown.spending.of(pool)) {
    const lacking = spent - pool.limits!.left.get(resource)!;
    const amount = formatEstimate(resource, pool.limits!.total.get(resource)! + lacking, 'up');
    if (lacking > 0n) raises.push({ prop: `limits.${resource}`, amount });
  }
  return raises;
}

function describeRaises({ path }: Pool, [first, ...others]: readonly Raise[]): string {
  const rest = others.map(({ prop, amount }) => `${prop} to ${amount}`);
  return `raise ${list([`${first.prop} on ${path} to ${first.amount}`, ...rest])}`;
}

/** Undefined when more nodes of these pools do not end the shortage. */
function packWithoutLimits(
  pools: readonly Pool[],
  { groups, packing }: Shortfall,
): Packing | undefined {
  const names = new Set(groups.map(({ name }) => name));
  const waiting = packing.pendingGroups.filter(({ name }) => names.has(name));
  const scenario = pools.reduce((lifted, pool) => lifted.withoutLimitOn(pool), packing.scenario);
  const grown = packFrom(new Packing(scenario, packing), waiting);
  return grown.pendingGroups.some(({ name }) => names.has(name)) ? undefined : grown;
}

/** @param fixed those whose size nothing declares */
function otherGrowth(pools: readonly Pool[], fixed: readonly Pool[], limit: Limit): string[] {
  if (pools.length === 0) return ['add nodes that suit it'];
  const key = topologyKeyOf(limit);
  if (key !== undefined && key !== LABEL.hostname) {
    return [
      `give ${pools[0].declared ? pools[0].path : pools[0].name} nodes with more values of ${key}`,
    ];
  }
  return fixed.length > 0 ? [`add nodes to ${someOf(fixed.map(({ name }) => name))}`] : [];
}

function sizeOf(pool: Pool, { newNodes }: Packing): number {
  const added = sumBy(newNodes.values(), ({ template }) => Number(template.headroom.pool === pool));
  return nodesOf(pool).length + added;
}

function topologyKeyOf(limit: Limit): string | undefined {
  if (limit.kind === 'spread') return limit.constraint.topologyKey;
  return limit.kind === 'anti-affinity' ? limit.topologyKey : undefined;
}
