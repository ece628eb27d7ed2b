import { Fit, isSelection, Reason, Verdict } from './reason';
import { sumBy } from '../model/collections';
import { Host } from '../model/host';

// A host that the pod chose is nearer than any that it did not, and nearest if it only lacks room.
// Asking for a device is a way of choosing nodes too.
export const STEPS = { room: 1, refusal: 2, device: 5, choice: 10 };

/** Less than any step, so that the verdict only breaks ties. */
const TIE_BREAK: Record<Verdict, number> = { yes: 0, unknown: 0.1, no: 0.2 };

/** Of hosts that a pod misses alike, it was meant for one whose taints it tolerates. */
export const TOLERATED_BONUS = 0.5;

/** How far a pod is from running on a host. Lower is nearer. */
export function distance({ verdict, reasons }: Fit): number {
  return sumBy(reasons, stepsOf) + TIE_BREAK[verdict];
}

/** Orders the hosts that a pod misses. Lower is more likely the one that it was meant for. */
export function missRank(fit: Fit, host: Host): number {
  const isTolerated = host.taints.length > 0 && !fit.reasons.some(({ kind }) => kind === 'taint');
  return Math.max(sumBy(fit.reasons, stepsOf) - (isTolerated ? TOLERATED_BONUS : 0), 0);
}

function stepsOf(reason: Reason): number {
  if (reason.kind === 'resource') return reason.allocatable === 0n ? STEPS.device : STEPS.room;
  if (reason.kind === 'host-port' || reason.kind === 'volume-limit') return STEPS.room;
  return isSelection(reason) ? STEPS.choice : STEPS.refusal;
}
