/** A pod on a node whose kubelet has stopped answering. */
import { Answer, Explanation } from './explanation';
import { Fix, FixRequest } from '../../advice/fix';
import { without } from '../../advice/reach';
import { declareOutOfService, deleteByForce, finalizerNote } from '../../advice/removal';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { isSilent } from '../../model/host';
import { Inventory } from '../../model/inventory';
import { list } from '../../model/text';
import { isReachable } from '../../scheduling/reason';
import { describeReason } from '../../scheduling/wording';
import { canAddNode, growthFor } from '../../simulation/growth';
import { groupMisses } from '../../simulation/misses';

export function isOnDeadNode(pod: ClusterPod, { nodes }: Inventory): boolean {
  const node = nodes.get(pod.node ?? '');
  return node !== undefined && isSilent(node) && !isFinished(pod);
}

/** Other controllers replace a pod once it is deleted. A StatefulSet waits until it has gone. */
export function isStranded(pod: ClusterPod, inventory: Inventory): boolean {
  return pod.owner?.kind === 'StatefulSet' && isOnDeadNode(pod, inventory);
}

export function deadNodeAnswer(
  request: FixRequest,
): (Answer & Pick<Explanation, 'fixes'>) | undefined {
  const { subject, view, flags } = request;
  const pod = subject.actual;
  if (!pod || !isOnDeadNode(pod, view.inventory)) return undefined;
  const isAwaited = isStranded(pod, view.inventory);
  // A pod that has yet to start there has an answer already.
  if (!isAwaited && !pod.terminating && pod.phase === 'Pending') return undefined;

  const node = view.inventory.nodes.get(pod.node!)!;
  const how = pod.terminating ? 'is stuck Terminating' : 'was last seen';
  const summary = `${how} on ${node.name}, which is unreachable`;
  const notes = [
    `Until its kubelet answers again, nothing confirms that the pod has stopped.`,
    ...(isAwaited ? [`Its StatefulSet makes no new ${pod.name} before this one has gone.`] : []),
    ...finalizerNote(pod),
  ];
  const pods = request.alike.flatMap(({ actual }) => actual ?? []);
  const byForce = isAwaited || pod.terminating ? deleteByForce(pods, node.name, flags) : undefined;
  const afterwards = isAwaited ? replacementCaution(pods, request) : [];
  const withCaution = (fix: Fix): Fix => ({ ...fix, cautions: [...fix.cautions, ...afterwards] });
  const fixes = byForce ? [declareOutOfService(node, flags), byForce].map(withCaution) : [];
  return { state: 'node-down', stuck: isAwaited || pod.terminating, summary, notes, fixes };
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
