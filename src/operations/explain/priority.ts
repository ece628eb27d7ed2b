/** What priority means for a pod that fits no node: whom it evicts, or why it cannot. */
import { countingSiblings } from './crowded';
import { Answer } from './explanation';
import { FixRequest, pinnedNodeName } from '../../advice/fix';
import { describeVictims } from '../../advice/priority-steps';
import { groupBy, sortBy, sumBy } from '../../model/collections';
import { formatQuantity } from '../../model/quantity';
import { count, someOf } from '../../model/text';
import { objectId } from '../../model/workload';
import { AdmittedPod } from '../../scheduling/admission/admit';
import { hasKnownPriority, priorityOf } from '../../scheduling/admission/priority';
import { footprintOf } from '../../scheduling/load';
import { BoundPod } from '../../scheduling/neighbours';
import { ReasonOf } from '../../scheduling/reason';
import { Miss } from '../../simulation/misses';
import { preemptionFor, Victims, victimsOn } from '../../simulation/victims';

/** For a pod that gets a node by evicting others, and that the scheduler has not yet refused. */
export function preemptingAnswer(request: FixRequest, now: number): Answer | undefined {
  const { admitted, actual } = request.subject;
  if (actual?.schedulerMessage !== undefined) return undefined;
  const victims = victimsFor(admitted, request);
  if (!victims) return undefined;
  const subject = actual ? 'will' : 'has no pod, but one would';
  const notes = [`With its priority of ${priorityOf(admitted)}, it ${evicts(victims)}.`];
  const summary = `${subject} get ${victims.node.name} by preempting pods of lower priority`;
  const answer: Answer = { state: 'preempts', stuck: false, summary, notes };
  return countingSiblings(answer, victims.node, request, now);
}

/** @param misses nearest first */
export function priorityNotes(misses: readonly Miss[], request: FixRequest): string[] {
  const full = misses.find(({ reasons }) => reasons.length > 0 && reasons.every(isHeldByOthers));
  return [...(full ? holdersNote(full, request) : []), ...preemptionNote(full, request)];
}

function preemptionNote(full: Miss | undefined, request: FixRequest): string[] {
  const { admitted } = request.subject;
  const { pod } = admitted;
  if (!hasKnownPriority(pod)) {
    const unseen = `Its PriorityClass ${pod.priorityClassName} was not seen, so it may preempt.`;
    return full ? [unseen] : [];
  }
  const victims = victimsFor({ ...admitted, pod: { ...pod, neverPreempts: false } }, request);
  if (!victims) return [];
  const could = `It outranks ${describeVictims(victims)}, whose room on ${victims.node.name} would do`;
  if (pod.neverPreempts) return [`${could}, but its preemptionPolicy is Never.`];
  return [`${could}, so the scheduler should preempt at its next try.`];
}

function victimsFor(admitted: AdmittedPod, { subject, snapshot }: FixRequest): Victims | undefined {
  const pinned = pinnedNodeName(subject);
  if (pinned === undefined) return preemptionFor(admitted, snapshot);
  const node = snapshot.base.nodesByName.get(pinned);
  return node && victimsOn(node, admitted, snapshot);
}

function evicts(victims: Victims): string {
  const breach = victims.overBudget > 0 ? ', although a PodDisruptionBudget forbids it' : '';
  return `evicts ${describeVictims(victims)}${breach}`;
}

/** Whether the pod would have room, were the node empty. */
function isHeldByOthers(reason: Miss['reasons'][number]): boolean {
  return reason.kind === 'resource' && reason.requested <= reason.allocatable;
}

/** The workloads that hold most of what the pod lacks on its nearest node. */
function holdersNote({ host, reasons }: Miss, request: FixRequest): string[] {
  const { resource } = reasons[0] as ReasonOf<'resource'>;
  const heldBy = ({ pod }: BoundPod): number => Number(footprintOf(pod).used.get(resource) ?? 0n);
  const holders = request.snapshot.podsOn(host).filter((bound) => heldBy(bound) > 0);
  if (holders.length === 0) return [];

  const byWorkload = groupBy(holders, (bound) => workloadName(bound, request));
  const shares = [...byWorkload].map(([name, pods]) => ({ name, amount: sumBy(pods, heldBy) }));
  const largest = sortBy(shares, ({ amount }) => -amount).map(
    ({ name, amount }) => `${name} (${formatQuantity(resource, BigInt(amount))})`,
  );
  const room = resource === 'pods' ? 'room for pods' : resource;
  const rank = rankAmong(holders, request.subject.admitted);
  return [`On ${host.name}, the ${room} is held by ${someOf(largest)}${rank}.`];
}

function workloadName({ pod, name }: BoundPod, { view }: FixRequest): string {
  const actual = view.inventory.pods.get(`${pod.namespace}/${name}`);
  const workload = actual && view.ownership.workloadOf.get(actual);
  return objectId(workload?.kind ?? 'Pod', pod.namespace, workload?.name ?? name);
}

function rankAmong(holders: readonly BoundPod[], admitted: AdmittedPod): string {
  if (!hasKnownPriority(admitted.pod)) return '';
  const own = priorityOf(admitted);
  const lower = holders.filter((bound) => priorityOf(bound) < own).length;
  if (lower === 0) return `, none with a priority below its own ${own}`;
  return `, with ${count(lower, 'pod')} below its priority of ${own}`;
}
