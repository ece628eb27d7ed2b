import { safeLine } from './plain-text';

/** GitHub takes 65,536 characters. */
const LONGEST_COMMENT = 65_000;

/** What starts markup, and is shown as written after a backslash. */
const MARKUP_STARTS = [
  /[\\`*_[\]<>|~&$#]/,
  /^[-+=]/, // a list, or a heading's underline
  /(?<=^\d+)[.)](?!\d)/, // a numbered list
  /(?<=www)\./, // a bare link
  /:(?=\/\/|[\w+-]+:)/, // a URL or an emoji
];
const MARKUP = new RegExp(MARKUP_STARTS.map(({ source }) => source).join('|'), 'gi');

/** One line that GitHub's Markdown shows as written: no markup, link, mention or emoji. */
export function markdownText(text: string): string {
  const escaped = safeLine(text).replace(MARKUP, '\\$&');
  // A backslash does not stop a mention, but a zero-width space does.
  return escaped.replace(/@/g, '@\u200b');
}

/** A code span. Inside a table use `markdownText`, since a `|` would end the cell. */
export function markdownCode(text: string): string {
  const safe = safeLine(text);
  const ticks = '`'.repeat(longestTickRun(safe) + 1);
  return ticks.length > 1 ? `${ticks} ${safe} ${ticks}` : `${ticks}${safe}${ticks}`;
}

/** The lines of a fenced block that its content cannot close. */
export function markdownBlock(lines: readonly string[], language: string = 'text'): string[] {
  const fence = '`'.repeat(Math.max(longestTickRun(lines.join('\n')) + 1, 3));
  return [`${fence}${language}`, ...lines.map(safeLine), fence];
}

/**
 * The lines of a table whose first row is its heading. Every cell is escaped, and a line break in
 * one is kept.
 */
export function markdownTable([heading, ...rows]: readonly (readonly string[])[]): string[] {
  const separator = `|${' --- |'.repeat(heading.length)}`;
  return [tableRow(heading), separator, ...rows.map(tableRow)];
}

function tableRow(cells: readonly string[]): string {
  const escaped = cells.map((cell) => cell.split('\n').map(markdownText).join('<br>'));
  return `| ${escaped.join(' | ')} |`;
}

function longestTickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Joins as many whole entries as a pull request comment holds, and says how many were left out. */
export function fitComment(entries: readonly (readonly string[])[]): string[] {
  const lines: string[] = [];
  let length = 0;
  for (const [index, entry] of entries.entries()) {
    length += entry.join('\n').length + 1;
    if (length > LONGEST_COMMENT) {
      const rest = entries.length - index;
      const note = `${rest} more did not fit in a comment. The other output formats have them all.`;
      return [...lines, '', note];
    }
    lines.push(...entry);
  }
  return lines;
}
