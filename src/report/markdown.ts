import { safeLine } from './plain-text';

/** GitHub takes 65,536 characters. */
const LONGEST_COMMENT = 65_000;

/** One line that GitHub's Markdown shows as written: no markup, link, mention or emoji. */
export function markdownText(text: string): string {
  return safeLine(text)
    .replace(/[\\`*_[\]<>|~&$#]|^[-+=]|(?<=^\d+)[.)]|(?<=www)\.|:(?=\/\/|[\w+-]+:)/gi, '\\$&')
    .replace(/@/g, '@\u200b');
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
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.split('\n').map(markdownText).join('<br>')).join(' | ')} |`;
  return [line(heading), `|${' --- |'.repeat(heading.length)}`, ...rows.map(line)];
}

function longestTickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Joins as many whole entries as a pull request comment holds, and says how many were left out. */
export function fitComment(entries: readonly (readonly string[])[]): string[] {
  let left = LONGEST_COMMENT;
  const kept = entries.filter((lines) => (left -= lines.join('\n').length + 1) >= 0);
  const rest = entries.length - kept.length;
  return [
    ...kept.flat(),
    ...(rest === 0
      ? []
      : ['', `${rest} more did not fit in a comment. The other output formats have them all.`]),
  ];
}
