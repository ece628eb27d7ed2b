/**
 * Shortages of nodes and domains. Pods that can never share one each need their own: for a host
 * port, for an anti-affinity, or because no node has the labels of both. Any set of such pods gives
 * a true bound, so the sets are gathered greedily.
 */
import { overloads } from './overload';
import { Shortage } from './shortage';
import { groupBy, maxOf, memoized, unique, uniqueBy } from '../../model/collections';
import { larger, Quantity } from '../../model/quantity';
import { LABEL } from '../../model/well-known';
import { portsCollide } from '../../scheduling/host-ports';
import { freeOn } from '../../scheduling/load';
import { Limit } from '../limit';
import { narrowToLabels } from '../narrow-shape';
import { hasOwnDomains, Place, placesOf, sharedDomain } from '../places';
import { PodGroup, selectionKey } from '../pod-group';
import { isHeadroom, Scenario, Supplier } from '../scenario';

/** Each pair of selectors is tried on each shape, so only the first few are. */
const MOST_SELECTORS = 64;

/** A domain by its value, or a supplier whose every node is one. Null stands for no limit. */
type Supply = string | Supplier | null;

/** Groups that need so many nodes or domains to themselves. */
interface Claim {
  readonly groups: readonly PodGroup[];
  readonly amount: bigint;
  readonly supplies: readonly Supply[];
}

export function* exclusionShortages(
  scenario: Scenario,
  groups: readonly PodGroup[],
): Iterable<Shortage> {
  const places = memoized((group: PodGroup) => placesOf(scenario, group).open);
  const shortagesOf = (claims: readonly Claim[], limit: Limit): Shortage[] =>
    overloads(claims, (supply: Supply) => capacityOf(supply, scenario)).map(
      ({ demands, asked, offered }) => ({
        groups: demands.flatMap((claim) => claim.groups),
        limit,
        asked,
        offered,
        leastPending: Number(asked - offered),
      }),
    );

  for (const [limit, rivals] of portRivals(groups)) {
    const claims = rivals.map((group) =>
      claimOf(
        [group],
        group.count,
        places(group).map(({ supplier }) => supplier),
      ),
    );
    yield* shortagesOf(claims, limit);
  }
  for (const [topologyKey, rivals] of antiAffinityRivals(scenario, groups)) {
    const claims = rivals.map((group) => domainClaim(group, places(group), topologyKey, scenario));
    yield* shortagesOf(claims, { kind: 'anti-affinity', topologyKey });
  }
  for (const rivals of labelRivals(scenario, groups)) {
    yield* shortagesOf(
      rivals.map((alike) => nodeClaim(alike, alike.flatMap(places), scenario)),
      { kind: 'labels' },
    );
  }
}

function* portRivals(groups: readonly PodGroup[]): Iterable<[Limit, PodGroup[]]> {
  const uses = groups.flatMap((group) =>
    group.footprint.hostPorts.map((port) => ({ group, port })),
  );
  for (const alike of groupBy(uses, ({ port }) => `${port.port}/${port.protocol}`).values()) {
    const sets = exclusiveSets(alike, (a, b) => portsCollide(a.port, b.port));
    for (const set of sets) {
      yield [{ kind: 'host-port', port: set[0].port }, unique(set.map(({ group }) => group))];
    }
  }
}

function* antiAffinityRivals(
  { relations }: Scenario,
  groups: readonly PodGroup[],
): Iterable<[string, PodGroup[]]> {
  const repelling = new Map(groups.map((group) => [group, relations.repelling(group.pod)]));
  for (const key of unique([...repelling.values()].flatMap((byKey) => [...byKey.keys()]))) {
    const rivalsOf = (group: PodGroup): PodGroup[] =>
      [...(repelling.get(group)!.get(key) ?? [])].filter((other) => repelling.has(other));
    const sets = exclusiveSets(groups, (a, b) => relations.neverShare(a.pod, b.pod, key), rivalsOf);
    for (const set of sets) yield [key, set];
  }
}

