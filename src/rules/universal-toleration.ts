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
      const universal = mostHarmful(workload.pod.tolerations.filter(isUniversal));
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

/** The cordon and most pools' taints are NoSchedule. */
function mostHarmful(universal: readonly Toleration[]): Toleration | undefined {
  return universal.find(({ effect }) => effect !== 'NoExecute') ?? universal[0];
}

function describeHarm({ effect, tolerationSeconds }: Toleration): string {
  const tolerates = effect ? `tolerates every ${effect} taint` : 'tolerates every taint';
  if (effect !== 'NoExecute') {
    return `${tolerates}, so a drain cannot move it and no pool can keep it out`;
  }
  return tolerationSeconds === undefined
    ? `${tolerates}, so no pool can use one to keep it out, nor an operator to move it`
    : `${tolerates} for a time, so it can land on a node that has one, only to be evicted`;
}
