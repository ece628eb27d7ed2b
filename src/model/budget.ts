import { Selector } from './selector';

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
}

/** Resolves a count or a percentage of `total`, as Kubernetes' controllers do. */
export function scaled(
  amount: number | string,
  total: number,
  round: (value: number) => number,
): number {
  return typeof amount === 'number' ? amount : round((Number.parseInt(amount, 10) * total) / 100);
}
