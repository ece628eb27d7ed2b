import { keyFault, valueFault } from './names';
import { Fault } from './problem';
import { nearestWord } from './spelling';
import { quote } from './text';

export const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;
export type Effect = (typeof EFFECTS)[number];

export interface Taint {
  readonly key: string;
  /** Absent and empty mean the same. */
  readonly value?: string;
  readonly effect: Effect;
}

/** Whether the taint keeps new pods out, rather than only discouraging them. */
export function isHard(taint: Taint): boolean {
  return taint.effect !== 'PreferNoSchedule';
}

/** kubectl's spelling: `key=value:Effect`, or `key:Effect` without a value. */
export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

/** `key:Effect`. A node holds at most one taint for each. */
export function taintSlot({ key, effect }: Taint): string {
  return `${key}:${effect}`;
}

export function sameTaint(a: Taint, b: Taint): boolean {
  return a.key === b.key && a.effect === b.effect && (a.value ?? '') === (b.value ?? '');
}

/** A taint as Kubernetes writes it, with no empty value. */
export function plainTaint({ key, value, effect }: Taint): Taint {
  return value ? { key, value, effect } : { key, effect };
}

/** Reads kubectl's spelling: `k=v:Effect`, `k=:Effect` or `k:Effect`. */
export function parseTaint(text: unknown): Taint | Fault {
  const match = typeof text === 'string' ? /^([^=:]*)(?:=([^=:]*))?:([^:]*)$/.exec(text) : null;
  if (!match) {
    return {
      message: `${quote(text)} is not a taint`,
      fix: 'write key=value:Effect or key:Effect, such as dedicated=gpu:NoSchedule',
    };
  }
  const [, key, value, effect] = match;
  const taint = { key, value, effect: effect as Effect };
  return taintFault(taint) ?? plainTaint(taint);
}

export function taintFault(taint: {
  key?: unknown;
  value?: unknown;
  effect?: unknown;
}): Fault | undefined {
  return (
    keyFault('taint key', taint.key) ??
    valueFault('taint value', taint.value ?? '') ??
    effectFault(taint.effect)
  );
}

export function effectFault(effect: unknown): Fault | undefined {
  if (EFFECTS.includes(effect as Effect)) return undefined;
  const message = `the effect ${quote(effect)} is not one of ${EFFECTS.join(', ')}`;
  const meant = typeof effect === 'string' ? nearestWord(effect, EFFECTS) : undefined;
  if (meant) return { message, fix: `spell it ${meant}` };
  return { message, fix: 'use NoSchedule to keep pods out, or NoExecute to evict them too' };
}
