import { Pod } from './pod';
import { Selector, selects } from './selector';

/** A PodDisruptionBudget. */
export interface Budget {
  readonly namespace: string;
  readonly name: string;
  /** Absent selects no pod. */
  readonly selector?: Selector;
  /** A count, or a percentage such as `50%`. */
  readonly minAvailable?: number | string;
  readonly maxUnavailable?: number | string;
  /** Its `unhealthyPodEvictionPolicy` is `AlwaysAllow`. */
  readonly letsUnhealthyGo?: boolean;
  /** From its status, when it was read from a cluster. */
  readonly disruptionsAllowed?: number;
  /** From its status too. Replicas that were never made count among them. */
  readonly expectedPods?: number;
}

export function covers({ namespace, selector }: Budget, pod: Pod): boolean {
  return namespace === pod.namespace && selector !== undefined && selects(selector, pod.labels);
}

/** The disruption controller rounds a percentage up, in either field. */
export function healthyPodsWanted({ minAvailable, maxUnavailable }: Budget, total: number): number {
  if (maxUnavailable === undefined) return scaled(minAvailable ?? 0, total, Math.ceil);
  return Math.max(total - scaled(maxUnavailable, total, Math.ceil), 0);
}

/** Resolves a count or a percentage of `total`, as Kubernetes' controllers do. */
export function scaled(
  amount: number | string,
  total: number,
  round: (value: number) => number,
): number {
  return typeof amount === 'number' ? amount : round((Number.parseInt(amount, 10) * total) / 100);
}
