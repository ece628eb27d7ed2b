/** What `capacity` counts of a view. Pods of every namespace take room, so it has no scope. */
import { isFinished } from '../../model/cluster-pod';
import { groupBy } from '../../model/collections';
import { View } from '../../model/view';
import { objectId, Workload } from '../../model/workload';
import { CheckSubject } from '../../rules/run-check';

export function subjectOfView(view: View): CheckSubject {
  const { inventory, settings, pools } = view;
  return { inventory, settings, pools, workloads: countedWorkloads(view) };
}

/** What both sides have without saying so: the cluster's own workloads, or all beside only pools. */
export function subjectOfBase(base: View, current: View): CheckSubject {
  const own = subjectOfView(base);
  const ownIds = new Set(own.workloads.map(idOf));
  const isShared = (workload: Workload): boolean =>
    own.workloads.length === 0 || (!workload.source && !ownIds.has(idOf(workload)));
  const shared = countedWorkloads(current).filter(isShared);
  for (const id of shared.map(idOf)) {
    const autoscaler = base.inventory.autoscalers.get(id) ?? current.inventory.autoscalers.get(id);
    if (autoscaler) base.inventory.autoscalers.set(id, autoscaler);
  }
  return { ...own, workloads: [...own.workloads, ...shared] };
}

/** A workload that is known only by its pods has as many replicas as it has pods. */
function countedWorkloads({ ownership }: View): Workload[] {
  const running = [...ownership.workloadOf].filter(
    ([pod, { admitted }]) => admitted && !isFinished(pod) && !pod.terminating,
  );
  const podsOf = groupBy(running, ([, workload]) => workload);
  return ownership.workloads.map((workload) =>
    workload.admitted ? { ...workload, replicas: podsOf.get(workload)?.length ?? 0 } : workload,
  );
}

function idOf({ kind, namespace, name }: Workload): string {
  return objectId(kind, namespace, name);
}
