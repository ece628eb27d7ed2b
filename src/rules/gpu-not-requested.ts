import { Rule } from './rule';
import { hasGpus } from './support/gpu';
import { TaintIndex } from './support/taint-index';
import { isInCode } from '../advice/phrases';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { isExtendedResource, isGpuResource, Resources } from '../model/resources';
import { Severity } from '../model/settings';
import { tolerationFor } from '../model/toleration';
import { guardingTaints, mayNamePool, mayNotSelect, namesPool } from '../scheduling/intent';

/**
 * Only for a pod that names the pool or its taint. An untainted pool and a wildcard toleration have
 * rules of their own.
 */
export const gpuNotRequested: Rule = {
  id: 'gpu-not-requested',
  severity: Severity.WARNING,
  summary: 'A pod can run on a GPU pool, but asks for no GPU.',
  *check({ workloads, pools }) {
    const gpuPools = new Set(pools.filter((pool) => hasGpus(pool)));
    if (gpuPools.size === 0) return;
    const gpuTaints = new TaintIndex(gpuPools);

    for (const fitted of workloads) {
      const { workload, pod, daemon, requests } = fitted;
      if (daemon || pod.nodeName !== undefined) continue;
      if (requestsGpus(requests) || mayAskForGpus(pod)) continue;
      if (!gpuTaints.hasMatch(pod.tolerations) && !mayNamePool(pod, pools)) continue;

      for (const { pool, host, doubts } of fitted.reachable) {
        if (!gpuPools.has(pool) || mayNotSelect(pod, doubts)) continue;
        if (!toleratesByKey(pod, host) && !namesPool(pod, pool, pools)) continue;

        const inCode = isInCode(workload) ? 'place(workload, { gpus: 1 }) or ' : '';
        yield {
          workload,
          pool,
          message: `can run on the GPU pool ${pool.name}, but asks for no GPU`,
          fix: `ask for one with ${inCode}a limit, or keep it off that pool`,
        };
      }
    }
  },
};

function requestsGpus(requests: Resources): boolean {
  return [...requests].some(([name, amount]) => amount > 0n && isGpuResource(name));
}

/** A resource claim may be for a GPU, and a null amount is for gpu-limit-null to report. */
function mayAskForGpus({ resourceClaims, containers }: Pod): boolean {
  if (resourceClaims.length > 0) return true;
  return containers.some(({ nullResources }) => nullResources.some(isExtendedResource));
}

function toleratesByKey({ tolerations }: Pod, host: Host): boolean {
  return guardingTaints(host).some((taint) => tolerationFor(tolerations, taint)?.key);
}
