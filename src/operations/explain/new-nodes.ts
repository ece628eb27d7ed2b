/** Words for the nodes that a pod may wait for: those still starting, and those yet to be added. */
import { Answer } from './explanation';
import { limitOf } from '../../advice/phrases';
import { unique } from '../../model/collections';
import { Node } from '../../model/host';
import { isNewNode, STARTUP_MINUTES } from '../../model/node-startup';
import { isKarpenterPool, nodesOf } from '../../model/pool';
import { formatResource } from '../../model/resources';
import { formatTaint } from '../../model/taint';
import { count, list, someOf } from '../../model/text';
import { AdmittedWorkload } from '../../scheduling/eligibility';
import {
  isAboutLaunch,
  isSelection,
  Reason,
  reasonsOfKind,
  taintsIn,
} from '../../scheduling/reason';
import { describeDoubt, describeReason } from '../../scheduling/wording';
import { agentsBehind, Growth, passesWithStartup } from '../../simulation/growth';
import { MissedNodes } from '../../simulation/misses';

/** The answer for a pod that will fit a node which has only just joined. */
export function startingNodesAnswer(
  misses: readonly MissedNodes[],
  now: number,
): Answer | undefined {
  const passing = misses.filter(({ pool, reasons }) =>
    reasons.every((reason) => passesWithStartup(reason, pool)),
  );
  const starting = passing.flatMap(({ classes, reasons }) => {
    const nodes = classes.flatMap(({ hosts }) => hosts as readonly Node[]);
    return nodes.filter((node) => isNewNode(node, now)).map(({ name }) => ({ name, reasons }));
  });
  if (starting.length === 0) return undefined;

  const [first] = starting;
  const names = someOf(starting.map(({ name }) => name));
  const note =
    `It fits once ${first.name} ${list(awaitedChanges(first.reasons))}. ` +
    `A node that takes over ${STARTUP_MINUTES} minutes counts as stuck.`;
  return {
    state: 'node-starting',
    stuck: false,
    summary: `waits for ${names}, which ${starting.length > 1 ? 'are' : 'is'} still starting`,
    notes: [note],
  };
}

function awaitedChanges(reasons: readonly Reason[]): string[] {
  return [
    ...taintsIn(reasons).map((taint) => `has lost ${formatTaint(taint)}`),
    ...reasonsOfKind(reasons, 'resource').map(({ resource }) => `offers ${resource}`),
  ];
}

/** What a pool's next node would do for a pod, unless that goes without saying. */
export function growthNote(growth: Growth): string | undefined {
  const { pool, helps, isAtLimit, limitedResource, doubts } = growth;
  if (!helps) return noHelpNote(growth);
  if (isAtLimit) {
    const state = limitedResource ? 'would then exceed' : 'is at';
    const limit = limitOf(pool, limitedResource);
    return `Another node of ${pool.name} would take it, but the pool ${state} ${limit}.`;
  }
  const though = doubts.length > 0 ? `, though ${list(unique(doubts.map(describeDoubt)))}` : '';
  const scaler = isKarpenterPool(pool) ? 'Karpenter' : 'the autoscaler';
  return (
    `${pool.name} has ${count(nodesOf(pool).length, 'node')} and may grow${though}. ` +
    `If no node comes, ${scaler} tells why in the pod's events.`
  );
}

function noHelpNote({ pool, template, reasons }: Growth): string | undefined {
  // The pod does not ask for this pool.
  if (reasons.length === 0 || reasons.some(isChoice)) return undefined;
  const [halt] = reasonsOfKind(reasons, 'halt');
  if (halt) return `${pool.name} ${describeReason(halt)}.`;
  const isEmpty = nodesOf(pool).length === 0;
  const isDueToPods = (reason: Reason): boolean =>
    isAboutNeighbours(reason) || agentsBehind(reason, template).length > 0;
  // A pool with nodes has its line among the groups. Only a fresh node's failure is news.
  if (!isEmpty && !reasons.every(isDueToPods) && !reasons.some(isAboutLaunch)) return undefined;

  const opening = isEmpty
    ? `${pool.name} has no node, and a new one would not help`
    : `A new node of ${pool.name} would not help`;
  const agents = reasons.flatMap((reason) =>
    agentsBehind(reason, template).map((agent) => describeAgent(agent, reason)),
  );
  const note = `${opening}: ${unique(reasons.map(describeReason)).join('; ')}.`;
  if (agents.length === 0) return note;
  const noun = agents.length > 1 ? 'DaemonSets' : 'DaemonSet';
  return `${note} Each new node starts with the ${noun} ${someOf(agents)}.`;
}

function isChoice(reason: Reason): boolean {
  return isSelection(reason) && !isAboutLaunch(reason);
}

function isAboutNeighbours({ kind }: Reason): boolean {
  return kind === 'spread' || kind === 'pod-affinity' || kind === 'pod-anti-affinity';
}

/** `shop/logs (200m cpu)`. */
function describeAgent({ workload, footprint }: AdmittedWorkload, reason: Reason): string {
  const name = `${workload.namespace}/${workload.name}`;
  if (reason.kind !== 'resource') return name;
  return `${name} (${formatResource(reason.resource, footprint.used.get(reason.resource)!)})`;
}
