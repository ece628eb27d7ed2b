import { Taint } from '../../model/taint';
import { isTransientTaint } from '../../model/well-known';
import { isSelection, taintsIn } from '../../scheduling/reason';
import { PoolFit } from '../../simulation/fit-workloads';

/**
 * The lasting taints that alone keep an agent off some nodes of a pool. Empty where its own
 * selector leaves them out.
 */
export function blockingTaints(fit: PoolFit): Taint[] {
  for (const { reasons } of fit.classes) {
    const taints = taintsIn(reasons).filter((taint) => !isTransientTaint(taint));
    if (taints.length > 0 && !reasons.some(isSelection)) return taints;
  }
  return [];
}
