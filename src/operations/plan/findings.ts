import { hasUnknownController, isSilent } from './arrivals';
import { isDaemonPod, PlanContext } from './context';
import {
  about,
  Impact,
  isLeaving,
  Landing,
  Outcome,
  Owned,
  PlanFinding,
  PlannedPod,
  podId,
  StartingPod,
  workloadId,
} from './types';
import { isFinished } from '../../model/cluster-pod';
import { unique } from '../../model/collections';
import { Severity } from '../../model/settings';
import { count } from '../../model/text';
import { TAINT_KEY } from '../../model/well-known';

const { ERROR, WARNING } = Severity;

/** A pod on a target, as we worked it out and as we report it. */
export interface Row {
  readonly impact: Impact;
  readonly planned: PlannedPod;
}

/** What the evictions themselves cost. */
export function evictionFindings(rows: readonly Row[], context: PlanContext): PlanFinding[] {
  const ids = (from: readonly Row[], test: (row: Row) => boolean): string[] =>
    from.filter(test).map(({ planned }) => podId(planned));
  const leaving = rows.filter(({ impact }) => isLeaving(impact) && !isFinished(impact.pod));
  const isAgent = ({ impact: { pod } }: Row): boolean => isDaemonPod(pod) && !context.isOrphan(pod);
  const silent = unique(leaving.map(({ planned }) => planned.node)).filter((name) =>
    isSilent(context.nodes.get(name)!),
  );
  return [
    ...about(
      ids(
        leaving,
        (row) => !isAgent(row) && (!row.impact.pod.owner || context.isOrphan(row.impact.pod)),
      ),
      (n) => ({
        rule: 'pod-lost',
        severity: ERROR,
        message: `nothing brings back ${count(n, 'pod')} with no controller`,
        fix: 'save the manifest first, and create it again elsewhere',
      }),
    ),
    ...about(
      ids(leaving, ({ impact }) => impact.pod.pod.hasEmptyDir),
      (n) => ({
        rule: 'data-lost',
        severity: ERROR,
        message: `the emptyDir data of ${count(n, 'pod')} is deleted`,
        fix: 'copy out whatever is more than a cache',
      }),
    ),
    ...about(
      ids(rows, ({ impact }) => impact.fate === 'blocked'),
      (n) => ({
        rule: 'drain-blocked',
        severity: ERROR,
        message: `the drain cannot evict ${count(n, 'pod')}, and does not finish`,
        fix: 'add a replica, or loosen the budget, first',
      }),
    ),
    ...about(
      ids(rows, ({ impact }) => impact.fate === 'maybe-evicted' && impact.by === 'eviction'),
      (n) => ({
        rule: 'drain-may-stall',
        severity: ERROR,
        message: `a budget may stop the drain before it has evicted ${n === 1 ? 'this pod' : `these ${n} pods`}`,
        fix: 'make room for the replacements, or loosen the budget, first',
      }),
    ),
    ...about(silent, () => ({
      rule: 'node-unreachable',
      severity: ERROR,
      message:
        'no kubelet answers, so evicted pods stay Terminating and keep their volumes: a drain waits for them, and so does a StatefulSet',
      fix: `once the machine is certainly off, taint it ${TAINT_KEY.outOfService}=nodeshutdown:NoExecute`,
    })),
    ...about(
      ids(
        leaving,
        (row) => isAgent(row) && row.impact.fate === 'evicted' && row.planned.comesBack === 'no',
      ),
      (n) => ({
        rule: 'daemon-pod-removed',
        severity: WARNING,
        message: `the nodes lose ${count(n, 'DaemonSet pod')}`,
        fix: 'if the agent must stay, change its tolerations or its selector first',
      }),
    ),
    ...about(
      ids(leaving, ({ impact }) => impact.pod.owner?.kind === 'Job'),
      (n) => ({
        rule: 'job-interrupted',
        severity: WARNING,
        message: `the work of ${count(n, 'Job pod')} is cut short, which can count against the backoffLimit`,
        fix: 'cordon the node, and let the Job finish',
      }),
    ),
    ...about(
      ids(leaving, ({ impact }) => hasUnknownController(impact.pod)),
      (n) => ({
        rule: 'unknown-controller',
        severity: WARNING,
        message: `it is up to an operator whether ${count(n, 'pod')} will be made again`,
        fix: 'read what that operator does when a pod is deleted',
      }),
    ),
  ];
}

