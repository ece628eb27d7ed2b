import { Duration, Size, SizeRoundingBehavior } from 'cdk8s';
import { IConstruct } from 'constructs';
import { isJson, Json } from '../model/json';
import { Fault, refuse, UserError } from '../model/problem';
import { didYouMean, isTypo } from '../model/spelling';
import { plainTaint, Taint, taintFault } from '../model/taint';
import { list, quote } from '../model/text';
import { isToken, tokenFault } from '../model/tokens';
import { Toleration, tolerationFault } from '../model/toleration';

// Checks of what callers pass, for those whom no type checker guards. They go by shape, so that
// values from a second copy of this library or of cdk8s pass.

/** Past this, the taint controller's count of nanoseconds overflows. */
const MOST_SECONDS = 9_223_372_036;

/** Each option of a call, and whether it must be a boolean. The compiler refuses a gap. */
export type OptionKinds<Options> = Readonly<Record<keyof Options, 'flag' | 'value'>>;

/** Reads an argument that may be left out. */
export function optional<T, R>(given: T | undefined, read: (given: T) => R): R | undefined {
  return given === undefined ? undefined : read(given);
}

export function listFrom<T>(
  place: string,
  name: string,
  given: readonly T[] | undefined,
): readonly T[] {
  if (given === undefined || Array.isArray(given)) return given ?? [];
  throw UserError.at(place, {
    message: `${name} is ${quote(given)}, but must be a list`,
    fix: 'put it in [ ]',
  });
}

export function taintsFrom(
  place: string,
  name: string,
  given: readonly Taint[] | undefined,
): Taint[] {
  return listFrom(place, name, given).map((taint) => {
    refuse(place, isJson(taint) ? taintFault(taint) : notATaint(name, taint));
    return plainTaint(taint);
  });
}

function notATaint(name: string, given: unknown): Fault {
  const message = `${name} holds ${quote(given)}, which is not a Taint`;
  if (typeof given === 'string') return { message, fix: `use Taint.parse(${quote(given)})` };
  return { message, fix: 'use Taint.noSchedule(key, value) or Taint.parse(text)' };
}

export function tolerationsFrom(place: string, given: readonly Toleration[]): Toleration[] {
  return given.flat().map((toleration) => {
    if (!isJson(toleration) || toleration.operator === undefined) {
      throw UserError.at(place, {
        message: `${quote(toleration)} is not a Toleration`,
        fix: 'use Toleration.of(taint) or Toleration.exists(key)',
      });
    }
    refuse(place, givenTolerationFault(toleration));
    const { key, operator, value, effect, tolerationSeconds } = toleration;
    return { key, operator, value, effect, tolerationSeconds };
  });
}

/** Its value may be a token, which goes to the manifest as it is. */
export function givenTolerationFault(toleration: Toleration): Fault | undefined {
  const { value } = toleration;
  return tolerationFault({ ...toleration, value: isToken(value) ? 'token' : value });
}

export function secondsOf(place: string, name: string, duration: Duration): number {
  const fix = 'write it like Duration.seconds(300)';
  if (typeof duration?.toSeconds !== 'function') {
    const message = `${name} is ${quote(duration)}, but must be a Duration`;
    throw UserError.at(place, { message, fix });
  }
  const seconds = duration.toSeconds({ integral: false });
  if (Number.isInteger(seconds) && seconds <= MOST_SECONDS) return seconds;
  const allowed = `a whole number of seconds, at most ${MOST_SECONDS}`;
  throw UserError.at(place, { message: `${name} is ${seconds} s, but must be ${allowed}`, fix });
}

export function bytesOf(place: string, name: string, size: Size): bigint {
  const isSize = typeof size?.toKibibytes === 'function';
  const kibibytes = isSize ? size.toKibibytes({ rounding: SizeRoundingBehavior.NONE }) : 0;
  if (kibibytes > 0 && Number.isFinite(kibibytes)) return BigInt(Math.ceil(kibibytes * 1024));
  throw UserError.at(place, {
    message: `${name} is ${quote(size)}, but must be a Size above zero`,
    fix: 'write it like Size.gibibytes(16)',
  });
}

