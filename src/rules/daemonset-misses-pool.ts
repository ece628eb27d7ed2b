import { Rule } from './rule';
import { addTolerations, listTaints } from '../advice/phrases';
import { Severity } from '../model/settings';
import { blockingTaints } from './support/agents';
import { gpuVendorOf, hasGpus, isDevicePlugin } from './support/gpu';
import { isServerless, isWindows } from '../model/host';
import { mayNotSelect, namesPool } from '../scheduling/intent';

export const daemonsetMissesPool: Rule = {
  id: 'daemonset-misses-pool',
  severity: Severity.WARNING,
  summary: 'A taint keeps an agent off a pool that its selector takes in.',
  *check({ workloads, pools }) {
    for (const { workload, daemon, fits } of workloads) {
      if (!daemon) continue;
      const vendor = gpuVendorOf(workload);
      for (const fit of fits()) {
        const { pool, host } = fit;
        const taints = blockingTaints(fit);
        if (taints.length === 0 || isServerless(host)) continue;
        const forGpus = vendor !== undefined && hasGpus(pool, vendor);
        if (forGpus && isDevicePlugin(workload)) continue;
        const meantForIt =
          vendor === undefined
            ? !mayNotSelect(daemon, fit.doubts) && (!isWindows(host) || daemon.os === 'windows')
            : forGpus;
        if (!meantForIt && !namesPool(daemon, pool, pools)) continue;
        yield {
          workload,
          pool,
          message: `gets no pod on ${pool.name}: it does not tolerate ${listTaints(taints)}`,
          fix: `${pool.declared ? 'use ClusterWideDaemonSet or its cover(), or ' : ''}${addTolerations(taints)}`,
        };
      }
    }
  },
};
