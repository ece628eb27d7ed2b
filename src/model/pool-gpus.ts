/** What `pools.json` tells of a pool's GPUs, by its size and its taints. */
import { DeclaredPool } from './pool';
import { isExtendedResource, isGpuResource } from './resources';
import { NVIDIA_GPU } from './well-known';

/** The resource by which pods ask for its GPUs. */
export function gpuResourceOf({ allocatable, taints }: DeclaredPool): string {
  const counted = Object.keys(allocatable).filter(isExtendedResource);
  const tainted = taints.map(({ key }) => key);
  const standardTaint = taints.find(
    ({ key, value }) => value === 'present' && isExtendedResource(key),
  );
  return (
    counted.find((name) => name === standardTaint?.key) ??
    counted.find((name) => name === NVIDIA_GPU) ??
    counted.find(isGpuResource) ??
    tainted.find(isGpuResource) ??
    standardTaint?.key ??
    NVIDIA_GPU
  );
}

/** Whether it is tainted for GPUs that it leaves to its machines to count, as a `GpuNodePool` is. */
export function hasUncountedGpus(pool: DeclaredPool): boolean {
  const resource = gpuResourceOf(pool);
  return (
    !Object.hasOwn(pool.allocatable, resource) && pool.taints.some(({ key }) => key === resource)
  );
}
