import { Rule } from './rule';
import { isInCode, listTaints, selectPool, withCall } from '../advice/phrases';
import { Severity } from '../model/settings';
import { isTolerated } from '../model/toleration';
import { guardingTaints } from '../scheduling/intent';
import { PoolFit } from '../simulation/fit-workloads';

/** Only the scheduler enforces NoSchedule, and a pod with `nodeName` never passes through it. */
export const nodeNameBypassesTaint: Rule = {
  id: 'node-name-bypasses-taint',
  severity: Severity.WARNING,
  summary: 'A pod names its node, and so slips past a NoSchedule taint.',
  *check({ workloads }) {
    for (const fitted of workloads) {
      const { workload, pod } = fitted;
      // A static pod belongs to its node.
      if (pod.nodeName === undefined || workload.admitted) continue;

      const certain = fitted.reachable.filter(isKnownToHaveNode);
      const isCertain = certain.length > 0;
      for (const { pool, host } of isCertain ? certain : fitted.reachable) {
        const taints = guardingTaints(host).filter((taint) => !isTolerated(pod.tolerations, taint));
        if (taints.length === 0) continue;

        const runs = isCertain
          ? `it runs in ${pool.name}`
          : `if that node is in ${pool.name}, it runs there`;
        const byHand = `tolerate the taint and ${selectPool(pool)}`;
        const place = withCall(workload, pool, 'place()', byHand);
        const field = isInCode(workload) ? 'assign() (nodeName)' : 'nodeName';
        yield {
          workload,
          pool,
          message:
            `names the node ${pod.nodeName}, which skips the scheduler: ` +
            `${runs} despite ${listTaints(taints)}`,
          fix: `remove ${field}, and ${place}`,
        };
      }
    }
  },
};

function isKnownToHaveNode({ doubts }: PoolFit): boolean {
  return !doubts.some(({ kind }) => kind === 'node-name');
}
