// Overrides let users set any field of a format, but the check must still know what the nodes will
// be. So we merge first, and then compare the fields that it relies on with those that we
// generated. That catches every way to change one: setting it, removing it, or replacing its
// parent.

import { fingerprint, isJson, Json, valueAt } from '../model/json';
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

/**
 * A JSON merge patch (RFC 7386), but for the shared list. Neither argument is changed, and
 * undefined fields are left out.
 */
export function merge(base: unknown, patch: unknown, shared?: SharedList, path: string = ''): any {
  if (Array.isArray(patch)) {
    const items = patch.map((item) => merge(undefined, item));
    const isShared = path === shared?.path && Array.isArray(base);
    return isShared ? addEntries(base, items, shared) : items;
  }
  if (!isJson(patch)) return patch;
  const fields = new Map(isJson(base) ? Object.entries(base) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) {
      fields.delete(key);
    } else if (value !== undefined) {
      const fieldPath = path ? `${path}.${key}` : key;
      fields.set(key, merge(fields.get(key), value, shared, fieldPath));
    }
  }
  return Object.fromEntries(fields);
}

/** An added entry replaces one of the same name. */
function addEntries(base: unknown[], added: unknown[], shared: SharedList): unknown[] {
  const addedNames = new Set(added.map((entry) => nameOf(entry, shared)));
  const kept = base.filter((entry) => !addedNames.has(nameOf(entry, shared)));
  return [...kept, ...added];
}

/** The guarded fields that the overrides changed. */
export function* guardFaults(generated: Json, merged: Json, guards: Guards): Iterable<Fault> {
  for (const [path, prop] of Object.entries(guards)) {
    if (isSame(fieldAt(generated, path), fieldAt(merged, path))) continue;
    yield {
      message: `the overrides change ${path}, which the check relies on`,
      fix: `remove that override, and use ${prop}`,
    };
  }
}

/** The generated or reserved entries of the shared list that the overrides changed. */
export function* sharedListFaults(
  generated: Json,
  merged: Json,
  shared?: SharedList,
): Iterable<Fault> {
  if (!shared) return;
  const before = fieldAt(generated, shared.path) ?? [];
  const after = fieldAt(merged, shared.path) ?? [];
  const isNamed = (entry: unknown): boolean => typeof nameOf(entry, shared) === 'string';
  if (!Array.isArray(after) || !after.every(isNamed)) {
    yield {
      message: `the overrides' ${shared.path} is not a list of entries with a ${shared.by}`,
      fix: 'give the entries to add, as a list',
    };
    return;
  }

  const generatedNames = before.map((entry: unknown) => nameOf(entry, shared));
  for (const name of new Set([...generatedNames, ...shared.reserved])) {
    const hasName = (entry: unknown): boolean => nameOf(entry, shared) === name;
    if (isSame(before.filter(hasName), after.filter(hasName))) continue;
    yield {
      message: `the overrides change ${quote(name)} in ${shared.path}, which the check relies on`,
      fix: "remove that override, and use the pool's props",
    };
  }
}

/** Every cloud has "Windows" in the names of those images. A custom image may be anything. */
export function* imageFaults(generated: Json, merged: Json, path?: string): Iterable<Fault> {
  if (path === undefined) return;
  const before = String(fieldAt(generated, path));
  const after = String(fieldAt(merged, path));
  if (/^custom$/i.test(after) || /windows/i.test(before) === /windows/i.test(after)) return;
  yield {
    message: `the overrides' ${path} is for another operating system than the pool's`,
    fix: "set the pool's os to match",
  };
}

/**
 * The value at a dotted path, however the format spells it: Terraform may put a block in a list, and
 * kubeadm lists its flags by name.
 */
export function settingAt(config: Json, path: string): any {
  return path.split('.').reduce((parent: any, step) => {
    if (!Array.isArray(parent)) return valueAt(parent, [step]);
    const flag = parent.find((entry) => entry?.name === step);
    return flag ? flag.value : valueAt(parent, [0, step]);
  }, config);
}

function nameOf(entry: unknown, shared: SharedList): unknown {
  return valueAt(entry, [shared.by]);
}

function isSame(a: unknown, b: unknown): boolean {
  return fingerprint(a) === fingerprint(b);
}

/** @param path dotted, with a key that has dots of its own in brackets */
function fieldAt(config: Json, path: string): any {
  const matches = path.matchAll(/\[([^\]]+)\]|[^.[]+/g);
  const steps = Array.from(matches, ([plain, bracketed]) => bracketed ?? plain);
  return valueAt(config, steps);
}
