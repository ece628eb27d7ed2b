/**
 * The reports turn what an operation returns into text, Markdown, SARIF, HTML or a program. They
 * decide nothing. Names and messages come from users, so each format has one place that escapes
 * them: this file for a terminal, and `markdown.ts` for Markdown.
 */
import { list, someOf } from '../model/text';

/** Control characters, and those that reorder a line or start a new one. */
const UNSAFE = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const UNSAFE_BUT_LINE_BREAK = new RegExp(`(?!\\n)${UNSAFE.source}`, 'g');

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan';

/** Styles text that is already safe. */
export type Paint = (style: Style, text: string) => string;

export const NO_PAINT: Paint = (_, text) => text;

/** How a report is written for a terminal. */
export interface TextStyle {
  readonly paint: Paint;
  /** Nothing is folded or cut. */
  readonly wide: boolean;
  /** Where to send the reader for what is left out, such as `-o wide`. */
  readonly wholeIn: string;
}

/** The first few of the names, or all when wide. */
export function namesIn(names: readonly string[], { wide }: Pick<TextStyle, 'wide'>): string {
  return wide ? list(names) : someOf(names);
}

/**
 * One line in which control characters and escapes show as text, so that a name cannot drive the
 * terminal.
 */
export function safeLine(text: string): string {
  return text.replace(UNSAFE, asEscape);
}

/** As `safeLine`, but keeps line breaks. */
export function safeText(text: string): string {
  return text.replace(UNSAFE_BUT_LINE_BREAK, asEscape);
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** The lines of these paragraphs, with an empty line between each two. Empty ones are dropped. */
export function joinParagraphs(paragraphs: readonly (readonly string[])[]): string[] {
  return paragraphs
    .filter((lines) => lines.length > 0)
    .flatMap((lines) => ['', ...lines])
    .slice(1);
}

/**
 * Lines of aligned columns, with every cell made safe.
 * @param decorate styles a cell after it has been measured
 */
export function table(
  rows: readonly (readonly string[])[],
  decorate?: (cell: string, row: number, column: number) => string,
): string[] {
  const safeRows = rows.map((row) => row.map(safeLine));
  const widths = columnWidths(safeRows);
  return safeRows.map((cells, row) => {
    const padded = cells.map((cell, column) => {
      const styled = decorate?.(cell, row, column) ?? cell;
      return styled + ' '.repeat(widths[column] - cell.length);
    });
    return padded.join('  ').trimEnd();
  });
}

function columnWidths(rows: readonly (readonly string[])[]): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    }
  }
  return widths;
}

function asEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
