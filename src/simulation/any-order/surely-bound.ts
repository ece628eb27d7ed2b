/**
 * How many pods of a group get a node, whatever the scheduler chooses.
 *
 * A pod stays Pending only once every node that is open to it now has been closed, and only the
 * other new pods can close one: by filling it, or by a conflict. If they are too few or too small
 * to close all of them, or all of any subset, no pod of the group stays Pending.
 */
import { Conflict, Contention } from './contention';
import { Demand } from './demand';
import { FillingCosts, NodeCost } from './filling-cost';
import { getOrCreate, groupBy, memoized, sumBy } from '../../model/collections';
import { modelText } from '../../model/demands';
import { Host } from '../../model/host';
import { Spread } from '../../model/pod';
import { PodTopologySpread } from '../../scheduling/filters/pod-topology-spread';
import { isPortTaken } from '../../scheduling/host-ports';
import { Reason } from '../../scheduling/reason';
import { Distinctions } from '../distinctions';
import { hasPodRules, PodGroup } from '../pod-group';
import { Snapshot } from '../snapshot';

/** The answers for groups that only room can keep out, by their nodes and then by their size. */
const answerCache = memoized((_: Demand) => new Map<string, number>());

export function surelyBound(group: PodGroup, contention: Contention): number {
  if (contention.followsOthers(group)) return 0;
  const { pod, footprint, count } = group;
  const conflicts = contention.conflictsOf(group);
  const isAvoided = contention.scenario.snapshot.podsAvoiding(pod.labels).length > 0;
  if (conflicts.length > 0 || hasPodRules(pod) || isAvoided) {
    return prove(group, conflicts, contention);
  }
  const answers = answerCache(contention.demandAround(group));
  return getOrCreate(answers, modelText([footprint, count]), () => prove(group, [], contention));
}

function prove(group: PodGroup, conflicts: readonly Conflict[], contention: Contention): number {
  const { scenario } = contention;
  const { snapshot } = scenario;
  const costs = new FillingCosts(group, contention);
  const spread = onlyContestedSpread(conflicts);

  const open: NodeCost[] = [];
  const onlySkewed: NodeCost[] = [];
  // A few nodes mostly suffice, so the proof is tried each time that their number has doubled.
  let nextTry = 1;
  for (const node of scenario.feasibleNodes(group).nodes) {
    const cost = costs.of(node);
    if (!cost || lacksHostPort(group, node, snapshot)) continue;
    const reasons = snapshot.neighbourReasons(group, node);
    if (reasons.length === 0) open.push(cost);
    else if (reasons.every((reason) => isSkewOf(spread, reason))) onlySkewed.push(cost);

    if (open.length < nextTry) continue;
    if (costs.leaveOneOpen(open, conflicts)) return group.count;
    nextTry *= 2;
  }
  if (costs.leaveOneOpen(open, conflicts)) return group.count;

  if (conflicts.length === 0) {
    // If one stays Pending the nodes are full, and what other groups cannot supply is the group's.
    const ofOtherGroups = contention.demandAround(group).pods - group.count;
    return Math.max(sumBy(open, ({ pods }) => pods) - ofOtherGroups, 0);
  }
  if (!spread) return 0;

  // The emptiest domain always passes the spread, so an open node in every domain is enough.
  const byDomain = groupBy([...open, ...onlySkewed], ({ node }) =>
    node.labels.get(spread.topologyKey),
  );
  const otherConflicts = conflicts.filter((conflict) => !conflict.spread);
  const staysOpen = (domain: string): boolean =>
    costs.leaveOneOpen(byDomain.get(domain) ?? [], otherConflicts);
  const domains = countedDomains(spread, group, snapshot);
  return domains.length > 0 && domains.every(staysOpen) ? group.count : 0;
}

/** With two of them, or with `minDomains`, even the emptiest domain may refuse the pod. */
function onlyContestedSpread(conflicts: readonly Conflict[]): Spread | undefined {
  const spreads = conflicts.flatMap(({ spread }) => spread ?? []);
  return spreads.length === 1 && spreads[0].minDomains === undefined ? spreads[0] : undefined;
}

function isSkewOf(spread: Spread | undefined, reason: Reason): boolean {
  return reason.kind === 'spread' && reason.constraint === spread && !reason.missingLabel;
}

function lacksHostPort({ footprint }: PodGroup, node: Host, snapshot: Snapshot): boolean {
  return footprint.hostPorts.some((port) => isPortTaken(port, snapshot.loadOf(node)));
}

/** The domains among which a constraint looks for the emptiest, feasible or not. */
function countedDomains(spread: Spread, group: PodGroup, snapshot: Snapshot): string[] {
  const { pools } = snapshot.base;
  const filter = new PodTopologySpread(group.pod, spread, snapshot);
  const distinctions = Distinctions.of([group]);
  const counted = pools.pools
    .flatMap((pool) => pools.classesOf(pool, distinctions))
    .filter(({ sample }) => filter.countedDomain(sample) !== undefined);
  const domains = new Set<string>();
  for (const { hosts } of counted) {
    for (const { labels } of hosts) domains.add(labels.get(spread.topologyKey)!);
  }
  return [...domains];
}
