import { Rule } from './rule';
import { growPool } from '../advice/phrases';
import { Severity } from '../model/settings';
import { demandByPool, mayRunUndeclared } from './support/demand';
import { scaled } from '../model/budget';
import { list } from '../model/text';
import { capacityOf, onlyPool, wantedReplicas } from '../scheduling/capacity';

export const rolloutWouldStick: Rule = {
  id: 'rollout-would-stick',
  severity: Severity.WARNING,
  summary: 'A rolling update needs room for one more pod, and there is none.',
  *check(context) {
    const demands = demandByPool(context);
    for (const fitted of context.workloads) {
      const { workload, requests } = fitted;
      const replicas = wantedReplicas(workload, context.inventory);
      if (!workload.rollout || replicas === 0 || mayRunUndeclared(fitted, context)) continue;
      // With no surge, the controller takes one pod down first, whatever maxUnavailable rounds to.
      const { maxSurge, maxUnavailable } = workload.rollout;
      if (
        scaled(maxUnavailable, replicas, Math.floor) > 0 ||
        scaled(maxSurge, replicas, Math.ceil) === 0
      ) {
        continue;
      }

      const pool = onlyPool(fitted);
      const demand = pool && demands.get(pool);
      const fullTogether = demand !== undefined && demand.lacking(requests) !== undefined;
      const { pods: room = Infinity, limit } = capacityOf(fitted) ?? {};
      if (room < replicas || (room > replicas && !fullTogether)) continue;
      const pools = fitted.reachable.map((fit) => fit.pool);
      yield {
        workload,
        pool,
        message: `cannot roll out: no old pod may leave before a new one runs, and there is no room for one more on ${list(pools.map(({ name }) => name))}`,
        fix: `set maxSurge to 0 and maxUnavailable to 1, or ${growPool(pools[0], fullTogether ? undefined : limit)}`,
      };
    }
  },
};
