/** A parsed JSON or YAML mapping, with nothing known about its values. */
export type Json = Record<string, any>;

/** The keys and indexes that lead to a value, from the root of its object. */
export type FieldPath = readonly (string | number)[];

export function isJson(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * The value at a path, or undefined. Inherited properties such as `constructor` are never followed.
 */
export function valueAt(root: unknown, path: FieldPath): any {
  let value: any = root;
  for (const step of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) {
      return undefined;
    }
    value = value[step];
  }
  return value;
}

/** Writes a path as the API server does: `spec.tolerations[0].key`. */
export function formatPath(path: FieldPath): string {
  return path.map(formatStep).join('');
}

function formatStep(step: string | number, index: number): string {
  if (typeof step === 'number' || !/^\w+$/.test(step)) return `[${step}]`;
  return index === 0 ? step : `.${step}`;
}

/**
 * A deep copy with sorted keys and no undefined values, so that equal data is written as equal
 * bytes.
 */
export function canonical<T>(value: T): T {
  if (Array.isArray(value)) return value.map(canonical) as T;
  if (!isJson(value)) return value;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  // Unlike an assignment, `fromEntries` keeps a key named `__proto__` as data.
  return Object.fromEntries(keys.sort().map((key) => [key, canonical(value[key])])) as T;
}

/** Text that is equal exactly when the data is. */
export function fingerprint(value: unknown): string {
  return JSON.stringify(canonical(value));
}
