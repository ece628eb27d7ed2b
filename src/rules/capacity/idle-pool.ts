import { CapacityContext } from './context';
import { Severity } from '../../model/settings';
import { count } from '../../model/text';
import { Rule } from '../rule';

export const idlePool: Rule<CapacityContext> = {
  id: 'idle-pool',
  severity: Severity.WARNING,
  summary: 'A pool keeps nodes that no workload can use.',
  *check({ workloads, pools, inventory }) {
    // A pod that we could not read may run on any of them.
    if (inventory.unread.length > 0) return;
    const fits = workloads.filter(({ daemon }) => !daemon).flatMap(({ possible }) => possible);
    const usable = new Set(fits.map(({ pool }) => pool));
    for (const pool of pools) {
      const { minNodes = 0, external } = pool.declared ?? {};
      if (minNodes === 0 || external || usable.has(pool)) continue;
      yield {
        pool,
        message: `keeps ${count(minNodes, 'node')}, but no workload can run there`,
        fix: 'set minNodes to 0, or acknowledge this if other apps use the pool',
      };
    }
  },
};
