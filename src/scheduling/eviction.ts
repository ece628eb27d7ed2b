import { Taint } from '../model/taint';
import { Toleration, tolerationFor } from '../model/toleration';

export interface Eviction {
  /** Zero is at once. */
  readonly afterSeconds: number;
  /** The taint that sets the time. */
  readonly taint: Taint;
}

/** When the taint controller deletes a pod from a node with these taints. Undefined is never. */
export function evictionOf(
  tolerations: readonly Toleration[],
  taints: readonly Taint[],
): Eviction | undefined {
  let soonest: Eviction | undefined;
  for (const taint of taints) {
    if (taint.effect !== 'NoExecute') continue;
    const toleration = tolerationFor(tolerations, taint);
    if (!toleration) return { afterSeconds: 0, taint };

    const seconds = toleration.tolerationSeconds ?? Infinity;
    if (seconds < (soonest?.afterSeconds ?? Infinity)) {
      // A negative time means at once.
      soonest = { afterSeconds: Math.max(seconds, 0), taint };
    }
  }
  return soonest;
}
