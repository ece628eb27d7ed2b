import { Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Authored, containersOf, requestsOnly } from './container-defaults';
import { UserError } from '../../model/problem';
import { formatQuantity, ONE } from '../../model/quantity';
import { bytesOf, checkOptions, optional, OptionKinds } from '../arguments';
import { INodePool } from '../cluster';
import { gpuContainer } from '../placing/gpu-limit';
import { GpuOptions } from '../pools/place-options';
import { GpuRequest, PLACED_BY_PROPS, poolRecord, PoolRecord, Slot } from '../records';

/** What `GpuWorkload` and `GpuJob` add to cdk8s-plus's props. */
export interface GpuPodOptions extends GpuOptions {
  /** The pool to run on. */
  readonly pool: INodePool;

  /**
   * The RuntimeClass, such as `nvidia`.
   * @default - the node's default runtime
   */
  readonly runtimeClassName?: string;

  /**
   * The PriorityClass.
   * @default - the cluster's default
   */
  readonly priorityClassName?: string;

  /**
   * The size of `/dev/shm` in the container that has the GPUs. PyTorch's loaders and NCCL need more
   * than the default.
   * @default - the runtime's 64 MiB
   */
  readonly sharedMemory?: Size;
}

const GPU_POD_OPTIONS: OptionKinds<GpuPodOptions & Pick<kplus.AbstractPodProps, 'containers'>> = {
  pool: 'value',
  gpus: 'value',
  gpuResource: 'value',
  container: 'value',
  containers: 'value',
  runtimeClassName: 'value',
  priorityClassName: 'value',
  sharedMemory: 'value',
};

export interface GpuPod extends Pick<GpuPodOptions, 'runtimeClassName' | 'priorityClassName'> {
  readonly pool: PoolRecord;
  readonly request: GpuRequest;
  readonly sharedMemory?: string;
}

export const GPU_POD = new Slot<GpuPod>('gpu-pod');

/** Fifteen minutes, at the default of one probe every ten seconds. */
const STARTUP_PROBES = 90;
const SHARED_MEMORY = { name: 'shared-memory', mountPath: '/dev/shm' };

/** Stock CUDA images run as root. */
export function withGpuSecurity<P extends kplus.AbstractPodProps>(props: P): P {
  const ensureNonRoot = props?.securityContext?.ensureNonRoot ?? false;
  return { ...props, securityContext: { ...props?.securityContext, ensureNonRoot } };
}

export function placeGpuPod(pod: kplus.AbstractPod, options: GpuPodOptions): void {
  const place = pod.node.path;
  checkOptions(place, options, GPU_POD_OPTIONS);
  const pool = poolRecord(place, options?.pool);
  const { gpus = 1, gpuResource = pool.gpuResource, container } = options;
  const sharedBytes = optional(options.sharedMemory, (size) =>
    bytesOf(place, 'sharedMemory', size),
  );
  GPU_POD.set(pod, {
    pool,
    request: { count: gpus, resource: gpuResource, container },
    sharedMemory: optional(sharedBytes, (bytes) => formatQuantity('memory', bytes * ONE)),
    runtimeClassName: options.runtimeClassName,
    priorityClassName: options.priorityClassName,
  });
  options.pool.place(pod, { gpus, gpuResource, container });
  PLACED_BY_PROPS.set(pod, true);
}

/**
 * Replaces those defaults of cdk8s-plus that a model server cannot start under. The user's patches
 * still come after.
 */
export function gpuPodSpec(pod: kplus.AbstractPod, plain: kplus.k8s.PodSpec): kplus.k8s.PodSpec {
  const { runtimeClassName, priorityClassName, sharedMemory, request } = GPU_POD.get(pod)!;
  const containers = containersOf(pod, plain, (container, authored) =>
    withGpuDefaults(pod, container, authored),
  );
  const spec = { ...plain, runtimeClassName, priorityClassName, ...containers };
  return sharedMemory === undefined ? spec : withSharedMemory(pod, spec, request, sharedMemory);
}

function withGpuDefaults(
  pod: kplus.AbstractPod,
  container: kplus.k8s.Container,
  authored: Authored,
): kplus.k8s.Container {
  let { resources, startupProbe } = container;
  if (!authored.resources) resources = requestsOnly('100m', '256Mi');
  if (startupProbe && !authored.startup) {
    startupProbe = { ...startupProbe, failureThreshold: STARTUP_PROBES };
  }
  const securityContext = { ...container.securityContext };
  if (!authored.ensureNonRoot) securityContext.runAsNonRoot = pod.securityContext.ensureNonRoot;
  if (!authored.readOnlyRootFilesystem) securityContext.readOnlyRootFilesystem = false;
  return { ...container, resources, startupProbe, securityContext };
}

/** Mounts a volume in memory at `/dev/shm`, in the container that has the GPUs. */
function withSharedMemory(
  pod: kplus.AbstractPod,
  spec: kplus.k8s.PodSpec,
  request: GpuRequest,
  size: string,
): kplus.k8s.PodSpec {
  const place = pod.node.path;
  const container = gpuContainer(place, spec, request, pod.podMetadata.toJson().annotations);
  const mounts: kplus.k8s.VolumeMount[] = container.volumeMounts ?? [];
  const volumes = spec.volumes ?? [];
  const hasOwnMount = mounts.some(({ mountPath }) => mountPath === SHARED_MEMORY.mountPath);
  const hasOwnVolume = volumes.some(({ name }) => name === SHARED_MEMORY.name);
  if (hasOwnMount || hasOwnVolume) {
    throw UserError.at(place, {
      message: 'has sharedMemory, and also its own volume for that',
      fix: 'keep one of them',
    });
  }
  container.volumeMounts = [...mounts, SHARED_MEMORY];
  const emptyDir = { medium: 'Memory', sizeLimit: kplus.k8s.Quantity.fromString(size) };
  return { ...spec, volumes: [...volumes, { name: SHARED_MEMORY.name, emptyDir }] };
}
