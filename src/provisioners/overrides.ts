import { FieldPath, fingerprint, formatPath, isJson, Json, valueAt } from '../model/json';
import { Fault } from '../model/problem';
import { quote } from '../model/text';

/**
 * Fields that the check relies on, as paths like `spec.taints` or `annotations[a.b/c]`, and the
 * pool's prop that sets each one.
 */
export type Guards = Readonly<Record<string, string>>;

/** A list that the pool's props and the overrides share, so that an override adds to it. */
export interface SharedList {
  readonly path: string;
  /** The field that names an entry. */
  readonly by: string;
  /** Names that an override may not use, besides those of the generated entries. */
  readonly reserved: readonly string[];
}

const DEEPEST = 50;

/** Why a value is not plain JSON data. */
export function* dataFaults(value: unknown, path: FieldPath = ['overrides']): Iterable<Fault> {
  const fault = (what: string, fix: string): Fault => ({
    message: `${formatPath(path.slice(0, 12))} ${what}`,
    fix,
  });
  if (isTooDeep(value, DEEPEST)) {
    yield fault(`is nested more than ${DEEPEST} deep, or contains itself`, 'give plain data');
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield* dataFaults(item === undefined ? NaN : item, [...path, index]);
    }
  } else if (isPlainMap(value)) {
    if (Object.hasOwn(value, '__proto__')) {
      yield fault('has the key "__proto__"', 'remove it: no format has such a field');
    }
    for (const [key, item] of Object.entries(value)) yield* dataFaults(item, [...path, key]);
  } else if (!(
    value === null ||
    value === undefined ||
    typeof value === 'string' ||
    typeof value === 'boolean' ||
    Number.isFinite(value)
  )) {
    yield fault(
      'is not JSON data',
      'give a string, a finite number, a boolean, a list or a plain map',
    );
  }
}

function isTooDeep(value: unknown, room: number): boolean {
  if (!Array.isArray(value) && !isPlainMap(value)) return false;
  return room === 0 || Object.values(value).some((item) => isTooDeep(item, room - 1));
}

/** By its prototype's depth, since a map from another realm has another `Object.prototype`. */
function isPlainMap(value: unknown): value is Json {
  return (
    isJson(value) &&
    Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null
  );
}

/**
 * A JSON merge patch (RFC 7386), but for the shared list. Neither argument is changed, and
 * undefined fields are left out.
 */
export function merge(base: unknown, patch: unknown, shared?: SharedList, path: string = ''): any {
  if (Array.isArray(patch)) {
    const items = patch.map((item) => merge(undefined, item));
    if (path !== shared?.path || !Array.isArray(base)) return items;
    const replaced = new Set(items.map((item) => valueAt(item, [shared.by])));
    return [...base.filter((item) => !replaced.has(valueAt(item, [shared.by]))), ...items];
  }
  if (!isJson(patch)) return patch;
  const fields = new Map(isJson(base) ? Object.entries(base) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) {
      fields.delete(key);
    } else if (value !== undefined) {
      fields.set(key, merge(fields.get(key), value, shared, path ? `${path}.${key}` : key));
    }
  }
  return Object.fromEntries(fields);
}

/** What the overrides did that would make the nodes differ from what the check believes. */
export function* overrideFaults(
  generated: Json,
  merged: Json,
  guards: Guards,
  shared?: SharedList,
): Iterable<Fault> {
  const changed = (pick: (config: Json) => unknown): boolean =>
    fingerprint(pick(generated)) !== fingerprint(pick(merged));
  for (const [path, prop] of Object.entries(guards)) {
    if (changed((config) => valueAt(config, steps(path)))) {
      yield {
        message: `the overrides change ${path}, which the check relies on`,
        fix: `remove that override, and use ${prop}`,
      };
    }
  }
  if (!shared) return;
  const entries = (config: Json): unknown[] => [valueAt(config, steps(shared.path)) ?? []].flat();
  const nameOf = (entry: unknown): unknown => valueAt(entry, [shared.by]);
  if (
    entries(merged).some((entry) => typeof nameOf(entry) !== 'string') ||
    isJson(valueAt(merged, steps(shared.path)))
  ) {
    yield {
      message: `the overrides' ${shared.path} is not a list of entries with a ${shared.by}`,
      fix: 'give the entries to add, as a list',
    };
    return;
  }
  for (const name of new Set([...entries(generated).map(nameOf), ...shared.reserved])) {
    if (changed((config) => entries(config).filter((entry) => nameOf(entry) === name))) {
      yield {
        message: `the overrides change ${quote(name)} in ${shared.path}, which the check relies on`,
        fix: "remove that override, and use the pool's props",
      };
    }
  }
}

/** Every cloud has "Windows" in the names of those images. A custom image may be anything. */
export function* imageFaults(generated: Json, merged: Json, path?: string): Iterable<Fault> {
  if (path === undefined) return;
  const [before, after] = [generated, merged].map((config) => String(valueAt(config, steps(path))));
  if (/windows/i.test(before) !== /windows/i.test(after) && !/^custom$/i.test(after)) {
    yield {
      message: `the overrides' ${path} is for another operating system than the pool's`,
      fix: "set the pool's os to match",
    };
  }
}

function steps(path: string): string[] {
  return [...path.matchAll(/\[([^\]]+)\]|[^.[]+/g)].map((match) => match[1] ?? match[0]);
}
