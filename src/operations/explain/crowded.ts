/** That one pod would get a node does not mean that all of its siblings do. */
import { Answer } from './explanation';
import { startingNodesAnswer } from './new-nodes';
import { FixRequest, pinnedNodeName } from '../../advice/fix';
import { podsPlaced } from '../../advice/reach';
import { Host } from '../../model/host';
import { priorityOf } from '../../scheduling/admission/priority';
import { BoundPod } from '../../scheduling/neighbours';
import { isReachable } from '../../scheduling/reason';
import { groupMisses } from '../../simulation/misses';
import { Snapshot } from '../../simulation/snapshot';
import { canPreempt } from '../../simulation/victims';

/** @param node one that the first of the pods would get */
export function countingSiblings(
  answer: Answer,
  node: Host,
  request: FixRequest,
  now: number,
): Answer {
  const { subject, alike, snapshot } = request;
  if (pinnedNodeName(subject) !== undefined) return answer;
  const placedOn = (fork: Snapshot): number =>
    podsPlaced(alike.length, { fork, next: subject.admitted, node });
  if (placedOn(snapshot) === alike.length) return answer;

  const placed = placedOn(withRoomFreed(request));
  if (placed === alike.length || awaitsStartingNode(request, now)) return answer;
  const summary = `${answer.summary}, but there is room for only ${placed} of its ${alike.length} pods`;
  const next = 'Once those are bound, "explain" tells what the others need.';
  return { ...answer, stuck: true, summary, notes: [...(answer.notes ?? []), next] };
}

/** Without the pods that are leaving, and those that these could preempt. */
function withRoomFreed({ subject: { admitted }, snapshot }: FixRequest): Snapshot {
  const isOutranked = (bound: BoundPod): boolean =>
    canPreempt(admitted) && priorityOf(bound) < priorityOf(admitted);
  const fork = snapshot.fork();
  for (const node of snapshot.nodes) {
    fork.evict(node, (bound) => bound.terminating === true || isOutranked(bound));
  }
  return fork;
}

function awaitsStartingNode({ subject, snapshot }: FixRequest, now: number): boolean {
  const refusing = snapshot.fits(subject.admitted).filter((fit) => !isReachable(fit));
  return startingNodesAnswer(groupMisses(refusing), now) !== undefined;
}
