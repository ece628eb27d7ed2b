/** Null for a field that may differ, or be absent. A list has the mask of its items. */
export type Mask = ReadonlyMap<string, Mask | null>;

/** @param free the fields that may differ */
export function mask(free: readonly string[], nested: Record<string, Mask> = {}): Mask {
  return new Map<string, Mask | null>([
    ...free.map((key) => [key, null] as const),
    ...Object.entries(nested),
  ]);
}

/**
 * Whether two pieces of JSON have the same keys, in the same order, and the same values, apart from
 * what the mask leaves free.
 */
export function isAlike(a: any, b: any, within?: Mask): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  if (Array.isArray(a)) {
    let same = a.length === b.length;
    for (let i = 0; same && i < a.length; i++) same = isAlike(a[i], b[i], within);
    return same;
  }
  const keys = Object.keys(a);
  const others = Object.keys(b);
  for (let i = 0, j = 0; ; i++, j++) {
    while (within && i < keys.length && within.get(keys[i]) === null) i++;
    while (within && j < others.length && within.get(others[j]) === null) j++;
    if (i === keys.length || j === others.length) return i === keys.length && j === others.length;
    const key = keys[i];
    if (
      key !== others[j] ||
      (a[key] !== b[key] && !isAlike(a[key], b[key], within?.get(key) ?? undefined))
    ) {
      return false;
    }
  }
}
