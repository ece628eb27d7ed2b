import { FieldPath, formatPath, isJson, Json } from '../model/json';
import { Fault } from '../model/problem';

const DEEPEST = 50;
const MOST_STEPS_SHOWN = 12;

/** Why a value is not plain JSON data. */
export function* dataFaults(value: unknown, path: FieldPath = ['overrides']): Iterable<Fault> {
  const place = formatPath(path.slice(0, MOST_STEPS_SHOWN));
  if (isTooDeep(value, DEEPEST)) {
    yield {
      message: `${place} is nested more than ${DEEPEST} deep, or contains itself`,
      fix: 'give plain data',
    };
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield* dataFaults(item, [...path, index]);
    }
  } else if (isPlainMap(value)) {
    if (Object.hasOwn(value, '__proto__')) {
      yield {
        message: `${place} has the key "__proto__"`,
        fix: 'remove it: no format has such a field',
      };
    }
    for (const [key, item] of Object.entries(value)) {
      // An undefined field is left out, which an item of a list cannot be.
      if (item !== undefined) yield* dataFaults(item, [...path, key]);
    }
  } else if (!isScalar(value)) {
    yield {
      message: `${place} is not JSON data`,
      fix: 'give a string, a finite number, a boolean, a list or a plain map',
    };
  }
}

function isScalar(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  return value === null || typeof value === 'string' || typeof value === 'boolean';
}

function isTooDeep(value: unknown, room: number): boolean {
  if (!Array.isArray(value) && !isPlainMap(value)) return false;
  return room === 0 || Object.values(value).some((item) => isTooDeep(item, room - 1));
}

/** By its prototype's depth, since a map from another realm has another `Object.prototype`. */
function isPlainMap(value: unknown): value is Json {
  if (!isJson(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
