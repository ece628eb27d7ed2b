import { gpuResources } from '../../model/host';
import { Pool } from '../../model/pool';
import { isDaemonSet, Workload } from '../../model/workload';

/** Every resource name contains it. */
const ANY_VENDOR = '';

// Nothing in a manifest says what an agent is for, so its name and images have to.
const VENDORS = [
  { domain: 'nvidia.com', pattern: /nvidia|nvcr\.io|dcgm|gpu-feature-discovery/ },
  { domain: 'amd.com', pattern: /rocm|amd-?gpu/ },
  { domain: 'intel.com', pattern: /intel-gpu/ },
  { domain: ANY_VENDOR, pattern: /(^|[^a-z])gpu([^a-z]|$)/ },
];
const DEVICE_PLUGIN = /device-plugin|gpu-plugin/;
/** These ship in a device plugin's image, but advertise no GPU. */
const PLUGIN_COMPANIONS = /feature-discovery|labeller|mps-control/;

/**
 * The domain of the GPU resources that an agent serves: empty for any vendor's, undefined when it
 * is no GPU agent.
 */
export function gpuVendorOf(workload: Workload): string | undefined {
  if (!isDaemonSet(workload)) return undefined;
  const text = namesAndImages(workload);
  return VENDORS.find(({ pattern }) => pattern.test(text))?.domain;
}

export function hasGpus(pool: Pool, vendor: string = ANY_VENDOR): boolean {
  return pool.hosts.some((host) => gpuResources(host).some((name) => name.includes(vendor)));
}

/** Whether it is the agent that advertises a node's GPUs. */
export function isDevicePlugin(workload: Workload): boolean {
  if (gpuVendorOf(workload) === undefined) return false;
  const text = namesAndImages(workload);
  return DEVICE_PLUGIN.test(text) && !PLUGIN_COMPANIONS.test(text);
}

function namesAndImages(workload: Workload): string {
  const ofContainers = workload.pod.containers.flatMap(({ name, image }) => [name, image]);
  return [workload.name, ...ofContainers].join(' ').toLowerCase();
}
