import { Rule } from './rule';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';

/** Only a warning: the workloads that need the pool get errors of their own. */
export const poolNotOnCluster: Rule = {
  id: 'pool-not-on-cluster',
  severity: Severity.WARNING,
  summary: 'A pool is declared, but neither the cluster nor the input has what makes its nodes.',
  *check({ pools, workloads }) {
    const isNeeded = (pool: Pool): boolean =>
      workloads.some(
        ({ daemon, possible }) => !daemon && possible.length === 1 && possible[0].pool === pool,
      );
    for (const pool of pools) {
      if (pool.mismatch?.kind === 'absent') {
        yield {
          pool,
          message: `is declared, but ${pool.mismatch.why}`,
          fix: 'have its owner apply it, or get their current pools; if it is yours, add its config with -f',
        };
      } else if (pool.mismatch?.kind === 'unconfirmed' && isNeeded(pool)) {
        yield {
          pool,
          severity: Severity.INFO,
          message: 'has no node, so only its declaration says that it exists',
          fix: 'nothing, if it has scaled to zero',
        };
      }
    }
  },
};
