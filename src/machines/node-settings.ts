import { NodeClassSettings } from '../model/karpenter';

/** What a pool or its node class says of its nodes. What is absent is unknown. */
export interface NodeSettings extends NodeClassSettings {
  /** 1 when simultaneous multithreading is turned off, which halves the vCPUs. */
  readonly threadsPerCore?: number;
  /** The GPUs attached to one of Google's n1 machines. 0 when there are known to be none. */
  readonly attachedGpus?: number;
  /** How many of `nvidia.com/gpu` or `amd.com/gpu` the device plugin makes of each GPU. */
  readonly sharesPerGpu?: number;
}

/** The least and the most that an amount can be. */
export type Range = readonly [least: number, most: number];
