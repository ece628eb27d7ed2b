/** Pods whose controller makes no other until they have gone. */
import { Answer, Explanation } from './explanation';
import { isOverdue, overdueNotes } from './terminating';
import { FixRequest, waitingPods } from '../../advice/fix';
import { deleteByForce } from '../../advice/removal';
import { ClusterPod } from '../../model/cluster-pod';
import { View } from '../../model/view';
import { Workload } from '../../model/workload';

/** Other controllers replace a pod as soon as it is deleted. */
export function isAwaited(pod: ClusterPod, { ownership }: View): boolean {
  if (pod.owner?.kind === 'StatefulSet') return true;
  const workload = ownership.workloadOf.get(pod);
  return pod.terminating && workload !== undefined && isRecreating(workload);
}

/** A Deployment that has stopped its old pods, and has yet to make a new one. */
export function isRecreating({ kind, rollout, progress }: Workload): boolean {
  return kind === 'Deployment' && !rollout && progress?.present === 0 && progress.wanted > 0;
}

export function awaitedNote({ owner, name }: ClusterPod): string {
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
