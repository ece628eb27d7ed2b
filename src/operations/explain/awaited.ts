/** Pods whose controller makes no other until they have gone. */
import { Answer, Explanation } from './explanation';
import { isOnDeadNode, isOverdue, overdueNotes } from './terminating';
import { FixRequest, waitingPods } from '../../advice/fix';
import { deleteByForce } from '../../advice/removal';
import { ClusterPod } from '../../model/cluster-pod';
import { MissingPods, missingPodsOf } from '../../model/missing-pods';
import { View } from '../../model/view';
import { isDaemonSet, Workload } from '../../model/workload';

/** Other controllers replace a pod as soon as it is deleted. */
export function isAwaited(pod: ClusterPod, view: View): boolean {
  if (pod.owner?.kind === 'StatefulSet') return true;
  const workload = pod.terminating ? view.ownership.workloadOf.get(pod) : undefined;
  if (!workload) return false;
  // A node that is down needs no new agent.
  if (isDaemonSet(workload)) return !workload.admitted && !isOnDeadNode(pod, view.inventory);
  const isItsJob = ({ controller, progress }: MissingPods): boolean =>
    progress.awaitsEnding === true && controller.name === pod.owner?.name;
  return isRecreating(workload) || missingPodsOf(workload, view).some(isItsJob);
}

/** A Deployment that has stopped its old pods, and has yet to make a new one. */
export function isRecreating({ kind, rollout, progress }: Workload): boolean {
  return kind === 'Deployment' && !rollout && progress?.present === 0 && progress.wanted > 0;
}

export function awaitedNote({ owner, name }: ClusterPod): string {
  if (owner?.kind === 'Job') {
    return 'Its podReplacementPolicy makes the Job wait until it has ended.';
  }
  if (owner?.kind === 'DaemonSet') {
    return 'Its DaemonSet makes no new pod for that node before this one has gone.';
  }
  return owner?.kind === 'StatefulSet'
    ? `Its StatefulSet makes no new ${name} before this one has gone.`
    : 'Its Recreate strategy makes no new pod before every old one has gone.';
}

/** For such a pod that outstays its grace period, although its node answers. */
export function overdueAnswer(
  request: FixRequest,
  now: number,
): (Answer & Pick<Explanation, 'fixes'>) | undefined {
  const { subject, view, flags } = request;
  const pod = subject.actual;
  if (!pod || !isAwaited(pod, view) || !isOverdue(pod, now)) return undefined;
  const byForce = pod.node && deleteByForce(waitingPods(request), pod.node, flags);
  return {
    state: 'terminating',
    stuck: true,
    summary: `is stuck Terminating${pod.node ? ` on ${pod.node}` : ''}`,
    notes: [...overdueNotes([pod]), awaitedNote(pod)],
    fixes: byForce ? [byForce] : [],
  };
}
