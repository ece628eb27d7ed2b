import { Budgets } from './budgets';
import { isDaemonPod, PlanContext } from './context';
import { impactOn } from './impacts';
import { Impact, podId } from './types';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { append, groupBy } from '../../model/collections';
import { isSilent } from '../../model/host';
import { Fault, refuse } from '../../model/problem';
import { selects } from '../../model/selector';
import { count, someOf } from '../../model/text';

/** The flags without which kubectl refuses to drain a node that has certain pods. */
const CONSENT_FLAGS = {
  ignoreDaemonsets: {
    spelling: '--ignore-daemonsets',
    pods: 'of a DaemonSet',
    effect: 'to leave such pods running',
  },
  deleteEmptydirData: {
    spelling: '--delete-emptydir-data',
    pods: 'with an emptyDir',
    effect: 'to evict such pods and lose that data',
  },
  force: {
    spelling: '--force',
    pods: 'with no controller',
    effect: 'to delete such pods for good',
  },
};
type ConsentFlag = keyof typeof CONSENT_FLAGS;

/**
 * What a drain does to each pod, as far as that is known before the replacements are fitted.
 * kubectl drains one node at a time, so a node that it never finishes holds up all the later ones.
 */
export function drainImpacts(context: PlanContext, budgets: Budgets): Impact[] {
  requireFlags(context);

  const impacts: Impact[] = [];
  let stuckOn: string | undefined;
  for (const target of context.targets) {
    const node = target.after.name;
    const onNode = context.podsOn(node).map((pod) => {
      const undrained = impactOn(pod, target, context);
      return drainedImpact(undrained, context, budgets, stuckOn);
    });
    impacts.push(...onNode);
    const isRefused = onNode.some((impact) => isRetried(impact, budgets));
    const hangs = isSilent(target.after) && onNode.some((impact) => isWaitedFor(impact, context));
    if (waitsForEver(context) && (isRefused || hangs)) stuckOn ??= node;
  }
  return impacts;
}

/**
 * @param undrained what would become of the pod if its node were only cordoned
 * @param stuckOn an earlier node that the drain never finishes
 */
function drainedImpact(
  undrained: Impact,
  context: PlanContext,
  budgets: Budgets,
  stuckOn: string | undefined,
): Impact {
  const { pod } = undrained;
  const { disableEviction } = context.change.flags;
  if (!isSelected(pod, context)) return skipped(undrained, 'does not match --pod-selector');
  if (pod.mirror) return undrained;
  if (isLiveDaemonPod(pod, context)) {
    return skipped(undrained, "a drain leaves a DaemonSet's pod running");
  }
  if (pod.terminating) return { ...undrained, isAwaited: waitsForDeletion(context) };

  if (stuckOn) {
    return heldUp(undrained, { fate: 'blocked', reason: `the drain does not get past ${stuckOn}` });
  }
  const obstacle = disableEviction ? undefined : budgets.obstacle(pod);
  if (obstacle) return heldUp(undrained, obstacle);

  const by = disableEviction ? 'delete' : 'eviction';
  return { pod, fate: 'evicted', by, afterSeconds: 0, reason: 'is drained' };
}

/** The drain passes the pod over, though something else may still remove it. */
function skipped(undrained: Impact, reason: string): Impact {
  return undrained.fate === 'stays' ? { pod: undrained.pod, fate: 'stays', reason } : undrained;
}

/** The drain cannot evict the pod, though something else may still remove it. */
function heldUp(undrained: Impact, obstacle: Pick<Impact, 'fate' | 'reason'>): Impact {
  if (undrained.fate === 'evicted') return undrained;
  return { pod: undrained.pod, by: 'eviction', ...obstacle };
}

/** Whether kubectl goes on to the next node only once a kubelet has stopped this pod. */
function isWaitedFor({ pod, fate, by, isAwaited }: Impact, context: PlanContext): boolean {
  const isDrained = fate === 'evicted' && (by === 'eviction' || by === 'delete');
  const isAtOnce = isFinished(pod) || Number(context.change.flags.gracePeriod) === 0;
  return isAwaited === true || (isDrained && !isAtOnce && waitsForDeletion(context));
}

function waitsForDeletion({ change }: PlanContext): boolean {
  return Number(change.flags.skipWaitForDeleteTimeout ?? 0) <= 0;
}

/** kubectl retries a budget's refusal, but gives up on a pod with several budgets. */
function isRetried({ pod, fate }: Impact, budgets: Budgets): boolean {
  return fate === 'blocked' && budgets.of(pod).length === 1;
}

