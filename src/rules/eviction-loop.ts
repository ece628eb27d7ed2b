import { Rule } from './rule';
import { Severity } from '../model/settings';
import { formatTaint } from '../model/taint';
import { evictionOf } from '../scheduling/eviction';
import { guardingTaints } from '../scheduling/intent';

export const evictionLoop: Rule = {
  id: 'eviction-loop',
  severity: Severity.WARNING,
  summary: 'A pod has a timer on a taint that its pool always has.',
  *check({ workloads }) {
    for (const fitted of workloads) {
      for (const { pool, host } of fitted.reachable) {
        const eviction = evictionOf(fitted.pod.tolerations, guardingTaints(host));
        if (eviction) {
          yield {
            workload: fitted.workload,
            pool,
            message: `is evicted from ${pool.name} ${eviction.afterSeconds} s after each start, as that pool always has ${formatTaint(eviction.taint)}`,
            fix: 'remove evictAfter (tolerationSeconds); a timer suits a taint that comes and goes',
          };
        }
      }
    }
  },
};
