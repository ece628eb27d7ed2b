import { Taint } from '../../model/taint';
import { isTransientTaint } from '../../model/well-known';
import { checkTargeting } from '../../scheduling/daemon-set';
import { isSelection } from '../../scheduling/reason';
import { ClassFit, PoolFit, FittedWorkload } from '../../simulation/fit-workloads';

/**
 * The lasting taints that alone keep an agent off some nodes of a pool. Empty where its own
 * selector leaves them out.
 */
export function blockingTaints(fit: PoolFit): Taint[] {
  for (const { reasons } of fit.classes) {
    const taints = reasons.flatMap((reason) =>
      reason.kind === 'taint' && !isTransientTaint(reason.taint) ? [reason.taint] : [],
    );
    if (taints.length > 0 && !reasons.some(isSelection)) return taints;
  }
  return [];
}

/** Whether the controller is known to make a pod for these hosts. */
export function isTargeted({ daemon }: FittedWorkload, { on }: ClassFit): boolean {
  const found = daemon && checkTargeting(daemon, on.hosts[0]);
  return found !== undefined && found.reasons.length === 0 && found.doubts.length === 0;
}
