/** The tables of a plan: the pods that leave, that stay and that start, the worst first. */
import { Shortener } from './shortener';
import { compareText, groupBy } from '../model/collections';
import {
  isLeaving,
  Outcome,
  Plan,
  PlannedPod,
  podId,
  StartingPod,
  workloadId,
} from '../operations/plan/types';

export interface Row {
  readonly cells: readonly string[];
  /** Reasons, which are too long for a column. Unless wide, only those that no finding gives. */
  readonly notes: readonly string[];
}

export interface Section {
  readonly title: string;
  readonly heading: readonly string[];
  readonly rows: readonly Row[];
}

const MOST_ROWS = 20;

/** Worst first. */
const OUTCOMES: Record<Outcome, string> = {
  refused: 'never made',
  'may-be-refused': 'may never be made',
  pending: 'stays Pending',
  'may-stay-pending': 'may stay Pending',
  'may-preempt': 'may preempt',
  returns: 'returns',
  unknown: 'unknown',
  'new-node': 'needs a new node',
  'may-return': 'may return',
  fits: 'fits',
};
const WORST_FIRST = Object.keys(OUTCOMES);

/** Wide output has a row for each pod. Otherwise pods of one workload that fare alike share one. */
export function sectionsOf(plan: Plan, shortener: Shortener): Section[] {
  const { wide } = shortener;
  const subject = wide ? 'POD' : 'WORKLOAD';
  const stepOf = new Map(
    plan.rolling?.steps.flatMap(({ nodes }, index) => nodes.map((node) => [node, index + 1])),
  );
  const when = (pod: PlannedPod): string => {
    if (!plan.rolling || pod.fate !== 'evicted') return whenEvicted(pod);
    return wide ? `step ${stepOf.get(pod.node)}` : 'in turn';
  };
  const sections: Section[] = [
    {
      title: 'Leaving',
      heading: [subject, 'WHEN', 'REPLACEMENT'],
      rows: ranked(plan.pods.filter(isLeaving), leavingRank).map((pod) =>
        leavingRow(pod, when(pod), wide),
      ),
    },
    {
      title: 'Staying',
      heading: [subject, 'WHY'],
      rows: ranked(stayingPods(plan, wide), blockedFirst).map((pod) => stayingRow(pod, wide)),
    },
    {
      title: 'Starting',
      heading: [subject, 'WHAT', 'OUTCOME'],
      rows: [...plan.starting].sort(worstFirst).map((pod) => startingRow(pod, wide)),
    },
  ];
  const filled = sections.filter(({ rows }) => rows.length > 0);
  return wide ? filled : filled.map((section) => countAlike(section, shortener));
}

/** Merges equal rows, and adds a column that counts them. */
function countAlike({ title, heading, rows }: Section, shortener: Shortener): Section {
  const [subject, ...columns] = heading;
  const groups = [...groupBy(rows, (row) => JSON.stringify(row)).values()];
  const merged = shortener.first(groups, MOST_ROWS).map((group): Row => {
    const [name, ...cells] = group[0].cells;
    return { cells: [name, String(group.length), ...cells], notes: group[0].notes };
  });
  const rest = groups.slice(merged.length).flat().length;
  if (rest > 0) {
    merged.push({ cells: ['others', String(rest), ...columns.map(() => '')], notes: [] });
  }
  return { title, heading: [subject, 'PODS', ...columns], rows: merged };
}

/** Unless wide, only those that outlast a NoExecute taint. The findings name the blocked ones. */
function stayingPods({ command, pods }: Plan, wide: boolean): PlannedPod[] {
  const isNews = ({ timerCancelled, toleratesEviction }: PlannedPod): boolean | undefined =>
    timerCancelled ?? (command === 'taint' && toleratesEviction);
  return pods.filter((pod) => (wide ? !isLeaving(pod) : isNews(pod)));
}

function leavingRow(pod: PlannedPod, when: string, wide: boolean): Row {
  const { replacement } = pod;
  const unplaced = pod.comesBack === 'unknown' ? 'unknown' : 'none';
  const outcome = replacement ? OUTCOMES[replacement.outcome] : unplaced;
  const notes = wide
    ? [pod.reason, pod.comesBackReason, replacement?.reason]
    : [pod.comesBackReason];
  return {
    cells: [subjectOf(pod, wide), when, outcome],
    notes: definedNotes(...notes),
  };
}

function stayingRow(pod: PlannedPod, wide: boolean): Row {
  const why = pod.fate === 'blocked' ? `blocked: ${pod.reason}` : pod.reason;
  return { cells: [subjectOf(pod, wide), why], notes: [] };
}

function startingRow(pod: StartingPod, wide: boolean): Row {
  const which = pod.name ?? `on ${pod.node}`;
  const subject = wide ? `${workloadId(pod)} ${which}` : workloadId(pod);
  const what = pod.node ? 'new pod' : 'Pending now';
  return {
    cells: [subject, what, OUTCOMES[pod.outcome]],
    notes: wide || !pod.node ? definedNotes(pod.reason) : [],
  };
}

function subjectOf(pod: PlannedPod, wide: boolean): string {
  return wide ? `${podId(pod)} on ${pod.node}` : workloadId(pod);
}

function whenEvicted({ fate, afterSeconds = 0, timerRunning }: PlannedPod): string {
  if (fate === 'maybe-evicted') return 'perhaps';
  if (timerRunning) return `within ${afterSeconds} s`;
  return afterSeconds > 0 ? `after ${afterSeconds} s` : 'now';
}

function definedNotes(...notes: (string | undefined)[]): string[] {
  return notes.filter((note) => note !== undefined);
}

/** By rank, lowest first, and then by workload. */
function ranked(pods: readonly PlannedPod[], rankOf: (pod: PlannedPod) => number): PlannedPod[] {
  return [...groupBy(pods, (pod) => `${rankOf(pod)} ${workloadId(pod)}`).values()]
    .sort(([a], [b]) => rankOf(a) - rankOf(b) || compareText(workloadId(a), workloadId(b)))
    .flat();
}

/** A running pod that nothing replaces is the worst loss, and a finished one is none. */
function leavingRank({ replacement, finished }: PlannedPod): number {
  if (replacement) return WORST_FIRST.indexOf(replacement.outcome);
  return finished ? WORST_FIRST.length : -1;
}

function blockedFirst({ fate }: PlannedPod): number {
  return fate === 'blocked' ? 0 : 1;
}

function worstFirst(a: StartingPod, b: StartingPod): number {
  return WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome);
}
