import { partialText } from './partial';
import { NO_PAINT, Paint, safeLine, Style, table } from './plain-text';
import { outlineOf } from './plan-outline';
import { Plan } from '../operations/plan/types';

const COLOURS: Record<string, Style> = { error: 'red', warning: 'yellow', info: 'cyan' };

/** The pods, the findings, and last the commands, so that they are what stays on the screen. */
export function formatPlanText(plan: Plan, wide: boolean, paint: Paint = NO_PAINT): string[] {
  const { headline, sections, findings, verdict, scripts, notUndone, shortened } = outlineOf(
    plan,
    wide,
  );
  const block = (heading: string, lines: readonly string[]): string[] => [
    heading,
    ...lines.map((line) => `  ${line}`),
  ];
  const blocks = [
    [paint('bold', safeLine(headline))],
    ...sections.map(({ title, heading, rows }) => {
      const [top, ...lines] = table([heading, ...rows.map(({ cells }) => cells)]);
      return block(`${title}:`, [
        paint('dim', top),
        ...lines.flatMap((line, i) => [
          line,
          ...rows[i].notes.map((note) => `  ${paint('dim', safeLine(note))}`),
        ]),
      ]);
    }),
    ...findings.map(({ severity, rule, message, subjects, fix }) =>
      block(
        `${paint(COLOURS[severity], `${severity} ${rule}`)}: ${safeLine(message)}`,
        [subjects, fix ? `fix: ${fix}` : ''].filter(Boolean).map(safeLine),
      ),
    ),
    [paint('bold', verdict), ...(shortened ? [shortened] : [])],
    ...scripts.map(({ title, lines }) => block(`${title}:`, lines.map(safeLine))),
    ...(notUndone.length > 0 ? [block('The undo does not bring back:', notUndone)] : []),
  ];
  return [
    ...partialText(plan.partial ?? [], paint),
    ...blocks.flatMap((lines, index) => (index === 0 ? lines : ['', ...lines])),
  ];
}
