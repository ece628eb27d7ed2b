import { AdmittedPod } from './admission/admit';
import { Reason } from './reason';
import { compareText } from '../model/collections';
import { Pod } from '../model/pod';
import { Taint } from '../model/taint';
import { NodeFit } from '../simulation/snapshot';

/** The `1.minor.patch` of a scheduler. Without a patch, the newest is meant. */
export interface SchedulerVersion {
  readonly minor: number;
  readonly patch?: number;
}

const NEWEST: SchedulerVersion = { minor: Infinity };

/**
 * How many nodes the scheduler reports under each of its reasons. It stops at a node's first
 * failing filter, and only the resource filter gives several reasons. Nodes that fit are not
 * counted.
 * @param fits from `Snapshot.fits`
 */
export function schedulerCounts(
  candidate: AdmittedPod,
  fits: readonly NodeFit[],
  version: SchedulerVersion = NEWEST,
): Map<string, number> {
  const named = namedNodes(candidate.pod);
  const counts = new Map<string, number>();
  if (named?.size === 0) return counts;
  const passedOver = version.minor >= 32 ? ["node(s) didn't satisfy plugin(s) [NodeAffinity]"] : [];
  for (const { node, reasons } of fits) {
    const texts =
      named && !named.has(node.name)
        ? passedOver
        : firstFilter(reasons).map((reason) => reasonText(reason, version));
    for (const text of texts) {
      if (text) counts.set(text, (counts.get(text) ?? 0) + 1);
    }
  }
  return counts;
}

/**
 * The first sentence of the FailedScheduling message. What follows it is about preemption, which we
 * do not model.
 */
export function schedulerSentence(
  candidate: AdmittedPod,
  fits: readonly NodeFit[],
  version: SchedulerVersion = NEWEST,
): string {
  if (fits.length === 0) return 'no nodes available to schedule pods';
  const start = `0/${fits.length} nodes are available:`;
  if (namedNodes(candidate.pod)?.size === 0) return `${start} pod affinity terms conflict.`;
  // Sorted as text, so 10 comes before 2.
  const parts = Array.from(
    schedulerCounts(candidate, fits, version),
    ([text, nodes]) => `${nodes} ${text}`,
  ).sort(compareText);
  return parts.length === 0 ? start : `${start} ${parts.join(', ')}.`;
}

/** The only nodes that the scheduler looks at, when every required term names its node. */
function namedNodes({ requiredTerms }: Pod): Set<string> | undefined {
  if (!requiredTerms?.length) return undefined;
  const names = new Set<string>();
  for (const { matchFields } of requiredTerms) {
    const lists = matchFields
      .filter(({ operator }) => operator === 'In')
      .map(({ values = [] }) => values);
    if (lists.length === 0) return undefined;
    for (const name of lists[0]) {
      if (lists.every((values) => values.includes(name))) names.add(name);
    }
  }
  return names;
}

function firstFilter(reasons: readonly Reason[]): Reason[] {
  return reasons[0]?.kind === 'resource'
    ? reasons.filter(({ kind }) => kind === 'resource')
    : reasons.slice(0, 1);
}

function reasonText(reason: Reason, version: SchedulerVersion): string | undefined {
  switch (reason.kind) {
    case 'cordon':
      return 'node(s) were unschedulable';
    case 'node-name':
      return "node(s) didn't match the requested node name";
    case 'taint':
      return taintText(reason.taint, version);
    case 'label':
    case 'dead-term':
      return "node(s) didn't match Pod's node affinity/selector";
    case 'host-port':
      return "node(s) didn't have free ports for the requested pod ports";
    case 'resource':
      return reason.resource === 'pods' ? 'Too many pods' : `Insufficient ${reason.resource}`;
    case 'volume':
      if (reason.byZoneLabel) return 'node(s) had no available volume zone';
      return version.minor >= 33
        ? "node(s) didn't match PersistentVolume's node affinity"
        : 'node(s) had volume node affinity conflict';
    case 'spread':
      return `node(s) didn't match pod topology spread constraints${reason.missingLabel ? ' (missing required label)' : ''}`;
    case 'pod-affinity':
      return "node(s) didn't match pod affinity rules";
    case 'pod-anti-affinity':
      return reason.existing
        ? "node(s) didn't satisfy existing pods anti-affinity rules"
        : "node(s) didn't match pod anti-affinity rules";
    case 'invalid':
    case 'evicted':
      return undefined;
  }
}

function taintText(
  { key, value = '' }: Taint,
  { minor, patch = Infinity }: SchedulerVersion,
): string {
  if (minor > 34 || (minor === 34 && patch >= 2)) return 'node(s) had untolerated taint(s)';
  return minor >= 24
    ? `node(s) had untolerated taint {${key}: ${value}}`
    : `node(s) had taint {${key}: ${value}}, that the pod didn't tolerate`;
}
