/** The pods that an app's workloads want, as groups for a scenario. */
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { Pool } from '../../model/pool';
import { inRevision } from '../../model/revision';
import { objectId, Workload } from '../../model/workload';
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

/** How many pods of a workload must run at once, as its autoscaler or else its own spec says. */
export function wantedReplicas(
  { kind, namespace, name, replicas }: Workload,
  inventory: Inventory,
): number {
  return inventory.minReplicas.get(objectId(kind, namespace, name)) ?? replicas;
}

/**
 * One group for each workload that wants a pod and has a pool for it, DaemonSets aside.
 * @param mayRunUndeclared whether nodes that nobody declared could take a workload too
 */
export function workloadGroups(
  workloads: readonly FittedWorkload[],
  snapshot: Snapshot,
  mayRunUndeclared: (fitted: FittedWorkload) => boolean,
): WorkloadGroup[] {
  const { inventory } = snapshot.base;
  const placeable = workloads.filter(({ possible }) => possible.length > 0);
  const lasting = placeable.filter(({ daemon, workload }) => daemon || workload.isLongRunning);
  const neighbours = new Relations(lasting, snapshot.namespaces);
  const everyPod = new PodIndex(placeable);

  const groupOf = (fitted: FittedWorkload): WorkloadGroup => {
    const { workload, requests, footprint, refusals, volumes } = fitted;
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
      count: wantedReplicas(workload, inventory),
      pod: inRevision(pod, workload.path),
      requests,
      footprint,
      refusals,
      volumes,
      doubts,
      mayRunElsewhere:
        mayRunUndeclared(fitted) || unseen.length > 0 || hasUnseenRoom(fitted, snapshot),
    };
  };
  const groups = placeable.filter(({ daemon }) => !daemon).map(groupOf);
  return groups.filter(({ count }) => count > 0);
}

/** The first pod of a rolling update, which runs beside all the old ones. */
export function surgeOf(group: WorkloadGroup): WorkloadGroup {
  const { pod, workload } = group.fitted;
  const next = inRevision(pod, `${workload.path} (next)`);
  return { ...group, count: 1, pod: next === pod ? group.pod : { ...next, affinity: [] } };
}

/** Whether a pod may have a place that a scenario would not count. */
function hasUnseenRoom({ pod, possible, reachable }: FittedWorkload, { nodes }: Snapshot): boolean {
  if (possible.length > reachable.length) return true;
  // Beside real nodes, a scenario counts no new node that merely may have the pod's label.
  const isUncounted = ({ isNew, doubts }: HostsFit): boolean =>
    isNew && nodes.length > 0 && mayNotSelect(pod, doubts);
  return possible.some(({ pool, classes }) => growsUnseen(pool) || classes.some(isUncounted));
}

/** As Karpenter's nodes do when their NodePool is not in the input. */
function growsUnseen({ shapes, maxNodes }: Pool): boolean {
  return shapes.length === 0 && maxNodes === undefined;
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
