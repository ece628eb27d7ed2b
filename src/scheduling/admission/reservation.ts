import { unique } from '../../model/collections';
import { isOpenLabel } from '../../model/host';
import { Pod } from '../../model/pod';
import { DeclaredPool, Reservation } from '../../model/pool';
import { Requirement, Selector } from '../../model/selector';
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
  const foreign = all
    .flatMap((other) => Object.entries(other.selector))
    .filter(([key]) => neverHasLabel(pool, key))
    .map(([key, value]) => `${key}=${value}`);
  return { own: pool.labels, foreign: unique(foreign).sort() };
}

function neverHasLabel(pool: DeclaredPool, key: string): boolean {
  if (Object.hasOwn(pool.labels, key)) return false;
  // A cloud may add an open label to this pool's nodes too, unless that label names a pool.
  return !isOpenLabel(key) || /pool|nodegroup/.test(key);
}

/** Whether the reservation lets this workload use the pool. */
export function isAdmitted(workload: Workload, { namespaces, agents }: Reservation): boolean {
  const { namespace, name, daemonSetName = name } = workload;
  if (namespace === SYSTEM_NAMESPACE || namespaces.includes(namespace)) return true;
  return isDaemonSet(workload) && agents.includes(`${namespace}/${daemonSetName}`);
}

/**
 * Whether a pod tolerates its way into a reserved pool without being held elsewhere. The policy's
 * CEL says the same.
 */
export function couldEnter(pod: Pod, { taints }: Reservation, labels: LabelKnowledge): boolean {
  if (!taints.every((taint) => isTolerated(pod.tolerations, taint))) return false;
  const avoidsPool = (selector: Selector): boolean =>
    selector.some((requirement) => rulesOutPool(requirement, labels));
  return !alternatives(pod).every(avoidsPool);
}

/** Whether no node of the pool can meet a requirement. The policy does not judge Gt and Lt. */
function rulesOutPool(
  { key, operator, values = [] }: Requirement,
  { own, foreign }: LabelKnowledge,
): boolean {
  if (!Object.hasOwn(own, key)) {
    return operator === 'In' && values.every((value) => foreign.includes(`${key}=${value}`));
  }
  if (operator === 'In') return !values.includes(own[key]);
  if (operator === 'NotIn') return values.includes(own[key]);
  return operator === 'DoesNotExist';
}
