import { markdownBlock, markdownTable, markdownText } from './markdown';
import { partialMarkdown } from './partial';
import { OutlineFinding, outlineOf } from './plan-outline';
import { Row, Section } from './plan-sections';
import { CommandFix, describeFix } from '../advice/fix';
import { Plan } from '../operations/plan/types';

/** For a change ticket or a pull request. */
export function formatPlanMarkdown(plan: Plan): string[] {
  const outline = outlineOf(plan, false);
  const shortened = outline.shortened ? ` ${markdownText(outline.shortened)}` : '';
  return [
    `## ${markdownText(outline.verdict)}`,
    '',
    ...partialMarkdown(plan.partial ?? []),
    `${markdownText(outline.headline)}.${shortened}`,
    ...titled('Findings', outline.findings.flatMap(findingLines)),
    ...outline.sections.flatMap(sectionLines),
    ...titled('This assumes that', outline.assumptions.map(listItem)),
    ...outline.scripts.flatMap(({ title, lines }) => titled(title, markdownBlock(lines, 'sh'))),
    ...titled('The undo does not bring back', outline.notUndone.map(listItem)),
  ];
}

function findingLines({
  severity,
  rule,
  message,
  causes,
  subjects,
  fix,
  fixes,
}: OutlineFinding): string[] {
  const lines = [`- **${severity}** \`${rule}\`: ${markdownText(message)}`];
  lines.push(...causes.map((cause) => `  ${listItem(cause)}`));
  if (subjects) lines.push(`  ${listItem(subjects)}`);
  if (fixes) lines.push(...fixes.flatMap(fixItem));
  else if (fix) lines.push(`  ${listItem(`Fix: ${fix}`)}`);
  return lines;
}

function fixItem(fix: CommandFix, index: number): string[] {
  const item = listItem(`${index === 0 ? 'Fix' : 'Or'}: ${describeFix(fix)}`);
  return [`  ${item}`, ...markdownBlock(fix.commands, 'sh').map((line) => `    ${line}`)];
}

function sectionLines({ title, heading, rows }: Section): string[] {
  return titled(title, markdownTable([heading, ...rows.map(withNotesInLastCell)]));
}

function withNotesInLastCell({ cells, notes }: Row): string[] {
  const lastCell = [cells.at(-1), ...notes].join('\n');
  return [...cells.slice(0, -1), lastCell];
}

function listItem(text: string): string {
  return `- ${markdownText(text)}`;
}

function titled(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ['', `### ${title}`, '', ...lines];
}
