/**
 * The items that no other outdoes, which is to be at least as high in every measure.
 *
 * In descending order of their measures, an item can be outdone only by one before it. That one is
 * kept, or is outdone by one that is, so it is enough to compare with those that are kept.
 */
export function frontier<T>(items: readonly T[], measuresOf: (item: T) => number[]): T[] {
  const measured = items.map((item) => ({ item, measures: measuresOf(item) }));
  measured.sort((a, b) => compareMeasures(b.measures, a.measures));
  const kept: typeof measured = [];
  for (const each of measured) {
    const isOutdone = kept.some(({ measures }) => isAtLeast(measures, each.measures));
    if (!isOutdone) kept.push(each);
  }
  return kept.map(({ item }) => item);
}

function compareMeasures(a: readonly number[], b: readonly number[]): number {
  const index = a.findIndex((measure, place) => measure !== b[place]);
  return index < 0 ? 0 : Math.sign(a[index] - b[index]);
}

function isAtLeast(a: readonly number[], b: readonly number[]): boolean {
  return a.every((measure, place) => measure >= b[place]);
}
