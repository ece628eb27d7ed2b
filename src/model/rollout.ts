import { scaled } from './budget';
import { Rollout } from './workload';

/** How many replicas a rolling update may have down at once. With none, it needs room to surge. */
export function mayBeUnavailable({ maxSurge, maxUnavailable }: Rollout, replicas: number): number {
  const unavailable = scaled(maxUnavailable, replicas, Math.floor);
  // With no surge, the controller takes one pod down first, whatever maxUnavailable rounds to.
  return scaled(maxSurge, replicas, Math.ceil) === 0 ? Math.max(unavailable, 1) : unavailable;
}
