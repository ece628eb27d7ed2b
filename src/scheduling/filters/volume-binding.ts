import { nodeAffinityObjections } from './node-affinity';
import { Host } from '../../model/host';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { intersectTerms, Term } from '../../model/selector';
import { Doubt, isSelection, Objections } from '../reason';

/** The nodes that can reach the volume bound to a claim. */
export interface VolumeAffinity {
  readonly claim: string;
  readonly terms: readonly Term[];
  /** The terms come from the volume's zone and region labels, and not from its node affinity. */
  readonly byZoneLabel?: boolean;
}

/** Far above what real volumes need. Past it, a pool's volumes are a doubt. */
const MOST_JOINT_TERMS = 256;

/**
 * What a pod's bound volumes ask of a node, in the order of the scheduler's filters. Any other
 * claim is added to the doubts.
 */
export function volumeAffinities(
  pod: Pod,
  inventory: Inventory,
  doubts: Doubt[],
): VolumeAffinity[] {
  const byAffinity: VolumeAffinity[] = [];
  const byLabel: VolumeAffinity[] = [];
  for (const name of pod.claimTemplates) doubts.push({ kind: 'volume-claim', name });
  for (const name of pod.volumeClaims) {
    const claim = inventory.claims.get(`${pod.namespace}/${name}`);
    const volume = claim?.volumeName ? inventory.volumes.get(claim.volumeName) : undefined;
    if (!volume || claim?.singlePod) doubts.push({ kind: 'volume-claim', name });
    if (volume?.nodeTerms) byAffinity.push({ claim: name, terms: volume.nodeTerms });
    if (volume?.zoneTerms) {
      byLabel.push({ claim: name, terms: volume.zoneTerms, byZoneLabel: true });
    }
  }
  return [...byAffinity, ...byLabel];
}

/** Adds the volumes that a host cannot reach. */
export function checkVolumes(
  pod: Pod,
  volumes: readonly VolumeAffinity[],
  host: Host,
  into: Objections,
): void {
  // A pool may offer the pod's zone and each volume's, but one node has to be in them all.
  const isJoint = host.open !== undefined && !into.reasons.some(isSelection);
  const nodeSelector = isJoint ? pod.nodeSelector : [];
  let termsSoFar = isJoint ? pod.requiredTerms : undefined;

  for (const { claim, terms, byZoneLabel } of volumes) {
    const requiredTerms = termsSoFar ? intersectTerms(termsSoFar, terms) : terms;
    const { reasons, doubts } = nodeAffinityObjections({ nodeSelector, requiredTerms }, host);
    if (reasons.length > 0) {
      into.reasons.push({ kind: 'volume', claim, byZoneLabel });
      continue;
    }
    const isTooMany = requiredTerms.length > MOST_JOINT_TERMS;
    if (doubts.length > 0 || isTooMany) into.doubts.push({ kind: 'volume-claim', name: claim });
    if (isJoint && !isTooMany) termsSoFar = requiredTerms;
  }
}
