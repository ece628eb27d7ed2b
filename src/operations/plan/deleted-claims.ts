/** A claim that was deleted lasts only as long as a pod mounts it. */
import { Landing } from './types';
import { ClusterPod } from '../../model/cluster-pod';
import { Inventory } from '../../model/inventory';

export function deletedClaimsOf({ namespace, pod }: ClusterPod, { claims }: Inventory): string[] {
  return pod.volumeClaims.filter((name) => claims.get(`${namespace}/${name}`)?.terminating);
}

/** Undefined if the replacement has all its claims. A StatefulSet makes its pods' own again. */
export function landingWithoutClaim(pod: ClusterPod, inventory: Inventory): Landing | undefined {
  const isRemade = (name: string): boolean =>
    pod.owner?.kind === 'StatefulSet' && name.endsWith(`-${pod.name}`);
  const claim = deletedClaimsOf(pod, inventory).find((name) => !isRemade(name));
  if (claim === undefined) return undefined;
  return {
    outcome: 'pending',
    reason: `its claim ${claim} is being deleted`,
    fix: 'create that claim again once it has gone',
  };
}
