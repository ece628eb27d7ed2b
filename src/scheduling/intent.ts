import { matchesTerm } from './filters/node-affinity';
import { Doubt } from './reason';
import { Host, isOpenLabel } from '../model/host';
import { nodeRequirements, Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { Requirement, selects, Selector } from '../model/selector';
import { isHard, Taint } from '../model/taint';
import { isTransientTaint, LABEL } from '../model/well-known';

const EVERYWHERE: readonly string[] = [LABEL.zone, LABEL.region, LABEL.os, LABEL.arch];

/**
 * The hard taints that say what a host is for, leaving out those that tell of its present state.
 */
export function guardingTaints(host: Host): Taint[] {
  return host.taints.filter((taint) => isHard(taint) && !isTransientTaint(taint));
}

/** The label requirements of each way in which a pod may match a node. */
export function alternatives({ nodeSelector, requiredTerms }: Pod): Selector[] {
  return (
    requiredTerms?.map((term) => [...nodeSelector, ...term.matchExpressions]) ?? [nodeSelector]
  );
}

/** Whether a pod asks for this pool in particular, in at least one of its alternatives. */
export function namesPool(pod: Pod, pool: Pool, pools: readonly Pool[]): boolean {
  return alternatives(pod).some((selector) =>
    selector.some((requirement) => singlesOut(requirement, pool, pools)),
  );
}

/**
 * Whether every alternative names declared pools only, so that no node of any other pool could take
 * the pod.
 */
export function isHeldToDeclaredPools(pod: Pod, pools: readonly Pool[]): boolean {
  const namesDeclared = ({ key, operator, values = [] }: Requirement): boolean =>
    operator === 'In' &&
    values.every((value) => pools.some((pool) => pool.selector?.[key] === value));
  return alternatives(pod).every((selector) => selector.some(namesDeclared));
}

/** Whether one of a pod's preferences favours this host over some other pool's. */
export function prefersHost(pod: Pod, host: Host, pools: readonly Pool[]): boolean {
  return pod.preferences.some(
    ({ term }) =>
      matchesTerm(term, host) && pools.some((pool) => !matchesTerm(term, pool.hosts[0])),
  );
}

/**
 * Whether a pod may well not select a pool at all, because it needs a label that the pool leaves
 * open. A zone is no such label: any pool is likely to have nodes there.
 */
export function mayNotSelect(pod: Pod, doubts: readonly Doubt[]): boolean {
  return doubts.some(
    (doubt) =>
      doubt.kind === 'node-name' ||
      (doubt.kind === 'label' &&
        !EVERYWHERE.includes(doubt.key) &&
        nodeRequirements(pod).some(
          ({ key, operator }) =>
            key === doubt.key && operator !== 'NotIn' && operator !== 'DoesNotExist',
        )),
  );
}

function singlesOut(requirement: Requirement, pool: Pool, pools: readonly Pool[]): boolean {
  const { key, operator, values = [] } = requirement;
  if (operator !== 'In' && operator !== 'Exists') return false;
  const carries = ({ hosts }: Pool): boolean =>
    hosts.some((host) => selects([requirement], host.labels));
  if (pool.selector && Object.hasOwn(pool.selector, key)) {
    return operator === 'Exists' || values.includes(pool.selector[key]);
  }
  // Without a declared selector, or beside it as a platform's own pool label, any label that sets
  // the pool apart will do.
  return (
    (!pool.selector || isOpenLabel(key)) &&
    !EVERYWHERE.includes(key) &&
    carries(pool) &&
    !pools.every(carries)
  );
}
