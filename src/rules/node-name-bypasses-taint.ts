import { Rule } from './rule';
import { listTaints, selectPool, withCall } from '../advice/phrases';
import { Severity } from '../model/settings';
import { isTolerated } from '../model/toleration';
import { guardingTaints } from '../scheduling/intent';

export const nodeNameBypassesTaint: Rule = {
  id: 'node-name-bypasses-taint',
  severity: Severity.WARNING,
  summary: 'A pod names its node, and so slips past a NoSchedule taint.',
  *check({ workloads }) {
    for (const fitted of workloads) {
      const { workload, pod } = fitted;
      // A static pod belongs to its node.
      if (pod.nodeName === undefined || workload.admitted) continue;
      const reachable = fitted.reachable;
      const known = reachable.filter(
        ({ doubts }) => !doubts.some(({ kind }) => kind === 'node-name'),
      );
      for (const { pool, host } of known.length > 0 ? known : reachable) {
        const taints = guardingTaints(host).filter((taint) => !isTolerated(pod.tolerations, taint));
        if (taints.length === 0) continue;
        yield {
          workload,
          pool,
          message:
            `names the node ${pod.nodeName}, which skips the scheduler: ` +
            `${known.length > 0 ? `it runs in ${pool.name}` : `if that node is in ${pool.name}, it runs there`} despite ${listTaints(taints)}`,
          fix: `remove assign() (nodeName), and ${withCall(pool, 'place()', `tolerate the taint and ${selectPool(pool)}`)}`,
        };
      }
    }
  },
};
