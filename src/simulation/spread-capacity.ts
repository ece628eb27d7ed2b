/**
 * How many pods a spread constraint lets in. A domain may hold `maxSkew` more peers than the
 * emptiest one, so a cap on the emptiest domain is a cap on all. There are two such caps: with too
 * few domains the scheduler measures from zero, and a domain that exists today holds no more peers
 * than it has room for. A node that may be added caps nothing, as it may also stay away.
 */
import { Capacity } from './limit';
import { hasOwnDomains, Place, placesOf, totalOver } from './places';
import { PodGroup, podCount } from './pod-group';
import { Scenario } from './scenario';
import { groupBy, maxOf, minBy, sumBy, unique } from '../model/collections';
import { modelText } from '../model/demands';
import { Pod, Spread } from '../model/pod';
import { LABEL } from '../model/well-known';
import { PodTopologySpread } from '../scheduling/filters/pod-topology-spread';

/** How many pods of the groups a domain, or the new nodes of a pool, have room for. */
type RoomIn = (places: readonly Place[]) => number;

/** Equal for pods whose constraints count the same peers on the same nodes. */
export function spreadKey({
  namespace,
  spread,
  nodeSelector,
  requiredTerms,
  tolerations,
}: Pod): string {
  const taintsMatter = spread.some(({ honorsTaints }) => honorsTaints);
  return modelText([namespace, spread, nodeSelector, requiredTerms, taintsMatter && tolerations]);
}

/**
 * One bound on the groups together for each constraint that gives one.
 * @param groups all of one `spreadKey`
 */
export function spreadCapacities(scenario: Scenario, groups: readonly PodGroup[]): Capacity[] {
  const { pod } = groups[0];
  const isExempt = (group: PodGroup): boolean =>
    group.pod.nodeName !== undefined || scenario.leansOnUnseen(group);
  if (pod.spread.length === 0 || groups.some(isExempt)) return [];
  const places = groups.map((group) => placesOf(scenario, group).open);
  return pod.spread.flatMap(
    (constraint) => capacityUnder(constraint, scenario, groups, places) ?? [],
  );
}

function capacityUnder(
  constraint: Spread,
  scenario: Scenario,
  groups: readonly PodGroup[],
  placesByGroup: readonly (readonly Place[])[],
): Capacity | undefined {
  const { topologyKey, maxSkew, minDomains = 1 } = constraint;
  const { pod } = groups[0];
  const peers = scenario.relations.countedBy(constraint, pod);
  if (!groups.every((group) => peers.includes(group))) return undefined;
  const lingering = maxOf(groups, (group) => scenario.lingeringPeers(group.pod, constraint));
  const otherPeers = podCount(peers) - podCount(groups) + lingering;

  const places = placesByGroup.flat();
  const isOwnDomain = (place: Place): boolean => hasOwnDomains(place, topologyKey);
  const ownDomains = places.filter(isOwnDomain);
  if (ownDomains.length > 0 && topologyKey !== LABEL.hostname) return undefined;
  const spread = new PodTopologySpread(pod, constraint, scenario.snapshot);
  const byDomain = groupBy(
    places.filter((place) => !isOwnDomain(place)),
    ({ node }) => spread.countedDomain(node),
  );
  // A node that the constraint does not count takes pods without filling its domain.
  if (byDomain.has(undefined)) return undefined;

  const roomIn = roomCounter(placesByGroup);
  const mostPeersIn = (domain: string): number =>
    spread.peersIn(domain) + roomIn(byDomain.get(domain) ?? []) + otherPeers;
  const existing = unique(
    scenario.snapshot.nodes.flatMap((node) => spread.countedDomain(node) ?? []),
  );
  const domainCount =
    unique([...existing, ...byDomain.keys()]).length + totalOver(ownDomains, () => 1);
  const hasTooFewDomains = domainCount + otherPeers < minDomains;
  const fullDomain = hasTooFewDomains ? undefined : minBy(existing, mostPeersIn);
  if (!hasTooFewDomains && fullDomain === undefined) return undefined;

  const cap = maxSkew + (fullDomain === undefined ? 0 : mostPeersIn(fullDomain));
  const inDomains = sumBy(byDomain, ([domain, some]) =>
    Math.min(roomIn(some), Math.max(cap - spread.peersIn(domain!), 0)),
  );
  const onNewNodes = Math.min(
    roomIn(ownDomains),
    totalOver(ownDomains, () => cap),
  );
  return { pods: inDomains + onNewNodes, limit: { kind: 'spread', constraint, fullDomain } };
}

/** Each group is granted all the room, as if the others took none. */
function roomCounter(placesByGroup: readonly (readonly Place[])[]): RoomIn {
  const groupOf = new Map(
    placesByGroup.flatMap((places, index) => places.map((place) => [place, index])),
  );
  return (places) =>
    sumBy(groupBy(places, (place) => groupOf.get(place)).values(), (own) =>
      totalOver(own, ({ room }) => room.pods),
    );
}