/**
 * A budget lets the next pod go only when a replacement is ready. Marks the pods that a drain may
 * therefore never reach, and returns the same array if there are none.
 * @param recovers whether a pod's replacement will certainly run
 */
export function withStalls(
  impacts: readonly Impact[],
  context: PlanContext,
  budgets: Budgets,
  recovers: (pod: ClusterPod) => boolean,
): readonly Impact[] {
  const stalls = budgetStalls(impacts, budgets, recovers);
  const marked: Impact[] = [];
  let laterStall: string | undefined;
  for (const [node, onNode] of groupBy(impacts, ({ pod }) => pod.node)) {
    const updated = onNode.map((impact) => stalled(impact, stalls.get(impact.pod) ?? laterStall));
    marked.push(...updated);
    if (waitsForEver(context) && updated.some(({ fate }) => fate === 'maybe-evicted')) {
      laterStall ??= `the drain may not get past ${node}`;
    }
  }
  return marked.some((impact, index) => impact !== impacts[index]) ? marked : impacts;
}

/**
 * The pods of each budget that may run out, with the reason. A pod whose replacement never runs
 * uses up one disruption for good. The order of evictions is not known, so once there are as many
 * such pods as the budget allows, any of its pods may be the one that is left.
 */
function budgetStalls(
  impacts: readonly Impact[],
  budgets: Budgets,
  recovers: (pod: ClusterPod) => boolean,
): Map<ClusterPod, string> {
  const stalls = new Map<ClusterPod, string>();
  for (const [budget, evicted] of budgets.charged(impacts.filter(isEvictedByDrain))) {
    const allowed = budgets.allowed(budget);
    if (evicted.length <= allowed) continue;
    const unreplaced = evicted.filter(({ pod }) => !recovers(pod));
    if (unreplaced.length < allowed) continue;

    const reason =
      `the budget ${podId(budget)} lets ${allowed} go, ` +
      'then waits for replacements that may not run';
    for (const { pod } of evicted) stalls.set(pod, reason);
  }
  return stalls;
}

function stalled(impact: Impact, reason: string | undefined): Impact {
  if (!reason || !isEvictedByDrain(impact)) return impact;
  return { ...impact, fate: 'maybe-evicted', reason };
}

function isEvictedByDrain({ fate, by }: Impact): boolean {
  return fate === 'evicted' && by === 'eviction';
}

/** A `--timeout` of zero, in any unit, is none. */
function waitsForEver({ change }: PlanContext): boolean {
  return !/[1-9]/.test(change.flags.timeout ?? '0');
}

function isSelected({ pod }: ClusterPod, { change }: PlanContext): boolean {
  return selects(change.podSelector, pod.labels);
}

/** An unfinished pod of a DaemonSet that still exists. */
function isLiveDaemonPod(pod: ClusterPod, context: PlanContext): boolean {
  return isDaemonPod(pod) && !isFinished(pod) && !context.isOrphan(pod);
}

/** Throws if kubectl would refuse the drain for want of a flag. */
export function requireFlags(context: PlanContext): void {
  const pods = context.targets.flatMap(({ after }) => context.podsOn(after.name));
  const podsByMissingFlag = new Map<ConsentFlag, ClusterPod[]>();
  for (const pod of pods) {
    for (const flag of flagsNeeded(pod, context)) {
      if (!context.change.flags[flag]) append(podsByMissingFlag, flag, pod);
    }
  }
  const faults = [...podsByMissingFlag].map(([flag, needing]) => missingFlagFault(flag, needing));
  refuse('plan drain', ...faults);
}

function flagsNeeded(pod: ClusterPod, context: PlanContext): ConsentFlag[] {
  if (!isSelected(pod, context) || pod.mirror || isFinished(pod)) return [];
  if (isLiveDaemonPod(pod, context)) return ['ignoreDaemonsets'];

  const flags: ConsentFlag[] = [];
  if (pod.pod.hasEmptyDir) flags.push('deleteEmptydirData');
  // A DaemonSet's pod gets this far only if its DaemonSet is gone.
  if (!pod.owner || isDaemonPod(pod)) flags.push('force');
  return flags;
}

function missingFlagFault(flag: ConsentFlag, pods: readonly ClusterPod[]): Fault {
  const { spelling, pods: kind, effect } = CONSENT_FLAGS[flag];
  return {
    message:
      'kubectl would cordon, and then refuse to drain, ' +
      `because of ${count(pods.length, 'pod')} ${kind}: ${someOf(pods.map(podId))}`,
    fix: `add ${spelling} ${effect}`,
  };
}
