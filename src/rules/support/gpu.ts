import { gpuResources } from '../../model/host';
import { Pool } from '../../model/pool';
import { isDaemonSet, Workload } from '../../model/workload';

// Nothing in a manifest says what an agent is for, so its name and images have to.
const VENDORS: readonly (readonly [domain: string, pattern: RegExp])[] = [
  ['nvidia.com', /nvidia|nvcr\.io|dcgm|gpu-feature-discovery/],
  ['amd.com', /rocm|amd-?gpu/],
  ['intel.com', /intel-gpu/],
  ['', /(^|[^a-z])gpu([^a-z]|$)/],
];

function describedAs({ name, pod }: Workload): string {
  return [name, ...pod.containers.flatMap((container) => [container.name, container.image])]
    .join(' ')
    .toLowerCase();
}

/**
 * The domain of the GPU resources that an agent serves: empty for any vendor's, undefined when it
 * is no GPU agent.
 */
export function gpuVendorOf(workload: Workload): string | undefined {
  if (!isDaemonSet(workload)) return undefined;
  const text = describedAs(workload);
  return VENDORS.find(([, pattern]) => pattern.test(text))?.[0];
}

export function hasGpus(pool: Pool, vendor: string = ''): boolean {
  return pool.hosts.some((host) => gpuResources(host).some((name) => name.includes(vendor)));
}

/**
 * Whether it is the agent that advertises a node's GPUs. Feature discovery ships in the same image,
 * and is not.
 */
export function isDevicePlugin(workload: Workload): boolean {
  if (gpuVendorOf(workload) === undefined) return false;
  const text = describedAs(workload);
  return (
    /device-plugin|gpu-plugin/.test(text) && !/feature-discovery|labeller|mps-control/.test(text)
  );
}
