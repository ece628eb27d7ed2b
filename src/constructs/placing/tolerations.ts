import { listAt, put } from './json-edits';
import { compareText } from '../../model/collections';
import { Json } from '../../model/json';
import { UserError } from '../../model/problem';
import { Taint } from '../../model/taint';
import { formatToleration, includes, Toleration, tolerationOf } from '../../model/toleration';
import { PoolRecord } from '../records';

/**
 * What gets a pod into a pool. Platforms disagree on the value of the GPU taint, so the standard
 * one is matched by key.
 */
export function poolToleration({ gpuResource }: PoolRecord, taint: Taint): Toleration {
  const isStandardGpuTaint = taint.key === gpuResource && taint.value === 'present';
  return tolerationOf(isStandardGpuTaint ? { ...taint, value: undefined } : taint);
}

export function poolTolerations(pool: PoolRecord, evictAfterSeconds?: number): Toleration[] {
  return pool.declared.taints.map((taint) => ({
    ...poolToleration(pool, taint),
    tolerationSeconds: taint.effect === 'NoExecute' ? evictAfterSeconds : undefined,
  }));
}

/**
 * Appends ours after the user's own, whose order sets the eviction timer. Ours have one order
 * whatever the order of the calls, with timers first so that none of ours hides one.
 */
export function addTolerations(place: string, spec: Json, ours: readonly Toleration[]): void {
  const timed = ours.filter(isTimed).sort(byText);
  refuseTwoTimers(place, timed);
  const lasting = widest(ours.filter((toleration) => !isTimed(toleration))).sort(byText);

  const own: Toleration[] = listAt(place, spec, 'tolerations');
  const added: Toleration[] = [];
  for (const toleration of [...timed, ...lasting]) {
    const isNeedless = [...own, ...added].some((earlier) => makesNeedless(earlier, toleration));
    if (!isNeedless) added.push(toleration);
  }
  if (added.length === 0) return;
  // `put` sorts the keys of what it is given, and the user's own must stay as they are.
  put(spec, 'tolerations', added);
  spec.tolerations.unshift(...own);
}

function refuseTwoTimers(place: string, timed: readonly Toleration[]): void {
  for (const [index, first] of timed.entries()) {
    const second = timed.slice(index + 1).find((other) => timersConflict(first, other));
    if (!second) continue;
    const both = `"${formatToleration(first)}" and "${formatToleration(second)}"`;
    throw UserError.at(place, {
      message: `has two timers for one taint, ${both}, and only the first would count`,
      fix: 'keep one of them',
    });
  }
}

function timersConflict(a: Toleration, b: Toleration): boolean {
  return a.tolerationSeconds !== b.tolerationSeconds && (includes(a, b) || includes(b, a));
}

/** Without those that match only a part of what another does. */
function widest(tolerations: readonly Toleration[]): Toleration[] {
  const isWider = (a: Toleration, b: Toleration): boolean => includes(a, b) && !includes(b, a);
  return tolerations.filter((each) => !tolerations.some((other) => isWider(other, each)));
}

function makesNeedless(earlier: Toleration, toleration: Toleration): boolean {
  if (!includes(earlier, toleration)) return false;
  return !isTimed(toleration) || earlier.tolerationSeconds === toleration.tolerationSeconds;
}

function isTimed({ tolerationSeconds }: Toleration): boolean {
  return tolerationSeconds !== undefined;
}

function byText(a: Toleration, b: Toleration): number {
  return compareText(formatToleration(a), formatToleration(b));
}
