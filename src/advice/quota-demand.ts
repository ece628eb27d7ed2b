/** What the quotas must allow for every workload that lacks pods to be whole, and to stay so. */
import { podsOf } from './fix';
import { isFinished } from '../model/cluster-pod';
import { memoized } from '../model/collections';
import { missingPodsOf } from '../model/missing-pods';
import { View } from '../model/view';
import { Workload } from '../model/workload';
import { QuotaUsage } from '../scheduling/admission/quota';
import { admitWorkload } from '../scheduling/eligibility';

/**
 * Room that is made for one pod goes to whichever controller asks first, and a rollout that it lets
 * go on asks for more. So each answer names this one total, and no command undoes another.
 */
export const usageOnceWhole = memoized((view: View): QuotaUsage => {
  const { inventory, ownership, settings } = view;
  const admission = { inventory, ...settings };
  const usage = QuotaUsage.of(inventory);
  for (const workload of ownership.workloads) {
    if (!inventory.quotas.has(workload.namespace)) continue;
    const missing = missingPodsOf(workload, view);
    for (const { controller, count } of missing) {
      const { pod, refusals } = admitWorkload(controller, admission);
      if (refusals.length === 0) usage.add(pod, count);
    }
    if (missing.length === 0 || !rollsOut(workload)) continue;
    const next = admitWorkload(workload, admission).pod;
    for (const old of podsOf(workload, view)) {
      if (!old.terminating && !isFinished(old)) usage.allowReplacing(old.pod, next);
    }
  }
  return usage;
});

/** Whether its controller replaces the pods of an older template by itself. */
export function rollsOut({ kind, updateStrategy }: Workload): boolean {
  return ['Deployment', 'StatefulSet', 'DaemonSet'].includes(kind) && !updateStrategy?.onDelete;
}
