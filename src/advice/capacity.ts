/** From a shortage to what would end it. */
import { nodesProp, packWithoutLimits, Raise, raisesFor, raisesTo, Shortfall } from './pool-raise';
import { cheapestThatWork, Proposal, Summarized } from './proposal';
import { COST } from './step';
import { memoized } from '../model/collections';
import { Pool } from '../model/pool';
import { list, someOf } from '../model/text';
import { LABEL } from '../model/well-known';
import { poolsOf } from '../simulation/bounds/shortage';
import { Limit } from '../simulation/limit';
import { isCutShort } from '../simulation/packer';
import { Packing } from '../simulation/packing';
import { isCertain } from '../simulation/pod-group';

/** Each fix that is tried costs a packing for each pool, so only the first few are. */
const MOST_FIXES_TRIED = 10;
const MOST_POOLS_TRIED = 4;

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

    const all: Proposal<Summarized> = {
      cost: COST.giveUp,
      tryOut: () => packWithoutLimits(limited, shortfall) && { summary: raiseAll },
    };
    const each = limited.slice(0, MOST_POOLS_TRIED).map((pool) => raiseOne(pool, shortfall));
    const [fix] = cheapestThatWork(limited.length > 1 ? [...each, all] : each, 1);
    return fix ? [fix.summary] : otherwise;
  });
}

/**
 * The limits to raise, so that the pools may have the nodes of a larger packing.
 * @param grown `packing`, with its Pending pods on as many more nodes as they take
 */
export function limitsToRaise(packing: Packing, grown: Packing): string[] {
  if (isCutShort(grown)) return [];
  const groups = packing.unsureGroups.filter(isCertain);
  const limited = poolsOf(packing.scenario, groups).filter(
    (pool) => isLimited(pool) || pool.isStatic,
  );
  return limited.flatMap((pool) => {
    const raises = raisesTo(grown, pool, { groups, limit: { kind: 'nodes' }, packing });
    return raises.length > 0 ? describeRaises(pool, raises) : [];
  });
}

function raiseOne(pool: Pool, shortfall: Shortfall): Proposal<Summarized> {
  const tryOut = (): Summarized | undefined => {
    const raises = raisesFor(pool, shortfall);
    return raises.length > 0 ? { summary: describeRaises(pool, raises) } : undefined;
  };
  return { cost: COST.newNode, tryOut };
}

function isLimited({ declared, limits }: Pool): boolean {
  return declared?.maxNodes !== undefined || limits !== undefined;
}

function describeRaises({ path }: Pool, [first, ...others]: readonly Raise[]): string {
  const rest = others.map(({ prop, amount }) => `${prop} to ${amount}`);
  return `raise ${list([`${first.prop} on ${path} to ${first.amount}`, ...rest])}`;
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

function topologyKeyOf(limit: Limit): string | undefined {
  if (limit.kind === 'spread') return limit.constraint.topologyKey;
  return limit.kind === 'anti-affinity' ? limit.topologyKey : undefined;
}
