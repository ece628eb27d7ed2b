/**
 * How many pods of one group can run at once. Each bound looks at one rule and grants the pods all
 * else, so the true number is never above the lowest of them.
 */
import { Capacity, Limit } from './limit';
import { hasOwnDomains, Place, placesOf, sharedDomain, totalOver } from './places';
import { PodGroup } from './pod-group';
import { mostPodsUnderLimits } from './pool-limits';
import { isHeadroom, Scenario } from './scenario';
import { spreadCapacities } from './spread-capacity';
import { groupBy, minBy, sumBy, unique } from '../model/collections';
import { Host } from '../model/host';
import { Reason, reasonsOfKind } from '../scheduling/reason';

export function capacityOf(scenario: Scenario, group: PodGroup): Capacity {
  const { open, reasons, reached } = placesOf(scenario, group);
  if (open.length === 0) return { pods: 0, limit: reached ?? limitOf(reasons) };

  const { pod } = group;
  const repelling = unique(pod.antiAffinity.map(({ topologyKey }) => topologyKey)).filter((key) =>
    scenario.relations.neverShare(pod, pod, key),
  );
  const bounds = [
    ...withinLimits(open, group, scenario),
    ...repelling.map((key) => oneForEachDomain(open, key)),
    { pods: totalOver(open, ({ room }) => room.pods), limit: open[0].room.limit },
    ...spreadCapacities(scenario, [group]),
  ];
  const lowest = minBy(bounds, ({ pods }) => pods)!;
  return Number.isFinite(lowest.pods) ? lowest : { pods: Infinity };
}

/** The nodes of today on which one pod could land in some order, each with its room. */
export function possibleNodes(scenario: Scenario, group: PodGroup): Map<Host, number> {
  const existing = placesOf(scenario, group).open.filter(({ template }) => !template);
  return new Map(existing.map(({ node, room }) => [node, room.pods]));
}

/** The room on all the nodes, where some pool's limits leave less than its nodes would hold. */
function withinLimits(places: readonly Place[], group: PodGroup, scenario: Scenario): Capacity[] {
  let limit: Limit | undefined;
  const pods = sumBy(groupBy(places, ({ supplier }) => supplier).values(), (alike) => {
    const onNodes = totalOver(alike, ({ room }) => room.pods);
    const [{ supplier }] = alike;
    const budget = isHeadroom(supplier) && scenario.budgetOf(supplier);
    const templates = alike.flatMap(({ template }) => template ?? []);
    const most = budget && mostPodsUnderLimits(templates, group, budget);
    if (!most || Number(most.amount) > onNodes) return onNodes;
    limit = { kind: 'pool-limit', pool: templates[0].headroom.pool, resource: most.resource };
    return Number(most.amount);
  });
  return limit ? [{ pods, limit }] : [];
}

function oneForEachDomain(places: readonly Place[], topologyKey: string): Capacity {
  const domainOf = (place: Place): string | undefined => sharedDomain(place, topologyKey);
  const inDomains = places.filter((place) => domainOf(place) !== undefined);
  const others = places.filter((place) => domainOf(place) === undefined);

  const domainCount = (some: readonly Place[]): number => unique(some.map(domainOf)).length;
  // A pool reaches no more domains than it has nodes.
  const reached = sumBy(groupBy(inDomains, ({ supplier }) => supplier).values(), (alike) =>
    Math.min(domainCount(alike), alike[0].nodes),
  );
  // A node without the label is in no domain, so the rule does not hold there.
  const elsewhere = totalOver(others, (place) =>
    hasOwnDomains(place, topologyKey) ? 1 : place.room.pods,
  );
  return {
    pods: Math.min(domainCount(inDomains), reached) + elsewhere,
    limit: { kind: 'anti-affinity', topologyKey },
  };
}

function limitOf(reasons: readonly Reason[]): Limit {
  const [conflict] = reasonsOfKind(reasons, 'pod-anti-affinity');
  if (!conflict) return { kind: 'nodes' };
  return { kind: 'anti-affinity', topologyKey: conflict.term.topologyKey, other: conflict.other };
}
