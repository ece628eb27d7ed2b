import { Rule } from './rule';
import { blockingTaints } from './support/agents';
import { gpuVendorOf, hasGpus, isDevicePlugin } from './support/gpu';
import { addTolerations, listTaints } from '../advice/phrases';
import { isServerless, isWindows } from '../model/host';
import { Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { Workload } from '../model/workload';
import { mayNotSelect, namesPool } from '../scheduling/intent';
import { PoolFit } from '../simulation/fit-workloads';

/** A pool without its log or network agent fails quietly: no pod is left Pending to show it. */
export const daemonsetMissesPool: Rule = {
  id: 'daemonset-misses-pool',
  severity: Severity.WARNING,
  summary: 'A taint keeps an agent off a pool that its selector takes in.',
  *check({ workloads, pools }) {
    for (const fitted of workloads) {
      const { workload, daemon } = fitted;
      if (!daemon) continue;

      for (const fit of fitted.fits()) {
        const { pool, host } = fit;
        const taints = blockingTaints(fit);
        if (taints.length === 0 || isServerless(host)) continue;
        // That is for gpu-plugin-blocked to report.
        if (isDevicePluginOf(pool, workload)) continue;
        if (!isNeededOn(fit, workload, daemon) && !namesPool(daemon, pool, pools)) continue;

        const inCode = pool.declared ? 'use ClusterWideDaemonSet or its cover(), or ' : '';
        yield {
          workload,
          pool,
          message: `gets no pod on ${pool.name}: it does not tolerate ${listTaints(taints)}`,
          fix: `${inCode}${addTolerations(taints)}`,
        };
      }
    }
  },
};

function isDevicePluginOf(pool: Pool, workload: Workload): boolean {
  return isDevicePlugin(workload) && hasGpus(pool, gpuVendorOf(workload));
}

/** A GPU agent belongs where its vendor's GPUs are, and any other wherever it can run. */
function isNeededOn({ pool, host, doubts }: PoolFit, workload: Workload, daemon: Pod): boolean {
  const vendor = gpuVendorOf(workload);
  if (vendor !== undefined) return hasGpus(pool, vendor);
  if (isWindows(host) && daemon.os !== 'windows') return false;
  return !mayNotSelect(daemon, doubts);
}
