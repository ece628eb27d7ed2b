import { readTerms } from './read/affinity';
import { Field } from './read/field';
import { intersectTerms, Labels, Requirement, Term } from './selector';
import { LABEL } from './well-known';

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

/** A PersistentVolumeClaim. */
export interface Claim {
  /** The volume that it is bound to. */
  readonly volumeName?: string;
  readonly storageClassName?: string;
  /** Its access mode is `ReadWriteOncePod`. */
  readonly singlePod?: boolean;
}

/** A PersistentVolume. */
export interface Volume {
  /** The nodes that can reach it. Absent means all. */
  readonly nodeTerms?: readonly Term[];
  /** The nodes that its zone and region labels allow. Absent means all. */
  readonly zoneTerms?: readonly Term[];
}

export function readClaim(root: Field): Claim {
  const spec = root.get('spec');
  return {
    volumeName: spec.get('volumeName').string() || undefined,
    storageClassName: spec.get('storageClassName').string(),
    singlePod: spec.get('accessModes').strings().includes('ReadWriteOncePod'),
  };
}

export function readVolume(root: Field): Volume {
  const terms = readTerms(root.get('spec').get('nodeAffinity').get('required'));
  // The scheduler matches a volume against a node's labels alone, so `matchFields` always holds.
  const anywhere = terms?.some(
    ({ matchExpressions, matchFields }) => matchExpressions.length === 0 && matchFields.length > 0,
  );
  return {
    nodeTerms: anywhere
      ? undefined
      : terms?.map(({ matchExpressions }) => termOf(...matchExpressions)),
    zoneTerms: zoneTerms(root.get('metadata').get('labels').labels()),
  };
}

function zoneTerms(labels: Labels): Term[] | undefined {
  const absent = (key: string): Requirement => ({ key, operator: 'DoesNotExist' });
  const demands = [...TOPOLOGY_LABELS].flatMap(([key, successor]) => {
    // A volume in several zones joins them with two underscores. The scheduler ignores a list that
    // it cannot read.
    const values = (labels.get(key) ?? '').split('__');
    if (values.includes('')) return [];
    const fallback = successor
      ? [termOf(absent(key), { key: successor, operator: 'In', values })]
      : [];
    return [[termOf({ key, operator: 'In', values }), ...fallback]];
  });
  // A node with none of these labels is taken to be in a cluster of one zone.
  return demands.length === 0
    ? undefined
    : [...demands.reduce(intersectTerms), termOf(...[...TOPOLOGY_LABELS.keys()].map(absent))];
}

function termOf(...matchExpressions: Requirement[]): Term {
  return { matchExpressions, matchFields: [] };
}
