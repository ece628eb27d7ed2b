import { Rule } from './rule';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { GKE_POOL_LABEL } from '../model/well-known';
import { criticalClassFault } from '../scheduling/admission/quota-terms';

/** Where a cluster's quotas are known, admission refuses the pod, and that is an error. */
export const criticalClassNeedsQuota: Rule = {
  id: 'critical-class-needs-quota',
  severity: Severity.WARNING,
  summary: 'GKE refuses a critical pod in a namespace that has no ResourceQuota for its class.',
  *check({ workloads, pools, inventory }) {
    if (!pools.some(isOnGke)) return;
    for (const { workload, pod, refusals } of workloads) {
      // Its pods show that the quota is there, though we have not seen it.
      const hasPods = workload.admitted || Boolean(workload.progress?.present);
      const fault = refusals.length === 0 && !hasPods && criticalClassFault(pod, inventory);
      if (fault) yield { workload, message: `may get no pod: ${fault.message}`, fix: fault.fix };
    }
  },
};

function isOnGke({ declared, hosts }: Pool): boolean {
  return declared?.platform === 'gke' || hosts.some(({ labels }) => labels.has(GKE_POOL_LABEL));
}
