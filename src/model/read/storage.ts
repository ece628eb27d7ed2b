import { readTerms } from './affinity';
import { readDisk } from './disks';
import { Field } from './field';
import { intersectTerms, Labels, Requirement, Term } from '../selector';
import { Claim, Volume } from '../storage';
import { LABEL } from '../well-known';

/**
 * The labels that tie a volume to a zone or region, and for a deprecated one, the node label that
 * can stand in for it.
 */
const TOPOLOGY_LABELS: ReadonlyMap<string, string | undefined> = new Map([
  [LABEL.zone, undefined],
  [LABEL.region, undefined],
  ['failure-domain.beta.kubernetes.io/zone', LABEL.zone],
  ['failure-domain.beta.kubernetes.io/region', LABEL.region],
]);

export function readClaim(root: Field): Claim {
  const spec = root.get('spec');
  return {
    volumeName: spec.get('volumeName').string() || undefined,
    storageClassName: spec.get('storageClassName').string(),
    singlePod: spec.get('accessModes').strings().includes('ReadWriteOncePod'),
    terminating: root.get('metadata').get('deletionTimestamp').isSet,
  };
}

export function readVolume(root: Field): Volume {
  return {
    nodeTerms: readNodeTerms(root.get('spec').get('nodeAffinity').get('required')),
    zoneTerms: zoneTerms(root.get('metadata').get('labels').labels()),
    disk: readDisk(root.get('spec')),
  };
}

/** A StorageClass's `volumeBindingMode`. */
export function readBindingMode(root: Field): string {
  return root.get('volumeBindingMode').string() ?? 'Immediate';
}

/** The scheduler matches a volume against a node's labels alone, so `matchFields` always holds. */
function readNodeTerms(field: Field): Term[] | undefined {
  const terms = readTerms(field);
  if (!terms || terms.some(hasOnlyMatchFields)) return undefined;
  return terms.map((term) => termOf(...term.matchExpressions));
}

function hasOnlyMatchFields({ matchExpressions, matchFields }: Term): boolean {
  return matchExpressions.length === 0 && matchFields.length > 0;
}

/** The scheduler's VolumeZone filter, as node affinity: a node must agree with each label. */
function zoneTerms(labels: Labels): Term[] | undefined {
  const termsByLabel: Term[][] = [];
  for (const [key, successor] of TOPOLOGY_LABELS) {
    // A volume in several zones joins them with two underscores. The scheduler ignores a list that
    // it cannot read.
    const values = (labels.get(key) ?? '').split('__');
    if (values.includes('')) continue;

    const terms = [termOf({ key, operator: 'In', values })];
    if (successor) terms.push(termOf(absent(key), { key: successor, operator: 'In', values }));
    termsByLabel.push(terms);
  }
  if (termsByLabel.length === 0) return undefined;

  // A node with none of these labels is taken to be in a cluster of one zone.
  const unlabelled = termOf(...Array.from(TOPOLOGY_LABELS.keys(), absent));
  return [...termsByLabel.reduce(intersectTerms), unlabelled];
}

function absent(key: string): Requirement {
  return { key, operator: 'DoesNotExist' };
}

function termOf(...matchExpressions: Requirement[]): Term {
  return { matchExpressions, matchFields: [] };
}
