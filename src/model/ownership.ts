import { ClusterPod, isFinished } from './cluster-pod';
import { append, compareText, groupBy } from './collections';
import { demandsOf } from './demands';
import { Inventory } from './inventory';
import { withInheritedPods } from './kinship';
import { Pod } from './pod';
import { isServiceKind, objectId, Owner, ownerIdOf, Workload } from './workload';

/**
 * The workloads that people wrote, with the pods and ReplicaSets that they own counted under them.
 */
export interface Ownership {
  readonly workloads: readonly Workload[];
  /** Absent only for a finished pod whose owner is not in the inventory. */
  readonly workloadOf: ReadonlyMap<ClusterPod, Workload>;
  /** The workload that someone wrote, for one that a controller made from it. */
  readonly topOf: (workload: Workload) => Workload;
}

/** Owner references may form a circle, so a walk up them has to stop. */
const LONGEST_CHAIN = 8;

/** Workloads by `objectId`. An object with several templates is found by its first. */
type WorkloadIndex = ReadonlyMap<string, readonly Workload[]>;

/**
 * Where a pod's owner is not in the inventory, the pod stands in for its template: one pod for each
 * set of demands.
 */
export function resolveOwnership(inventory: Inventory): Ownership {
  const written = withInheritedPods(inventory.workloads);
  const index = groupBy(written, idOf);
  const workloads = written.filter(
    (workload) => topWorkload(workload, index) === workload && !isRetired(workload),
  );

  const workloadOf = new Map<ClusterPod, Workload>();
  const podsByMissingOwner = new Map<string, ClusterPod[]>();
  for (const pod of inventory.pods.values()) {
    const owner = directOwner(pod, index) ?? index.get(topOwnerId(pod))?.[0];
    if (owner) {
      workloadOf.set(pod, topWorkload(owner, index));
    } else {
      append(podsByMissingOwner, topOwnerId(pod), pod);
    }
  }
  for (const pods of podsByMissingOwner.values()) {
    workloads.push(...assignStandIns(pods, workloadOf));
  }
  return { workloads, workloadOf, topOf: (workload) => topWorkload(workload, index) };
}

function directOwner(owned: Workload | ClusterPod, index: WorkloadIndex): Workload | undefined {
  const id = ownerIdOf(owned);
  return id ? index.get(id)?.[0] : undefined;
}

/** The last of a workload's owners that is in the inventory, or else the workload itself. */
function topWorkload(start: Workload, index: WorkloadIndex): Workload {
  let workload = start;
  for (let depth = 0; depth < LONGEST_CHAIN; depth++) {
    const owner = directOwner(workload, index);
    if (!owner) break;
    workload = owner;
  }
  return workload;
}

/** Neither a Job that has ended nor a Deployment's old ReplicaSet will run again. */
function isRetired({ kind, owner, replicas }: Workload): boolean {
  if (replicas !== 0) return false;
  return kind === 'Job' || (kind === 'ReplicaSet' && owner !== undefined);
}

/** Makes the workloads that stand in for one missing owner, and records each pod under its own. */
function assignStandIns(pods: ClusterPod[], workloadOf: Map<ClusterPod, Workload>): Workload[] {
  const groups = groupByDemands(pods.filter((pod) => !isFinished(pod)));
  if (groups.length === 0) return [];
  const standIns = groups.map((group) => standInFor(group[0], groups.length > 1));

  // A finished pod is in no group, and counts under the first.
  for (const pod of pods) workloadOf.set(pod, standIns[0]);
  for (const [i, group] of groups.entries()) {
    for (const pod of group) workloadOf.set(pod, standIns[i]);
  }
  return standIns;
}

/** The pods of one owner, grouped by what they ask for, in the order of their names. */
function groupByDemands(pods: ClusterPod[]): ClusterPod[][] {
  if (pods.length === 1) return [pods];
  pods.sort((a, b) => compareText(a.name, b.name));
  // A DaemonSet has one pod on a node, so a second stand-in would take room that nothing takes.
  const keyOf = ({ owner, pod }: ClusterPod): string =>
    owner?.kind === 'DaemonSet' ? '' : demandsOf(pod);
  return [...groupBy(pods, keyOf).values()];
}

function topOwnerId(pod: ClusterPod): string {
  const { kind, name } = topOwner(pod);
  return objectId(kind, pod.namespace, name);
}

function idOf({ kind, namespace, name }: Workload): string {
  return objectId(kind, namespace, name);
}

// A Deployment names its ReplicaSets after itself and the hash in their pods' labels.
function topOwner({ owner, name, mirror, pod }: ClusterPod): Owner {
  if (!owner || mirror) return { kind: 'Pod', name };
  const suffix = `-${pod.labels.get('pod-template-hash')}`;
  if (owner.kind !== 'ReplicaSet' || !owner.name.endsWith(suffix)) return owner;
  return { kind: 'Deployment', name: owner.name.slice(0, -suffix.length) };
}

function standInFor(from: ClusterPod, oneOfSeveral: boolean): Workload {
  const { namespace, source, pod } = from;
  const { kind, name, isCustom } = topOwner(from);
  const template = oneOfSeveral ? `pod ${from.name}` : undefined;
  const id = objectId(kind, namespace, name);
  return {
    kind,
    namespace,
    name,
    template,
    path: template ? `${id} (${template})` : id,
    source,
    labels: pod.labels,
    pod: templateOf(from, kind),
    isCustom,
    admitted: true,
    replicas: 1,
    isLongRunning: isServiceKind(kind),
    problems: [],
    acknowledgements: from.accepted?.acknowledgements ?? [],
    allowedPools: from.accepted?.allowedPools ?? [],
  };
}

/** The template that a pod was most likely made from. */
function templateOf({ pod, mirror, node }: ClusterPod, ownerKind: string): Pod {
  // A static pod belongs to its kubelet.
  if (mirror) return { ...pod, nodeName: node };
  // The DaemonSet controller replaces a pod's required affinity with the name of its node.
  if (ownerKind === 'DaemonSet') return { ...pod, requiredTerms: undefined };
  return pod;
}
