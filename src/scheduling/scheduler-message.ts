import { AdmittedPod } from './admission/admit';
import { Reason, reasonsOfKind } from './reason';
import { compareText, sumBy } from '../model/collections';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { Taint } from '../model/taint';

/** The `1.minor.patch` of a scheduler. Without a patch, the newest is meant. */
export interface SchedulerVersion {
  readonly minor: number;
  readonly patch?: number;
}

const NEWEST: SchedulerVersion = { minor: Infinity };

/** Nodes that refuse a pod for the same reasons. A node that the pod names stands alone. */
interface Refusal {
  readonly host: Host;
  readonly size: number;
  readonly reasons: readonly Reason[];
}

/**
 * The first sentence of the FailedScheduling message. What follows it is about preemption.
 * @param refusals cover every node
 */
export function schedulerSentence(
  { pod }: AdmittedPod,
  refusals: readonly Refusal[],
  version: SchedulerVersion = NEWEST,
): string {
  if (refusals.length === 0) return 'no nodes available to schedule pods';
  const start = `0/${sumBy(refusals, ({ size }) => size)} nodes are available:`;
  const named = namedNodes(pod);
  if (named?.size === 0) return `${start} pod affinity terms conflict.`;

  const counts = new Map<string, number>();
  for (const { host, size, reasons } of refusals) {
    const isPassedOver = named && !named.has(host.name);
    const texts = isPassedOver ? passedOverTexts(version) : reasonTexts(reasons, version);
    for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + size);
  }
  // Sorted as text, so 10 comes before 2.
  const parts = Array.from(counts, ([text, nodes]) => `${nodes} ${text}`).sort(compareText);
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

function passedOverTexts({ minor }: SchedulerVersion): string[] {
  return minor >= 32 ? ["node(s) didn't satisfy plugin(s) [NodeAffinity]"] : [];
}

// The scheduler stops at a node's first failing filter. Only that of resources gives several reasons.
function reasonTexts(all: readonly Reason[], version: SchedulerVersion): string[] {
  // Devices are allocated after every other filter.
  const reasons = all.filter((reason) => reason.kind !== 'resource' || !reason.byDeviceClass);
  if (reasons.length === 0 && all.length > 0) return ['cannot allocate all claims'];
  const isRoom = reasons[0]?.kind === 'resource';
  const reported = isRoom ? reasonsOfKind(reasons, 'resource') : reasons.slice(0, 1);
  return reported.flatMap((reason) => reasonText(reason, version) ?? []);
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
    case 'volume-driver':
      return `${reason.driver} CSI driver is not installed on the node`;
    case 'volume-limit':
      return 'node(s) exceed max volume count';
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
    case 'feature':
      return "node(s) didn't match Pod's required features";
    case 'device-class':
    case 'invalid':
    case 'halt':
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
