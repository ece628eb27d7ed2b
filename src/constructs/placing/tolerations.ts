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
  return tolerationOf(
    taint.key === gpuResource && taint.value === 'present' ? { ...taint, value: undefined } : taint,
  );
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
  for (const [index, a] of timed.entries()) {
    const b = timed
      .slice(index + 1)
      .find(
        (other) =>
          other.tolerationSeconds !== a.tolerationSeconds &&
          (includes(a, other) || includes(other, a)),
      );
    if (b) {
      throw UserError.at(place, {
        message: `has two timers for one taint, "${formatToleration(a)}" and "${formatToleration(b)}", and only the first would count`,
        fix: 'keep one of them',
      });
    }
  }

  const own: Toleration[] = listAt(place, spec, 'tolerations');
  const lasting = ours.filter((toleration) => !isTimed(toleration));
  const widest = lasting.filter(
    (toleration) =>
      !lasting.some((other) => includes(other, toleration) && !includes(toleration, other)),
  );
  const all = [...own];
  for (const toleration of [...timed, ...widest.sort(byText)]) {
    const isCovered = all.some(
      (other) =>
        includes(other, toleration) &&
        (!isTimed(toleration) || other.tolerationSeconds === toleration.tolerationSeconds),
    );
    if (!isCovered) all.push(toleration);
  }
  if (all.length === own.length) return;
  put(spec, 'tolerations', all.slice(own.length));
  spec.tolerations.unshift(...own);
}

function isTimed({ tolerationSeconds }: Toleration): boolean {
  return tolerationSeconds !== undefined;
}

function byText(a: Toleration, b: Toleration): number {
  return compareText(formatToleration(a), formatToleration(b));
}
