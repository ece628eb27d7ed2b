import { Rule } from './rule';
import { honorTaints } from '../advice/spread-steps';
import { Severity } from '../model/settings';
import { formatTaint } from '../model/taint';
import { count } from '../model/text';
import { wantedReplicas } from '../simulation/app/workload-groups';
import { capByTaintedPool } from '../simulation/tainted-pool-cap';

/** Where the tainted node exists already, `replicas-do-not-fit` has the proof. */
export const spreadCountsTaintedPool: Rule = {
  id: 'spread-counts-tainted-pool',
  severity: Severity.WARNING,
  summary:
    'A spread counts the nodes of a pool that the pod cannot enter, which caps its replicas.',
  *check({ workloads, inventory, app }) {
    for (const fitted of workloads) {
      const { workload, pod, daemon, reachable } = fitted;
      if (pod.spread.length === 0 || daemon || reachable.length === 0) continue;
      const { packing, shortages } = app();
      if (shortages.some(({ groups }) => groups.some((each) => each.fitted === fitted))) continue;
      const replicas = wantedReplicas(workload, inventory);
      const cap = capByTaintedPool(fitted, replicas, packing.scenario.snapshot);
      if (!cap) continue;
      const { topologyKey } = cap.constraint;
      yield {
        workload,
        pool: cap.pool,
        message:
          `wants ${count(replicas, 'replica')}, but only ${cap.pods} can be placed ` +
          `while ${cap.pool.name} has a node: its spread over ${topologyKey} counts that node ` +
          `as empty, though it does not tolerate ${formatTaint(cap.taint)}`,
        fix: `${honorTaints(topologyKey)}, or select the pools that it is meant for`,
      };
    }
  },
};
