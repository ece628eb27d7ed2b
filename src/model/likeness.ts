/** Null for a field that may differ. A list has the mask of its items. */
export type Mask = ReadonlyMap<string, Mask | null>;

/** @param free the fields that may differ */
export function mask(free: readonly string[], nested: Record<string, Mask> = {}): Mask {
  return new Map<string, Mask | null>([...free.map((key) => [key, null] as const), ...Object.entries(nested)]);
}

/** Whether two pieces of JSON have the same keys in the same order, and the same values outside the mask. */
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
  let same = keys.length === others.length;
  for (let i = 0; same && i < keys.length; i++) {
    const key = keys[i];
    const inner = within?.get(key);
    same = key === others[i] && (inner === null || a[key] === b[key] || isAlike(a[key], b[key], inner));
  }
  return same;
}
