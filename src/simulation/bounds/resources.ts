/**
 * Shortages of one resource. Pods that are confined to some nodes cannot ask for more, together,
 * than those nodes have free. Nor is a pod ever split between nodes, so for each size of pod, a
 * node holds only so many that are at least that large.
 */
import { overloads } from './overload';
import { Shortage } from './shortage';
import { append, groupBy, sortBy, unique } from '../../model/collections';
import { larger, Quantity, smaller } from '../../model/quantity';
import { isExtendedResource } from '../../model/resources';
import { freeIn, freeOn, Load, Sized } from '../../scheduling/load';
import { FeasibleNodes } from '../feasibility';
import { Limit } from '../limit';
import { Headroom } from '../node-template';
import { PodGroup } from '../pod-group';
import { capsOffers, mostUnderLimits } from '../pool-limits';
import { isHeadroom, Scenario, Supplier } from '../scenario';

/** Small pods waste little of a node, so only the largest sizes are worth a bound. */
const MOST_SIZES = 16;

/** One way to weigh pods and nodes, such that no node holds more than its own weight. */
export interface Measure {
  readonly limit: Limit;
  readonly resource: string;
  /** The weight of a pod that asks for so much. */
  ofPod(request: Quantity): bigint;
  /** The weight of a node that has so much free. */
  ofNode(free: Quantity): bigint;
}

/** Suppliers that are open to just the same groups, and so count as one. */
export type Supply = readonly Supplier[];

/** Totals first, and of those the devices, since they say most plainly what is short. */
export function* resourceShortages(
  scenario: Scenario,
  groups: readonly PodGroup[],
): Iterable<Shortage> {
  const byFeasible = groupBy(groups, (group) => scenario.feasibleNodes(group));
  const supplies = suppliesOf(scenario, [...byFeasible.keys()]);

  for (const measure of measuresOf(groups)) {
    const weightOf = (group: PodGroup): bigint => measure.ofPod(requestOf(group, measure.resource));
    const demands = [...byFeasible].map(([feasible, alike]) => ({
      groups: alike.filter((group) => weightOf(group) > 0n),
      amount: weightOfGroups(alike, measure),
      supplies: supplies.get(feasible) ?? [],
    }));
    const capacityOf = (supply: Supply): bigint | undefined =>
      weightOfSupply(supply, measure, scenario);
    for (const { asked, offered, ...overload } of overloads(demands, capacityOf)) {
      const short = overload.demands.flatMap((demand) => demand.groups);
      const leastPending = fewestPodsWeighing(asked - offered, short, weightOf);
      yield { groups: short, limit: measure.limit, asked, offered, leastPending };
    }
  }
}

export function measuresOf(groups: readonly PodGroup[]): Measure[] {
  const names = unique(groups.flatMap(({ footprint }) => [...footprint.used.keys()]));
  const resources = sortBy(
    names,
    (name) => Number(name === 'pods') - Number(isExtendedResource(name)),
  );
  const sizesOf = (resource: string): Quantity[] => {
    const sizes = unique(groups.map((group) => requestOf(group, resource))).filter(
      (size) => size > 0n,
    );
    return resource === 'pods' ? [] : sortBy(sizes, (size) => -size).slice(0, MOST_SIZES);
  };
  return [
    ...resources.map(totalOf),
    ...resources.flatMap((resource) => sizesOf(resource).map((size) => podsOfSize(resource, size))),
  ];
}

function totalOf(resource: string): Measure {
  return {
    limit: { kind: 'resource', resource },
    resource,
    ofPod: (request) => request,
    ofNode: (free) => free,
  };
}

function podsOfSize(resource: string, each: Quantity): Measure {
  return {
    limit: { kind: 'pod-size', resource, each },
    resource,
    ofPod: (request) => (request >= each ? 1n : 0n),
    ofNode: (free) => free / each,
  };
}

export function suppliesOf(
  scenario: Scenario,
  all: readonly FeasibleNodes[],
): Map<FeasibleNodes, Supply[]> {
  const users = new Map<Supplier, number[]>();
  all.forEach((feasible, index) => {
    for (const supplier of scenario.suppliersOf(feasible)) append(users, supplier, index);
  });
  const supplies = new Map<FeasibleNodes, Supply[]>();
  for (const supply of groupBy(users.keys(), (supplier) => users.get(supplier)!.join()).values()) {
    for (const index of users.get(supply[0])!) append(supplies, all[index], supply);
  }
  return supplies;
}

export function weightOfSupply(
  supply: Supply,
  measure: Measure,
  scenario: Scenario,
): bigint | undefined {
  let total = 0n;
  for (const supplier of supply) {
    const weight = weightOfSupplier(supplier, measure, scenario);
    if (weight === undefined) return undefined;
    total += weight;
  }
  return total;
}

function weightOfSupplier(
  supplier: Supplier,
  { resource, ofNode }: Measure,
  scenario: Scenario,
): bigint | undefined {
  if (!isHeadroom(supplier)) {
    return ofNode(freeOn(supplier, scenario.snapshot.loadOf(supplier), resource)!);
  }
  const budget = scenario.budgetOf(supplier);
  const weightOf = (sized: Sized, load: Load): bigint | undefined => {
    const free = freeIn(sized, load, resource);
    return free === undefined ? undefined : ofNode(free);
  };
  const isCapped = budget !== undefined && capsOffers(budget, resource, supplier.shapes);
  const weights = [
    weightOfNodes(supplier, scenario.nodesLeft(supplier), resource, ofNode),
    budget && mostUnderLimits(supplier.shapes, budget, [resource], weightOf)?.amount,
    isCapped ? ofNode(budget.get(resource)!) : undefined,
  ].filter((weight) => weight !== undefined);
  return weights.length > 0 ? weights.reduce(smaller) : undefined;
}

/** The most that any one node of a supplier holds. Undefined when its size is not known. */
export function weightOfOneNode(
  supplier: Supplier,
  measure: Measure,
  scenario: Scenario,
): bigint | undefined {
  return isHeadroom(supplier)
    ? weightOfNodes(supplier, 1, measure.resource, measure.ofNode)
    : weightOfSupplier(supplier, measure, scenario);
}

/** What all the pods of some groups weigh. */
export function weightOfGroups(groups: readonly PodGroup[], { resource, ofPod }: Measure): bigint {
  return groups.reduce(
    (sum, group) => sum + ofPod(requestOf(group, resource)) * BigInt(group.count),
    0n,
  );
}

function weightOfNodes(
  { shapes }: Headroom,
  nodes: number,
  resource: string,
  ofNode: Measure['ofNode'],
): bigint | undefined {
  const free = shapes.map(({ host, agents }) => freeOn(host, agents.load, resource));
  if (nodes === Infinity || free.includes(undefined)) return undefined;
  return ofNode((free as Quantity[]).reduce(larger, 0n)) * BigInt(nodes);
}

/** The heaviest pods make up a deficit soonest. */
function fewestPodsWeighing(
  deficit: bigint,
  groups: readonly PodGroup[],
  weightOf: (group: PodGroup) => bigint,
): number {
  let pods = 0;
  let left = deficit;
  for (const group of sortBy(groups, (each) => -weightOf(each))) {
    if (left <= 0n) break;
    const weight = weightOf(group);
    const taken = Math.min(group.count, Number((left + weight - 1n) / weight));
    pods += taken;
    left -= weight * BigInt(taken);
  }
  return pods;
}

function requestOf({ footprint }: PodGroup, resource: string): Quantity {
  return footprint.used.get(resource) ?? 0n;
}
