import { comebackOf, hasUnknownController } from './comeback';
import { Consequences } from './consequences';
import { isDaemonPod, PlanContext } from './context';
import { deletedClaimsOf } from './deleted-claims';
import { Landings } from './landings';
import {
  about,
  causesOf,
  Impact,
  isLeaving,
  PlanFinding,
  PlannedPod,
  podId,
  StartingPod,
} from './types';
import { OUT_OF_SERVICE } from '../../advice/removal';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { unique } from '../../model/collections';
import { isSilent } from '../../model/host';
import { Severity } from '../../model/settings';
import { count, someOf } from '../../model/text';

/** A pod on a target, as we worked it out and as we report it. */
export interface Row {
  readonly impact: Impact;
  readonly planned: PlannedPod;
}

export function rowsOf({ impacts, landings, context }: Consequences): Row[] {
  return impacts.map((impact) => rowOf(impact, landings, context));
}

function rowOf(impact: Impact, { replacements }: Landings, context: PlanContext): Row {
  const { pod, fate, reason, afterSeconds, timerRunning, timerCancelled } = impact;
  const { namespace, workload } = context.whose(pod);
  const finished = isFinished(pod) || undefined;
  const planned = {
    namespace,
    workload,
    name: pod.name,
    node: pod.node!,
    finished,
    fate,
    afterSeconds,
    timerRunning,
    timerCancelled,
    toleratesEviction: impact.toleratesEviction,
    reason,
  };
  return {
    impact,
    planned: isLeaving(impact)
      ? Object.assign(planned, comebackOf(pod, context), { replacement: replacements.get(pod) })
      : planned,
  };
}

/** What the evictions themselves cost. */
export function evictionFindings(rows: readonly Row[], context: PlanContext): PlanFinding[] {
  const leaving = rows.filter(({ impact }) => isLeaving(impact) && !isFinished(impact.pod));
  const awaited = rows.filter(({ impact }) => impact.isAwaited);
  return [
    ...podsLost(leaving, context),
    ...dataLost(leaving),
    ...claimsLost(leaving, context),
    ...drainBlocked(rows),
    ...drainMayStall(rows),
    ...nodesUnreachable([...leaving, ...awaited], context),
    ...heldByFinalizers(awaited),
    ...daemonPodsRemoved(leaving, context),
    ...jobsInterrupted(leaving),
    ...unknownControllers(leaving),
  ];
}

function podsLost(leaving: readonly Row[], context: PlanContext): PlanFinding[] {
  const lost = podIds(leaving, ({ pod }) => !pod.owner || context.isOrphan(pod));
  return about(lost, (n) => ({
    rule: 'pod-lost',
    severity: Severity.ERROR,
    message: `nothing brings back ${count(n, 'pod')} with no controller`,
    fix: 'save the manifest first, and create it again elsewhere',
  }));
}

function dataLost(leaving: readonly Row[]): PlanFinding[] {
  const withData = podIds(leaving, ({ pod }) => hasEmptyDir(pod));
  return about(withData, (n) => ({
    rule: 'data-lost',
    severity: Severity.ERROR,
    message: `the emptyDir data of ${count(n, 'pod')} is deleted`,
    fix: 'copy out whatever is more than a cache',
  }));
}

function claimsLost(leaving: readonly Row[], { view }: PlanContext): PlanFinding[] {
  const holders = podIds(leaving, ({ pod }) => deletedClaimsOf(pod, view.inventory).length > 0);
  return about(holders, (n) => ({
    rule: 'data-lost',
    severity: Severity.ERROR,
    message: `a claim of ${count(n, 'pod')} was deleted, and goes once no pod mounts it`,
    fix: "first copy out its data, or set its volume's persistentVolumeReclaimPolicy to Retain",
  }));
}

function drainBlocked(rows: readonly Row[]): PlanFinding[] {
  const blocked = rows.map(({ planned }) => planned).filter(({ fate }) => fate === 'blocked');
  return about(blocked.map(podId), (n) => ({
    rule: 'drain-blocked',
    severity: Severity.ERROR,
    message: `the drain cannot evict ${count(n, 'pod')}, and does not finish`,
    causes: causesOf(blocked),
    fix: 'let only one budget cover each pod, and mend what else its reason names',
  }));
}

function drainMayStall(rows: readonly Row[]): PlanFinding[] {
  const stalled = rows
    .filter(({ impact }) => impact.fate === 'maybe-evicted' && impact.by === 'eviction')
    .map(({ planned }) => planned);
  const thesePods = stalled.length === 1 ? 'this pod' : `these ${stalled.length} pods`;
  return about(stalled.map(podId), () => ({
    rule: 'drain-may-stall',
    severity: Severity.ERROR,
    message: `a budget may stop the drain before it has evicted ${thesePods}`,
    causes: causesOf(stalled),
    fix: 'make room for the replacements first',
  }));
}

