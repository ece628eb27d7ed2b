/** What quotas demand of a pod, however much of them is free. */
import { CRITICAL_CLASSES } from './priority';
import { hasPodLevelAmounts, quotasOver } from './quota-charge';
import { memoized, unique } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { Container, Pod } from '../../model/pod';
import { Quota } from '../../model/policies';
import { Fault } from '../../model/problem';
import { list } from '../../model/text';
import { GKE_POOL_LABEL } from '../../model/well-known';
import { containerRequests } from '../requests';

/** The entries of a quota for which each container must state an amount. */
const MUST_BE_STATED = /^(?:(requests|limits)\.)?(cpu|memory)$/;

/** Those faults below that nothing out of our sight could cure. */
export function* quotaFaults(pod: Pod, inventory: Inventory): Iterable<Fault> {
  if (seesDefaults(pod.namespace, inventory)) yield* unsetAmountFaults(pod, inventory);
  const fault = criticalClassFault(pod, inventory);
  if (fault && limitsCriticalClasses(inventory)) yield fault;
}

/** @param pod with the defaults of its namespace's LimitRanges */
export function* unsetAmountFaults(pod: Pod, inventory: Inventory): Iterable<Fault> {
  if (hasPodLevelAmounts(pod)) return;
  for (const quota of quotasOver(pod, inventory)) {
    const lacking = pod.containers.filter((container) => unsetIn(container, quota).length > 0);
    if (lacking.length === 0) continue;
    const entries = list(unique(lacking.flatMap((container) => unsetIn(container, quota))));
    const containers = list(lacking.map(describeContainer));
    yield {
      message: `the ResourceQuota ${quota.name} needs ${entries} to be set on ${containers}`,
      fix: 'set the amounts, or give the namespace a LimitRange with defaults',
    };
  }
}

/** GKE admits a pod of a critical class only under a quota that is scoped to the class. */
export function criticalClassFault(pod: Pod, inventory: Inventory): Fault | undefined {
  const { namespace, priorityClassName: name = '' } = pod;
  if (!CRITICAL_CLASSES.includes(name) || namespace === 'kube-system') return undefined;
  if (quotasOver(pod, inventory).some(isScopedToClass)) return undefined;
  return {
    message: `on GKE, ${name} needs a ResourceQuota for it in the namespace ${namespace}`,
    fix:
      `add a ResourceQuota on pods whose scopeSelector has PriorityClass In ${name}, ` +
      'or use a PriorityClass of your own',
  };
}

function unsetIn(container: Container, { hard }: Quota): string[] {
  return [...hard.keys()].flatMap((entry) => {
    const [, field = 'requests', resource] = MUST_BE_STATED.exec(entry) ?? [];
    const stated = field === 'limits' ? container.limits : containerRequests(container);
    return !resource || stated.has(resource) ? [] : [`${field}.${resource}`];
  });
}

function describeContainer({ name, role }: Container): string {
  return `the ${role === 'main' ? 'container' : 'init container'} ${name}`;
}

function isScopedToClass({ scopes }: Quota): boolean {
  return scopes.some(({ key }) => key === 'PriorityClass');
}

/** Manifests may count on a LimitRange that the cluster has. A dump would hold it. */
function seesDefaults(namespace: string, inventory: Inventory): boolean {
  const { completeKinds, hiddenKinds, limits, quotas } = inventory;
  if (completeKinds.has('LimitRange') || limits.has(namespace)) return true;
  return !hiddenKinds.has('LimitRange') && (quotas.get(namespace)?.some(isStored) ?? false);
}

function isStored({ used }: Quota): boolean {
  return used.size > 0;
}

/** GKE keeps such a quota in kube-system, so a view that holds it has listed every quota. */
const limitsCriticalClasses = memoized(({ nodes, quotas }: Inventory): boolean => {
  const ofSystem = quotas.get('kube-system') ?? [];
  const isGke = [...nodes.values()].some(({ labels }) => labels.has(GKE_POOL_LABEL));
  return isGke && ofSystem.some((quota) => isStored(quota) && isScopedToClass(quota));
});
