/** The workloads whose pods a full quota refuses, wherever they could run. */
import { missingPodsOf } from '../model/missing-pods';
import { View } from '../model/view';
import { Workload } from '../model/workload';
import { describeExcess, QuotaExcess, QuotaUsage } from '../scheduling/admission/quota';
import { admitWorkload } from '../scheduling/eligibility';
import { QuotaFit } from '../simulation/app/quota-fit';
import { DaemonSets } from '../simulation/daemon-sets';
import { fitWorkload } from '../simulation/fit-workloads';
import { Snapshot } from '../simulation/snapshot';

export interface QuotaRefusal {
  /** The name of the ResourceQuota. */
  readonly name: string;
  /** How many of the workload's pods it refuses, if the other workloads have theirs. */
  readonly refusedPods: number;
  readonly reason: string;
}

export function quotaRefusals(view: View): Map<Workload, QuotaRefusal> {
  const { inventory, ownership, pools, settings } = view;
  const refusals = new Map<Workload, QuotaRefusal>();
  if (inventory.quotas.size === 0) return refusals;
  const note = (workload: Workload, wanted: number, [tightest]: readonly QuotaExcess[]): void => {
    if (!tightest) return;
    const refusedPods = wanted - tightest.admits;
    refusals.set(workload, {
      name: tightest.quota.name,
      refusedPods,
      reason: describeExcess(tightest),
    });
  };

  const admission = { inventory, ...settings };
  const underQuota = ownership.workloads.filter(({ namespace }) => inventory.quotas.has(namespace));
  const snapshot = Snapshot.empty(inventory, pools, new DaemonSets([], inventory));
  const fitted = underQuota.map((each) => fitWorkload(admitWorkload(each, admission), snapshot));
  const manifests = QuotaFit.now(fitted, inventory);
  for (const [each, wanted] of manifests.wanted) {
    note(each.workload, wanted, manifests.excessesOf(each));
  }

  const usage = QuotaUsage.of(inventory);
  for (const workload of underQuota) {
    for (const { controller, count } of missingPodsOf(workload, view)) {
      note(workload, count, usage.excesses(admitWorkload(controller, admission).pod, count));
    }
  }
  return refusals;
}
