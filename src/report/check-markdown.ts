import { summarizeCheck } from './check-text';
import { fitComment, markdownBlock, markdownCode, markdownText } from './markdown';
import { partialMarkdown } from './partial';
import { Gap } from '../model/view';
import { CheckReport, Finding } from '../rules/finding';

export function formatCheckMarkdown(report: CheckReport, missing: readonly Gap[]): string[] {
  const section = (title: string, items: readonly string[]): string[][] =>
    items.map((item, index) => [...(index === 0 ? ['', `#### ${title}`, ''] : []), `- ${item}`]);
  return fitComment([
    ['### Placement check', '', ...partialMarkdown(missing), summarizeCheck(report)],
    ...report.findings.map(findingLines),
    ...section(
      'Acknowledged',
      report.acknowledged.map(
        ({ rule, path, pool, reason }) =>
          `${markdownCode(rule)}: ${markdownCode(path)}${markdownText(`${pool ? ` on ${pool}` : ''}${reason ? ` (${reason})` : ''}`)}`,
      ),
    ),
    ...section(
      'Not fully judged',
      report.unjudged.map(
        ({ path, reasons }) => `${markdownCode(path)}: ${markdownText(reasons.join('; '))}`,
      ),
    ),
  ]);
}

function findingLines({ severity, rule, path, message, fix, file, line }: Finding): string[] {
  const [headline, ...details] = message.split('\n');
  const place =
    file === undefined ? '' : ` (${markdownCode(line === undefined ? file : `${file}:${line}`)})`;
  return [
    '',
    `**${severity}** ${markdownCode(rule)}: ${markdownCode(path)} ${markdownText(headline)}${place}`,
    ...(details.length === 0 ? [] : ['', ...markdownBlock(details)]),
    '',
    `> Fix: ${markdownText(fix)}`,
  ];
}
