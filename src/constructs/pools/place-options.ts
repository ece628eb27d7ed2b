import { Duration } from 'cdk8s';

/** Which container gets GPUs, and of what kind. */
export interface GpuOptions {
  /**
   * How many GPUs each pod gets.
   * @default - none for `place`, and 1 for `GpuWorkload` and `GpuJob`
   */
  readonly gpus?: number;

  /**
   * The resource to ask for, on a pool that offers several.
   * @default - the pool's `allocatable.gpuResource`
   */
  readonly gpuResource?: string;

  /**
   * The name of the container that gets them.
   * @default - the one that already asks for them, the one that the annotation
   * `kubectl.kubernetes.io/default-container` names, or else the first
   */
  readonly container?: string;
}

/** Options for `place`. With `gpus`, the scope must hold exactly one pod template. */
export interface PlaceOptions extends GpuOptions {
  /**
   * Prefers the pool with this weight, from 1 to 100, and lets pods run elsewhere too.
   * @default - the pool is required
   */
  readonly weight?: number;

  /**
   * How long a pod tolerates the pool's `NoExecute` taints.
   * @default - for good
   */
  readonly evictAfter?: Duration;

  /**
   * Places only the pod templates at this path of a custom resource, such as
   * `spec.workers.*.template` or `spec.executor`.
   * @default - every pod template that is found
   */
  readonly podTemplatePath?: string;
}

/** Options for `podFields`. */
export interface PodFieldsOptions {
  /**
   * Prefers the pool with this weight, from 1 to 100, and lets pods run elsewhere too.
   * @default - the pool is required
   */
  readonly weight?: number;

  /**
   * How long a pod tolerates the pool's `NoExecute` taints.
   * @default - for good
   */
  readonly evictAfter?: Duration;
}
