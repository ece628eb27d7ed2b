import { describeOthers, groupByCause, messageParts } from './causes';
import {
  acknowledgementDetails,
  Findings,
  findingTotals,
  SEVERITY_STYLES,
  sourceOf,
} from './findings';
import { indent, namesIn, NO_PAINT, safeLine, TextStyle } from './plain-text';
import { append, groupBy, unique } from '../model/collections';
import { count, someOf } from '../model/text';
import { AcknowledgedFinding, CheckReport, Finding, UnjudgedWorkload } from '../rules/finding';

const MOST_CAUSES_OF_RULE = 10;

/** A synth has no flags. */
const AT_SYNTH: TextStyle = { paint: NO_PAINT, wide: false, wholeIn: 'cluster.check()' };

/**
 * The findings, what was acknowledged, what could not be judged, and one line of totals. It is safe
 * for a terminal.
 */
export function formatCheckReport(report: CheckReport, style: TextStyle = AT_SYNTH): string {
  return [...reportBlocks(report, style), summarizeCheck(report)].join('\n\n');
}

/** The findings, then a paragraph for those that were acknowledged, and for what was not judged. */
export function reportBlocks(
  { findings, acknowledged, unjudged }: Findings,
  style: TextStyle,
): string[] {
  const blocks = findingBlocks(findings, style);
  if (acknowledged.length > 0) {
    blocks.push(block('acknowledged:', acknowledgedLines(acknowledged, style)));
  }
  if (unjudged.length > 0) blocks.push(block('not fully judged:', unjudgedLines(unjudged, style)));
  return blocks;
}

/** A paragraph for each cause. When wide, one for each finding. */
export function findingBlocks(findings: readonly Finding[], style: TextStyle): string[] {
  if (style.wide) return findings.map((finding) => causeBlock([finding], style));
  const byRule = groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`);
  return [...byRule.values()].flatMap((ofRule) => {
    const causes = groupByCause(ofRule);
    const shown = causes.slice(0, MOST_CAUSES_OF_RULE).map((alike) => causeBlock(alike, style));
    const leftOut = causes.slice(MOST_CAUSES_OF_RULE).flat();
    return leftOut.length > 0 ? [...shown, leftOutLine(leftOut, style)] : shown;
  });
}

export function summarizeCheck(report: CheckReport): string {
  const { findings, acknowledged, unjudged, workloadCount, poolCount } = report;
  const totals = findingTotals(findings, acknowledged);
  if (unjudged.length > 0) totals.push(`${unjudged.length} not fully judged`);
  const checked = `${count(workloadCount, 'workload')} on ${count(poolCount, 'pool')}`;
  return `Checked ${checked}: ${totals.join(', ')}.`;
}

function causeBlock([first, ...others]: readonly Finding[], style: TextStyle): string {
  const { headline, cause, evidence } = messageParts(first, style.wide);
  const source = sourceOf(first);
  return block(`${labelOf(first, style)}: ${safeLine(`${first.path} ${headline}`)}`, [
    ...cause,
    `fix: ${first.fix}`,
    ...evidence,
    ...(source === undefined ? [] : [`in ${source}`]),
    ...(others.length === 0 ? [] : [describeOthers(others.map(pathAndSource))]),
  ]);
}

function leftOutLine(findings: readonly Finding[], style: TextStyle): string {
  const paths = safeLine(someOf(findings.map(({ path }) => path)));
  const more = count(findings.length, 'more finding');
  return `${labelOf(findings[0], style)}: ${more}, on ${paths}: see ${style.wholeIn}`;
}

function labelOf({ severity, rule }: Finding, { paint }: TextStyle): string {
  return paint(SEVERITY_STYLES[severity], `${severity} ${rule}`);
}

function pathAndSource(finding: Finding): string {
  const source = sourceOf(finding);
  return source === undefined ? finding.path : `${finding.path} (${source})`;
}

function acknowledgedLines(findings: readonly AcknowledgedFinding[], style: TextStyle): string[] {
  const groups = groupBy(findings, (each) => `${each.rule} ${acknowledgementDetails(each)}`);
  return [...groups.values()].map((alike) => {
    const paths = alike.map(({ path }) => path);
    return `${alike[0].rule}: ${namesIn(paths, style)}${acknowledgementDetails(alike[0])}`;
  });
}

/** Most workloads share their reasons, so each reason is given once. */
function unjudgedLines(unjudged: readonly UnjudgedWorkload[], style: TextStyle): string[] {
  const pathsByReason = new Map<string, string[]>();
  for (const { path, reasons } of unjudged) {
    for (const reason of reasons) append(pathsByReason, reason, path);
  }
  const lines = [...pathsByReason].map(([reason, paths]) => `${namesIn(paths, style)}: ${reason}`);
  const pools = unique(unjudged.flatMap((entry) => entry.pools ?? []));
  return pools.length > 0 ? [...lines, `pools in question: ${namesIn(pools, style)}`] : lines;
}

function block(heading: string, lines: readonly string[]): string {
  return [heading, ...indent(lines.map(safeLine))].join('\n');
}
