import { Rule } from './rule';
import { TaintIndex } from './support/taint-index';
import { isInCode } from '../advice/phrases';
import { Severity } from '../model/settings';
import { formatTaint } from '../model/taint';
import { evictionOf } from '../scheduling/eviction';
import { guardingTaints } from '../scheduling/intent';

/** The scheduler ignores the timer, so each replacement can land where the last was evicted. */
export const evictionLoop: Rule = {
  id: 'eviction-loop',
  severity: Severity.WARNING,
  summary: 'A pod has a timer on a taint that its pool always has.',
  *check({ workloads, pools }) {
    const poolTaints = new TaintIndex(pools);
    for (const fitted of workloads) {
      const { workload, pod } = fitted;
      const timed = pod.tolerations.filter((each) => each.tolerationSeconds !== undefined);
      if (!poolTaints.hasMatch(timed)) continue;

      for (const { pool, host } of fitted.reachable) {
        const eviction = evictionOf(pod.tolerations, guardingTaints(host));
        if (!eviction) continue;

        const timer = isInCode(workload) ? 'evictAfter (tolerationSeconds)' : 'tolerationSeconds';
        yield {
          workload,
          pool,
          message:
            `is evicted from ${pool.name} ${eviction.afterSeconds} s after each start, ` +
            `as that pool always has ${formatTaint(eviction.taint)}`,
          fix: `remove ${timer}; a timer suits a taint that comes and goes`,
        };
      }
    }
  },
};
