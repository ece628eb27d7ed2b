import { canonical, FieldPath, formatPath, isJson, Json, valueAt } from '../../model/json';
import { Fault, refuse, UserError } from '../../model/problem';
import { quote } from '../../model/text';

/**
 * Unlike a round trip through text, it keeps an undefined value, which cdk8s writes as null and a
 * rule must see.
 */
export function deepCopy<T>(value: T): T {
  if (Array.isArray(value)) return value.map(deepCopy) as T;
  if (!isJson(value)) return value;
  const copy: Json = { ...value };
  for (const key in copy) {
    if (typeof copy[key] === 'object') copy[key] = deepCopy(copy[key]);
  }
  return copy as T;
}

/**
 * Sets a copy of a value, as one object used twice would come out as a YAML alias. A new key goes
 * in sorted place.
 */
export function put(json: Json, key: string, value: unknown): void {
  const isNew = !Object.hasOwn(json, key);
  // A mapping keeps the order of insertion, so the keys that sort later are inserted again.
  const later = isNew ? Object.entries(json).filter(([other]) => other > key) : [];
  for (const [other] of later) delete json[other];
  json[key] = canonical(value);
  for (const [other, child] of later) json[other] = child;
}

/** The mapping at a path, made if it is not there. */
export function mappingAt(place: string, json: Json, ...path: FieldPath): Json {
  let mapping = json;
  for (const [index, step] of path.entries()) {
    const key = String(step);
    if (typeof path[index + 1] === 'number' && Array.isArray(mapping[key])) {
      mapping = mapping[key];
      continue;
    }
    refuse(place, missingItemFault(mapping, path, index));
    if (mapping[key] === undefined || mapping[key] === null) put(mapping, key, {});
    if (!isJson(mapping[key])) throw malformed(place, key, mapping[key], 'a mapping');
    mapping = mapping[key];
  }
  return mapping;
}

/** A list and its items are never made. */
function missingItemFault(parent: Json, path: FieldPath, index: number): Fault | undefined {
  const isItem = Array.isArray(parent) || /^\d+$/.test(String(path[index]));
  if (!isItem || valueAt(parent, [path[index]])) return undefined;
  const message = `cannot be placed: there is no ${formatPath(path.slice(0, index + 1))}`;
  return { message, fix: 'add that item, or correct the path' };
}

/** The mappings that a key lists. */
export function listAt(place: string, json: Json | undefined, key: string): Json[] {
  const value = json?.[key] ?? [];
  if (!Array.isArray(value) || !value.every(isJson)) {
    throw malformed(place, key, value, 'a list of mappings');
  }
  return value;
}

function malformed(place: string, key: string, value: unknown, expected: string): UserError {
  return UserError.at(place, {
    message: `cannot be placed: ${key} is ${quote(value)}, but must be ${expected}`,
    fix: `make ${key} ${expected}`,
  });
}
