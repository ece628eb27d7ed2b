import { Rule } from './rule';
import { isInCode } from '../advice/phrases';
import { isExtendedResource } from '../model/resources';
import { Severity } from '../model/settings';

/** cdk8s applies a JsonPatch before its serializer, which turns a plain number into null. */
export const gpuLimitNull: Rule = {
  id: 'gpu-limit-null',
  severity: Severity.ERROR,
  summary: 'A GPU limit was rendered as null, so the pod gets no GPU.',
  *check({ workloads }) {
    for (const { workload } of workloads) {
      for (const { name, nullResources } of workload.pod.containers) {
        const resource = nullResources.find(isExtendedResource);
        if (!resource) continue;

        yield {
          workload,
          message: `would run with no ${resource}: the amount in container ${name} is null`,
          fix: isInCode(workload)
            ? 'use pool.place(workload, { gpus }) or GpuWorkload, not a JsonPatch'
            : 'write the number, or remove the resource',
        };
      }
    }
  },
};
