/** Control characters, and those that reorder a line or start a new one. */
const UNSAFE = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan';

/** Styles text that is already safe. */
export type Paint = (style: Style, text: string) => string;

export const NO_PAINT: Paint = (_, text) => text;

/**
 * One line in which control characters and escapes show as text, so that a name cannot drive the
 * terminal.
 */
export function safeLine(text: string): string {
  return text.replace(
    UNSAFE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** As `safeLine`, but keeps line breaks. */
export function safeText(text: string): string {
  return text.split('\n').map(safeLine).join('\n');
}

/**
 * Indented JSON with a final line break. What `JSON.stringify` leaves unsafe for a terminal is
 * escaped too.
 */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).replace(UNSAFE, (character) => (character === '\n' ? character : safeLine(character)))}\n`;
}

/**
 * Lines of aligned columns, with every cell made safe.
 * @param decorate styles a cell after it has been measured
 */
export function table(
  rows: readonly (readonly string[])[],
  decorate?: (cell: string, row: number, column: number) => string,
): string[] {
  const cells = rows.map((row) => row.map(safeLine));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    });
  }
  return cells.map((row, index) =>
    row
      .map(
        (cell, column) =>
          `${decorate?.(cell, index, column) ?? cell}${' '.repeat(widths[column] - cell.length)}`,
      )
      .join('  ')
      .trimEnd(),
  );
}
