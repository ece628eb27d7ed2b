/** How every command words and colours its findings. */
import { Style } from './plain-text';
import { Severity } from '../model/settings';
import { count } from '../model/text';
import { AcknowledgedFinding, CheckReport, Finding } from '../rules/finding';

export type Findings = Pick<CheckReport, 'findings' | 'acknowledged' | 'unjudged'>;

export const SEVERITY_STYLES: Record<Severity, Style> = {
  error: 'red',
  warning: 'yellow',
  info: 'cyan',
};

export function countSeverity(
  findings: readonly { readonly severity: Severity }[],
  severity: Severity,
): number {
  return findings.filter((finding) => finding.severity === severity).length;
}

/** `1 error` and `0 warnings`, then the other kinds if there are any. */
export function findingTotals(
  findings: readonly Finding[],
  acknowledged: readonly AcknowledgedFinding[],
): string[] {
  const totals = [
    count(countSeverity(findings, Severity.ERROR), 'error'),
    count(countSeverity(findings, Severity.WARNING), 'warning'),
  ];
  const infos = countSeverity(findings, Severity.INFO);
  if (infos > 0) totals.push(`${infos} for information`);
  if (acknowledged.length > 0) totals.push(`${acknowledged.length} acknowledged`);
  return totals;
}

/** `file:line`, or as much of it as is known. */
export function sourceOf({ file, line }: Pick<Finding, 'file' | 'line'>): string | undefined {
  if (file === undefined) return undefined;
  return line === undefined ? file : `${file}:${line}`;
}

/** What follows the path of an acknowledged finding: its pool and the reason, where known. */
export function acknowledgementDetails({ pool, reason }: AcknowledgedFinding): string {
  const where = pool ? ` on ${pool}` : '';
  const why = reason ? ` (${reason})` : '';
  return `${where}${why}`;
}
