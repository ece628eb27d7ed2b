import { isOpenLabel } from '../../model/host';
import { Pod } from '../../model/pod';
import { DeclaredPool, Reservation } from '../../model/pool';
import { Requirement } from '../../model/selector';
import { isTolerated } from '../../model/toleration';
import { isDaemonSet, Workload } from '../../model/workload';
import { alternatives } from '../intent';

/**
 * Whoever may write here already controls the cluster, and its network and storage agents live
 * here.
 */
export const SYSTEM_NAMESPACE = 'kube-system';

/**
 * What a reservation's policy knows of the pool's labels, by which it sees that a pod is bound for
 * another pool.
 */
export interface LabelKnowledge {
  /** On every node of the pool. */
  readonly own: Readonly<Record<string, string>>;
  /** `key=value` pairs that select other pools, and that no node of this one has. */
  readonly foreign: readonly string[];
}

export function labelKnowledge(pool: DeclaredPool, all: readonly DeclaredPool[]): LabelKnowledge {
  // A cloud may add an open label to this pool's nodes too, unless that label names a pool.
  const isAbsent = (key: string): boolean =>
    !Object.hasOwn(pool.labels, key) && (!isOpenLabel(key) || /pool|nodegroup/.test(key));
  const pairs = all
    .flatMap((other) => Object.entries(other.selector))
    .filter(([key]) => isAbsent(key));
  return {
    own: pool.labels,
    foreign: [...new Set(pairs.map(([key, value]) => `${key}=${value}`))].sort(),
  };
}

export function isAdmitted(workload: Workload, { namespaces, agents }: Reservation): boolean {
  return (
    workload.namespace === SYSTEM_NAMESPACE ||
    namespaces.includes(workload.namespace) ||
    (isDaemonSet(workload) && agents.includes(`${workload.namespace}/${workload.name}`))
  );
}

/**
 * Whether a pod tolerates its way into a reserved pool without being held elsewhere. The policy's
 * CEL says the same.
 */
export function couldEnter(
  pod: Pod,
  { taints }: Reservation,
  { own, foreign }: LabelKnowledge,
): boolean {
  const rulesOut = ({ key, operator, values = [] }: Requirement): boolean => {
    if (!Object.hasOwn(own, key)) {
      return operator === 'In' && values.every((value) => foreign.includes(`${key}=${value}`));
    }
    return (
      operator === 'DoesNotExist' ||
      (operator === 'In' && !values.includes(own[key])) ||
      (operator === 'NotIn' && values.includes(own[key]))
    );
  };
  return (
    taints.every((taint) => isTolerated(pod.tolerations, taint)) &&
    !alternatives(pod).every((selector) => selector.some(rulesOut))
  );
}
