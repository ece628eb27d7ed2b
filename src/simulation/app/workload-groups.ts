/** The pods that an app's workloads want, as groups for a scenario. */
import { compareText } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { inRevision } from '../../model/revision';
import { Autoscaler, objectId, Workload } from '../../model/workload';
import { mayNotSelect } from '../../scheduling/intent';
import { Doubt } from '../../scheduling/reason';
import { FittedWorkload, HostsFit } from '../fit-workloads';
import { needsNamespaceLabels } from '../namespaces';
import { Packing } from '../packing';
import { PodGroup } from '../pod-group';
import { PodIndex } from '../pod-index';
import { Relations } from '../relations';
import { Shortage } from '../shortages';
import { Snapshot } from '../snapshot';
import { unseenNodeFor } from '../unseen-nodes';

export interface WorkloadGroup extends PodGroup {
  readonly fitted: FittedWorkload;
}

/** A shortage, and the packing that came nearest to holding its pods. */
export interface AppShortage extends Shortage {
  readonly groups: readonly WorkloadGroup[];
  readonly packing: Packing;
}

export function isService({ fitted }: WorkloadGroup): boolean {
  return fitted.workload.isLongRunning;
}

/** How many pods of a workload to find room for. */
export type Replicas = (workload: Workload, inventory: Inventory) => number;

/** How many pods of a workload must run at once, as its autoscaler or else its own spec says. */
export const wantedReplicas: Replicas = (workload, inventory) =>
  autoscalerOf(workload, inventory)?.minReplicas ?? workload.replicas;

/** The most pods of a workload that its autoscaler, or else its own controller, runs at once. */
export const peakReplicas: Replicas = (workload, inventory) =>
  autoscalerOf(workload, inventory)?.maxReplicas ??
  Math.max(workload.maxReplicas ?? 0, workload.replicas);

/** Undefined also where zero replicas have switched it off. */
export function autoscalerOf(
  { kind, namespace, name, replicas }: Workload,
  inventory: Inventory,
): Autoscaler | undefined {
  const autoscaler = inventory.autoscalers.get(objectId(kind, namespace, name));
  return replicas > 0 || autoscaler?.scalesFromZero ? autoscaler : undefined;
}

/**
 * One group for each workload that wants a pod and has a pool for it, DaemonSets aside. They are
 * sorted by name, since a packing breaks ties by their order, and that of the input must not count.
 * @param mayRunUndeclared whether nodes that nobody declared could take a workload too
 */
export function workloadGroups(
  workloads: readonly FittedWorkload[],
  snapshot: Snapshot,
  mayRunUndeclared: (fitted: FittedWorkload) => boolean,
  replicasOf: Replicas = wantedReplicas,
): WorkloadGroup[] {
  const { inventory } = snapshot.base;
  const placeable = workloads.filter(({ possible }) => possible.length > 0);
  const lasting = placeable.filter(({ daemon, workload }) => daemon || workload.isLongRunning);
  const neighbours = new Relations(lasting, snapshot.namespaces);
  const everyPod = new PodIndex(placeable);

  const groupOf = (fitted: FittedWorkload): WorkloadGroup => {
    const { workload, requests, footprint, refusals, volumes, devices } = fitted;
    const unseen = unseenNamespaces(fitted.pod, everyPod, inventory);
    // A partner that is not in the app may be anywhere, so the affinity says nothing here.
    const lacksPartner = fitted.pod.affinity.some(
      (term) => neighbours.selectedBy(term, fitted.pod).length === 0,
    );
    const pod = lacksPartner ? { ...fitted.pod, affinity: [] } : fitted.pod;
    const doubts: Doubt[] = [...fitted.doubts, ...unseen];
    if (lacksPartner) doubts.push({ kind: 'pod-affinity' });
    return {
      fitted,
      name: workload.path,
      count: replicasOf(workload, inventory),
      pod: inRevision(pod, workload.path),
      requests,
      footprint,
      refusals,
      volumes,
      devices,
      doubts,
      mayRunElsewhere:
        mayRunUndeclared(fitted) || unseen.length > 0 || hasUnseenRoom(fitted, snapshot),
    };
  };
  const groups = placeable.filter(({ daemon }) => !daemon).map(groupOf);
  return groups.filter(({ count }) => count > 0).sort((a, b) => compareText(a.name, b.name));
}

/** The first pod of a rolling update, which runs beside all the old ones. */
export function surgeOf(group: WorkloadGroup): WorkloadGroup {
  const { pod, workload } = group.fitted;
  const next = inRevision(pod, `${workload.path} (next)`);
  return { ...group, count: 1, pod: next === pod ? group.pod : { ...next, affinity: [] } };
}

/** Whether a pod may have a place that a scenario would not count. */
function hasUnseenRoom(fitted: FittedWorkload, snapshot: Snapshot): boolean {
  const { pod, possible, reachable, workload } = fitted;
  // A pod that was read from a cluster may have its node already.
  if (workload.admitted && !workload.isLongRunning) return true;
  if (possible.length > reachable.length || unseenNodeFor(fitted, snapshot)) return true;
  if (snapshot.nodes.length === 0) return false;
  // Beside real nodes, a scenario counts no new node that merely may have the pod's label.
  const isUncounted = ({ isNew, doubts }: HostsFit): boolean => isNew && mayNotSelect(pod, doubts);
  return possible.some(({ classes }) => classes.some(isUncounted));
}

/** A `namespaceSelector` cannot be judged for a pod whose namespace's labels were not seen. */
function unseenNamespaces(
  pod: Pod,
  others: PodIndex<FittedWorkload>,
  inventory: Inventory,
): Doubt[] {
  const terms = [...pod.affinity, ...pod.antiAffinity].filter(needsNamespaceLabels);
  const namespaces = terms
    .flatMap(({ selector }) => others.matching(selector))
    .map((other) => other.pod.namespace);
  const unseenNamespace = namespaces.find((name) => !inventory.namespaces.has(name));
  return unseenNamespace === undefined ? [] : [{ kind: 'pod-affinity', unseenNamespace }];
}
