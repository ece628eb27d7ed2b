import { Budgets } from './budgets';
import { impactOn } from './impacts';
import { isDaemonPod, PlanContext } from './context';
import { Impact, podId } from './types';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { append, groupBy } from '../../model/collections';
import { Fault, refuse } from '../../model/problem';
import { selects } from '../../model/selector';
import { count, list } from '../../model/text';

const MOST_NAMED = 3;

/** The flag without which kubectl refuses a node, and the pods that call for it. */
const OBSTACLES = {
  '--ignore-daemonsets': { pods: 'of a DaemonSet', effect: 'to leave such pods running' },
  '--delete-emptydir-data': {
    pods: 'with an emptyDir',
    effect: 'to evict such pods and lose that data',
  },
  '--force': { pods: 'with no controller', effect: 'to delete such pods for good' },
};
type Obstacle = keyof typeof OBSTACLES;

/** What a drain does to each pod, as far as that is known before the replacements are fitted. */
export function drainImpacts(context: PlanContext, budgets: Budgets): Impact[] {
  const { flags, podSelector } = context.change;
  const given = {
    '--ignore-daemonsets': flags.ignoreDaemonsets,
    '--delete-emptydir-data': flags.deleteEmptydirData,
    '--force': flags.force,
  };
  const obstacles = new Map<Obstacle, ClusterPod[]>();
  let stuckOn: string | undefined;

  const impacts = context.targets.flatMap((target) => {
    const onNode = context.podsOn(target.after.name).map((pod): Impact => {
      const undrained = impactOn(pod, target, context);
      const spared = (reason: string): Impact =>
        undrained.fate === 'stays' ? { pod, fate: 'stays', reason } : undrained;
      if (!selects(podSelector, pod.pod.labels)) return spared('does not match --pod-selector');
      if (pod.mirror) return undrained;
      for (const flag of flagsNeeded(pod, context)) if (!given[flag]) append(obstacles, flag, pod);
      if (isKeptDaemon(pod, context)) return spared("a drain leaves a DaemonSet's pod running");
      if (pod.terminating) return undrained;

      const held = stuckOn
        ? { fate: 'blocked' as const, reason: `the drain does not get past ${stuckOn}` }
        : flags.disableEviction
          ? undefined
          : budgets.obstacle(pod);
      if (held) return undrained.fate === 'evicted' ? undrained : { pod, by: 'eviction', ...held };
      return {
        pod,
        fate: 'evicted',
        by: flags.disableEviction ? 'delete' : 'eviction',
        afterSeconds: 0,
        reason: 'is drained',
      };
    });
    // kubectl drains one node at a time. It retries a budget's refusal, but gives up on a pod with
    // several budgets.
    if (
      waitsForEver(context) &&
      onNode.some(({ pod, fate }) => fate === 'blocked' && budgets.of(pod).length === 1)
    ) {
      stuckOn ??= target.after.name;
    }
    return onNode;
  });
  refuse('plan drain', ...[...obstacles].map(([flag, pods]) => obstacleFault(flag, pods)));
  return impacts;
}

/**
 * A budget lets the next pod go only when a replacement is ready. Marks the pods that a drain may
 * therefore never reach.
 * @param recovers whether a pod's replacement will certainly run
 */
export function withStalls(
  impacts: readonly Impact[],
  context: PlanContext,
  budgets: Budgets,
  recovers: (pod: ClusterPod) => boolean,
): readonly Impact[] {
  const stalled = new Map<ClusterPod, string>();
  for (const [budget, pods] of budgets.charged(
    impacts.filter(({ fate, by }) => fate === 'evicted' && by === 'eviction'),
  )) {
    const allowed = budgets.allowed(budget);
    if (pods.length <= allowed || pods.filter(({ pod }) => !recovers(pod)).length < allowed) {
      continue;
    }
    const reason = `the budget ${podId(budget)} lets ${allowed} go, then waits for replacements that may not run`;
    for (const { pod } of pods) stalled.set(pod, reason);
  }

  let stuckOn: string | undefined;
  const marked = [...groupBy(impacts, ({ pod }) => pod.node)].flatMap(([node, onNode]) => {
    const result = onNode.map((impact): Impact => {
      const reason =
        stalled.get(impact.pod) ?? (stuckOn && `the drain may not get past ${stuckOn}`);
      return reason && impact.fate === 'evicted' && impact.by === 'eviction'
        ? { ...impact, fate: 'maybe-evicted', reason }
        : impact;
    });
    if (waitsForEver(context) && result.some(({ fate }) => fate === 'maybe-evicted')) {
      stuckOn ??= node;
    }
    return result;
  });
  return marked.some((impact, index) => impact !== impacts[index]) ? marked : impacts;
}

function waitsForEver({ change }: PlanContext): boolean {
  return !/[1-9]/.test(change.flags.timeout ?? '0');
}

function isKeptDaemon(pod: ClusterPod, context: PlanContext): boolean {
  return isDaemonPod(pod) && !isFinished(pod) && !context.isOrphan(pod);
}

function flagsNeeded(pod: ClusterPod, context: PlanContext): Obstacle[] {
  if (isFinished(pod)) return [];
  if (isKeptDaemon(pod, context)) return ['--ignore-daemonsets'];
  return [
    ...(pod.pod.hasEmptyDir ? ['--delete-emptydir-data' as const] : []),
    ...(!pod.owner || isDaemonPod(pod) ? ['--force' as const] : []),
  ];
}

function obstacleFault(flag: Obstacle, pods: readonly ClusterPod[]): Fault {
  const names = [
    ...pods.slice(0, MOST_NAMED).map(podId),
    ...(pods.length > MOST_NAMED ? [`${pods.length - MOST_NAMED} more`] : []),
  ];
  return {
    message: `kubectl would cordon, and then refuse to drain, because of ${count(pods.length, 'pod')} ${OBSTACLES[flag].pods}: ${list(names)}`,
    fix: `add ${flag} ${OBSTACLES[flag].effect}`,
  };
}
