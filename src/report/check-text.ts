import { acknowledgementDetails, Findings, findingTotals, sourceOf } from './findings';
import { indent, safeLine } from './plain-text';
import { append } from '../model/collections';
import { Severity } from '../model/settings';
import { count, someOf } from '../model/text';
import { AcknowledgedFinding, CheckReport, Finding, UnjudgedWorkload } from '../rules/finding';

type PaintSeverity = (severity: Severity, text: string) => string;

/**
 * The findings, what was acknowledged, what could not be judged, and one line of totals. It is safe
 * for a terminal.
 */
export function formatCheckReport(
  report: CheckReport,
  paint: PaintSeverity = (_, text) => text,
): string {
  return [...findingBlocks(report, paint), summarizeCheck(report)].join('\n\n');
}

/** A paragraph for each finding, for those that were acknowledged, and for what was not judged. */
export function findingBlocks(
  { findings, acknowledged, unjudged }: Findings,
  paint: PaintSeverity,
): string[] {
  const blocks = findings.map((finding) => formatFinding(finding, paint));
  if (acknowledged.length > 0) {
    blocks.push(block('acknowledged:', acknowledged.map(acknowledgedLine)));
  }
  if (unjudged.length > 0) blocks.push(block('not fully judged:', unjudgedLines(unjudged)));
  return blocks;
}

export function summarizeCheck(report: CheckReport): string {
  const { findings, acknowledged, unjudged, workloadCount, poolCount } = report;
  const totals = findingTotals(findings, acknowledged);
  if (unjudged.length > 0) totals.push(`${unjudged.length} not fully judged`);
  const checked = `${count(workloadCount, 'workload')} on ${count(poolCount, 'pool')}`;
  return `Checked ${checked}: ${totals.join(', ')}.`;
}

function formatFinding(finding: Finding, paint: PaintSeverity): string {
  const { severity, rule, path, message, fix } = finding;
  const [headline, ...details] = message.split('\n');
  const source = sourceOf(finding);
  if (source !== undefined) details.push(`in ${source}`);
  const label = paint(severity, `${severity} ${rule}`);
  return block(`${label}: ${safeLine(path)} ${safeLine(headline)}`, [...details, `fix: ${fix}`]);
}

function acknowledgedLine(finding: AcknowledgedFinding): string {
  return `${finding.rule}: ${finding.path}${acknowledgementDetails(finding)}`;
}

/** Most workloads share their reasons, so each reason is given once. */
function unjudgedLines(unjudged: readonly UnjudgedWorkload[]): string[] {
  const pathsByReason = new Map<string, string[]>();
  for (const { path, reasons } of unjudged) {
    for (const reason of reasons) append(pathsByReason, reason, path);
  }
  return [...pathsByReason].map(([reason, paths]) => `${someOf(paths)}: ${reason}`);
}

function block(heading: string, lines: readonly string[]): string {
  return [heading, ...indent(lines.map(safeLine))].join('\n');
}
