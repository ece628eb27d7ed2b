import { keyFault, valueFault } from './names';
import { Fault } from './problem';
import { parseInt64, satisfies } from './selector';
import { didYouMean } from './spelling';
import { effectFault, Taint } from './taint';
import { quote } from './text';

/** As Kubernetes stores it. For each string, absent and empty mean the same. */
export interface Toleration {
  readonly key?: string;
  /** `Equal` when absent. */
  readonly operator?: string;
  readonly value?: string;
  readonly effect?: string;
  readonly tolerationSeconds?: number;
}

const COMPARISON_GATE = 'TaintTolerationComparisonOperators';

/** Unlike in a node selector, a plus sign or a leading zero makes a value no number. */
const PLAIN_DECIMAL = /^(0|-?[1-9]\d*)$/;

export function tolerates(toleration: Toleration, taint: Taint): boolean {
  if (toleration.key && toleration.key !== taint.key) return false;
  if (toleration.effect && toleration.effect !== taint.effect) return false;
  if (toleration.operator === 'Exists') return true;
  if (isComparison(toleration)) return isWithinBound(toleration, taint.value);
  const isEqual = !toleration.operator || toleration.operator === 'Equal';
  return isEqual && haveSameValue(toleration, taint);
}

/** Whether it takes the taints whose value is above its own (`Gt`), or below it (`Lt`). */
export function isComparison({ operator }: Toleration): boolean {
  return operator === 'Gt' || operator === 'Lt';
}

function isWithinBound({ operator, value: bound = '' }: Toleration, value = ''): boolean {
  if (!isNumber(bound) || !isNumber(value)) return false;
  return satisfies({ key: '', operator: operator as 'Gt' | 'Lt', values: [bound] }, value);
}

function isNumber(text: string): boolean {
  return PLAIN_DECIMAL.test(text) && parseInt64(text) !== undefined;
}

function haveSameValue(a: { value?: string }, b: { value?: string }): boolean {
  return (a.value ?? '') === (b.value ?? '');
}

/** The first toleration that matches, which is the one that sets an eviction timer. */
export function tolerationFor(
  tolerations: readonly Toleration[],
  taint: Taint,
): Toleration | undefined {
  return tolerations.find((toleration) => tolerates(toleration, taint));
}

export function isTolerated(tolerations: readonly Toleration[], taint: Taint): boolean {
  return tolerationFor(tolerations, taint) !== undefined;
}

/** The narrowest toleration of a taint. */
export function tolerationOf({ key, value, effect }: Taint): Toleration {
  return value ? { key, operator: 'Equal', value, effect } : { key, operator: 'Exists', effect };
}

/** Whether `wide` matches every taint that `narrow` does. Timers play no part. */
export function includes(wide: Toleration, narrow: Toleration): boolean {
  if (wide.key && wide.key !== narrow.key) return false;
  if (wide.effect && wide.effect !== narrow.effect) return false;
  if (wide.operator === 'Exists') return true;
  if (narrow.operator === 'Exists') return false;
  if (isComparison(narrow)) {
    const isAsWide = haveSameValue(wide, narrow) || isWithinBound(wide, narrow.value);
    return wide.operator === narrow.operator && isAsWide;
  }
  return isComparison(wide) ? isWithinBound(wide, narrow.value) : haveSameValue(wide, narrow);
}

/**
 * As `kubectl describe` prints it: `key=value:Effect`, then `op=Exists` and `for 300s` where they
 * apply.
 */
export function formatToleration(toleration: Toleration): string {
  const { key, operator, value, effect, tolerationSeconds } = toleration;
  let taint = key ?? '';
  if (value) taint += `=${value}`;
  if (effect) taint += `:${effect}`;

  const words = taint ? [taint] : [];
  if (operator === 'Exists' || isComparison(toleration)) words.push(`op=${operator}`);
  if (tolerationSeconds !== undefined) words.push(`for ${tolerationSeconds}s`);
  return words.join(' ');
}

/** One line of YAML to paste under `tolerations`. */
export function tolerationYaml(toleration: Toleration): string {
  const { key, operator, value, effect, tolerationSeconds } = toleration;
  const fields = [
    key && `key: ${JSON.stringify(key)}`,
    operator && `operator: ${operator}`,
    value && `value: ${JSON.stringify(value)}`,
    effect && `effect: ${effect}`,
    tolerationSeconds !== undefined && `tolerationSeconds: ${tolerationSeconds}`,
  ];
  return `{${fields.filter(Boolean).join(', ')}}`;
}

/** Why the API server would refuse a toleration. */
export function tolerationFault(toleration: Toleration): Fault | undefined {
  const fault = operatorFault(toleration) ?? syntaxFault(toleration) ?? timerFault(toleration);
  return fault ?? gateFault(toleration);
}

function gateFault(toleration: Toleration): Fault | undefined {
  if (!isComparison(toleration)) return undefined;
  return {
    message:
      `the operator ${toleration.operator} needs Kubernetes 1.35 or later, ` +
      `with the feature gate ${COMPARISON_GATE}, which is off by default`,
    fix: 'use Equal with each value, or Exists, unless your cluster has that gate on',
    gate: COMPARISON_GATE,
  };
}

function operatorFault(toleration: Toleration): Fault | undefined {
  const { key, operator, value } = toleration;
  if (operator && operator !== 'Equal' && operator !== 'Exists' && !isComparison(toleration)) {
    const hint = didYouMean(operator, ['Equal', 'Exists']);
    return {
      message: `the operator ${quote(operator)} is not Equal or Exists${hint}`,
      fix: 'use Equal with a value, or Exists without one',
    };
  }
  if (!key && operator !== 'Exists') {
    return {
      message: 'a toleration without a key must have the operator Exists',
      fix: 'give the key of the taint to tolerate',
    };
  }
  if (operator === 'Exists' && value) {
    return {
      message: `the operator Exists takes no value, but has ${quote(value)}`,
      fix: 'use the operator Equal, or remove the value',
    };
  }
  return undefined;
}

function syntaxFault(toleration: Toleration): Fault | undefined {
  const { key, effect } = toleration;
  const badKey = key ? keyFault('toleration key', key) : undefined;
  const badEffect = effect ? effectFault(effect) : undefined;
  return badKey ?? tolerationValueFault(toleration) ?? badEffect;
}

function tolerationValueFault(toleration: Toleration): Fault | undefined {
  const { operator, value = '' } = toleration;
  if (!isComparison(toleration)) return valueFault('toleration value', value);
  if (isNumber(value)) return undefined;
  return {
    message: `the operator ${operator} takes a whole number, but has ${quote(value)}`,
    fix: 'write plain digits, with no leading zero',
  };
}

function timerFault({ effect, tolerationSeconds }: Toleration): Fault | undefined {
  if (tolerationSeconds === undefined || effect === 'NoExecute') return undefined;
  return {
    message:
      `a timer (${tolerationSeconds} s) needs the effect NoExecute, ` +
      `but the effect is ${effect || 'not set'}`,
    fix: 'set the effect to NoExecute, the only one that evicts, or remove the timer',
  };
}
