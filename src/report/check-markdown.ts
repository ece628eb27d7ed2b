import { describeOthers, groupByCause, messageParts } from './causes';
import { summarizeCheck } from './check-text';
import { acknowledgementDetails, Findings, sourceOf } from './findings';
import { fitComment, markdownBlock, markdownCode, markdownText } from './markdown';
import { partialMarkdown } from './partial';
import { someOf } from '../model/text';
import { Gap } from '../model/view';
import { AcknowledgedFinding, CheckReport, Finding, UnjudgedWorkload } from '../rules/finding';

/** For a pull request comment. What does not fit in one is left out, from the end. */
export function formatCheckMarkdown(report: CheckReport, missing: readonly Gap[]): string[] {
  return fitComment([
    ['### Placement check', '', ...partialMarkdown(missing), summarizeCheck(report)],
    ...findingEntries(report),
  ]);
}

/** For `fitComment`: the findings, those that were acknowledged, and what was not judged. */
export function findingEntries(report: Findings): string[][] {
  return [
    ...groupByCause(report.findings).map(causeLines),
    ...listEntries('Acknowledged', report.acknowledged.map(acknowledgedItem)),
    ...listEntries('Not fully judged', report.unjudged.map(unjudgedItem)),
  ];
}

function causeLines([finding, ...others]: readonly Finding[]): string[] {
  const { severity, rule, path, fix } = finding;
  const { headline, cause, evidence } = messageParts(finding, false);
  const source = sourceOf(finding);
  const place = source === undefined ? '' : ` (${markdownCode(source)})`;
  const label = `**${severity}** ${markdownCode(rule)}`;
  const lines = ['', `${label}: ${markdownCode(path)} ${markdownText(headline)}${place}`];
  const paths = others.map((other) => other.path);
  const rest = paths.length > 0 ? [...evidence, describeOthers(paths)] : evidence;
  return [...lines, ...blockOf(cause), '', `> Fix: ${markdownText(fix)}`, ...blockOf(rest)];
}

function blockOf(lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', ...markdownBlock(lines)] : [];
}

function acknowledgedItem(finding: AcknowledgedFinding): string {
  const details = markdownText(acknowledgementDetails(finding));
  return `${markdownCode(finding.rule)}: ${markdownCode(finding.path)}${details}`;
}

function unjudgedItem({ path, reasons, pools }: UnjudgedWorkload): string {
  const place = pools ? ` on ${markdownText(someOf(pools))}` : '';
  return `${markdownCode(path)}${place}: ${markdownText(reasons.join('; '))}`;
}

/** An entry for each item. The title is part of the first, so that it is never left on its own. */
function listEntries(title: string, items: readonly string[]): string[][] {
  const entries = items.map((item) => [`- ${item}`]);
  entries[0]?.unshift('', `#### ${title}`, '');
  return entries;
}
