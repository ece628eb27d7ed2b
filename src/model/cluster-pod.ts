import { Pod } from './pod';
import { Source } from './problem';
import { Owner, Workload } from './workload';

/** A pod that exists in a cluster, as opposed to a template or a manifest. */
export interface ClusterPod {
  readonly namespace: string;
  readonly name: string;
  readonly source?: Source;
  readonly owner?: Owner;
  /**
   * Its spec after admission. `nodeName` is absent here, since the scheduler wrote it: see `node`.
   */
  readonly pod: Pod;
  /** Its spec with the requests that it holds, where a resize may make those differ. */
  readonly resized?: Pod;
  /** The node that it is bound to. */
  readonly node?: string;
  readonly phase: string;
  readonly ready: boolean;
  /** When its kubelet took it on, in milliseconds since 1970. */
  readonly startTime?: number;
  readonly terminating: boolean;
  /** Present while it is terminating. */
  readonly deletion?: Deletion;
  /** Why it is not ready, where its kubelet says. */
  readonly trouble?: Trouble;
  /** Its kubelet says that its volumes are mounted and its network is up. */
  readonly hasSandbox?: boolean;
  /** A kubelet's static pod, which the API server only mirrors. */
  readonly mirror: boolean;
  /** The message of its `PodScheduled` condition, while that is false. */
  readonly schedulerMessage?: string;
  readonly nominatedNode?: string;
  /** From the annotations of a pod that nothing owns. */
  readonly accepted?: Pick<Workload, 'acknowledgements' | 'allowedPools'>;
}

export interface Deletion {
  /** When its grace period ends. */
  readonly due: string;
  readonly finalizers: readonly string[];
}

/** What a kubelet reports of a container that does not start, or of a pod that it has ended. */
export interface Trouble {
  readonly reason: string;
  readonly message?: string;
  readonly container?: string;
}

/** The state of a pod that we suppose to have started. */
export const READY = { phase: 'Running', ready: true, terminating: false, mirror: false };

/** Whether it has ended, and so holds no resources. */
export function isFinished({ phase }: ClusterPod): boolean {
  return phase === 'Succeeded' || phase === 'Failed';
}

/** The number at the end of the name of a StatefulSet's pod. */
export function ordinalOf({ name }: ClusterPod): number {
  return Number(name.slice(name.lastIndexOf('-') + 1));
}

/** Its spec, with the claims of its generic ephemeral volumes, which are named after the pod. */
export function withOwnClaims({ pod, name }: ClusterPod): Pod {
  if (pod.claimTemplates.length === 0) return pod;
  const ownClaims = pod.claimTemplates.map((volume) => `${name}-${volume}`);
  return { ...pod, volumeClaims: [...pod.volumeClaims, ...ownClaims], claimTemplates: [] };
}
