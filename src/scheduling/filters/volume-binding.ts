import { checkNodeAffinity } from './node-affinity';
import { Host } from '../../model/host';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { intersectTerms, Term } from '../../model/selector';
import { Doubt, isSelection, Objections } from '../reason';

/** The nodes that can reach the volume bound to a claim. */
export interface VolumeReach {
  readonly claim: string;
  readonly terms: readonly Term[];
  /** The terms come from the volume's zone and region labels, and not from its node affinity. */
  readonly byZoneLabel?: boolean;
}

/** Far above what real volumes need. Past it, a pool's volumes are a doubt. */
const MOST_JOINT_TERMS = 256;

/**
 * What a pod's bound volumes ask of a node, in the order of the scheduler's filters. Any other
 * claim is a doubt.
 */
export function volumeReaches(pod: Pod, inventory: Inventory, doubts: Doubt[]): VolumeReach[] {
  const byAffinity: VolumeReach[] = [];
  const byLabel: VolumeReach[] = [];
  for (const name of pod.claimTemplates) doubts.push({ kind: 'volume-claim', name });
  for (const name of pod.volumeClaims) {
    const claim = inventory.claims.get(`${pod.namespace}/${name}`);
    const volume =
      claim?.volumeName === undefined ? undefined : inventory.volumes.get(claim.volumeName);
    if (!volume || claim?.singlePod) doubts.push({ kind: 'volume-claim', name });
    if (volume?.nodeTerms) byAffinity.push({ claim: name, terms: volume.nodeTerms });
    if (volume?.zoneTerms) {
      byLabel.push({ claim: name, terms: volume.zoneTerms, byZoneLabel: true });
    }
  }
  return byAffinity.concat(byLabel);
}

/** Adds the volumes that a host cannot reach. */
export function checkVolumes(
  pod: Pod,
  volumes: readonly VolumeReach[],
  host: Host,
  into: Objections,
): void {
  // A pool may offer the pod's zone and each volume's, but one node has to be in them all.
  let joint = host.open && !into.reasons.some(isSelection) ? pod : undefined;
  for (const { claim, terms, byZoneLabel } of volumes) {
    const requiredTerms = joint?.requiredTerms ? intersectTerms(joint.requiredTerms, terms) : terms;
    const reach: Objections = { reasons: [], doubts: [] };
    checkNodeAffinity({ nodeSelector: joint?.nodeSelector ?? [], requiredTerms }, host, reach);
    if (reach.reasons.length > 0) {
      into.reasons.push(
        byZoneLabel ? { kind: 'volume', claim, byZoneLabel } : { kind: 'volume', claim },
      );
    } else if (reach.doubts.length > 0 || requiredTerms.length > MOST_JOINT_TERMS) {
      into.doubts.push({ kind: 'volume-claim', name: claim });
    }
    if (joint && reach.reasons.length === 0 && requiredTerms.length <= MOST_JOINT_TERMS) {
      joint = { ...joint, requiredTerms };
    }
  }
}
