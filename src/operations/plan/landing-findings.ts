import { Consequences } from './consequences';
import { quotaFix } from './quota-fix';
import { roomFix, WITHOUT_ROOM } from './room-fix';
import {
  about,
  causesOf,
  Landing,
  Outcome,
  Owned,
  PlanFinding,
  PlannedPod,
  StartingPod,
  workloadId,
} from './types';
import { compareText, unique } from '../../model/collections';
import { Severity } from '../../model/settings';
import { count, someOf } from '../../model/text';

type NewPod = Landing & Owned;

/** The finding for all the new pods that have one outcome. */
interface Wording {
  readonly outcome: Outcome;
  readonly rule: string;
  readonly severity: Severity;
  /** @param pods such as `3 new pods` */
  readonly message: (pods: string) => string;
  readonly fix: string;
}

const LET_IN = 'first free some of the quota, or ask its owner for more';
const NOT_MADE = ['never-made', 'may-never-be-made'];

/** The outcomes, besides `may-stay-pending`, of a pod that `leastPending` may have counted. */
const MAYBE_WITHOUT_ROOM: readonly Outcome[] = [
  'refused',
  'may-be-refused',
  'pending',
  'new-node',
  'may-preempt',
  'unknown',
  'returns',
];

/** What becomes of the pods that the change causes to be made. */
export function landingFindings(
  pods: readonly PlannedPod[],
  starting: readonly StartingPod[],
  leastPending: number,
  consequences: Consequences,
): PlanFinding[] {
  const newPods = newPodsOf(pods, starting);
  // What the other outcomes cannot account for must be among the pods that may stay Pending.
  const accountedFor = newPods.filter(({ outcome }) => MAYBE_WITHOUT_ROOM.includes(outcome));
  const certainlyPending = leastPending - accountedFor.length;
  const isDrain = consequences.context.change.verb === 'drain';
  const lacksRoom = newPods.some(({ outcome }) => WITHOUT_ROOM.includes(outcome));
  const makeRoom = lacksRoom ? roomFix(consequences) : '';
  const findings = wordings(certainlyPending, isDrain, makeRoom).flatMap((wording) =>
    findingOf(wording, newPods),
  );
  return withQuotaFix(findings, consequences);
}

/** The first finding that a quota causes gets the commands. */
function withQuotaFix(findings: PlanFinding[], consequences: Consequences): PlanFinding[] {
  const raise = quotaFix(consequences);
  if (!raise) return findings;
  const overQuota = findings.filter(
    ({ rule, fix }) => NOT_MADE.includes(rule) && fix!.includes(LET_IN),
  );
  return findings.map((finding) => {
    if (!overQuota.includes(finding)) return finding;
    const summary = finding.fix!.replace(LET_IN, raise.summary);
    const fixes = finding === overQuota[0] ? [{ ...raise, summary }] : undefined;
    return { ...finding, fix: summary, fixes };
  });
}

/** The replacements, and DaemonSets' new pods. A pod that is Pending now is not new. */
function newPodsOf(pods: readonly PlannedPod[], starting: readonly StartingPod[]): NewPod[] {
  const replacements = pods.flatMap(({ namespace, workload, replacement }) =>
    replacement ? [{ namespace, workload, ...replacement }] : [],
  );
  const daemonPods = starting.filter(({ node }) => node !== undefined);
  return [...replacements, ...daemonPods];
}

function findingOf(wording: Wording, newPods: readonly NewPod[]): PlanFinding[] {
  const { outcome, rule, severity } = wording;
  const matching = newPods.filter((pod) => pod.outcome === outcome);
  const message = wording.message(count(matching.length, 'new pod')) + doubtsOf(matching);
  const codes = unique(matching.flatMap((pod) => pod.codes ?? [])).sort(compareText);
  const fix = unique(matching.map((pod) => pod.fix ?? wording.fix)).join('; and ');
  return about(unique(matching.map(workloadId)), () => ({
    rule,
    severity,
    message,
    causes: causesOf(matching),
    codes: codes.length > 0 ? codes : undefined,
    fix,
  }));
}

/** Whoever reads only the findings must learn of these too. */
function doubtsOf(pods: readonly NewPod[]): string {
  const doubts = unique(pods.flatMap((pod) => pod.doubts ?? []));
  return doubts.length > 0 ? `, and a new node is not sure to suit: ${someOf(doubts)}` : '';
}

function wordings(certainlyPending: number, isDrain: boolean, makeRoom: string): Wording[] {
  const atLeast = certainlyPending > 0 ? `, and at least ${certainlyPending} of them will` : '';
  const evictedAgain = isDrain ? '' : ', and be evicted over and over';
  return [
    {
      outcome: 'refused',
      rule: 'never-made',
      severity: Severity.ERROR,
      message: (pods) => `the API server will refuse ${pods}`,
      fix: LET_IN,
    },
    {
      outcome: 'may-be-refused',
      rule: 'may-never-be-made',
      severity: Severity.ERROR,
      message: (pods) => `the API server may refuse ${pods}`,
      fix: LET_IN,
    },
    {
      outcome: 'pending',
      rule: 'stays-pending',
      severity: Severity.ERROR,
      message: (pods) => `${pods} will stay Pending`,
      fix: makeRoom,
    },
    {
      outcome: 'may-stay-pending',
      rule: 'may-stay-pending',
      severity: Severity.ERROR,
      message: (pods) => `${pods} may stay Pending${atLeast}`,
      fix: makeRoom,
    },
    {
      outcome: 'may-preempt',
      rule: 'may-preempt',
      severity: Severity.ERROR,
      message: (pods) =>
        `${pods} may evict pods of lower priority, ` +
        'which this plan does not follow, or stay Pending',
      fix: makeRoom,
    },
    {
      outcome: 'returns',
      rule: 'returns',
      severity: Severity.ERROR,
      message: (pods) => `${pods} will land on a node that is being cleared${evictedAgain}`,
      fix: 'narrow the toleration, or make room elsewhere',
    },
    {
      outcome: 'may-return',
      rule: 'may-return',
      severity: Severity.WARNING,
      message: (pods) => `${pods} may land on a node that is being cleared`,
      fix: isDrain
        ? 'narrow the toleration, and check the node after the drain'
        : 'add a NoSchedule taint that it does not tolerate',
    },
    {
      outcome: 'new-node',
      rule: 'needs-new-node',
      severity: Severity.WARNING,
      message: (pods) => `${pods} may wait until a pool has grown`,
      fix: 'check that an autoscaler runs, or add the nodes first',
    },
    {
      outcome: 'unknown',
      rule: 'not-judged',
      severity: Severity.WARNING,
      message: (pods) => `the fit of ${pods} could not be judged`,
      fix: 'check that yourself first',
    },
  ];
}
