import { markdownBlock, markdownTable, markdownText } from './markdown';
import { partialMarkdown } from './partial';
import { outlineOf } from './plan-outline';
import { Plan } from '../operations/plan/types';

/** For a change ticket or a pull request. */
export function formatPlanMarkdown(plan: Plan): string[] {
  const { headline, sections, findings, verdict, scripts, notUndone, shortened } = outlineOf(
    plan,
    false,
  );
  const titled = (title: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : ['', `### ${title}`, '', ...lines];
  return [
    ...partialMarkdown(plan.partial ?? []),
    `## ${markdownText(headline)}`,
    '',
    `**${verdict}**${shortened ? ` ${markdownText(shortened)}` : ''}`,
    ...titled(
      'Findings',
      findings.flatMap(({ severity, rule, message, subjects, fix }) => [
        `- **${severity}** \`${rule}\`: ${markdownText(message)}`,
        ...[subjects, fix ? `Fix: ${fix}` : '']
          .filter(Boolean)
          .map((line) => `  - ${markdownText(line)}`),
      ]),
    ),
    ...sections.flatMap(({ title, heading, rows }) =>
      titled(
        title,
        markdownTable([
          heading,
          ...rows.map(({ cells, notes }) => [
            ...cells.slice(0, -1),
            [...cells.slice(-1), ...notes].join('\n'),
          ]),
        ]),
      ),
    ),
    ...scripts.flatMap(({ title, lines }) => titled(title, markdownBlock(lines, 'sh'))),
    ...titled(
      'The undo does not bring back',
      notUndone.map((line) => `- ${markdownText(line)}`),
    ),
  ];
}