/** The clouds sell disks in whole GiB. */
export function gibibytesOf(place: string, name: string, size: Size): number {
  const gibibytes = Number(bytesOf(place, name, size)) / 2 ** 30;
  if (Number.isSafeInteger(gibibytes)) return gibibytes;
  throw UserError.at(place, {
    message: `${name} is ${gibibytes} GiB, but must be a whole number of GiB`,
    fix: `write it like Size.gibibytes(${Math.ceil(gibibytes)})`,
  });
}

/** Undefined passes. */
export function wholeNumberFault(
  name: string,
  value: number | undefined,
  least: number,
  most: number = Infinity,
): Fault | undefined {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least && value <= most)) {
    return undefined;
  }
  if (isToken(value)) return tokenFault(name, value);
  const range = most === Infinity ? `${least} or more` : `from ${least} to ${most}`;
  return {
    message: `${name} is ${quote(value)}, but must be a whole number, ${range}`,
    fix: `give a whole number, ${range}`,
  };
}

export function gpuCountFault(
  name: string,
  value: number | undefined,
  least: number,
): Fault | undefined {
  const fault = wholeNumberFault(name, value, least);
  const isFraction = typeof value === 'number' && value > 0 && !Number.isInteger(value);
  if (!fault || !isFraction) return fault;
  return {
    message: fault.message,
    fix:
      'Kubernetes hands out whole GPUs; ' +
      'to share one, set gpuResource to a MIG or time-sliced resource',
  };
}

/** Undefined passes. */
export function choiceFault(
  name: string,
  value: string | undefined,
  allowed: readonly string[],
): Fault | undefined {
  if (value === undefined || allowed.includes(value)) return undefined;
  return {
    message: `${name} is ${quote(value)}${didYouMean(value, allowed)}`,
    fix: `use ${list(allowed, 'or')}`,
  };
}

/**
 * Refuses a misspelt option, and a flag that is not a boolean: `'false'` from the environment would
 * count as true. Other unknown keys pass, since a subclass may hand its own props on.
 */
export function checkOptions(
  place: string,
  given: object | undefined,
  known: OptionKinds<Json>,
): void {
  if (given === undefined) return;
  if (!isJson(given) || isConstruct(given)) {
    throw UserError.at(place, {
      message: `the options are ${describe(given)}, but must be a plain object`,
      fix: 'make one call for each scope',
    });
  }
  const unset = Object.keys(known).filter((name) => !(name in given));
  const faults = Object.entries(given).map(([key, value]) => {
    if (!Object.hasOwn(known, key)) return typoFault(key, unset);
    return known[key] === 'flag' ? flagFault(key, value) : undefined;
  });
  refuse(place, ...faults);
}

function typoFault(key: string, candidates: readonly string[]): Fault | undefined {
  const meant = candidates.find((name) => isTypo(key, name));
  if (meant === undefined) return undefined;
  return { message: `there is no option ${quote(key)}`, fix: `spell it ${meant}` };
}

function flagFault(key: string, value: unknown): Fault | undefined {
  if (value === undefined || typeof value === 'boolean') return undefined;
  return {
    message: `${key} is ${quote(value)}, but must be true or false`,
    fix: 'give a boolean, without quotes',
  };
}

export function isConstruct(value: any): value is IConstruct {
  return typeof value?.node?.findAll === 'function';
}

/** As `quote`, which would show a construct, or a list of them, as a bare path. */
export function describe(value: unknown): string {
  if (isConstruct(value)) return `the construct ${value.node.path}`;
  if (Array.isArray(value) && value.some(isConstruct)) return 'a list';
  return quote(value);
}
