import { PodIndex } from './pod-index';
import { sumBy } from '../model/collections';
import { modelText } from '../model/demands';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { AdmittedPod } from '../scheduling/admission/admit';

/** Alike pods that want a node. */
export interface PodGroup extends AdmittedPod {
  /** How messages name them. */
  readonly name: string;
  readonly count: number;
  /** They may never come, so others can count neither on their coming nor on their absence. */
  readonly optional?: boolean;
  /** They may have a place that we cannot see, so no proof of "cannot fit" may count them. */
  readonly mayRunElsewhere?: boolean;
  /** The one node that a DaemonSet's pod is made for. */
  readonly pinnedTo?: Host;
}

export function podCount(groups: Iterable<Pick<PodGroup, 'count'>>): number {
  return sumBy(groups, ({ count }) => count);
}

/** Whether the pod has a rule that more pods can satisfy, and not only break. */
export function isOrderSensitive({ affinity, spread }: Pod): boolean {
  return affinity.length + spread.length > 0;
}

/** Whether the pod has any rule about other pods. */
export function hasPodRules(pod: Pod): boolean {
  return isOrderSensitive(pod) || pod.antiAffinity.length > 0;
}

/** Those that have no rule about other pods, and that no rule of these or of the `others` is about. */
export function unrelatedGroups<T extends AdmittedPod>(
  groups: readonly T[],
  others: readonly AdmittedPod[] = [],
): T[] {
  const index = new PodIndex(groups);
  const terms = [...groups, ...others].flatMap(({ pod }) => [
    ...pod.affinity,
    ...pod.antiAffinity,
    ...pod.spread,
  ]);
  const selected = new Set(terms.flatMap(({ selector }) => index.matching(selector)));
  return groups.filter((group) => !hasPodRules(group.pod) && !selected.has(group));
}

/** Whether the pods are sure to come, and to need one of the nodes that we know of. */
export function isCertain({ optional, mayRunElsewhere }: PodGroup): boolean {
  return !optional && !mayRunElsewhere;
}

/** Equal for pods that ask for the same labels, by themselves and through their volumes. */
export function selectionKey({ pod, volumes }: AdmittedPod): string {
  return modelText([pod.nodeSelector, pod.requiredTerms, volumes]);
}
