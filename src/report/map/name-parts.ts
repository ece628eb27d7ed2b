/** Lets the page shorten long names without making them read alike. */
import { getOrCreate } from '../../model/collections';

/**
 * A name in parts. Those at odd places tell it from a name that starts alike, so the page shortens
 * the others first. A part may be empty.
 */
export type NameParts = readonly string[];

/** A word or a number, with the separator after it. A very long one counts as several. */
const WORD = /[a-z]{1,12}[-_. ]?|\d{1,12}[-_. ]?|[^]/giu;

/** The words that follow, in any of the names. */
interface Words extends Map<string, Words> {}

export function nameSplitter(names: readonly string[]): (name: string) => NameParts {
  const firstWords: Words = new Map();
  for (const name of names) {
    let choices = firstWords;
    for (const word of wordsOf(name)) choices = getOrCreate(choices, word, () => new Map());
  }

  return (name) => {
    const parts = [''];
    let choices = firstWords;
    for (const word of wordsOf(name)) {
      const tellsApart = choices.size > 1;
      const isInTellingPart = parts.length % 2 === 0;
      // A part is cut from its end, so each word that tells gets one of its own.
      if (tellsApart && isInTellingPart) parts.push('', word);
      else if (tellsApart === isInTellingPart) parts[parts.length - 1] += word;
      else parts.push(word);
      choices = choices.get(word)!;
    }
    return parts;
  };
}

function wordsOf(name: string): string[] {
  return name.match(WORD) ?? [];
}
