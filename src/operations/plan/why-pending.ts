/** Why pods are proved to stay Pending: on today's nodes, and then on those that pools could add. */
import { Landing, podId } from './types';
import { limitOf } from '../../advice/phrases';
import { getOrCreate, memoized, sortBy, uniqueBy } from '../../model/collections';
import { Host } from '../../model/host';
import { count, someOf } from '../../model/text';
import { distance } from '../../scheduling/distance';
import { checkHost, decide } from '../../scheduling/fit';
import { Fit, isReachable, withoutCordonTaint } from '../../scheduling/reason';
import { describeFit, describeReason } from '../../scheduling/wording';
import { Distinctions } from '../../simulation/distinctions';
import { demandsKey } from '../../simulation/feasibility';
import { agentsBehind, canAddNode, Growth, growthFor } from '../../simulation/growth';
import { PodGroup } from '../../simulation/pod-group';
import { Scenario } from '../../simulation/scenario';
import { Snapshot } from '../../simulation/snapshot';

const MOST_EXAMPLES = 2;

/** How many pods of a group are proved to stay Pending. */
interface Proved {
  readonly today: number;
  readonly withGrowth: number;
}

/** A node or a pool that refuses the pod. */
interface Miss {
  readonly where: string;
  readonly why: string;
  readonly fit: Fit;
}

/** By `demandsKey`, why no node is feasible. */
const reasonCache = memoized((_: Snapshot) => new Map<string, string[]>());

export function pendingLanding(group: PodGroup, proved: Proved, scenario: Scenario): Landing {
  const growths = group.pinnedTo ? [] : growthFor(group, scenario.snapshot);
  // The proof leaves out a pool that merely fails to rule out a label which the pod needs.
  const unlikely = growths.find((each) => !each.helps && !each.isAtLimit && isReachable(each));
  if (!unlikely) {
    return { outcome: 'pending', reason: whyPending(group, proved, growths, scenario) };
  }
  const doubts = describeFit(unlikely).join('; ');
  const reason = `only a new node of ${unlikely.pool.name} might take it, but ${doubts}`;
  return { outcome: 'may-stay-pending', reason };
}

function whyPending(
  group: PodGroup,
  proved: Proved,
  growths: readonly Growth[],
  scenario: Scenario,
): string {
  const takeAtMost = (pending: number): string =>
    `take at most ${group.count - pending} of these ${group.count}`;
  if (proved.withGrowth < proved.today || growths.some(canAddNode)) {
    return `the nodes that are left, and all that pools can add, ${takeAtMost(proved.withGrowth)}`;
  }
  const onOldNodes =
    proved.today < group.count
      ? [`the nodes that are left ${takeAtMost(proved.today)}`]
      : whyNoOldNode(group, scenario);
  return [...onOldNodes, ...whyNoNewNode(growths)].join('; ');
}

function whyNoOldNode(group: PodGroup, scenario: Scenario): string[] {
  const { snapshot } = scenario;
  const { nodes } = scenario.feasibleNodes(group);
  if (nodes.length === 0) return whyNoFeasibleNode(group, snapshot);

  const samples = nodes.slice(0, MOST_EXAMPLES);
  const examples = nearest(missesOn(samples, (node) => snapshot.fit(group, node)));
  if (examples.length === 0) return ['the other new pods leave it no place'];
  if (nodes.length <= MOST_EXAMPLES) return examples;
  const others = count(nodes.length - examples.length, 'node');
  return [...examples, `no place on the other ${others} that it may use`];
}

/** What other pods hold is beside the point here, so the nodes are judged as if empty. */
function whyNoFeasibleNode(group: PodGroup, snapshot: Snapshot): string[] {
  const whyNotOn = (nodes: readonly Host[]): string[] =>
    nearest(missesOn(nodes, (node) => decide(checkHost(group, node))));
  if (group.pinnedTo) return whyNotOn([group.pinnedTo]);
  return getOrCreate(reasonCache(snapshot), demandsKey(group), () =>
    whyNotOn(samplesFor(group, snapshot)),
  );
}

function missesOn(nodes: readonly Host[], fitOn: (node: Host) => Fit): Miss[] {
  return nodes
    .map((node) => ({ where: node.name, fit: withOneCordon(fitOn(node)) }))
    .filter(({ fit }) => !isReachable(fit))
    .map(({ where, fit }) => ({ where, fit, why: describeReason(fit.reasons[0]) }));
}

/** One node for each class that the pod can tell apart. */
function samplesFor(group: PodGroup, { base }: Snapshot): Host[] {
  const distinctions = Distinctions.of([group]);
  return base.pools.pools
    .flatMap((pool) => base.pools.classesOf(pool, distinctions))
    .flatMap((alike) => base.emptyRooms.split(alike, group.footprint))
    .map(({ sample }) => sample);
}

// A cordon and its taint are one obstacle.
function withOneCordon(fit: Fit): Fit {
  return { ...fit, reasons: withoutCordonTaint(fit.reasons) };
}

function whyNoNewNode(growths: readonly Growth[]): string[] {
  const full = growths.filter(({ helps, isAtLimit }) => helps && isAtLimit);
  const misses = growths
    .filter((growth) => !growth.isAtLimit && !isReachable(growth))
    .map((fit) => ({ where: `a new node of ${fit.pool.name}`, why: whyNotOnNewNode(fit), fit }));
  const atLimit = full.map(({ pool, limitedResource }) =>
    limitedResource
      ? `the pool ${pool.name} would exceed ${limitOf(pool, limitedResource)}`
      : `the pool ${pool.name} is at its maximum size`,
  );
  return [...atLimit.slice(0, MOST_EXAMPLES), ...nearest(misses)];
}

function whyNotOnNewNode({ reasons: [reason], template }: Growth): string {
  const agents = agentsBehind(reason, template).map(({ workload }) => podId(workload));
  const text = describeReason(reason);
  if (agents.length === 0) return text;
  const kind = agents.length === 1 ? 'DaemonSet' : 'DaemonSets';
  return `${text} (it starts with the ${kind} ${someOf(agents)})`;
}

/** The nearest misses, each for another reason. */
function nearest(misses: readonly Miss[]): string[] {
  const nearestFirst = sortBy(misses, ({ fit }) => distance(fit));
  const examples = uniqueBy(nearestFirst, ({ why }) => why).slice(0, MOST_EXAMPLES);
  return examples.map(({ where, why }) => `${where}: ${why}`);
}
