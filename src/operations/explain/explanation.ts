import { Fix } from '../../advice/fix';
import { TaintOrigin } from '../taint-origin';

/** What holds a pod. docs/cli/explain.md describes each. */
export type PodState =
  | 'unschedulable'
  | 'needs-node'
  | 'node-starting'
  | 'room-terminating'
  | 'node-down'
  | 'terminating'
  | 'claim'
  | 'gated'
  | 'other-scheduler'
  | 'nominated'
  | 'preempts'
  | 'fits'
  | 'bound'
  | 'unknown'
  | 'refused'
  | 'not-pending';

/** The answer for a pod, before its details. */
export interface Answer {
  readonly state: PodState;
  /** Nothing in sight will end the wait, so someone has to act. */
  readonly stuck: boolean;
  /** Reads as a sentence after the pod's name. */
  readonly summary: string;
  readonly notes?: readonly string[];
  /** For `unknown`: one for each kind of doubt. */
  readonly codes?: readonly string[];
}

/** Nodes of one pool that refuse a pod for the same reasons. */
export interface NodeGroup {
  readonly pool: string;
  readonly nodeCount: number;
  /** Whether the pod's selector and affinity allow these nodes. */
  readonly selected: boolean;
  /** The first few, nearest miss first. */
  readonly nodes: readonly string[];
  /** Those of the first node. */
  readonly reasons: readonly string[];
}

/** Why some pods of one workload, which are all alike, are Pending. */
export interface Explanation extends Answer {
  readonly namespace: string;
  /** Empty for a workload that has no pod. */
  readonly pods: readonly string[];
  /** How many pods are wanted and were never made. */
  readonly missingPods?: number;
  readonly workload: { readonly kind: string; readonly name: string };
  readonly notes: readonly string[];
  /** Nearest miss first. */
  readonly groups: readonly NodeGroup[];
  /** The taints in the way, where it is known whose they are. */
  readonly taints: readonly (TaintOrigin & { readonly taint: string })[];
  /** Smallest first. Any one is enough. */
  readonly fixes: readonly Fix[];
  /** The first sentence that the scheduler would write now. */
  readonly expectedMessage?: string;
  /** What it last wrote. */
  readonly schedulerMessage?: string;
}
