import { Rule } from './rule';
import { blockedHosts, blockingTaints } from './support/agents';
import { gpuVendorOf, hasGpus, isDevicePlugin } from './support/gpu';
import { addTolerations, areInCode, listTaints } from '../advice/phrases';
import { Host, isControlPlane, isWindows } from '../model/host';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { Workload } from '../model/workload';
import { mayNotSelect, namesPool } from '../scheduling/intent';
import { FittedWorkload, PoolFit } from '../simulation/fit-workloads';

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
        const { pool } = fit;
        const blocked = blockedHosts(fit);
        // That is for gpu-plugin-blocked to report.
        if (blocked.length === 0 || isDevicePluginOf(pool, workload)) continue;

        const isWanted = namesPool(daemon, pool, pools);
        const isMissed = (host: Host): boolean => isWanted || isNeededOn(host, fit, fitted);
        const missed = blocked.filter(({ hosts }) => hosts.some(isMissed));
        if (missed.length === 0) continue;

        // Most agents are kept off the control plane on purpose.
        const isUsual = !isWanted && missed.every(({ hosts }) => hosts.every(isControlPlane));
        const taints = blockingTaints(missed);
        const inCode = areInCode(workload, pool)
          ? 'use ClusterWideDaemonSet or its cover(), or '
          : '';
        yield {
          workload,
          pool,
          severity: isUsual ? Severity.INFO : Severity.WARNING,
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
function isNeededOn(
  host: Host,
  { pool, doubts }: PoolFit,
  { workload, pod }: FittedWorkload,
): boolean {
  const vendor = gpuVendorOf(workload);
  if (vendor !== undefined) return hasGpus(pool, vendor);
  if (isWindows(host) && pod.os !== 'windows') return false;
  return !mayNotSelect(pod, doubts);
}
