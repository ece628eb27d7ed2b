const LONGEST_QUOTE = 100;
export const MOST_NAMED = 3;

/** Shows a value that a user gave, so that its type and any odd characters are visible. */
export function quote(value: unknown): string {
  if (typeof value === 'function') return `the function ${value.name}`.trim();
  const text = asJson(value);
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
}

/** JSON where it can say the value. It cannot say NaN, undefined, a bigint or a circle. */
function asJson(value: unknown): string {
  if (typeof value === 'number') return String(value);
  try {
    return JSON.stringify(value) ?? String(value);
  } catch {
    return String(value);
  }
}

/** `1 pool`, `2 pools`. */
export function count(n: number, singular: string, plural: string = `${singular}s`): string {
  return `${n} ${n === 1 ? singular : plural}`;
}

/** `42%`, for a share between zero and one. */
export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** `a`, `a and b`, `a, b and c`. */
export function list(items: readonly string[], conjunction: 'and' | 'or' = 'and'): string {
  if (items.length < 2) return items.join('');
  return `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/**
 * `a, b, c and 40 more`, so that a line stays short in a cluster of any size.
 * @param total how many there are, where `names` holds only the first `MOST_NAMED`
 */
export function someOf(names: readonly string[], total: number = names.length): string {
  if (total <= MOST_NAMED) return list(names);
  return `${names.slice(0, MOST_NAMED).join(', ')} and ${total - MOST_NAMED} more`;
}

/** One word of a POSIX shell command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replace(/'/g, "'\\''")}'`;
}