/** Only a new node has labels still to choose. What today's nodes have, the resources' bound sees. */
function labelRivals(scenario: Scenario, groups: readonly PodGroup[]): PodGroup[][][] {
  const growing = groups.filter((group) => scenario.templates(group).length > 0);
  const bySelector = [...groupBy(growing, selectionKey).values()].slice(0, MOST_SELECTORS);
  const feasibleOf = memoized((alike: readonly PodGroup[]) =>
    unique(alike.map((group) => scenario.feasibleNodes(group))),
  );
  const nodesOf = memoized(
    (alike: readonly PodGroup[]) => new Set(feasibleOf(alike).flatMap(({ nodes }) => nodes)),
  );

  const mayShareNode = (a: readonly PodGroup[], b: readonly PodGroup[]): boolean => {
    if ([...nodesOf(a)].some((node) => nodesOf(b).has(node))) return true;
    const shapes = unique(feasibleOf(a).flatMap(({ templates }) => templates)).flatMap(
      (template) => template.shapes,
    );
    return shapes
      .flatMap((shape) => narrowToLabels(shape, a[0]))
      .some((shape) => narrowToLabels(shape, b[0]).length > 0);
  };
  return exclusiveSets(bySelector, (a, b) => !mayShareNode(a, b));
}

/** Sets of two or more, in which every two exclude each other. Each item starts at most one. */
function exclusiveSets<T>(
  items: readonly T[],
  excludes: (a: T, b: T) => boolean,
  rivalsOf: (item: T) => readonly T[] = () => items,
): T[][] {
  const sets: T[][] = [];
  const covered = new Set<T>();
  for (const first of items) {
    if (covered.has(first)) continue;
    const set = [first];
    for (const other of rivalsOf(first)) {
      if (other !== first && set.every((member) => excludes(member, other))) set.push(other);
    }
    set.forEach((member) => covered.add(member));
    if (set.length > 1) sets.push(set);
  }
  return sets;
}

function domainClaim(
  group: PodGroup,
  places: readonly Place[],
  topologyKey: string,
  scenario: Scenario,
): Claim {
  const supplyOf = (place: Place): Supply =>
    hasOwnDomains(place, topologyKey) ? place.supplier : (sharedDomain(place, topologyKey) ?? null);
  const repelsItself = scenario.relations.neverShare(group.pod, group.pod, topologyKey);
  if (repelsItself) return claimOf([group], group.count, places.map(supplyOf));
  const isNode = topologyKey === LABEL.hostname && hasUniqueHostnames(places);
  return claimOf([group], isNode ? leastNodes([group], places, scenario) : 1, places.map(supplyOf));
}

function hasUniqueHostnames(places: readonly Place[]): boolean {
  const existing = places.filter(({ template }) => !template);
  return (
    unique(existing.map((place) => sharedDomain(place, LABEL.hostname))).length === existing.length
  );
}

function nodeClaim(
  groups: readonly PodGroup[],
  places: readonly Place[],
  scenario: Scenario,
): Claim {
  return claimOf(
    groups,
    leastNodes(groups, places, scenario),
    places.map(({ supplier }) => supplier),
  );
}

/** The fewest of these places' nodes that could hold the groups. */
function leastNodes(
  groups: readonly PodGroup[],
  places: readonly Place[],
  { snapshot }: Scenario,
): number {
  const resources = unique(groups.flatMap(({ footprint }) => [...footprint.used.keys()]));
  const distinct = uniqueBy(places, ({ template, node }) => template ?? node);
  return maxOf(resources, (resource) => {
    const asked = groups.reduce(
      (sum, { footprint, count }) => sum + (footprint.used.get(resource) ?? 0n) * BigInt(count),
      0n,
    );
    const free = distinct.flatMap(({ template, node }) =>
      template
        ? template.shapes.map((shape) => freeOn(shape, template.agents.load, resource))
        : freeOn(node, snapshot.loadOf(node), resource),
    );
    if (free.includes(undefined)) return 1;
    const most = (free as Quantity[]).reduce(larger, 0n);
    return most === 0n ? 1 : Number((asked + most - 1n) / most);
  });
}

function claimOf(groups: readonly PodGroup[], amount: number, supplies: readonly Supply[]): Claim {
  return { groups, amount: BigInt(amount), supplies: unique(supplies) };
}

function capacityOf(supply: Supply, scenario: Scenario): bigint | undefined {
  if (supply === null) return undefined;
  if (typeof supply === 'string' || !isHeadroom(supply)) return 1n;
  const nodes = scenario.nodesLeft(supply);
  return nodes === Infinity ? undefined : BigInt(nodes);
}
