import { Rule } from './rule';
import { isInCode } from '../advice/phrases';
import { Severity } from '../model/settings';
import { Toleration } from '../model/toleration';
import { isDaemonSet } from '../model/workload';

/** A pod that tolerates the cordon returns to the node being drained. */
export const universalToleration: Rule = {
  id: 'universal-toleration',
  severity: Severity.WARNING,
  summary: 'A workload that is not a DaemonSet tolerates every taint.',
  *check({ workloads }) {
    for (const { workload } of workloads) {
      const universal = workload.pod.tolerations.find(isUniversal);
      const isStaticPod = workload.admitted && workload.pod.nodeName !== undefined;
      if (!universal || isDaemonSet(workload) || isStaticPod) continue;

      const inCode = isInCode(workload) ? ', or place it with pool.place()' : '';
      yield {
        workload,
        message: describeHarm(universal),
        fix: `name the taints that it needs${inCode}`,
      };
    }
  },
};

function isUniversal({ key, operator, effect }: Toleration): boolean {
  return !key && operator === 'Exists' && effect !== 'PreferNoSchedule';
}

function describeHarm({ effect }: Toleration): string {
  const taints = effect ? `every ${effect} taint` : 'every taint';
  return effect === 'NoExecute'
    ? `tolerates ${taints}, so no pool can use one to keep it out, nor an operator to move it`
    : `tolerates ${taints}, so a drain cannot move it and no pool can keep it out`;
}
