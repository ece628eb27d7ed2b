import { safeLine } from './plain-text';
import { append } from '../model/collections';
import { Severity } from '../model/settings';
import { count, someOf } from '../model/text';
import { CheckReport, Finding } from '../rules/finding';

type Paint = (severity: Severity, text: string) => string;

/**
 * The findings, what was acknowledged, what could not be judged, and one line of totals. It is safe
 * for a terminal.
 */
export function formatCheckReport(report: CheckReport, paint: Paint = (_, text) => text): string {
  const blocks = report.findings.map((finding) => formatFinding(finding, paint));
  if (report.acknowledged.length > 0) {
    const lines = report.acknowledged.map(
      ({ rule, path, pool, reason }) =>
        `${rule}: ${path}${pool ? ` on ${pool}` : ''}${reason ? ` (${reason})` : ''}`,
    );
    blocks.push(indented('acknowledged:', lines));
  }
  if (report.unjudged.length > 0) blocks.push(indented('not fully judged:', unjudgedLines(report)));
  return [...blocks, summarizeCheck(report)].join('\n\n');
}

export function summarizeCheck({
  findings,
  acknowledged,
  unjudged,
  workloadCount,
  poolCount,
}: CheckReport): string {
  const of = (severity: Severity): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const totals = [
    count(of(Severity.ERROR), 'error'),
    count(of(Severity.WARNING), 'warning'),
    of(Severity.INFO) > 0 && `${of(Severity.INFO)} for information`,
    acknowledged.length > 0 && `${acknowledged.length} acknowledged`,
    unjudged.length > 0 && `${unjudged.length} not fully judged`,
  ];
  return `Checked ${count(workloadCount, 'workload')} on ${count(poolCount, 'pool')}: ${totals.filter(Boolean).join(', ')}.`;
}

function formatFinding(
  { severity, rule, path, message, fix, file, line }: Finding,
  paint: Paint,
): string {
  const lines = message.split('\n');
  const place = file === undefined ? [] : [`in ${file}${line === undefined ? '' : `:${line}`}`];
  return indented(
    `${paint(severity, `${severity} ${rule}`)}: ${safeLine(`${path} ${lines[0]}`)}`,
    lines.slice(1).concat(place, `fix: ${fix}`),
  );
}

// Most workloads share their reasons, so each reason is given once.
function unjudgedLines({ unjudged }: CheckReport): string[] {
  const pathsByReason = new Map<string, string[]>();
  for (const { path, reasons } of unjudged) {
    reasons.forEach((reason) => append(pathsByReason, reason, path));
  }
  return [...pathsByReason].map(([reason, paths]) => `${someOf(paths)}: ${reason}`);
}

function indented(heading: string, lines: readonly string[]): string {
  return [heading].concat(lines.map(safeLine)).join('\n  ');
}
