import { isDaemonPod, PlanContext } from './context';
import { Impact, Target } from './types';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { isOutOfService } from '../../model/host';
import { formatTaint } from '../../model/taint';
import { isTolerated } from '../../model/toleration';
import { checkTargeting, daemonPod, keepsRunning } from '../../scheduling/daemon-set';
import { evictionOf } from '../../scheduling/eviction';
import { matchesNodeAffinity } from '../../scheduling/filters/node-affinity';
import { Reason } from '../../scheduling/reason';
import { describeReason } from '../../scheduling/wording';

/**
 * What Kubernetes' controllers do to a pod once its node has changed. Two of them delete running
 * pods: the taint controller, perhaps after a timer, and the DaemonSet controller, at once.
 */
export function impactOn(pod: ClusterPod, target: Target, context: PlanContext): Impact {
  if (pod.mirror) {
    return { pod, fate: 'stays', reason: 'is a static pod, which only its kubelet can stop' };
  }
  if (pod.terminating) return terminating(pod, target);

  const byTaint = evictionByTaint(pod, target);
  if (byTaint?.afterSeconds === 0) return byTaint;
  return removalByDaemonSet(pod, target, context) ?? byTaint ?? staying(pod, target);
}

/** A StatefulSet makes the next pod only once this one has gone, as the change may make it. */
function terminating(pod: ClusterPod, { before, after }: Target): Impact {
  const isForcedOut = isOutOfService(after) && !isOutOfService(before);
  if (!isForcedOut || pod.owner?.kind !== 'StatefulSet') {
    return { pod, fate: 'terminating', reason: 'is being deleted already' };
  }
  const reason = 'is Terminating, and is removed by force from a node that is out of service';
  return { pod, fate: 'evicted', by: 'taint', afterSeconds: 0, reason };
}

function evictionByTaint(pod: ClusterPod, { before, after }: Target): Impact | undefined {
  const { tolerations } = pod.pod;
  const eviction = evictionOf(tolerations, after.taints);
  if (!eviction) return undefined;

  const { taint, afterSeconds } = eviction;
  const evicted = { pod, fate: 'evicted', by: 'taint', afterSeconds } as const;
  if (!isTolerated(tolerations, taint)) {
    return { reason: `does not tolerate ${formatTaint(taint)}`, ...evicted };
  }

  // The controller neither shortens nor extends a timer that runs.
  const timer = evictionOf(tolerations, before.taints);
  if (timer && timer.afterSeconds > 0) {
    return {
      ...evicted,
      afterSeconds: timer.afterSeconds,
      timerRunning: true,
      reason: `is on the timer of ${formatTaint(timer.taint)} already`,
    };
  }
  return { reason: `tolerates ${formatTaint(taint)} for ${afterSeconds} s`, ...evicted };
}

function removalByDaemonSet(
  pod: ClusterPod,
  { before, after }: Target,
  context: PlanContext,
): Impact | undefined {
  if (!isDaemonPod(pod) || before === after || context.isOrphan(pod)) return undefined;

  const template = context.templateOf(pod);
  // In the pod, the controller has replaced the template's affinity with the node's name.
  const daemon = template ? daemonPod(template.pod) : { ...pod.pod, requiredTerms: undefined };
  if (!keepsRunning(daemon, after)) {
    const cause = checkTargeting(daemon, after).reasons.find(removesRunningPod)!;
    const reason = `its DaemonSet removes it: ${describeReason(cause)}`;
    return { pod, fate: 'evicted', by: 'daemon-set', afterSeconds: 0, reason };
  }

  if (template || before.labels === after.labels) return undefined;
  const reason = 'its DaemonSet was not seen, and may select nodes by this label';
  return { pod, fate: 'maybe-evicted', by: 'daemon-set', afterSeconds: 0, reason };
}

/** A NoSchedule taint only stops a DaemonSet from making a new pod. */
function removesRunningPod(reason: Reason): boolean {
  return reason.kind !== 'taint' || reason.taint.effect === 'NoExecute';
}

/** For a pod that nothing removes. */
function staying(pod: ClusterPod, target: Target): Impact {
  const stays = (reason: string): Impact => ({ pod, fate: 'stays', reason });
  if (isFinished(pod)) return stays('has finished');
  if (evictionOf(pod.pod.tolerations, target.before.taints)) {
    return { ...stays('its eviction timer is cancelled'), timerCancelled: true };
  }
  if (losesItsNode(pod, target)) {
    return stays('runs on, though the node no longer matches its selector');
  }
  const tolerated = target.after.taints.filter(({ effect }) => effect === 'NoExecute');
  if (tolerated.length > 0) {
    const reason = `tolerates ${tolerated.map(formatTaint).join(', ')}`;
    return { ...stays(reason), toleratesEviction: true };
  }
  return stays('is not evicted by this change');
}

/** Whether a change of labels leaves a pod on a node that it no longer selects. */
export function losesItsNode({ pod }: ClusterPod, { before, after }: Target): boolean {
  if (before.labels === after.labels) return false;
  return matchesNodeAffinity(pod, before) && !matchesNodeAffinity(pod, after);
}
