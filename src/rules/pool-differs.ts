import { Rule } from './rule';
import { Severity } from '../model/settings';
import { list } from '../model/text';

/** Only a warning: the workloads that the difference keeps out get errors of their own. */
export const poolDiffers: Rule = {
  id: 'pool-differs',
  severity: Severity.WARNING,
  summary: 'The cluster has a pool with other taints, labels or limits than were declared.',
  *check({ pools }) {
    for (const pool of pools) {
      if (pool.mismatch?.kind !== 'differs') continue;
      const { from, stated, differences } = pool.mismatch;
      const subject = from === 'nodes' ? 'its nodes have' : 'its NodePool has';
      yield {
        pool,
        message: `is not on the cluster as it is declared: ${subject} ${list(differences)}`,
        fix: stated.external
          ? "get the pool's current declaration from its owner, and synthesize again"
          : "apply the pool's config, or bring the declaration up to date",
      };
    }
  },
};
