/** A pod on a node whose kubelet has stopped answering. */
import { awaitedNote, isAwaited } from './awaited';
import { Answer, Explanation } from './explanation';
import { isOnDeadNode } from './terminating';
import { Fix, FixRequest } from '../../advice/fix';
import { without } from '../../advice/reach';
import {
  declareOutOfService,
  deleteByForce,
  finalizerNote,
  lastingFinalizers,
} from '../../advice/removal';
import { ClusterPod } from '../../model/cluster-pod';
import { Inventory } from '../../model/inventory';
import { list } from '../../model/text';
import { evictionOf } from '../../scheduling/eviction';
import { isReachable } from '../../scheduling/reason';
import { describeReason } from '../../scheduling/wording';
import { canAddNode, growthFor } from '../../simulation/growth';
import { groupMisses } from '../../simulation/misses';

const NEVER_EVICTED =
  "It tolerates that node's taints for ever, so nothing replaces it. " +
  'Delete the Node if it is gone for good, or give those tolerations a tolerationSeconds.';

/** Whether it tolerates the taints by which such a node's pods are evicted, and so counts as present. */
export function isNeverEvicted(pod: ClusterPod, { nodes }: Inventory): boolean {
  const { taints = [] } = nodes.get(pod.node ?? '') ?? {};
  const isAgent = pod.mirror || pod.owner?.kind === 'DaemonSet';
  if (isAgent || !pod.owner || pod.terminating) return false;
  const evicts = taints.some(({ effect }) => effect === 'NoExecute');
  return evicts && evictionOf(pod.pod.tolerations, taints) === undefined;
}

export function deadNodeAnswer(
  request: FixRequest,
): (Answer & Pick<Explanation, 'fixes'>) | undefined {
  const { subject, view, flags } = request;
  const pod = subject.actual;
  if (!pod || !isOnDeadNode(pod, view.inventory)) return undefined;
  const blocks = isAwaited(pod, view);
  // A pod that has yet to start there has an answer already.
  if (!blocks && !pod.terminating && pod.phase === 'Pending') return undefined;

  const node = view.inventory.nodes.get(pod.node!)!;
  const how = pod.terminating ? 'is stuck Terminating' : 'was last seen';
  const summary = `${how} on ${node.name}, which is unreachable`;
  const stays = !blocks && isNeverEvicted(pod, view.inventory);
  const notes = [
    `Until its kubelet answers again, nothing confirms that the pod has stopped.`,
    ...(blocks ? [awaitedNote(pod)] : []),
    ...(stays ? [NEVER_EVICTED] : []),
    ...finalizerNote(pod),
  ];
  const pods = request.alike.flatMap(({ actual }) => actual ?? []);
  const stuck = blocks || pod.terminating;
  const canGo = stuck && pods.every((each) => lastingFinalizers(each).length === 0);
  const ways = [declareOutOfService(node, flags), deleteByForce(pods, node.name, flags) ?? []];
  const afterwards = blocks ? replacementCaution(pods, request) : [];
  const withCaution = (fix: Fix): Fix => ({ ...fix, cautions: [...fix.cautions, ...afterwards] });
  const fixes = canGo ? ways.flat().map(withCaution) : [];
  return { state: 'node-down', stuck: stuck || stays, summary, notes, fixes };
}

function replacementCaution(
  pods: readonly ClusterPod[],
  { subject, snapshot }: FixRequest,
): string[] {
  const fork = without(pods, snapshot);
  const fits = fork.fits(subject.admitted).filter(({ on }) => on.sample.name !== pods[0].node);
  if (fits.some(isReachable)) return [];
  if (growthFor(subject.admitted, fork).some(canAddNode)) {
    return ['its replacement then waits for a new node'];
  }
  const [nearest] = groupMisses(fits);
  const why = nearest
    ? `. On ${nearest.host.name}: ${list(nearest.reasons.map(describeReason))}`
    : '';
  return [`its replacement then fits no other node, so add one${why}`];
}
