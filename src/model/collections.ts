export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** The first item for each key, in order. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  const firsts = new Map<unknown, T>();
  for (const item of items) {
    const key = keyOf(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function append<K, T>(groups: Map<K, T[]>, key: K, item: T): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** The first item with the lowest score. */
export function minBy<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let best: T | undefined;
  let lowest = Infinity;
  for (const item of items) {
    const value = score(item);
    if (best === undefined || value < lowest) {
      best = item;
      lowest = value;
    }
  }
  return best;
}

/** A sorted copy, lowest score first. Ties keep their order, and each score is worked out once. */
export function sortBy<T>(items: Iterable<T>, score: (item: T) => number | bigint): T[] {
  const scored = Array.from(items, (item) => ({ item, value: score(item) }));
  scored.sort((a, b) => Number(a.value > b.value) - Number(a.value < b.value));
  return scored.map(({ item }) => item);
}

export function sumBy<T>(items: Iterable<T>, amount: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += amount(item);
  return sum;
}

/** The largest amount, or zero for no item. */
export function maxOf<T>(items: Iterable<T>, amount: (item: T) => number): number {
  let most = 0;
  for (const item of items) most = Math.max(most, amount(item));
  return most;
}

/** The value for a key, which is made and stored if there is none yet. */
export function getOrCreate<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  if (!map.has(key)) map.set(key, create());
  return map.get(key)!;
}

/** Orders text by code unit, so that output does not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Orders names as people count: `pool-2` comes before `pool-10`. */
export function compareNames(a: string, b: string): number {
  // No run of digits is longer than the two names, so all get one width.
  const width = Math.max(a.length, b.length);
  const padded = (name: string): string =>
    name.replace(/\d+/g, (digits) => digits.padStart(width, '0'));
  return compareText(padded(a), padded(b)) || compareText(a, b);
}

/** A function that works out its answer once for each object. */
export function memoized<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key)!;
  };
}

/** Divides items into the smallest sets such that no link is shared between two. Order is kept. */
export function connectedSets<T>(
  items: readonly T[],
  linksOf: (item: T) => Iterable<unknown>,
): T[][] {
  const links = new Map(items.map((item) => [item, [...linksOf(item)]]));
  const byLink = new Map<unknown, T[]>();
  for (const [item, own] of links) own.forEach((link) => append(byLink, link, item));

  const firstOfSet = new Map<T, T>();
  for (const first of items) {
    if (firstOfSet.has(first)) continue;
    const members = new Set([first]);
    for (const member of members) {
      firstOfSet.set(member, first);
      for (const link of links.get(member)!) {
        byLink.get(link)?.forEach((other) => members.add(other));
        byLink.delete(link);
      }
    }
  }
  return [...groupBy(items, (item) => firstOfSet.get(item)).values()];
}
