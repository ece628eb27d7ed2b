import { Duration, Size, SizeRoundingBehavior } from 'cdk8s';
import { IConstruct } from 'constructs';
import { isJson } from '../model/json';
import { Fault, refuse, UserError } from '../model/problem';
import { didYouMean, isTypo } from '../model/spelling';
import { plainTaint, Taint, taintFault } from '../model/taint';
import { list, quote } from '../model/text';
import { Toleration, tolerationFault } from '../model/toleration';

// Checks of what callers pass, for those whom no type checker guards. They go by shape, so that
// values from a second copy of this library or of cdk8s pass.

/** Past this, the taint controller's count of nanoseconds overflows. */
const MOST_SECONDS = 9_223_372_036;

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
    refuse(
      place,
      isJson(taint)
        ? taintFault(taint)
        : {
            message: `${name} holds ${quote(taint)}, which is not a Taint`,
            fix:
              typeof taint === 'string'
                ? `use Taint.parse(${quote(taint)})`
                : 'use Taint.noSchedule(key, value) or Taint.parse(text)',
          },
    );
    return plainTaint(taint);
  });
}

export function tolerationsFrom(place: string, given: readonly Toleration[]): Toleration[] {
  return given.flat().map((toleration) => {
    refuse(
      place,
      isJson(toleration) && toleration.operator !== undefined
        ? tolerationFault(toleration)
        : {
            message: `${quote(toleration)} is not a Toleration`,
            fix: 'use Toleration.of(taint) or Toleration.exists(key)',
          },
    );
    const { key, operator, value, effect, tolerationSeconds } = toleration;
    return { key, operator, value, effect, tolerationSeconds };
  });
}

export function secondsOf(place: string, name: string, duration: Duration): number {
  const seconds =
    typeof duration?.toSeconds === 'function' ? duration.toSeconds({ integral: false }) : undefined;
  if (seconds !== undefined && Number.isInteger(seconds) && seconds <= MOST_SECONDS) return seconds;
  throw UserError.at(place, {
    message:
      seconds === undefined
        ? `${name} is ${quote(duration)}, but must be a Duration`
        : `${name} is ${seconds} s, but must be a whole number of seconds, at most ${MOST_SECONDS}`,
    fix: 'write it like Duration.seconds(300)',
  });
}

export function bytesOf(place: string, name: string, size: Size): bigint {
  const kibibytes =
    typeof size?.toKibibytes === 'function'
      ? size.toKibibytes({ rounding: SizeRoundingBehavior.NONE })
      : 0;
  if (kibibytes > 0 && Number.isFinite(kibibytes)) return BigInt(Math.ceil(kibibytes * 1024));
  throw UserError.at(place, {
    message: `${name} is ${quote(size)}, but must be a Size above zero`,
    fix: 'write it like Size.gibibytes(16)',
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
  return fault && isFraction
    ? {
        ...fault,
        fix: 'Kubernetes hands out whole GPUs; to share one, set gpuResource to a MIG or time-sliced resource',
      }
    : fault;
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
 * @param known the name of each option, and whether it is a flag
 */
export function checkOptions(
  place: string,
  given: object | undefined,
  known: Readonly<Record<string, boolean>>,
): void {
  if (given === undefined) return;
  if (!isJson(given) || isConstruct(given)) {
    throw UserError.at(place, {
      message: `the options are ${describe(given)}, but must be a plain object`,
      fix: 'make one call for each scope',
    });
  }
  refuse(
    place,
    ...Object.entries(given).map(([key, value]): Fault | undefined => {
      if (Object.hasOwn(known, key)) {
        const isBadFlag = known[key] && value !== undefined && typeof value !== 'boolean';
        return isBadFlag
          ? {
              message: `${key} is ${quote(value)}, but must be true or false`,
              fix: 'give a boolean, without quotes',
            }
          : undefined;
      }
      const meant = Object.keys(known).find((name) => !(name in given) && isTypo(key, name));
      return meant === undefined
        ? undefined
        : { message: `there is no option ${quote(key)}`, fix: `spell it ${meant}` };
    }),
  );
}

export function isConstruct(value: any): value is IConstruct {
  return typeof value?.node?.findAll === 'function';
}

/** As `quote`, which would show a construct, or a list of them, as a bare path. */
export function describe(value: unknown): string {
  return isConstruct(value)
    ? `the construct ${value.node.path}`
    : Array.isArray(value) && value.some(isConstruct)
      ? 'a list'
      : quote(value);
}
