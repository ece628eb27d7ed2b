/** That one pod would get a node does not mean that all of its siblings do. */
import { Answer } from './explanation';
import { FixRequest, pinnedNodeName } from '../../advice/fix';
import { podsPlaced } from '../../advice/reach';
import { Host } from '../../model/host';
import { priorityOf } from '../../scheduling/admission/priority';
import { Snapshot } from '../../simulation/snapshot';
import { canPreempt } from '../../simulation/victims';

/** @param node one that the first of the pods would get */
export function countingSiblings(answer: Answer, node: Host, request: FixRequest): Answer {
  const { subject, alike, snapshot } = request;
  if (pinnedNodeName(subject) !== undefined) return answer;
  const placedOn = (fork: Snapshot): number =>
    podsPlaced(alike.length, { fork, next: subject.admitted, node });
  if (placedOn(snapshot) === alike.length) return answer;

  const placed = placedOn(withoutOutranked(request));
  if (placed === alike.length) return answer;
  const summary = `${answer.summary}, but there is room for only ${placed} of its ${alike.length} pods`;
  const next = 'Once those are bound, "explain" tells what the others need.';
  return { ...answer, stuck: true, summary, notes: [...(answer.notes ?? []), next] };
}

function withoutOutranked({ subject: { admitted }, snapshot }: FixRequest): Snapshot {
  if (!canPreempt(admitted)) return snapshot;
  const fork = snapshot.fork();
  for (const node of snapshot.nodes) {
    fork.evict(node, (bound) => priorityOf(bound) < priorityOf(admitted));
  }
  return fork;
}
