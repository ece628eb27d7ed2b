import { SEVERITY_STYLES } from './findings';
import { fixLines } from './fixes';
import { partialText } from './partial';
import { indent, joinParagraphs, NO_PAINT, Paint, safeLine, table } from './plain-text';
import { OutlineFinding, outlineOf } from './plan-outline';
import { Section } from './plan-sections';
import { Plan } from '../operations/plan/types';

/** The verdict, then causes and fixes, then the evidence, and last the commands. */
export function formatPlanText(plan: Plan, wide: boolean, paint: Paint = NO_PAINT): string[] {
  const outline = outlineOf(plan, wide);
  const [partial] = partialText(plan.partial ?? [], paint);
  return joinParagraphs([
    [
      paint('bold', safeLine(outline.verdict)),
      safeLine(outline.headline),
      ...(partial ? [partial] : []),
    ],
    ...outline.findings.map((finding) => findingLines(finding, paint)),
    ...outline.sections.map((section) => sectionLines(section, paint)),
    titled('This assumes that', outline.assumptions),
    outline.shortened ? [outline.shortened] : [],
    ...outline.scripts.map(({ title, lines }) => titled(title, lines.map(safeLine))),
    titled('The undo does not bring back', outline.notUndone),
  ]);
}

function sectionLines({ title, heading, rows }: Section, paint: Paint): string[] {
  const [headingLine, ...rowLines] = table([heading, ...rows.map(({ cells }) => cells)]);
  const withNotes = rows.flatMap(({ notes }, index) => {
    const noteLines = notes.map((note) => paint('dim', safeLine(note)));
    return [rowLines[index], ...indent(noteLines)];
  });
  return titled(title, [paint('dim', headingLine), ...withNotes]);
}

function findingLines(finding: OutlineFinding, paint: Paint): string[] {
  const { severity, rule, message, causes, subjects, fix, fixes } = finding;
  const label = paint(SEVERITY_STYLES[severity], `${severity} ${rule}`);
  const details = [...causes, ...(subjects ? [subjects] : [])].map(safeLine);
  if (fixes) details.push(...fixLines(fixes, paint));
  else if (fix) details.push(safeLine(`fix: ${fix}`));
  return [`${label}: ${safeLine(message)}`, ...indent(details)];
}

function titled(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [`${title}:`, ...indent(lines)];
}
