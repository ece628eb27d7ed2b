import { keyFault, valueFault } from './names';
import { Fault } from './problem';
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

export function tolerates(toleration: Toleration, taint: Taint): boolean {
  if (toleration.key && toleration.key !== taint.key) return false;
  if (toleration.effect && toleration.effect !== taint.effect) return false;
  if (toleration.operator === 'Exists') return true;
  return (
    (toleration.operator || 'Equal') === 'Equal' && (toleration.value ?? '') === (taint.value ?? '')
  );
}

/** The first toleration that matches, which is the one that sets an eviction timer. */
export function tolerationFor(
  tolerations: readonly Toleration[],
  taint: Taint,
): Toleration | undefined {
  // Indexed, as this is the engine's innermost loop and an iterator costs more than the match.
  for (let i = 0; i < tolerations.length; i++) {
    if (tolerates(tolerations[i], taint)) return tolerations[i];
  }
  return undefined;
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
  return (
    wide.operator === 'Exists' ||
    (narrow.operator !== 'Exists' && (wide.value ?? '') === (narrow.value ?? ''))
  );
}

/**
 * As `kubectl describe` prints it: `key=value:Effect`, then `op=Exists` and `for 300s` where they
 * apply.
 */
export function formatToleration({
  key,
  operator,
  value,
  effect,
  tolerationSeconds,
}: Toleration): string {
  return [
    `${key ?? ''}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}`,
    operator === 'Exists' ? 'op=Exists' : '',
    tolerationSeconds === undefined ? '' : `for ${tolerationSeconds}s`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** One line of YAML to paste under `tolerations`. */
export function tolerationYaml({
  key,
  operator,
  value,
  effect,
  tolerationSeconds,
}: Toleration): string {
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
export function tolerationFault({
  key,
  operator,
  value,
  effect,
  tolerationSeconds,
}: Toleration): Fault | undefined {
  if (operator && operator !== 'Equal' && operator !== 'Exists') {
    return {
      message: `the operator ${quote(operator)} is not Equal or Exists${didYouMean(operator, ['Equal', 'Exists'])}`,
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
  const fault =
    (key ? keyFault('toleration key', key) : undefined) ??
    valueFault('toleration value', value ?? '') ??
    (effect ? effectFault(effect) : undefined);
  if (fault || tolerationSeconds === undefined || effect === 'NoExecute') return fault;
  return {
    message: `a timer (${tolerationSeconds} s) needs the effect NoExecute, but the effect is ${effect || 'not set'}`,
    fix: 'set the effect to NoExecute, the only one that evicts, or remove the timer',
  };
}
