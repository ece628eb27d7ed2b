/** A StatefulSet's pods share a template, but each is tied to the volumes of its own ordinal. */
import { AdmittedPod } from './admission/admit';
import { volumeAffinities, VolumeAffinity } from './filters/volume-binding';
import { Doubt } from './reason';
import { uniqueBy } from '../model/collections';
import { modelText } from '../model/demands';
import { Inventory } from '../model/inventory';
import { intersectTerms } from '../model/selector';
import { Workload } from '../model/workload';

/** Far above any real StatefulSet. Past it, the claims stay a doubt. */
const MOST_ORDINALS = 10_000;

export interface BoundReplica {
  /** The pod's name. */
  readonly name: string;
  /** What the volumes of its own claims ask of a node. */
  readonly ownVolumes: readonly VolumeAffinity[];
  /** Those, and the volumes that every pod of the template mounts. */
  readonly volumes: readonly VolumeAffinity[];
}

/**
 * Adds the pods whose volumes are bound. When all are, the template may go wherever one of them
 * can, and its claims are no longer in doubt.
 */
export function withBoundReplicas<T extends AdmittedPod>(
  admitted: T,
  workload: Workload,
  inventory: Inventory,
): T & { boundReplicas?: BoundReplica[] } {
  if (inventory.volumes.size === 0) return admitted;
  const { start, claimTemplates } = workload.ordinals!;
  const isBound = (claim: string): boolean => {
    const volumeName = inventory.claims.get(`${workload.namespace}/${claim}`)?.volumeName;
    return volumeName !== undefined && inventory.volumes.has(volumeName);
  };

  const boundReplicas: BoundReplica[] = [];
  let whollyBound = 0;
  for (let index = 0; index < Math.min(workload.replicas, MOST_ORDINALS); index++) {
    const name = `${workload.name}-${start + index}`;
    const volumeClaims = claimTemplates.map((template) => `${template}-${name}`).filter(isBound);
    if (volumeClaims.length === claimTemplates.length) whollyBound++;
    if (volumeClaims.length === 0) continue;
    const pod = { ...admitted.pod, volumeClaims, claimTemplates: [] };
    const ownVolumes = volumeAffinities(pod, inventory, []);
    boundReplicas.push({ name, ownVolumes, volumes: [...admitted.volumes, ...ownVolumes] });
  }
  if (whollyBound === 0 || whollyBound < workload.replicas) return { ...admitted, boundReplicas };

  const isSettled = (doubt: Doubt): boolean =>
    doubt.kind === 'volume-claim' && claimTemplates.includes(doubt.name);
  return {
    ...admitted,
    boundReplicas,
    doubts: admitted.doubts.filter((doubt) => !isSettled(doubt)),
    volumes: [...admitted.volumes, ...reachOfAny(boundReplicas)],
  };
}

/** The nodes that can reach the volumes of at least one of the pods. */
function reachOfAny(replicas: readonly BoundReplica[]): VolumeAffinity[] {
  if (replicas.some(({ ownVolumes }) => ownVolumes.length === 0)) return [];
  const terms = replicas.flatMap(({ ownVolumes }) =>
    ownVolumes.map((volume) => volume.terms).reduce(intersectTerms),
  );
  return [{ ...replicas[0].ownVolumes[0], terms: uniqueBy(terms, modelText) }];
}
