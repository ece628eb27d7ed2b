import { Taint } from '../../model/taint';
import { isPassingTaint } from '../../model/well-known';
import { checkTargeting } from '../../scheduling/daemon-set';
import { isSelection } from '../../scheduling/reason';
import { ClassFit, PoolFit, Surveyed } from '../../scheduling/survey';

/** The lasting taints that alone keep an agent off some nodes of a pool. Empty where its own selector leaves them out. */
export function blockingTaints(fit: PoolFit): Taint[] {
  for (const { reasons } of fit.classes) {
    const taints = reasons.flatMap((reason) =>
      reason.kind === 'taint' && !isPassingTaint(reason.taint) ? [reason.taint] : [],
    );
    if (taints.length > 0 && !reasons.some(isSelection)) return taints;
  }
  return [];
}

/** Whether the controller is known to make a pod for these hosts. */
export function isTargeted({ daemon }: Surveyed, { on }: ClassFit): boolean {
  const found = daemon && checkTargeting(daemon, on.hosts[0]);
  return found !== undefined && found.reasons.length === 0 && found.doubts.length === 0;
}
