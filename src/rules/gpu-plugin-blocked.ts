import { Rule } from './rule';
import { addTolerations, listTaints, withCall } from '../advice/phrases';
import { Severity } from '../model/settings';
import { blockingTaints } from './support/agents';
import { gpuVendorOf, hasGpus, isDevicePlugin } from './support/gpu';
import { minBy } from '../model/collections';
import { distance } from '../scheduling/distance';
import { isReachable } from '../scheduling/reason';
import { describeFit } from '../scheduling/wording';

/**
 * Only a plugin that is among the workloads can be judged: one installed elsewhere may tolerate
 * anything.
 */
export const gpuPluginBlocked: Rule = {
  id: 'gpu-plugin-blocked',
  severity: Severity.WARNING,
  summary: 'No device plugin reaches a GPU pool, so its GPUs never appear.',
  *check({ workloads, pools }) {
    const plugins = workloads.filter(
      ({ workload, refusals }) => refusals.length === 0 && isDevicePlugin(workload),
    );
    for (const pool of pools) {
      const tries = plugins
        .filter(({ workload }) => hasGpus(pool, gpuVendorOf(workload)))
        .flatMap(({ workload, fits }) =>
          fits()
            .filter((fit) => fit.pool === pool)
            .map((fit) => ({ workload, fit })),
        );
      const nearest = minBy(tries, ({ fit }) => distance(fit));
      if (!nearest || isReachable(nearest.fit)) continue;
      const taints = blockingTaints(nearest.fit);
      // Nodes that exist or are made elsewhere may have a plugin of their own, which this one's
      // selector leaves alone.
      if (taints.length === 0 && (!nearest.fit.host.open || pool.declared?.external)) continue;
      yield {
        workload: nearest.workload,
        pool,
        message:
          `cannot reach ${pool.name}, so its GPUs never appear: ` +
          (taints.length > 0
            ? `it does not tolerate ${listTaints(taints)}`
            : `the pool ${describeFit(nearest.fit).join('; ')}`),
        fix:
          taints.length > 0
            ? withCall(pool, 'allow()', addTolerations(taints))
            : `let it select ${pool.name} too, as Placement.anyOf does`,
      };
    }
  },
};
