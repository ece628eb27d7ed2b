import { Node } from './host';
import { Pool } from './pool';
import { Taint, taintSlot } from './taint';
import { looksLikeStartupTaint, TAINT_KEY } from './well-known';

/** The cluster autoscaler and Karpenter both give up on a node after this long. */
export const STARTUP_MINUTES = 15;

/** A node has these until a controller has finished setting it up. */
const REGISTRATION_KEYS: readonly string[] = [
  TAINT_KEY.uninitialized,
  'karpenter.sh/unregistered',
  'node.cluster.x-k8s.io/uninitialized',
];

/** Whether a node is young enough to be still starting. One of unknown age is not. */
export function isNewNode({ createdAt }: Node, now: number): boolean {
  if (createdAt === undefined) return false;
  const ageInMinutes = (now - Date.parse(createdAt)) / 60_000;
  return ageInMinutes < STARTUP_MINUTES;
}

/** Whether a node is born with this taint, for an agent or a controller to remove. */
export function isStartupTaint(taint: Taint, { declared }: Pool): boolean {
  if (hasKeyAndEffect(declared?.startupTaints, taint)) return true;
  // A pool that declares it as lasting is believed, whatever the key looks like.
  if (hasKeyAndEffect(declared?.taints, taint)) return false;
  return looksLikeStartupTaint(taint) || REGISTRATION_KEYS.includes(taint.key);
}

function hasKeyAndEffect(taints: readonly Taint[] | undefined, taint: Taint): boolean {
  return (taints ?? []).some((other) => taintSlot(other) === taintSlot(taint));
}
