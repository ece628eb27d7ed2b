/** How far one pool's limits must rise to end a shortage. Each figure has been packed with. */
import { fieldFor } from './pool-fields';
import { unique } from '../model/collections';
import { nodesOf, Pool } from '../model/pool';
import { formatEstimate, ONE, Quantity } from '../model/quantity';
import { isExtendedResource, Resources } from '../model/resources';
import { Shortage } from '../simulation/bounds/shortage';
import { independentParts } from '../simulation/independent-parts';
import { loosened, pack, packFrom } from '../simulation/pack';
import { Packing } from '../simulation/packing';
import { PodGroup } from '../simulation/pod-group';

/** A shortage, and a packing in which some of its pods are Pending. */
export type Shortfall = Pick<Shortage, 'groups' | 'limit'> & { readonly packing: Packing };

export interface Raise {
  readonly prop: string;
  readonly amount: string;
}

const GIBIBYTE = 2n ** 30n * ONE;

export function nodesProp(pool: Pool): string {
  return pool.isStatic ? 'replicas' : fieldFor('maxNodes', pool);
}

/** Empty when more of this pool does not end the shortage. */
export function raisesFor(pool: Pool, shortfall: Shortfall): Raise[] {
  const grown = packWithoutLimits([pool], shortfall);
  return grown ? raisesTo(grown, pool, shortfall) : [];
}

/** @param grown a packing that ends the shortage, with no limit on the pool */
export function raisesTo(grown: Packing, pool: Pool, shortfall: Shortfall): Raise[] {
  const needed = grown.sizeOf(pool);
  const maxNodes = pool.maxNodes ?? Infinity;
  const ofNodes = needed > maxNodes ? [{ prop: nodesProp(pool), amount: `${needed}` }] : [];
  if (!pool.limits) return ofNodes;

  const limits = leastLimits(pool, Math.max(needed, maxNodes), grown, shortfall);
  const raised = [...limits].filter(([name, amount]) => amount > pool.limits!.total.get(name)!);
  const ofResources = raised.map(([name, amount]) => ({
    prop: `limits.${name}`,
    amount: formatEstimate(name, amount, 'up'),
  }));
  return [...ofNodes, ...ofResources];
}

/** Undefined when more nodes of these pools do not end the shortage. */
export function packWithoutLimits(
  pools: readonly Pool[],
  { groups, packing }: Shortfall,
): Packing | undefined {
  const isShort = isAmong(groups);
  const scenario = pools.reduce((lifted, pool) => lifted.withoutLimitOn(pool), packing.scenario);
  const toPlace = unique([...packing.pendingGroups.filter(isShort), ...packing.doubtfulGroups]);
  const grown = packFrom(loosened(packing, scenario), toPlace);
  return grown.pendingGroups.some(isShort) ? undefined : grown;
}

/**
 * With no limit a packing takes large machines, so what it spends is only where the search starts.
 * @param grown such a packing, which holds the pods
 */
function leastLimits(
  pool: Pool,
  maxNodes: number,
  grown: Packing,
  shortfall: Shortfall,
): Resources {
  const { total, left } = pool.limits!;
  const inUse = (name: string): Quantity => total.get(name)! - left.get(name)!;
  const isShort = isAmong(shortfall.groups);
  const { scenario } = shortfall.packing;
  const rivals = independentParts(scenario).filter((part) => part.some(isShort));
  const holdsThePods = (limits: Resources): boolean => {
    const budget = new Map([...limits].map(([name, amount]) => [name, amount - inUse(name)]));
    const limited = scenario.withLimitOn(pool, maxNodes - nodesOf(pool).length, budget);
    const packing = pack(limited.withGroups(rivals.flat()));
    const losesNone = packing.pendingGroups.every(
      (group) => packing.pendingOf(group) <= grown.pendingOf(group),
    );
    return losesNone && packing.doubtfulCount <= grown.doubtfulCount;
  };

  const limits = new Map(total);
  const spent = [...grown.spending.of(pool)];
  const exceeded = spent.filter(([name, amount]) => amount > left.get(name)!);
  for (const [name, amount] of exceeded) limits.set(name, inUse(name) + amount);
  if (rivals.length === 0) return limits;
  for (const [name] of exceeded) {
    const isEnough = (amount: Quantity): boolean => holdsThePods(new Map(limits).set(name, amount));
    limits.set(name, leastEnough(total.get(name)!, limits.get(name)!, stepOf(name), isEnough));
  }
  return limits;
}

/** Bisects in whole steps, from an amount that may be enough to one that is known to be. */
function leastEnough(
  from: Quantity,
  enough: Quantity,
  step: Quantity,
  isEnough: (amount: Quantity) => boolean,
): Quantity {
  let least = enough;
  let [low, high] = [(from + step - 1n) / step, (enough - 1n) / step];
  while (low <= high) {
    const middle = (low + high) / 2n;
    if (isEnough(middle * step)) [least, high] = [middle * step, middle - 1n];
    else low = middle + 1n;
  }
  return least;
}

function stepOf(resource: string): Quantity {
  const isCounted = resource === 'cpu' || resource === 'pods' || isExtendedResource(resource);
  return isCounted ? ONE : GIBIBYTE;
}

/** By name, since a scenario with one more replica has a group of its own for the workload. */
function isAmong(groups: readonly PodGroup[]): (group: PodGroup) => boolean {
  const names = new Set(groups.map(({ name }) => name));
  return ({ name }) => names.has(name);
}
