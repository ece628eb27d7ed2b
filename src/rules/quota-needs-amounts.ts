import { Rule } from './rule';
import { Severity } from '../model/settings';
import { unsetAmountFaults } from '../scheduling/admission/quota-terms';

/** Where the namespace's LimitRanges are known, admission refuses the pod, and that is an error. */
export const quotaNeedsAmounts: Rule = {
  id: 'quota-needs-amounts',
  severity: Severity.WARNING,
  summary: 'A ResourceQuota counts cpu or memory, and a container does not state its amount.',
  *check({ workloads, inventory }) {
    for (const { workload, pod, refusals } of workloads) {
      if (refusals.length > 0 || workload.admitted) continue;
      for (const { message, fix } of unsetAmountFaults(pod, inventory)) {
        const unless = 'gets no pod, unless the cluster has a LimitRange with defaults';
        yield { workload, message: `${unless}: ${message}`, fix };
      }
    }
  },
};
