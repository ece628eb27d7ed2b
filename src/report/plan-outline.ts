import { countSeverity } from './findings';
import { Section, sectionsOf } from './plan-sections';
import { describeFailure, stepsSection } from './plan-steps';
import { Shortener } from './shortener';
import { groupBy, sortBy } from '../model/collections';
import { Severity } from '../model/settings';
import { count } from '../model/text';
import { describePace } from '../operations/plan/pace';
import { Plan, PlanFinding, PlannedPod } from '../operations/plan/types';

export interface OutlineFinding extends Omit<PlanFinding, 'subjects' | 'causes'> {
  /** Each with the workloads that it holds for. */
  readonly causes: readonly string[];
  /** As one phrase. Empty where the causes name them. */
  readonly subjects: string;
}

interface Script {
  readonly title: string;
  readonly lines: readonly string[];
}

/** What text and Markdown both show of a plan. */
export interface Outline {
  readonly headline: string;
  readonly sections: readonly Section[];
  readonly findings: readonly OutlineFinding[];
  readonly verdict: string;
  readonly scripts: readonly Script[];
  readonly assumptions: readonly string[];
  readonly notUndone: readonly string[];
  /** Says what was left out, if anything was. */
  readonly shortened?: string;
}

const MOST_FINDINGS_OF_A_KIND = 5;
const MOST_CAUSES = 3;
const MOST_NODES_IN_COMMANDS = 100;

/** @param wide list every pod, name and command, where the default groups and shortens */
export function outlineOf(plan: Plan, wide: boolean): Outline {
  const shortener = new Shortener(wide);
  const { rolling } = plan;
  const pace = rolling
    ? ` in ${count(rolling.steps.length, 'step')}, with ${describePace(rolling)}`
    : '';
  const steps = rolling?.steps.length ? [stepsSection(rolling, shortener)] : [];
  const outline: Outline = {
    headline: `${plan.command} ${describeNodes(plan, shortener)}${pace}: ${describePods(plan)}`,
    sections: [...steps, ...sectionsOf(plan, shortener)],
    assumptions: rolling?.assumptions ?? [],
    findings: findingsOf(plan, shortener),
    verdict: verdictOf(plan, shortener),
    scripts: scriptsOf(plan),
    notUndone: plan.commands.notUndone,
  };
  if (!wide && plan.nodes.length > MOST_NODES_IN_COMMANDS && outline.scripts.length > 0) {
    const shortened =
      `The commands name ${plan.nodes.length} nodes. ` +
      'Run with -o wide for them, and for every pod and finding.';
    return { ...outline, scripts: [], shortened };
  }
  if (!shortener.hasCut) return outline;
  return { ...outline, shortened: 'Some lists are shortened. Run with -o wide for all of it.' };
}

function describeNodes({ command, nodes }: Plan, shortener: Shortener): string {
  if (nodes.length === 0) return 'no node';
  const names = shortener.names(nodes.map(({ name }) => name));
  const all = `${count(nodes.length, 'node')} (${names})`;
  // A drain has work to do even on a node that is cordoned already.
  const unchanged = command === 'drain' ? 0 : nodes.filter(({ changed }) => !changed).length;
  return unchanged > 0 ? `${all}, ${unchanged} already so` : all;
}

function describePods({ command, pods }: Plan): string {
  if (pods.length === 0) return 'no pods seen';
  const withFate = (fate: PlannedPod['fate']): PlannedPod[] =>
    pods.filter((pod) => pod.fate === fate);
  const evicted = withFate('evicted');
  const evictedNow = evicted.filter(({ afterSeconds }) => afterSeconds === 0);
  const counts: [number, string][] = [
    [evictedNow.length, command === 'drain' ? 'evicted' : 'evicted now'],
    [evicted.length - evictedNow.length, 'evicted later'],
    [withFate('maybe-evicted').length, 'perhaps evicted'],
    [withFate('blocked').length, 'blocked'],
    [withFate('terminating').length, 'terminating'],
    [withFate('stays').length, 'staying'],
  ];
  const fates = counts.filter(([total]) => total > 0).map(([total, fate]) => `${total} ${fate}`);
  return `${count(pods.length, 'pod')}, ${fates.join(', ')}`;
}

function findingsOf({ findings }: Plan, shortener: Shortener): OutlineFinding[] {
  return [...groupBy(findings, ({ rule }) => rule).values()]
    .flatMap((ofKind) => shortener.first(ofKind, MOST_FINDINGS_OF_A_KIND))
    .map((finding) => outlineFinding(finding, shortener));
}

function outlineFinding(finding: PlanFinding, shortener: Shortener): OutlineFinding {
  const { causes = [], subjects } = finding;
  const shown = shortener.first(
    sortBy(causes, (cause) => -cause.subjects.length),
    MOST_CAUSES,
  );
  const lines = shown.map((cause) => `${shortener.names(cause.subjects)}: ${cause.reason}`);
  const rest = causes.length - shown.length;
  return {
    ...finding,
    causes: rest > 0 ? [...lines, `and ${count(rest, 'other cause')}`] : lines,
    subjects: causes.length === 0 ? shortener.names(subjects) : '',
  };
}

function verdictOf({ findings, commands, partial, rolling }: Plan, shortener: Shortener): string {
  const failure = rolling && describeFailure(rolling, shortener);
  if (failure) return `Not safe as it is: ${failure}.`;
  const errorCount = countSeverity(findings, Severity.ERROR);
  const warningCount = countSeverity(findings, Severity.WARNING);
  const warnings = count(warningCount, 'warning');
  if (errorCount > 0) return `Not safe as it is: ${count(errorCount, 'error')}, ${warnings}.`;
  if ((rolling?.steps ?? commands.do).length === 0) return 'Nothing would change.';
  if (partial) return `No errors in what was seen, but the view is partial: ${warnings}.`;
  if (warningCount > 0) return `No errors, ${warnings}.`;
  if (rolling) return 'Every step passes: nothing is lost, and nothing stays Pending.';
  return 'Nothing is lost, and nothing stays Pending.';
}

function scriptsOf({ commands }: Plan): Script[] {
  const scripts = [
    { title: 'To drain first', lines: commands.instead ?? [] },
    { title: 'To do it', lines: commands.do },
    { title: 'To undo it', lines: commands.undo },
  ];
  return scripts.filter(({ lines }) => lines.length > 0);
}
