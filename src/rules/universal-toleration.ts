import { Rule } from './rule';
import { Severity } from '../model/settings';
import { isDaemonSet } from '../model/workload';

/** A pod that tolerates the cordon returns to the node being drained. */
export const universalToleration: Rule = {
  id: 'universal-toleration',
  severity: Severity.WARNING,
  summary: 'A workload that is not a DaemonSet tolerates every taint.',
  *check({ workloads }) {
    for (const { workload } of workloads) {
      const wildcard = workload.pod.tolerations.find(
        ({ key, operator, effect }) =>
          !key && operator === 'Exists' && effect !== 'PreferNoSchedule',
      );
      const isStatic = workload.admitted && workload.pod.nodeName !== undefined;
      if (wildcard && !isDaemonSet(workload) && !isStatic) {
        yield {
          workload,
          message:
            wildcard.effect === 'NoExecute'
              ? 'tolerates every NoExecute taint, so no pool can use one to keep it out, nor an operator to move it'
              : `tolerates every ${wildcard.effect ? `${wildcard.effect} ` : ''}taint, so a drain cannot move it and no pool can keep it out`,
          fix: 'name the taints that it needs, or place it with pool.place()',
        };
      }
    }
  },
};
