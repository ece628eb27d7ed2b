import { CapacityContext } from './context';
import { append, maxOf, sumBy } from '../../model/collections';
import { Pool } from '../../model/pool';
import { Severity } from '../../model/settings';
import { count, percent } from '../../model/text';
import { guardingTaints } from '../../scheduling/intent';
import { Load, offerOf } from '../../scheduling/load';
import { WorkloadGroup } from '../../simulation/app/workload-groups';
import { isSteady } from '../../simulation/sizing/demand';
import { PackedNode } from '../../simulation/sizing/layout';
import { totalFootprint } from '../../simulation/sizing/thrift';
import { Rule } from '../rule';

const LEAST_USE = 0.3;

export const underusedPool: Rule<CapacityContext> = {
  id: 'underused-pool',
  severity: Severity.WARNING,
  summary: 'The nodes that a dedicated pool always keeps are mostly empty.',
  *check({ forecast: { steady, peak }, pools, inventory }) {
    if (inventory.unread.length > 0) return;
    // Every pod that could run on a pool counts, and so do Jobs, for which it may be kept warm.
    const jobs = peak.groups.filter(({ fitted }) => !isSteady(fitted.workload));
    const users = new Map<Pool, WorkloadGroup[]>();
    for (const group of [...steady.groups, ...jobs]) {
      for (const { pool } of group.fitted.possible) append(users, pool, group);
    }
    for (const pool of pools) {
      const { minNodes = 0, external } = pool.declared ?? {};
      const isDedicated = guardingTaints(pool.hosts[0]).length > 0;
      if (minNodes === 0 || external || !isDedicated || !users.has(pool)) continue;
      const nodes = steady.sizing.layout.nodesOf(pool).slice(0, minNodes);
      const use = mostUsed(totalFootprint(users.get(pool)!), nodes);
      if (use === undefined || use >= LEAST_USE) continue;
      yield {
        pool,
        message: `keeps ${count(minNodes, 'node')}, but its pods use at most ${percent(use)} of any resource there`,
        fix: 'lower minNodes, give it smaller machines, or move its workloads to a shared pool',
      };
    }
  },
};

/** The highest share of any resource that the pods and DaemonSets take, where the size is known. */
function mostUsed(pods: Load, nodes: readonly PackedNode[]): number | undefined {
  const shareOf = (resource: string): number => {
    const offered = sumBy(nodes, ({ sized }) => Number(offerOf(sized, resource) ?? NaN));
    const ofAgents = sumBy(nodes, ({ agents }) => Number(agents.used.get(resource) ?? 0n));
    return (Number(pods.used.get(resource) ?? 0n) + ofAgents) / offered;
  };
  const resources = ['cpu', 'memory', ...pods.used.keys()];
  // Few pools declare a pod limit, and that is no reason to say nothing.
  const shares = resources
    .map(shareOf)
    .filter((share, index) => share >= 0 || resources[index] !== 'pods');
  return shares.some(Number.isNaN) ? undefined : maxOf(shares, (share) => share);
}
