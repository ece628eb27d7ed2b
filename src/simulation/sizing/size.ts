/**
 * How many nodes some pods take. Like `simulate`, it answers from both sides: with the smallest or
 * cheapest packing that it finds, and with a bound that no packing can beat.
 */
import { consolidate } from './consolidate';
import { Layout } from './layout';
import { MachineChoice } from './machine-choice';
import { addSpreadDomains } from './spread-domains';
import { thriftsFor } from './thrift';
import { tighten } from './tighten';
import { sumBy } from '../../model/collections';
import { minNodesOf, Pool } from '../../model/pool';
import { leastNodes } from '../bounds/least-nodes';
import { poolsOf } from '../bounds/shortage';
import { addMinimumNodes, loosened, packFrom, surePending } from '../pack';
import { Thrift } from '../packer';
import { Packing } from '../packing';
import { hardestFirst } from '../packing-order';
import { Scenario } from '../scenario';
import { Shortage } from '../shortages';
import { simulate, Simulation } from '../simulate';

/** Whether the pods fit, and a first packing of them. */
export interface Fitting {
  readonly verdict: Simulation['verdict'];
  readonly shortages: readonly Shortage[];
  /** Within the pools' limits. */
  readonly packing: Packing;
  /** With the limits lifted on the pools that ran out. It lacks only pods that no node would help. */
  readonly layout: Layout;
}

export interface Sizing extends Fitting {
  /** For the pods that the layout holds. */
  readonly least: ReadonlyMap<Pool, number>;
  readonly leastInAll: number;
}

export function size(scenario: Scenario, choice: MachineChoice): Sizing {
  return shrink(fit(scenario, choice), choice);
}

/** The quick half of `size`. */
export function fit(scenario: Scenario, choice: MachineChoice): Fitting {
  const order = hardestFirst(scenario);
  const start = new Packing(scenario);
  addMinimumNodes(start);
  addSpreadDomains(start);
  const attempts = thriftsFor(scenario, choice).map((thrift) => {
    const packing = packFrom(start.fork(), order, thrift);
    return { packing, layout: new Layout(grown(packing, thrift), choice) };
  });
  const isSure = ({ packing }: (typeof attempts)[number]): boolean => surePending(packing) === 0;
  const bestOf = (some: typeof attempts): (typeof attempts)[number] =>
    some.reduce((best, each) => (each.layout.isBetterThan(best.layout) ? each : best));
  if (attempts.some(isSure)) {
    return { verdict: 'yes', shortages: [], ...bestOf(attempts.filter(isSure)) };
  }

  const { verdict, shortages, packing } = simulate(scenario);
  if (verdict !== 'yes') return { verdict, shortages, ...bestOf(attempts) };
  addMinimumNodes(packing);
  return { verdict, shortages, packing, layout: new Layout(packing, choice) };
}

/** The thorough half. */
export function shrink(fitting: Fitting, choice: MachineChoice): Sizing {
  const { packing } = fitting.layout;
  const placed = placedIn(packing);
  const bound = leastNodes(placed);
  const { pools } = packing.snapshot.base.pools;
  const leastOf = (pool: Pool): number => {
    // A pool that has no zone left, or no machine, cannot keep its minimum.
    const kept = Math.min(minNodesOf(pool), fitting.layout.nodesOf(pool).length);
    return Math.max(bound.byPool.get(pool) ?? 0, kept);
  };
  const least = new Map(pools.map((pool) => [pool, leastOf(pool)]));

  const consolidated = consolidate(fitting.layout, leastOf);
  const fewer = consolidated === packing ? fitting.layout : new Layout(consolidated, choice);
  const layout = tighten(
    fewer.isBetterThan(fitting.layout) ? fewer : fitting.layout,
    placed,
    least,
    choice,
  );
  const leastInAll = Math.max(
    bound.total,
    sumBy(least.values(), (nodes) => nodes),
  );
  const sizing = { ...fitting, layout, least, leastInAll };
  const isWitness =
    fitting.verdict !== 'no' && surePending(layout.packing) === 0 && isWithinLimits(layout);
  return isWitness ? { ...sizing, verdict: 'yes', packing: layout.packing } : sizing;
}

/** Places the pods that have no sure room on as many more nodes as they take. */
export function grown(packing: Packing, thrift?: Thrift): Packing {
  if (surePending(packing) === 0 && packing.doubtfulCount === 0) return packing;
  const { scenario, unsureGroups } = packing;
  const waiting = unsureGroups.filter(({ mayRunElsewhere }) => !mayRunElsewhere);
  const lifted = poolsOf(scenario, waiting).reduce(
    (each, pool) => each.withoutLimitOn(pool),
    scenario,
  );
  const larger = packFrom(loosened(packing, lifted), hardestFirst(lifted), thrift);
  const isOfUse = surePending(packing) > 0 || larger.doubtfulCount < packing.doubtfulCount;
  return isOfUse ? larger : packing;
}

function placedIn(packing: Packing): Scenario {
  const { scenario } = packing;
  if (packing.pendingCount === 0) return scenario;
  const groups = scenario.groups.map((group) => ({
    ...group,
    count: group.count - packing.pendingOf(group),
  }));
  return scenario.withGroups(groups.filter(({ count }) => count > 0));
}

function isWithinLimits({ packing }: Layout): boolean {
  return packing.snapshot.base.pools.pools.every(
    (pool) =>
      packing.sizeOf(pool) <= (pool.maxNodes ?? Infinity) &&
      [...packing.spending.of(pool)].every(
        ([name, spent]) => spent <= pool.limits!.left.get(name)!,
      ),
  );
}
