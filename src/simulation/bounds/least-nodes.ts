/**
 * The fewest nodes that could hold some pods. Whatever the other nodes cannot take must go to those
 * that are counted, and what the largest of them cannot take must go to smaller ones. A maximum flow
 * gives each of those amounts, however the pods' selectors overlap.
 */
import { overloads } from './overload';
import {
  Measure,
  measuresOf,
  suppliesOf,
  Supply,
  weightOfGroups,
  weightOfOneNode,
  weightOfSupply,
} from './resources';
import {
  connectedSets,
  groupBy,
  maxOf,
  memoized,
  sortBy,
  sumBy,
  unique,
} from '../../model/collections';
import { Pool } from '../../model/pool';
import { LABEL } from '../../model/well-known';
import { isCertain, PodGroup } from '../pod-group';
import { isHeadroom, Scenario, Supplier } from '../scenario';

/** Each size of node costs a flow. Leaving some out only weakens the bound. */
const MOST_NODE_SIZES = 12;
/** Keeps a rounding error from adding a node. */
const TOLERANCE = 1e-9;

export interface LeastNodes {
  /** Each holds however much the other pools take. */
  readonly byPool: ReadonlyMap<Pool, number>;
  readonly total: number;
}

/** Groups that have the same nodes to choose from. */
interface Claim {
  readonly groups: readonly PodGroup[];
  readonly supplies: readonly Supply[];
}

/** @param scenario one whose pods can all run */
export function leastNodes(scenario: Scenario): LeastNodes {
  const byPool = new Map<Pool, number>();
  const poolOf = ([first]: Supply): Pool => scenario.poolOf(first);
  let total = 0;
  for (const claims of connectedSets(claimsOf(scenario), ({ supplies }) => supplies.map(poolOf))) {
    const groups = claims.flatMap((claim) => claim.groups);
    const flows = measuresOf(groups).map((measure) => new NodeFlow(claims, measure, scenario));
    const leastOf = (isCounted: (supply: Supply) => boolean): number => {
      const confined = claims.filter(({ supplies }) => supplies.every(isCounted));
      return Math.max(
        maxOf(flows, (flow) => flow.leastNodes(isCounted)),
        maxOf(
          confined.flatMap((claim) => claim.groups),
          (group) => ownNodes(group, scenario),
        ),
      );
    };
    const pools = unique(claims.flatMap(({ supplies }) => supplies.map(poolOf)));
    for (const pool of pools) {
      byPool.set(
        pool,
        leastOf((supply) => poolOf(supply) === pool),
      );
    }
    total += pools.length === 1 ? byPool.get(pools[0])! : leastOf(() => true);
  }
  return { byPool, total };
}

function claimsOf(scenario: Scenario): Claim[] {
  const certain = scenario.groups.filter((group) => isCertain(group) && group.count > 0);
  const byFeasible = groupBy(certain, (group) => scenario.feasibleNodes(group));
  const supplies = suppliesOf(scenario, [...byFeasible.keys()]);
  const kindOf = (supplier: Supplier): string =>
    `${scenario.poolOf(supplier).name} ${isHeadroom(supplier) || supplier.allocatable.get('cpu')}`;
  const split = memoized((supply: Supply) => [...groupBy(supply, kindOf).values()]);
  return [...byFeasible]
    .map(([feasible, groups]) => ({
      groups,
      supplies: supplies.get(feasible)?.flatMap(split) ?? [],
    }))
    .filter((claim) => claim.supplies.length > 0);
}

/** How many nodes a group needs, whatever their size. */
function ownNodes({ pod, count }: PodGroup, { relations }: Scenario): number {
  const isOneToNode = pod.hostPorts.length > 0 || relations.neverShare(pod, pod, LABEL.hostname);
  return isOneToNode ? count : 1;
}

/** The pods and nodes of some claims, by one measure. */
class NodeFlow {
  private readonly demands: { readonly amount: bigint; readonly supplies: readonly Supply[] }[];
  private readonly capacities = new Map<Supply, bigint | undefined>();
  /** The most that one node of each supply holds. */
  private readonly nodeSizes = new Map<Supply, number>();

  constructor(claims: readonly Claim[], measure: Measure, scenario: Scenario) {
    this.demands = claims
      .map(({ groups, supplies }) => ({ amount: weightOfGroups(groups, measure), supplies }))
      .filter(({ amount }) => amount > 0n);
    const sizeOf = (supplier: Supplier): number =>
      Number(weightOfOneNode(supplier, measure, scenario) ?? Infinity);
    for (const supply of unique(this.demands.flatMap(({ supplies }) => supplies))) {
      this.capacities.set(supply, weightOfSupply(supply, measure, scenario));
      this.nodeSizes.set(supply, maxOf(supply, sizeOf));
    }
  }

  public leastNodes(isCounted: (supply: Supply) => boolean): number {
    const counted = [...this.nodeSizes].filter(([supply]) => isCounted(supply));
    const sizes = unique(counted.map(([, size]) => size)).filter((size) => size > 0);
    const stride = Math.ceil(sizes.length / MOST_NODE_SIZES);
    const steps = sortBy(sizes, (size) => -size).filter((_, index) => index % stride === 0);
    const nodes = sumBy(steps.entries(), ([index, size]) => {
      const isOpen = (supply: Supply): boolean =>
        !isCounted(supply) || this.nodeSizes.get(supply)! > size;
      // The step before has counted this amount too, at the rate of its larger nodes.
      return this.unmetBy(isOpen) * (1 / size - 1 / (steps[index - 1] ?? Infinity));
    });
    return Math.ceil(nodes - TOLERANCE);
  }

  private unmetBy(isOpen: (supply: Supply) => boolean): number {
    const capacityOf = (supply: Supply): bigint | undefined =>
      isOpen(supply) ? this.capacities.get(supply) : 0n;
    return sumBy(overloads(this.demands, capacityOf), ({ asked, offered }) =>
      Number(asked - offered),
    );
  }
}
