import { ALLOWANCE, outlineCapacity, Section } from './capacity-outline';
import { findingEntries } from './check-markdown';
import { reportBlocks } from './check-text';
import { fitComment, markdownTable, markdownText } from './markdown';
import { partialJson, partialMarkdown, partialText } from './partial';
import { indent, joinParagraphs, safeLine, Style, table, TextStyle } from './plain-text';
import { Gap } from '../model/view';
import { ScenarioChange } from '../operations/capacity/changes';
import { CapacityReport } from '../operations/capacity/types';

export interface CapacityOutput {
  readonly report: CapacityReport;
  /** Present with `--base`. */
  readonly changes?: readonly ScenarioChange[];
  readonly missing: readonly Gap[];
}

const VERDICT_STYLES: Record<Section['fits'], Style> = {
  yes: 'green',
  no: 'red',
  unproved: 'yellow',
};

export function formatCapacityText(
  { report, changes, missing }: CapacityOutput,
  style: TextStyle,
): string[] {
  const { paint } = style;
  const sections = outlineCapacity(report, changes).map(
    ({ title, fits, summary, rows, remarks }) => [
      `${paint('bold', safeLine(title))}: ${paint(VERDICT_STYLES[fits], summary)}`,
      ...indent([...table(rows), ...remarks.map(safeLine)]),
    ],
  );
  const findings = reportBlocks(report, style);
  return [
    ...partialText(missing, paint),
    ...joinParagraphs([...sections, ...findings.map((block) => [block]), [ALLOWANCE]]),
  ];
}

/** For a pull request comment. What does not fit in one is left out, from the end. */
export function formatCapacityMarkdown({ report, changes, missing }: CapacityOutput): string[] {
  const entries = outlineCapacity(report, changes).flatMap(({ title, summary, rows, remarks }) => [
    ['', `**${markdownText(title)}**: ${markdownText(summary)}`],
    ...(rows.length > 0 ? [['', ...markdownTable(rows)]] : []),
    ...(remarks.length > 0 ? [['', ...remarks.map((remark) => `- ${markdownText(remark)}`)]] : []),
  ]);
  return fitComment([
    [changes ? '### Capacity changes' : '### Capacity', '', ...partialMarkdown(missing), ALLOWANCE],
    ...entries,
    ...findingEntries(report),
  ]);
}

export function capacityData({ report, changes, missing }: CapacityOutput): object {
  return { ...report, changes, ...partialJson(missing) };
}
