import { Rule } from './rule';
import { listTaints } from '../advice/phrases';
import { Severity } from '../model/settings';
import { list } from '../model/text';
import { couldEnter, isAdmitted, labelKnowledge } from '../scheduling/admission/reservation';

export const reservedPool: Rule = {
  id: 'reserved-pool',
  severity: Severity.ERROR,
  summary: 'The policy of a reserved pool would refuse the workload.',
  *check({ workloads, pools }) {
    const all = pools.flatMap((pool) => pool.declared ?? []);
    for (const pool of pools) {
      const reservation = pool.declared?.reservation;
      if (!reservation) continue;
      const knowledge = labelKnowledge(pool.declared!, all);
      const nodeNames =
        pool.declared!.nodeNames ??
        pool.hosts.filter((host) => !host.open).map((host) => host.name);
      for (const { workload, pod } of workloads) {
        if (isAdmitted(workload, reservation)) continue;
        const byName = pod.nodeName !== undefined && nodeNames.includes(pod.nodeName);
        // The policy sees both the template and the pod that admission makes of it.
        if (
          !byName &&
          !couldEnter(pod, reservation, knowledge) &&
          !couldEnter(workload.pod, reservation, knowledge)
        ) {
          continue;
        }
        yield {
          workload,
          pool,
          severity: reservation.mode === 'warn' ? Severity.WARNING : undefined,
          message:
            `${byName ? `names the node ${pod.nodeName}` : `tolerates ${listTaints(reservation.taints)}`} in namespace ${workload.namespace}, ` +
            `but ${pool.name} is reserved for ${list(reservation.namespaces)}`,
          fix: `${byName ? 'remove nodeName' : 'place it on another pool, or remove the toleration'}, or add ${workload.namespace} to reservedFor on ${pool.path}`,
        };
      }
    }
  },
};
