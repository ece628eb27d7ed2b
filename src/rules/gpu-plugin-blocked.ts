import { Rule, Violation } from './rule';
import { blockedHosts, blockingTaints } from './support/agents';
import { gpuVendorOf, hasGpus, isDevicePlugin } from './support/gpu';
import { addTolerations, isInCode, listTaints, withCall } from '../advice/phrases';
import { append, minBy } from '../model/collections';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { Workload } from '../model/workload';
import { distance } from '../scheduling/distance';
import { isReachable } from '../scheduling/reason';
import { describeFit } from '../scheduling/wording';
import { FittedWorkload, PoolFit } from '../simulation/fit-workloads';

/** A device plugin, judged on a pool that has its vendor's GPUs. */
interface PluginFit {
  readonly workload: Workload;
  readonly fit: PoolFit;
}

/**
 * Only a plugin that is among the workloads can be judged: one installed elsewhere may tolerate
 * anything.
 */
export const gpuPluginBlocked: Rule = {
  id: 'gpu-plugin-blocked',
  severity: Severity.WARNING,
  summary: 'No device plugin reaches a GPU pool, so its GPUs never appear.',
  *check({ workloads, pools }) {
    const plugins = pluginsByPool(workloads);
    for (const pool of pools) {
      const nearest = minBy(plugins.get(pool) ?? [], ({ fit }) => distance(fit));
      if (!nearest || isReachable(nearest.fit)) continue;

      const violation = violationOf(nearest);
      if (violation) yield violation;
    }
  },
};

function pluginsByPool(workloads: readonly FittedWorkload[]): Map<Pool, PluginFit[]> {
  const plugins = new Map<Pool, PluginFit[]>();
  for (const fitted of workloads) {
    const { workload, refusals } = fitted;
    if (refusals.length > 0 || !isDevicePlugin(workload)) continue;
    const vendor = gpuVendorOf(workload);
    for (const fit of fitted.fits()) {
      if (hasGpus(fit.pool, vendor) || isAskedForGpus(fit.pool, workloads, vendor)) {
        append(plugins, fit.pool, { workload, fit });
      }
    }
  }
  return plugins;
}

/** A pool that only allows GPU machines needs the plugin once a pod would make it launch one. */
function isAskedForGpus(pool: Pool, workloads: readonly FittedWorkload[], vendor = ''): boolean {
  const offered = pool.shapes.flatMap(({ open }) => open?.machines?.gpuResources ?? []);
  const resources = offered.filter((resource) => resource.includes(vendor));
  const asks = ({ footprint, reachable }: FittedWorkload): boolean =>
    resources.some((resource) => footprint.used.has(resource)) &&
    reachable.some((fit) => fit.pool === pool);
  return resources.length > 0 && workloads.some(asks);
}

function violationOf({ workload, fit }: PluginFit): Violation | undefined {
  const { pool, host } = fit;
  const effect = `cannot reach ${pool.name}, so its GPUs never appear`;
  const taints = blockingTaints(blockedHosts(fit));
  if (taints.length > 0) {
    return {
      workload,
      pool,
      message: `${effect}: it does not tolerate ${listTaints(taints)}`,
      fix: withCall(workload, pool, 'allow()', addTolerations(taints)),
    };
  }

  // Nodes that exist or are made elsewhere may have a plugin of their own, which this one's
  // selector leaves alone.
  if (!host.open || pool.declared?.external) return undefined;
  const inCode = isInCode(workload) ? ', as Placement.anyOf does' : '';
  return {
    workload,
    pool,
    message: `${effect}: the pool ${describeFit(fit).join('; ')}`,
    fix: `let it select ${pool.name} too${inCode}`,
  };
}
