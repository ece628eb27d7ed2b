/** Which quotas count a pod, and what it costs them. */
import { memoized } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { Quota } from '../../model/policies';
import { ONE, Quantity } from '../../model/quantity';
import { isBasicResource, isHugePages, Requirements, Resources } from '../../model/resources';
import { Requirement, satisfies } from '../../model/selector';
import { podLimits, podRequests } from '../requests';

/** Unlike `pods`, this counts the pods that have finished too. */
export const POD_OBJECTS = 'count/pods';

export function quotasOver(pod: Pod, { quotas }: Inventory): Quota[] {
  return quotas.get(pod.namespace)?.filter((quota) => counts(quota, pod)) ?? [];
}

export function counts({ namespace, scopes }: Quota, pod: Pod): boolean {
  return namespace === pod.namespace && scopes.every((scope) => isInScope(pod, scope));
}

/** What one pod takes of a quota's entry, such as `requests.cpu`, until it has finished. */
export function chargeOf(pod: Pod, entry: string): Quantity {
  return chargesOf(pod).get(entry) ?? 0n;
}

const chargesOf = memoized((pod: Pod): Resources => {
  const charges = new Map([
    ['pods', ONE],
    [POD_OBJECTS, ONE],
  ]);
  for (const [name, amount] of podRequests(pod)) {
    charges.set(`requests.${name}`, amount);
    if (isBasicResource(name) || isHugePages(name)) charges.set(name, amount);
  }
  for (const [name, amount] of podLimits(pod)) {
    if (isBasicResource(name)) charges.set(`limits.${name}`, amount);
  }
  return charges;
});

function isInScope(pod: Pod, scope: Requirement): boolean {
  switch (scope.key) {
    case 'Terminating':
      return pod.hasDeadline;
    case 'NotTerminating':
      return !pod.hasDeadline;
    case 'BestEffort':
      return isBestEffort(pod);
    case 'NotBestEffort':
      return !isBestEffort(pod);
    case 'PriorityClass':
      return satisfies(scope, pod.priorityClassName);
    case 'CrossNamespacePodAffinity':
      return pod.crossesNamespaces;
    default:
      // Such as VolumeAttributesClass, which is about claims.
      return false;
  }
}

/** Pod-level amounts, where there are any, decide a pod's class of service alone. */
function isBestEffort(pod: Pod): boolean {
  const deciding = hasPodLevelAmounts(pod) ? [pod.podResources!] : pod.containers;
  return !deciding.some(asksForCompute);
}

export function hasPodLevelAmounts({ podResources }: Pod): boolean {
  return podResources !== undefined && podResources.requests.size + podResources.limits.size > 0;
}

function asksForCompute({ requests, limits }: Requirements): boolean {
  return ['cpu', 'memory'].some((name) => requests.get(name) || limits.get(name));
}
