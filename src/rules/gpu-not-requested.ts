import { Rule } from './rule';
import { isInCode } from '../advice/phrases';
import { Severity } from '../model/settings';
import { hasGpus } from './support/gpu';
import { isExtendedResource, isGpuResource } from '../model/resources';
import { tolerationFor } from '../model/toleration';
import { guardingTaints, mayNotSelect, namesPool } from '../scheduling/intent';

export const gpuNotRequested: Rule = {
  id: 'gpu-not-requested',
  severity: Severity.WARNING,
  summary: 'A pod can run on a GPU pool, but asks for no GPU.',
  *check({ workloads, pools }) {
    const gpuPools = new Set(pools.filter((pool) => hasGpus(pool)));
    for (const fitted of gpuPools.size > 0 ? workloads : []) {
      const { workload, pod, requests } = fitted;
      const triesToAsk =
        pod.resourceClaims.length > 0 ||
        pod.containers.some(({ nullResources }) => nullResources.some(isExtendedResource));
      if (fitted.daemon || pod.nodeName !== undefined || triesToAsk) continue;
      if ([...requests].some(([name, amount]) => amount > 0n && isGpuResource(name))) continue;
      for (const { pool, host, doubts } of fitted.reachable) {
        if (!gpuPools.has(pool) || mayNotSelect(pod, doubts)) continue;
        // An untainted pool and a wildcard toleration have rules of their own.
        if (
          !guardingTaints(host).some((taint) => tolerationFor(pod.tolerations, taint)?.key) &&
          !namesPool(pod, pool, pools)
        ) {
          continue;
        }
        yield {
          workload,
          pool,
          message: `can run on the GPU pool ${pool.name}, but asks for no GPU`,
          fix: `ask for one with ${isInCode(workload) ? 'place(workload, { gpus: 1 }) or ' : ''}a limit, or keep it off that pool`,
        };
      }
    }
  },
};