/** What becomes of the pods that the change causes to be made. */
export function landingFindings(
  pods: readonly PlannedPod[],
  starting: readonly StartingPod[],
  leastPending: number,
  context: PlanContext,
): PlanFinding[] {
  const landings: (Landing & Owned)[] = [
    ...pods.flatMap(({ namespace, workload, replacement }) =>
      replacement ? [{ namespace, workload, ...replacement }] : [],
    ),
    ...starting.filter(({ node }) => node !== undefined),
  ];
  const having = (...outcomes: Outcome[]): typeof landings =>
    landings.filter(({ outcome }) => outcomes.includes(outcome));
  const finding = (
    outcomes: Outcome[],
    rule: string,
    severity: Severity,
    say: (newPods: string) => string,
    fix: string,
  ): PlanFinding[] => {
    const found = having(...outcomes);
    return about(unique(found.map(workloadId)), () => ({
      rule,
      severity,
      message: say(count(found.length, 'new pod')),
      fix,
    }));
  };
  const certain =
    leastPending - having('pending', 'new-node', 'may-preempt', 'unknown', 'returns').length;
  const room = 'add a node that suits them, or change fewer nodes at a time';
  const drained = context.change.verb === 'drain';
  return [
    ...finding(['pending'], 'stays-pending', ERROR, (n) => `${n} will stay Pending`, room),
    ...finding(
      ['may-stay-pending'],
      'may-stay-pending',
      ERROR,
      (n) => `${n} may stay Pending${certain > 0 ? `, and at least ${certain} of them will` : ''}`,
      room,
    ),
    ...finding(
      ['may-preempt'],
      'may-preempt',
      ERROR,
      (n) =>
        `${n} may evict pods of lower priority, which this plan does not follow, or stay Pending`,
      room,
    ),
    ...finding(
      ['returns'],
      'returns',
      ERROR,
      (n) =>
        `${n} will land on a node that is being cleared${drained ? '' : ', and be evicted over and over'}`,
      'narrow the toleration, or make room elsewhere',
    ),
    ...finding(
      ['may-return'],
      'may-return',
      WARNING,
      (n) => `${n} may land on a node that is being cleared`,
      drained
        ? 'narrow the toleration, and check the node after the drain'
        : 'add a NoSchedule taint that it does not tolerate',
    ),
    ...finding(
      ['new-node'],
      'needs-new-node',
      WARNING,
      (n) => `${n} may wait until a pool has grown`,
      'check that an autoscaler runs, or add the nodes first',
    ),
    ...finding(
      ['unknown'],
      'not-judged',
      WARNING,
      (n) => `the fit of ${n} could not be judged`,
      'read the reason given for each, and check it yourself',
    ),
  ];
}

/** What an undo leaves as the change made it. */
export function notUndone(
  rows: readonly Row[],
  starting: readonly StartingPod[],
  letsIn: boolean,
): string[] {
  const leaving = rows.filter(({ impact }) => isLeaving(impact) && !impact.timerRunning);
  const say = (test: (row: Row) => boolean, text: (pods: string) => string): string[] => {
    const n = leaving.filter(test).length;
    return n === 0 ? [] : [text(count(n, 'pod'))];
  };
  return [
    ...say(
      ({ impact, planned }) =>
        planned.comesBack === 'no' && !isFinished(impact.pod) && !isDaemonPod(impact.pod),
      (n) => `${n} that no controller makes again`,
    ),
    ...say(
      ({ impact }) => impact.pod.pod.hasEmptyDir && !isFinished(impact.pod),
      (n) => `the emptyDir data of ${n}`,
    ),
    ...say(
      ({ impact }) => isFinished(impact.pod),
      (n) => `the logs of ${n} that had finished`,
    ),
    ...say(
      ({ impact, planned }) => planned.replacement !== undefined && !isDaemonPod(impact.pod),
      (n) => `the place of ${n}: a replacement that has started does not move back`,
    ),
    ...(rows.some(({ impact }) => impact.timerCancelled)
      ? ['the time left on an eviction timer: it starts afresh']
      : []),
    ...(letsIn || starting.length > 0
      ? [
          'the room that pods take meanwhile: they stay, unless a NoExecute taint or their DaemonSet removes them',
        ]
      : []),
  ];
}
