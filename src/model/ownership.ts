import { ClusterPod, isFinished } from './cluster-pod';
import { append, compareText, groupBy } from './collections';
import { demandsOf } from './demands';
import { Inventory } from './inventory';
import { Pod } from './pod';
import { objectId, Owner, Workload } from './workload';

/**
 * The workloads that people wrote, with the pods and ReplicaSets that they own counted under them.
 */
export interface Ownership {
  readonly workloads: readonly Workload[];
  /** Absent only for a finished pod whose owner is not in the inventory. */
  readonly workloadOf: ReadonlyMap<ClusterPod, Workload>;
}

const LONGEST_CHAIN = 8;

/**
 * Where a pod's owner is not in the inventory, the pod stands in for its template: one pod for each
 * set of demands.
 */
export function resolveOwnership(inventory: Inventory): Ownership {
  const byId = new Map<string, Workload[]>();
  for (const workload of inventory.workloads) append(byId, idOf(workload), workload);

  const rootOf = (start: Workload): Workload => {
    let workload = start;
    for (let depth = 0; workload.owner && depth < LONGEST_CHAIN; depth++) {
      const parent = byId.get(
        objectId(workload.owner.kind, workload.namespace, workload.owner.name),
      );
      if (!parent) break;
      workload = parent[0];
    }
    return workload;
  };
  // Neither a Job that has ended nor a Deployment's old ReplicaSet will run again.
  const isRetired = ({ kind, owner, replicas }: Workload): boolean =>
    replicas === 0 && (kind === 'Job' || (kind === 'ReplicaSet' && !!owner));
  const workloads = inventory.workloads.filter(
    (workload) => rootOf(workload) === workload && !isRetired(workload),
  );

  const workloadOf = new Map<ClusterPod, Workload>();
  const unowned = new Map<string, ClusterPod[]>();
  for (const pod of inventory.pods.values()) {
    const direct = pod.owner && byId.get(objectId(pod.owner.kind, pod.namespace, pod.owner.name));
    const owner = direct ?? byId.get(topOwnerId(pod));
    if (owner) workloadOf.set(pod, rootOf(owner[0]));
    else append(unowned, topOwnerId(pod), pod);
  }
  for (const pods of unowned.values()) {
    const groups = variants(pods.filter((pod) => !isFinished(pod)));
    const standIns = groups.map((group) => workloadFrom(group[0], groups.length > 1));
    workloads.push(...standIns);
    if (standIns.length > 0) pods.forEach((pod) => workloadOf.set(pod, standIns[0]));
    groups.forEach((group, i) => group.forEach((pod) => workloadOf.set(pod, standIns[i])));
  }
  return { workloads, workloadOf };
}

/** The pods of one owner, grouped by what they ask for, in the order of their names. */
function variants(pods: ClusterPod[]): ClusterPod[][] {
  pods.sort((a, b) => compareText(a.name, b.name));
  // A DaemonSet has one pod on a node, so a second stand-in would take room that nothing takes.
  return [
    ...groupBy(pods, (pod) =>
      pods.length === 1 || pod.owner?.kind === 'DaemonSet' ? '' : demandsOf(pod.pod),
    ).values(),
  ];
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
  return owner.kind === 'ReplicaSet' && owner.name.endsWith(suffix)
    ? { kind: 'Deployment', name: owner.name.slice(0, -suffix.length) }
    : owner;
}

function workloadFrom(from: ClusterPod, oneOfSeveral: boolean): Workload {
  const { namespace, source, pod } = from;
  const { kind, name } = topOwner(from);
  const template = oneOfSeveral ? `pod ${from.name}` : undefined;
  return {
    kind,
    namespace,
    name,
    template,
    path: `${objectId(kind, namespace, name)}${template ? ` (${template})` : ''}`,
    source,
    labels: pod.labels,
    pod: from.mirror ? { ...pod, nodeName: from.node } : kind === 'DaemonSet' ? unpinned(pod) : pod,
    admitted: true,
    replicas: 1,
    problems: [],
    acknowledgements: from.accepted?.acknowledgements ?? [],
    allowedPools: from.accepted?.allowedPools ?? [],
  };
}

// The DaemonSet controller replaces a pod's required affinity with the name of its node.
function unpinned(pod: Pod): Pod {
  return { ...pod, requiredTerms: undefined };
}
