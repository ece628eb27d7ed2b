import { Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { containersOf, requestsOnly } from './container-defaults';
import { UserError } from '../../model/problem';
import { formatQuantity, ONE } from '../../model/quantity';
import { bytesOf, checkOptions } from '../arguments';
import { GPU_POD_OPTIONS } from '../option-names';
import { gpuContainer } from '../placing/gpu-limit';
import { INodePool } from '../pools/node-pool';
import { GpuOptions } from '../pools/props';
import { GpuRequest, poolRecord, PoolRecord, Slot } from '../records';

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
  return {
    ...props,
    securityContext: {
      ...props?.securityContext,
      ensureNonRoot: props?.securityContext?.ensureNonRoot ?? false,
    },
  };
}

export function placeGpuPod(pod: kplus.AbstractPod, options: GpuPodOptions): void {
  const place = pod.node.path;
  checkOptions(place, options, GPU_POD_OPTIONS);
  const pool = poolRecord(place, options?.pool);
  const {
    gpus = 1,
    gpuResource = pool.gpuResource,
    container,
    sharedMemory,
    runtimeClassName,
    priorityClassName,
  } = options;
  GPU_POD.set(pod, {
    pool,
    request: { count: gpus, resource: gpuResource, container },
    sharedMemory:
      sharedMemory === undefined
        ? undefined
        : formatQuantity('memory', bytesOf(place, 'sharedMemory', sharedMemory) * ONE),
    runtimeClassName,
    priorityClassName,
  });
  options.pool.place(pod, { gpus, gpuResource, container });
}

/**
 * Replaces those defaults of cdk8s-plus that a model server cannot start under. The user's patches
 * still come after.
 */
export function gpuPodSpec(pod: kplus.AbstractPod, plain: kplus.k8s.PodSpec): kplus.k8s.PodSpec {
  const { runtimeClassName, priorityClassName, sharedMemory, request } = GPU_POD.get(pod)!;
  const spec = {
    ...plain,
    runtimeClassName,
    priorityClassName,
    ...containersOf(pod, plain, (container, set) => ({
      ...container,
      resources: set.resources ? container.resources : requestsOnly('100m', '256Mi'),
      startupProbe:
        set.startup || !container.startupProbe
          ? container.startupProbe
          : { ...container.startupProbe, failureThreshold: STARTUP_PROBES },
      securityContext: {
        ...container.securityContext,
        ...(!set.ensureNonRoot && { runAsNonRoot: pod.securityContext.ensureNonRoot }),
        ...(!set.readOnlyRootFilesystem && { readOnlyRootFilesystem: false }),
      },
    })),
  };
  if (sharedMemory === undefined) return spec;

  const place = pod.node.path;
  const container = gpuContainer(place, spec, request, pod.podMetadata.toJson().annotations);
  const mounts: kplus.k8s.VolumeMount[] = container.volumeMounts ?? [];
  if (
    mounts.some(({ mountPath }) => mountPath === SHARED_MEMORY.mountPath) ||
    spec.volumes?.some(({ name }) => name === SHARED_MEMORY.name)
  ) {
    throw UserError.at(place, {
      message: 'has sharedMemory, and also its own volume for that',
      fix: 'keep one of them',
    });
  }
  container.volumeMounts = [...mounts, SHARED_MEMORY];
  const volume = {
    name: SHARED_MEMORY.name,
    emptyDir: { medium: 'Memory', sizeLimit: kplus.k8s.Quantity.fromString(sharedMemory) },
  };
  return { ...spec, volumes: [...(spec.volumes ?? []), volume] };
}