function nodesUnreachable(leaving: readonly Row[], context: PlanContext): PlanFinding[] {
  const nodes = unique(leaving.map(({ planned }) => planned.node));
  const unreachable = nodes.filter((name) => isSilent(context.nodes.get(name)!));
  const pods = podIds(leaving, ({ pod }) => unreachable.includes(pod.node!));
  return about(unreachable, () => ({
    rule: 'node-unreachable',
    severity: Severity.ERROR,
    message:
      'no kubelet answers, so evicted pods stay Terminating and keep their volumes: ' +
      `a drain waits for them, and so does a StatefulSet (${someOf(pods)})`,
    fix: `once the machine is certainly off, taint it ${OUT_OF_SERVICE}`,
  }));
}

function heldByFinalizers(awaited: readonly Row[]): PlanFinding[] {
  const finalizersOf = ({ pod }: Impact): readonly string[] => pod.deletion!.finalizers;
  const held = podIds(awaited, (impact) => finalizersOf(impact).length > 0);
  const finalizers = unique(awaited.flatMap(({ impact }) => finalizersOf(impact)));
  return about(held, (n) => ({
    rule: 'drain-waits-for-finalizer',
    severity: Severity.WARNING,
    message:
      `the drain waits until ${someOf(finalizers)} is taken off ` + count(n, 'Terminating pod'),
    fix: 'see whether its controller runs, or add --skip-wait-for-delete-timeout=60',
  }));
}

function daemonPodsRemoved(leaving: readonly Row[], context: PlanContext): PlanFinding[] {
  const notReplaced = leaving.filter(({ planned }) => planned.comesBack === 'no');
  const removed = podIds(
    notReplaced,
    ({ pod, fate }) => fate === 'evicted' && isDaemonPod(pod) && !context.isOrphan(pod),
  );
  return about(removed, (n) => ({
    rule: 'daemon-pod-removed',
    severity: Severity.WARNING,
    message: `the nodes lose ${count(n, 'DaemonSet pod')}`,
    fix: 'if the agent must stay, change its tolerations or its selector first',
  }));
}

function jobsInterrupted(leaving: readonly Row[]): PlanFinding[] {
  const ofJobs = podIds(leaving, ({ pod }) => pod.owner?.kind === 'Job');
  return about(ofJobs, (n) => ({
    rule: 'job-interrupted',
    severity: Severity.WARNING,
    message:
      `the work of ${count(n, 'Job pod')} is cut short, ` +
      'which can count against the backoffLimit',
    fix: 'cordon the node, and let the Job finish',
  }));
}

function unknownControllers(leaving: readonly Row[]): PlanFinding[] {
  const ofOperators = podIds(leaving, ({ pod }) => hasUnknownController(pod));
  return about(ofOperators, (n) => ({
    rule: 'unknown-controller',
    severity: Severity.WARNING,
    message: `it is up to an operator whether ${count(n, 'pod')} will be made again`,
    fix: 'read what that operator does when a pod is deleted',
  }));
}

/** What an undo leaves as the change made it. */
export function notUndone(
  rows: readonly Row[],
  starting: readonly StartingPod[],
  letsIn: boolean,
): string[] {
  // A pod whose timer runs already would have left without this change.
  const leaving = rows.filter(({ impact }) => isLeaving(impact) && !impact.timerRunning);
  const finished = leaving.filter(({ impact }) => isFinished(impact.pod));
  const running = leaving.filter(({ impact }) => !isFinished(impact.pod));
  const lost = running.filter((row) => row.planned.comesBack === 'no' && !isDaemonRow(row));
  const withData = running.filter(({ impact }) => hasEmptyDir(impact.pod));
  const moved = leaving.filter((row) => row.planned.replacement && !isDaemonRow(row));

  const pods = (some: readonly Row[]): string => count(some.length, 'pod');
  const losses: string[] = [];
  if (lost.length > 0) losses.push(`${pods(lost)} that no controller makes again`);
  if (withData.length > 0) losses.push(`the emptyDir data of ${pods(withData)}`);
  if (finished.length > 0) losses.push(`the logs of ${pods(finished)} that had finished`);
  if (moved.length > 0) {
    losses.push(`the place of ${pods(moved)}: a replacement that has started does not move back`);
  }
  if (rows.some(({ impact }) => impact.timerCancelled)) {
    losses.push('the time left on an eviction timer: it starts afresh');
  }
  if (letsIn || starting.length > 0) {
    losses.push(
      'the room that pods take meanwhile: ' +
        'they stay, unless a NoExecute taint or their DaemonSet removes them',
    );
  }
  return losses;
}

function podIds(rows: readonly Row[], matches: (impact: Impact) => boolean): string[] {
  return rows.filter(({ impact }) => matches(impact)).map(({ planned }) => podId(planned));
}

function hasEmptyDir({ pod }: ClusterPod): boolean {
  return pod.hasEmptyDir;
}

function isDaemonRow({ impact }: Row): boolean {
  return isDaemonPod(impact.pod);
}
