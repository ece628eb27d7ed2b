import { isDaemonPod, PlanContext } from './context';
import { Impact, Target } from './types';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { formatTaint } from '../../model/taint';
import { isTolerated } from '../../model/toleration';
import { checkTargeting, daemonPod, keepsRunning } from '../../scheduling/daemon-set';
import { evictionOf } from '../../scheduling/eviction';
import { matchesNodeAffinity } from '../../scheduling/filters/node-affinity';
import { describeReason } from '../../scheduling/wording';

type Ruling = Omit<Impact, 'pod'>;

/** What Kubernetes' controllers do to a pod once its node has changed. */
export function impactOn(pod: ClusterPod, target: Target, context: PlanContext): Impact {
  if (pod.mirror) {
    return { pod, fate: 'stays', reason: 'is a static pod, which only its kubelet can stop' };
  }
  if (pod.terminating) return { pod, fate: 'terminating', reason: 'is being deleted already' };
  const byTaint = taintVerdict(pod, target);
  const byController =
    byTaint?.afterSeconds === 0 || !isDaemonPod(pod)
      ? undefined
      : daemonVerdict(pod, target, context);
  return { pod, ...(byController ?? byTaint ?? staying(pod, target)) };
}

function taintVerdict(
  { pod: { tolerations } }: ClusterPod,
  { before, after }: Target,
): Ruling | undefined {
  const eviction = evictionOf(tolerations, after.taints);
  if (!eviction) return undefined;
  const { taint, afterSeconds } = eviction;
  if (!isTolerated(tolerations, taint)) {
    return {
      fate: 'evicted',
      by: 'taint',
      afterSeconds,
      reason: `does not tolerate ${formatTaint(taint)}`,
    };
  }

  // The controller neither shortens nor extends a timer that runs.
  const running = evictionOf(tolerations, before.taints);
  return running?.afterSeconds
    ? {
        fate: 'evicted',
        by: 'taint',
        afterSeconds: running.afterSeconds,
        timerRunning: true,
        reason: `is on the timer of ${formatTaint(running.taint)} already`,
      }
    : {
        fate: 'evicted',
        by: 'taint',
        afterSeconds,
        reason: `tolerates ${formatTaint(taint)} for ${afterSeconds} s`,
      };
}

function daemonVerdict(
  pod: ClusterPod,
  { before, after }: Target,
  context: PlanContext,
): Ruling | undefined {
  if (before === after || context.isOrphan(pod)) return undefined;
  const template = context.templateOf(pod);
  // In the pod, the controller has replaced the template's affinity with the node's name.
  const daemon = template ? daemonPod(template.pod) : { ...pod.pod, requiredTerms: undefined };
  if (!keepsRunning(daemon, after)) {
    const cause = checkTargeting(daemon, after).reasons.find(
      (reason) => reason.kind !== 'taint' || reason.taint.effect === 'NoExecute',
    )!;
    return {
      fate: 'evicted',
      by: 'daemon-set',
      afterSeconds: 0,
      reason: `its DaemonSet removes it: ${describeReason(cause)}`,
    };
  }
  if (template || before.labels === after.labels) return undefined;
  return {
    fate: 'maybe-evicted',
    by: 'daemon-set',
    afterSeconds: 0,
    reason: 'its DaemonSet was not seen, and may select nodes by this label',
  };
}

function staying(clusterPod: ClusterPod, target: Target): Ruling {
  const fate = 'stays';
  if (isFinished(clusterPod)) return { fate, reason: 'has finished' };
  if (evictionOf(clusterPod.pod.tolerations, target.before.taints)) {
    return { fate, timerCancelled: true, reason: 'its eviction timer is cancelled' };
  }
  if (losesItsNode(clusterPod, target)) {
    return { fate, reason: 'runs on, though the node no longer matches its selector' };
  }
  const evicting = target.after.taints.filter(({ effect }) => effect === 'NoExecute');
  return {
    fate,
    reason:
      evicting.length > 0
        ? `tolerates ${evicting.map(formatTaint).join(', ')}`
        : 'is not evicted by this change',
  };
}

/** Whether a change of labels leaves a pod on a node that it no longer selects. */
export function losesItsNode({ pod }: ClusterPod, { before, after }: Target): boolean {
  return (
    before.labels !== after.labels &&
    matchesNodeAffinity(pod, before) &&
    !matchesNodeAffinity(pod, after)
  );
}
