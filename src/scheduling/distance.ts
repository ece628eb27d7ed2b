import { AdmittedPod } from './admission/admit';
import { isUndecided } from './filters/node-affinity';
import { Fit, isSelection, Reason } from './reason';
import { Host } from '../model/host';
import { satisfies, Selector } from '../model/selector';
import { isTolerated } from '../model/toleration';

// A host that the pod chose is nearer than any that it did not, and nearest if it only lacks room.
// Asking for a device is a way of choosing nodes too.
const STEPS = { room: 1, refusal: 2, device: 5, choice: 10 };

/** How far a pod is from running on a host. Lower is nearer. */
export function distance({ verdict, reasons }: Fit): number {
  return reasons.reduce(
    (sum, reason) => sum + stepsOf(reason),
    verdict === 'yes' ? 0 : verdict === 'unknown' ? 0.1 : 0.2,
  );
}

/** Of hosts that a pod misses alike, it was meant for one whose taints it tolerates. */
const WELCOME = 0.5;

/** Orders the hosts that a pod misses. Lower is more likely the one that it was meant for. */
export function missRank(fit: Fit, host: Host): number {
  const isWelcome = host.taints.length > 0 && !fit.reasons.some(({ kind }) => kind === 'taint');
  return Math.max(Math.floor(distance(fit)) - (isWelcome ? WELCOME : 0), 0);
}

/**
 * A quick lower bound on `missRank`, from plain taints and labels alone. Above zero, the verdict is
 * a certain no. Most pods are refused by most pools in one of these two ways, and never need the
 * full answer there.
 */
export function leastRank({ pod, doubts, refusals }: AdmittedPod, host: Host): number {
  if (doubts.length > 0 || refusals.length > 0 || pod.nodeName !== undefined) return 0;
  let sum = 0;
  for (let i = 0; i < host.taints.length; i++) {
    if (
      host.taints[i].effect !== 'PreferNoSchedule' &&
      !isTolerated(pod.tolerations, host.taints[i])
    ) {
      sum += STEPS.refusal;
    }
  }
  const welcome = sum === 0 && host.taints.length > 0 ? WELCOME : 0;
  sum += STEPS.choice * plainMisses(pod.nodeSelector, host);
  // A term that the scheduler cannot read is one reason, however many of its labels are missing.
  const terms = pod.requiredTerms;
  if (terms?.length === 1 && plainMisses(terms[0].matchExpressions, host) > 0) sum += STEPS.choice;
  return sum > 0 ? sum - welcome : 0;
}

function stepsOf(reason: Reason): number {
  if (reason.kind === 'resource') return reason.allocatable === 0n ? STEPS.device : STEPS.room;
  return isSelection(reason)
    ? STEPS.choice
    : reason.kind === 'host-port'
      ? STEPS.room
      : STEPS.refusal;
}

function plainMisses(selector: Selector, { labels, open }: Host): number {
  let misses = 0;
  for (let i = 0; i < selector.length; i++) {
    const { key } = selector[i];
    const value = labels.get(key);
    const isKnown = value !== undefined || !open || !isUndecided(key, open);
    if (isKnown && !satisfies(selector[i], value)) misses++;
  }
  return misses;
}
