import { Rule } from './rule';
import { hasProps } from '../advice/pool-fields';
import { gpuResources } from '../model/host';
import { Severity } from '../model/settings';
import { guardingTaints } from '../scheduling/intent';

/** The scheduler does not save GPU nodes for the pods that ask for GPUs. */
export const gpuPoolUntainted: Rule = {
  id: 'gpu-pool-untainted',
  severity: Severity.WARNING,
  summary: 'A GPU pool has no taint, so any pod may fill its nodes.',
  *check({ pools }) {
    for (const pool of pools) {
      const untainted = pool.hosts.filter((host) => guardingTaints(host).length === 0);
      const [resource] = untainted.flatMap(gpuResources);
      if (!resource) continue;

      const taint = `${resource}=present:NoSchedule`;
      const isMadeHere = hasProps(pool) && !pool.declared?.external;
      // A DedicatedNodePool has that taint only if it declares its GPUs.
      const construct = pool.declared?.allocatable[resource] ? 'DedicatedNodePool' : 'GpuNodePool';
      yield {
        pool,
        message:
          'has GPUs but no taint, ' +
          'so pods that need none can fill its nodes and keep them from scaling down',
        fix: isMadeHere
          ? `make it a ${construct}, whose default taint is ${taint}`
          : `give its nodes the taint ${taint}`,
      };
    }
  },
};
