import { compareText, groupBy } from '../model/collections';
import { Severity } from '../model/settings';
import { count, list } from '../model/text';
import { isLeaving, Outcome, Plan, PlannedPod, podId, workloadId } from '../operations/plan/types';

export interface Row {
  readonly cells: readonly string[];
  /** Reasons, which are too long for a column. */
  readonly notes: readonly string[];
}

export interface Section {
  readonly title: string;
  readonly heading: readonly string[];
  readonly rows: readonly Row[];
}

/** What text and Markdown both show of a plan. */
export interface Outline {
  readonly headline: string;
  readonly sections: readonly Section[];
  readonly findings: readonly {
    severity: Severity;
    rule: string;
    message: string;
    subjects: string;
    fix?: string;
  }[];
  readonly verdict: string;
  readonly scripts: readonly { title: string; lines: readonly string[] }[];
  readonly notUndone: readonly string[];
  /** Says what was left out, if anything was. */
  readonly shortened?: string;
}

const MOST_ROWS = 20;
const MOST_FINDINGS_OF_A_KIND = 5;
const MOST_NAMES = 4;
const MOST_NODES_IN_COMMANDS = 100;

/** Worst first. */
const OUTCOMES: Record<Outcome, string> = {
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

/** @param wide list every pod, name and command, where the default groups and shortens */
export function outlineOf(plan: Plan, wide: boolean): Outline {
  let shortened = false;
  const first = <T>(items: readonly T[], most: number): readonly T[] => {
    shortened ||= !wide && items.length > most;
    return wide ? items : items.slice(0, most);
  };
  const names = (items: readonly string[]): string => {
    const shown = first(items, MOST_NAMES);
    return list(
      shown.length < items.length ? [...shown, `${items.length - shown.length} more`] : shown,
    );
  };
  const section = (title: string, [what, ...heading]: string[], rows: Row[]): Section[] => {
    if (rows.length === 0) return [];
    if (wide) return [{ title, heading: [what, ...heading], rows }];
    const alike = [...groupBy(rows, (row) => JSON.stringify(row)).values()];
    const shown = first(alike, MOST_ROWS).map(
      ({
        0: {
          cells: [name, ...cells],
          notes,
        },
        length,
      }) => ({ cells: [name, String(length), ...cells], notes }),
    );
    const rest = alike.slice(shown.length).reduce((sum, same) => sum + same.length, 0);
    return [
      {
        title,
        heading: [what, 'PODS', ...heading],
        rows:
          rest > 0
            ? [...shown, { cells: ['others', String(rest), ...heading.map(() => '')], notes: [] }]
            : shown,
      },
    ];
  };

  const subject = (pod: PlannedPod): string =>
    wide ? `${podId(pod)} on ${pod.node}` : workloadId(pod);
  const leaving = ranked(plan.pods.filter(isLeaving), badness);
  const eventful = plan.pods.some(
    (pod) => isLeaving(pod) || pod.fate === 'blocked' || pod.timerCancelled,
  );
  const staying = ranked(
    plan.pods.filter((pod) => !isLeaving(pod) && (wide || eventful)),
    ({ fate }) => (fate === 'blocked' ? 0 : 1),
  );
  const starting = [...plan.starting].sort(
    (a, b) => WORST_FIRST.indexOf(a.outcome) - WORST_FIRST.indexOf(b.outcome),
  );
  const what = wide ? 'POD' : 'WORKLOAD';
  const sections = [
    ...section(
      'Leaving',
      [what, 'WHEN', 'REPLACEMENT'],
      leaving.map((pod) => ({
        cells: [
          subject(pod),
          when(pod),
          pod.replacement ? OUTCOMES[pod.replacement.outcome] : 'none',
        ],
        notes: given(
          wide || pod.fate === 'maybe-evicted' ? pod.reason : undefined,
          pod.comesBackReason,
          pod.replacement?.reason,
        ),
      })),
    ),
    ...section(
      'Staying',
      [what, 'WHY'],
      staying.map((pod) => ({
        cells: [subject(pod), `${pod.fate === 'blocked' ? 'blocked: ' : ''}${pod.reason}`],
        notes: [],
      })),
    ),
    ...section(
      'Starting',
      [what, 'WHAT', 'OUTCOME'],
      starting.map(({ name, node, outcome, reason, ...whose }) => ({
        cells: [
          wide ? `${workloadId(whose)} ${name ?? `on ${node}`}` : workloadId(whose),
          node ? 'new pod' : 'Pending now',
          OUTCOMES[outcome],
        ],
        notes: given(reason),
      })),
    ),
  ];
  const findings = [...groupBy(plan.findings, ({ rule }) => rule).values()]
    .flatMap((ofKind) => first(ofKind, MOST_FINDINGS_OF_A_KIND))
    .map((finding) => ({ ...finding, subjects: names(finding.subjects) }));

  const { commands } = plan;
  const tooLong = !wide && plan.nodes.length > MOST_NODES_IN_COMMANDS;
  const scripts = [
    { title: 'To drain first', lines: commands.instead ?? [] },
    { title: 'To do it', lines: commands.do },
    { title: 'To undo it', lines: commands.undo },
  ].filter(({ lines }) => lines.length > 0);
  return {
    headline: headlineOf(plan, names(plan.nodes.map(({ name }) => name))),
    sections,
    findings,
    verdict: verdictOf(plan),
    scripts: tooLong ? [] : scripts,
    notUndone: commands.notUndone,
    shortened:
      tooLong && scripts.length > 0
        ? `The commands name ${plan.nodes.length} nodes. Run with -o wide for them, and for every pod and finding.`
        : shortened
          ? 'Some lists are shortened. Run with -o wide for all of it.'
          : undefined,
  };
}

function headlineOf({ command, nodes, pods }: Plan, names: string): string {
  const unchanged = command === 'drain' ? 0 : nodes.filter(({ changed }) => !changed).length;
  const of = (test: (pod: PlannedPod) => boolean, label: string): string[] => {
    const n = pods.filter(test).length;
    return n === 0 ? [] : [`${n} ${label}`];
  };
  const fates = [
    ...of(
      ({ fate, afterSeconds }) => fate === 'evicted' && afterSeconds === 0,
      command === 'drain' ? 'evicted' : 'evicted now',
    ),
    ...of(({ fate, afterSeconds }) => fate === 'evicted' && afterSeconds !== 0, 'evicted later'),
    ...of(({ fate }) => fate === 'maybe-evicted', 'perhaps evicted'),
    ...of(({ fate }) => fate === 'blocked', 'blocked'),
    ...of(({ fate }) => fate === 'terminating', 'terminating'),
    ...of(({ fate }) => fate === 'stays', 'staying'),
  ];
  const where =
    nodes.length === 0
      ? 'no node'
      : `${count(nodes.length, 'node')} (${names})${unchanged > 0 ? `, ${unchanged} already so` : ''}`;
  return `${command} ${where}: ${pods.length === 0 ? 'no pods seen' : `${count(pods.length, 'pod')}, ${fates.join(', ')}`}`;
}

function verdictOf({ findings, commands, partial }: Plan): string {
  const [errors, warnings] = [Severity.ERROR, Severity.WARNING].map(
    (level) => findings.filter(({ severity }) => severity === level).length,
  );
  if (errors > 0) {
    return `Not safe as it is: ${count(errors, 'error')}, ${count(warnings, 'warning')}.`;
  }
  if (commands.do.length === 0) return 'Nothing would change.';
  if (partial) {
    return `No errors in what was seen, but the view is partial: ${count(warnings, 'warning')}.`;
  }
  return warnings > 0
    ? `No errors, ${count(warnings, 'warning')}.`
    : 'Nothing is lost, and nothing stays Pending.';
}

/** By rank, lowest first, and then by workload. */
function ranked(pods: readonly PlannedPod[], rankOf: (pod: PlannedPod) => number): PlannedPod[] {
  return [...groupBy(pods, (pod) => `${rankOf(pod)} ${workloadId(pod)}`).values()]
    .sort(([a], [b]) => rankOf(a) - rankOf(b) || compareText(workloadId(a), workloadId(b)))
    .flat();
}

function badness({ replacement, finished }: PlannedPod): number {
  return replacement
    ? WORST_FIRST.indexOf(replacement.outcome)
    : finished
      ? WORST_FIRST.length
      : -1;
}

function when({ fate, afterSeconds = 0, timerRunning }: PlannedPod): string {
  return fate === 'maybe-evicted'
    ? 'perhaps'
    : timerRunning
      ? `within ${afterSeconds} s`
      : afterSeconds > 0
        ? `after ${afterSeconds} s`
        : 'now';
}

function given(...notes: (string | undefined)[]): string[] {
  return notes.filter((note) => note !== undefined);
}
