import { Node } from './host';
import { Pool } from './pool';
import { Taint, taintSlot } from './taint';
import { looksLikeStartupTaint, TAINT_KEY } from './well-known';

/** The cluster autoscaler and Karpenter both give up on a node after this long. */
export const STARTUP_MINUTES = 15;

const REGISTRATION_KEYS: readonly string[] = [
  TAINT_KEY.uninitialized,
  'karpenter.sh/unregistered',
  'node.cluster.x-k8s.io/uninitialized',
];

/** Whether a node is young enough to be still starting. One of unknown age is not. */
export function isNewNode({ createdAt = '' }: Node, now: number): boolean {
  return now - Date.parse(createdAt) < STARTUP_MINUTES * 60_000;
}

/** Whether a node is born with this taint, for an agent or a controller to remove. */
export function isStartupTaint(taint: Taint, { declared }: Pool): boolean {
  const isIn = (taints: readonly Taint[] = []): boolean =>
    taints.some((other) => taintSlot(other) === taintSlot(taint));
  return (
    isIn(declared?.startupTaints) ||
    (!isIn(declared?.taints) &&
      (looksLikeStartupTaint(taint) || REGISTRATION_KEYS.includes(taint.key)))
  );
}
