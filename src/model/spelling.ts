import { minBy } from './collections';
import { quote } from './text';

/** The candidate that `text` most likely misspells, shortens or lengthens. */
export function nearestWord(text: string, candidates: Iterable<string>): string | undefined {
  const near = [...candidates].filter(
    (candidate) => candidate !== text && isNearMiss(text, candidate),
  );
  return minBy(
    near,
    (candidate) =>
      [0, 1, 2].find((edits) => isWithin(edits, squash(text), squash(candidate))) ??
      3 + candidate.length,
  );
}

/** ` (did you mean "x"?)`, or nothing. */
export function didYouMean(text: unknown, candidates: Iterable<string>): string {
  const word = typeof text === 'string' ? nearestWord(text, candidates) : undefined;
  return word === undefined ? '' : ` (did you mean ${quote(word)}?)`;
}

export function isNearMiss(a: string, b: string): boolean {
  const x = squash(a);
  const y = squash(b);
  const short = x.length <= y.length ? x : y;
  const long = x.length <= y.length ? y : x;
  if (short.length >= 3 && (long.startsWith(short) || long.endsWith(short))) return true;
  return isSlip(short, long);
}

/**
 * Whether two words differ only by a slip of the keyboard, and not as `name` and `namespace` do.
 */
export function isTypo(a: string, b: string): boolean {
  return isSlip(squash(a), squash(b));
}

function isSlip(a: string, b: string): boolean {
  const length = Math.max(a.length, b.length);
  return a !== '' && b !== '' && isWithin(length < 4 ? 0 : length < 8 ? 1 : 2, a, b);
}

// A cluster has few distinct keys and values, and each is compared many times.
const squashed = new Map<string, string>();
const MOST_REMEMBERED = 10_000;

function squash(text: string): string {
  if (squashed.size >= MOST_REMEMBERED) squashed.clear();
  return (
    squashed.get(text) ?? squashed.set(text, text.toLowerCase().replace(/[-_\s]/g, '')).get(text)!
  );
}

/**
 * Whether so many insertions, deletions, replacements and swaps of neighbours turn `a` from `i` on
 * into `b` from `j` on.
 */
function isWithin(edits: number, a: string, b: string, i: number = 0, j: number = 0): boolean {
  if (Math.abs(a.length - i - (b.length - j)) > edits) return false;
  for (; i < a.length && a[i] === b[j]; i++) j++;
  if (i >= a.length || j >= b.length) return true;
  return (
    edits > 0 &&
    (isWithin(edits - 1, a, b, i + 1, j + 1) ||
      isWithin(edits - 1, a, b, i + 1, j) ||
      isWithin(edits - 1, a, b, i, j + 1) ||
      (a[i] === b[j + 1] && a[i + 1] === b[j] && isWithin(edits - 1, a, b, i + 2, j + 2)))
  );
}
