import { append } from '../../model/collections';
import { Pool } from '../../model/pool';
import { Taint } from '../../model/taint';
import { isComparison, Toleration } from '../../model/toleration';
import { guardingTaints } from '../../scheduling/intent';

const ANY_KEY = '';

/**
 * Finds pools by a pod's tolerations, so that a rule need not try every pool for every workload.
 *
 * A toleration names a key and a value, a key alone, or neither, and each taint is filed under all
 * three. Effects are ignored, so a look-up may give too many pools, but never too few.
 */
export class TaintIndex {
  private readonly pools = new Map<string, Pool[]>();

  /** @param taintsOf the taints under which to file a pool */
  constructor(pools: Iterable<Pool>, taintsOf: (pool: Pool) => readonly Taint[] = poolTaints) {
    for (const pool of pools) {
      for (const entry of new Set(taintsOf(pool).flatMap(entriesOfTaint))) {
        append(this.pools, entry, pool);
      }
    }
  }

  /** The pools with a taint that one of these tolerations may match. */
  public poolsMatching(tolerations: readonly Toleration[]): Pool[] {
    return tolerations.flatMap((toleration) => this.pools.get(entryOf(toleration)) ?? []);
  }

  /** Whether there is any such pool. */
  public hasMatch(tolerations: readonly Toleration[]): boolean {
    return tolerations.some((toleration) => this.pools.has(entryOf(toleration)));
  }
}

/** The guarding taints of all of a pool's hosts. */
export function poolTaints(pool: Pool): Taint[] {
  return pool.hosts.flatMap(guardingTaints);
}

function entriesOfTaint({ key, value = '' }: Taint): string[] {
  return [`${key}=${value}`, key, ANY_KEY];
}

function entryOf(toleration: Toleration): string {
  const { key, operator, value = '' } = toleration;
  if (!key) return ANY_KEY;
  return operator === 'Exists' || isComparison(toleration) ? key : `${key}=${value}`;
}
