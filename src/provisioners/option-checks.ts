import { SizedPoolOptions, ManagedPoolOptions } from './options';
import { isJson } from '../model/json';
import { isDnsSubdomain } from '../model/names';
import { Fault, refuse } from '../model/problem';
import { didYouMean } from '../model/spelling';
import { list, quote } from '../model/text';

/**
 * What an option's value must be. The compiler does not hold JavaScript callers, or unset
 * environment variables, to it.
 */
interface OptionKind {
  readonly wanted: string;
  readonly accepts: (value: unknown) => boolean;
  readonly required?: boolean;
}

/** A kind for each option of a struct. */
export type OptionKinds<T> = Record<keyof T, OptionKind>;

const isText = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '';

export const TEXT: OptionKind = { wanted: 'a string that is not empty', accepts: isText };
export const MAP: OptionKind = { wanted: 'a map', accepts: isJson };
export const TEXT_MAP: OptionKind = {
  wanted: 'a map of strings',
  accepts: (value) => isJson(value) && Object.values(value).every(isText),
};
export const TEXTS: OptionKind = {
  wanted: 'a list of one or more strings that are not empty',
  accepts: (value) => Array.isArray(value) && value.length > 0 && value.every(isText),
};
export const FLAG: OptionKind = {
  wanted: 'true or false',
  accepts: (value) => typeof value === 'boolean',
};
export const OBJECT_NAME = textLike(
  'the name of a Kubernetes object, in lower case',
  isDnsSubdomain,
);
const COUNT: OptionKind = {
  wanted: 'a whole number, zero or more',
  accepts: (value) => Number.isSafeInteger(value) && (value as number) >= 0,
};

export const SIZED_POOL: OptionKinds<SizedPoolOptions> = {
  overrides: MAP,
  defaultMinNodes: COUNT,
  defaultMaxNodes: COUNT,
};
export const MANAGED_POOL: OptionKinds<ManagedPoolOptions> = {
  ...SIZED_POOL,
  defaultInstanceTypes: TEXTS,
};

export function required(kind: OptionKind): OptionKind {
  return { ...kind, required: true };
}

/** A string that passes a test. */
export function textLike(wanted: string, accepts: (text: string) => boolean): OptionKind {
  return { wanted, accepts: (value) => typeof value === 'string' && accepts(value) };
}

/** A string that matches a pattern. */
export function textMatching(wanted: string, pattern: RegExp): OptionKind {
  return textLike(wanted, (text) => pattern.test(text));
}

/** Returns the options of `Provisioner.<factory>`, or throws all that is wrong with them. */
export function checked<T extends object>(
  factory: string,
  options: T | undefined,
  kinds: OptionKinds<T>,
): T {
  const given: unknown = options ?? {};
  refuse(`Provisioner.${factory}`, ...optionFaults(given, kinds));
  return given as T;
}

function* optionFaults(options: unknown, kinds: Record<string, OptionKind>): Iterable<Fault> {
  if (!isJson(options)) {
    yield { message: `the options are ${quote(options)}`, fix: 'give a map of options' };
    return;
  }
  const names = Object.keys(kinds);
  for (const name of Object.keys(options)) {
    if (names.includes(name)) continue;
    yield {
      message: `there is no option ${quote(name)}${didYouMean(name, names)}`,
      fix: `use ${list(names, 'or')}`,
    };
  }
  for (const [name, kind] of Object.entries(kinds)) {
    const value = options[name];
    const fix = `give ${kind.wanted}`;
    if (value === undefined) {
      if (kind.required) yield { message: `${name} is missing`, fix };
    } else if (!kind.accepts(value)) {
      yield { message: `${name} is ${quote(value)}`, fix };
    }
  }
}
