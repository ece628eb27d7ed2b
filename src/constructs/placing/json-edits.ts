import { canonical, isJson, Json } from '../../model/json';
import { UserError } from '../../model/problem';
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
  const later = Object.hasOwn(json, key)
    ? []
    : Object.entries(json).filter(([other]) => other > key);
  later.forEach(([other]) => delete json[other]);
  json[key] = canonical(value);
  later.forEach(([other, child]) => (json[other] = child));
}

/** The mapping at a path, made if it is not there. */
export function mappingAt(place: string, json: Json, ...path: string[]): Json {
  return path.reduce((parent, key) => {
    if (parent[key] === undefined || parent[key] === null) put(parent, key, {});
    if (!isJson(parent[key])) throw malformed(place, key, parent[key], 'a mapping');
    return parent[key];
  }, json);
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
