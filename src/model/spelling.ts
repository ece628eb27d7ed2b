import { minBy } from './collections';
import { quote } from './text';

const MOST_EDITS = 2;
/** A shorter word begins or ends too many others to suggest one. */
const SHORTEST_AFFIX = 3;

/** The candidate that `text` most likely misspells, shortens or lengthens. */
export function nearestWord(text: string, candidates: Iterable<string>): string | undefined {
  const near = [...candidates].filter((word) => word !== text && isNearMiss(text, word));
  return minBy(near, (word) => distance(text, word));
}

/** ` (did you mean "x"?)`, or nothing. */
export function didYouMean(text: unknown, candidates: Iterable<string>): string {
  const word = typeof text === 'string' ? nearestWord(text, candidates) : undefined;
  return word === undefined ? '' : ` (did you mean ${quote(word)}?)`;
}

/** Whether one word is a typo of the other, or begins or ends it. */
export function isNearMiss(a: string, b: string): boolean {
  const x = normalize(a);
  const y = normalize(b);
  return isAffix(x, y) || isAffix(y, x) || isFewEditsApart(x, y);
}

/**
 * Whether two words differ only by a slip of the keyboard, and not as `name` and `namespace` do.
 */
export function isTypo(a: string, b: string): boolean {
  return isFewEditsApart(normalize(a), normalize(b));
}

/** Case and separators make no difference. */
function normalize(text: string): string {
  return text.toLowerCase().replace(/[-_\s]/g, '');
}

/** Typos rank by their edits. After them come the other near misses, the shortest first. */
function distance(text: string, candidate: string): number {
  for (let edits = 0; edits <= MOST_EDITS; edits++) {
    if (isWithinEdits(edits, normalize(text), normalize(candidate))) return edits;
  }
  return MOST_EDITS + 1 + candidate.length;
}

function isAffix(part: string, word: string): boolean {
  return part.length >= SHORTEST_AFFIX && (word.startsWith(part) || word.endsWith(part));
}

function isFewEditsApart(a: string, b: string): boolean {
  if (a === '' || b === '') return false;
  return isWithinEdits(allowedEdits(Math.max(a.length, b.length)), a, b);
}

/** One edit turns a short word into another real word, so a longer one is allowed more. */
function allowedEdits(length: number): number {
  if (length < 4) return 0;
  return length < 8 ? 1 : MOST_EDITS;
}

/**
 * Whether so many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`.
 * A common beginning needs no edit, and the first difference needs one of the four, so trying each
 * there covers every way.
 */
function isWithinEdits(edits: number, a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > edits) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  // What is left of the longer word is within the difference of lengths.
  if (same === a.length || same === b.length) return true;
  if (edits === 0) return false;

  const restMatches = (skipInA: number, skipInB: number): boolean =>
    isWithinEdits(edits - 1, a.slice(same + skipInA), b.slice(same + skipInB));
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
  return (
    restMatches(1, 1) || restMatches(1, 0) || restMatches(0, 1) || (isSwap && restMatches(2, 2))
  );
}
