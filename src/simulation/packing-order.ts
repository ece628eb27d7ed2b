/** The heuristics of a packing. They decide only how often one is found, never whether it is right. */
import { FeasibleNodes } from './feasibility';
import { PodGroup, podCount } from './pod-group';
import { isHeadroom, Scenario, Supplier } from './scenario';
import { getOrCreate, groupBy, sortBy, sumBy } from '../model/collections';

/** Pods with few nodes come before those with many, and large pods before small ones. */
export function hardestFirst(scenario: Scenario): PodGroup[] {
  const { groups, relations } = scenario;
  const partners = new Set(groups.flatMap(({ pod }) => relations.partnersOf(pod)));
  // A pod that must be near another needs the room beside it, so the two go first, in that order.
  const stageOf = (group: PodGroup): number => {
    if (group.mayRunElsewhere) return 3;
    if (partners.has(group)) return 0;
    return group.pod.affinity.length > 0 ? 1 : 2;
  };
  const supplies = new Map<FeasibleNodes, number>();
  const supplyOf = (group: PodGroup): number => {
    const feasible = scenario.feasibleNodes(group);
    return getOrCreate(supplies, feasible, () =>
      nodeCount(scenario.suppliersOf(feasible), scenario),
    );
  };
  const sizeOf = relativeSizes(groups);

  // Sorting is stable, so the last sort is the first criterion.
  const largestFirst = sortBy(groups, (group) => -sizeOf(group));
  return sortBy(sortBy(largestFirst, supplyOf), stageOf);
}

/**
 * How many pods want each node of a supplier, were every group spread evenly over its nodes. A pod
 * that has a choice takes the least wanted node, and so leaves a GPU node to those that need it.
 */
export function demandPerNode(scenario: Scenario): (supplier: Supplier) => number {
  const demand = new Map<Supplier, number>();
  for (const [feasible, groups] of groupBy(scenario.groups, (group) =>
    scenario.feasibleNodes(group),
  )) {
    const suppliers = scenario.suppliersOf(feasible);
    const share = podCount(groups) / nodeCount(suppliers, scenario);
    for (const supplier of suppliers) demand.set(supplier, (demand.get(supplier) ?? 0) + share);
  }
  return (supplier) => demand.get(supplier) ?? 0;
}

function nodeCount(suppliers: readonly Supplier[], scenario: Scenario): number {
  return sumBy(suppliers, (supplier) => (isHeadroom(supplier) ? scenario.nodesLeft(supplier) : 1));
}

/** The sum of a pod's requests, each as a share of the largest request for that resource. */
function relativeSizes(groups: readonly PodGroup[]): (group: PodGroup) => number {
  const largest = new Map<string, number>();
  for (const [resource, amount] of groups.flatMap(({ footprint }) => [...footprint.used])) {
    largest.set(resource, Math.max(largest.get(resource) ?? 0, Number(amount)));
  }
  return ({ footprint }) =>
    sumBy(footprint.used, ([resource, amount]) => Number(amount) / largest.get(resource)!);
}
