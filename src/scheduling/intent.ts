/**
 * What a pod's author meant, as far as its selectors and preferences show. The filters say where a
 * pod can run; rules ask here whether it was meant to.
 */
import { matchesTerm } from './filters/node-affinity';
import { Doubt } from './reason';
import { memoized } from '../model/collections';
import { Host, isOpenLabel, twinKeys } from '../model/host';
import { nodeRequirements, Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { formatRequirement, Requirement, Selector, Term } from '../model/selector';
import { isHard, Taint } from '../model/taint';
import { isTransientTaint, LABEL } from '../model/well-known';

const UNIVERSAL_KEYS: ReadonlySet<string> = new Set(
  [LABEL.zone, LABEL.region, LABEL.os, LABEL.arch].flatMap((key) => twinKeys(key)),
);

/** The values that some labels have, by key. */
type LabelValues = ReadonlyMap<string, ReadonlySet<string>>;

/** Every node has such a label, so selecting by it says nothing about which pool is meant. */
export function isUniversalKey(key: string): boolean {
  return UNIVERSAL_KEYS.has(key);
}

/** The hard taints that say what a host is for, and not what state it is in. */
export function guardingTaints(host: Host): Taint[] {
  return host.taints.filter((taint) => isHard(taint) && !isTransientTaint(taint));
}

/** The label requirements of each way in which a pod may match a node. */
export function alternatives({ nodeSelector, requiredTerms }: Pod): Selector[] {
  if (!requiredTerms) return [nodeSelector];
  return requiredTerms.map((term) => [...nodeSelector, ...term.matchExpressions]);
}

/** Whether a pod asks for this pool in particular, in at least one of its alternatives. */
export function namesPool(pod: Pod, pool: Pool, pools: readonly Pool[]): boolean {
  return wantedLabels(pod).some((requirement) => singlesOut(requirement, pool, pools));
}

/** A quick test: if it is false, `namesPool` is false for every pool. */
export function mayNamePool(pod: Pod, pools: readonly Pool[]): boolean {
  const selectorValues = selectorValuesOf(pools);
  return wantedLabels(pod).some(({ key }) => selectorValues.has(key) || !isUniversalKey(key));
}

/**
 * Whether every alternative names declared pools only, so that no node of any other pool could take
 * the pod.
 */
export function isHeldToDeclaredPools(pod: Pod, pools: readonly Pool[]): boolean {
  const selectorValues = selectorValuesOf(pools);
  const namesDeclared = ({ key, operator, values = [] }: Requirement): boolean =>
    operator === 'In' && values.every((value) => selectorValues.get(key)?.has(value));
  return alternatives(pod).every((selector) => selector.some(namesDeclared));
}

/** Whether one of a pod's preferences favours this host over some other pool's. */
export function prefersHost(pod: Pod, host: Host, pools: readonly Pool[]): boolean {
  const missesSomePool = (term: Term): boolean =>
    pools.some((pool) => !matchesTerm(term, pool.hosts[0]));
  return pod.preferences.some(({ term }) => matchesTerm(term, host) && missesSomePool(term));
}

/**
 * Whether a pod may well not select a pool at all, because it needs a label that the pool leaves
 * open. A zone is no such label: any pool is likely to have nodes there.
 */
export function mayNotSelect(pod: Pod, doubts: readonly Doubt[]): boolean {
  return doubts.some((doubt) => {
    if (doubt.kind !== 'label') return doubt.kind === 'node-name';
    return !isUniversalKey(doubt.key) && needsLabel(pod, doubt.key);
  });
}

/** `NotIn` and `DoesNotExist` are met by a node that lacks the label. */
function needsLabel(pod: Pod, label: string): boolean {
  return nodeRequirements(pod).some(
    ({ key, operator }) => key === label && operator !== 'NotIn' && operator !== 'DoesNotExist',
  );
}

/** The `In` and `Exists` requirements of all of a pod's alternatives. */
function wantedLabels(pod: Pod): Selector {
  const requirements = alternatives(pod).flat();
  return requirements.filter(({ operator }) => operator === 'In' || operator === 'Exists');
}

function singlesOut(wanted: Requirement, pool: Pool, pools: readonly Pool[]): boolean {
  const { key, operator, values = [] } = wanted;
  if (pool.selector && Object.hasOwn(pool.selector, key)) {
    return operator === 'Exists' || values.includes(pool.selector[key]);
  }

  // Without a declared selector, or beside it as a platform's own pool label, any label that sets
  // the pool apart will do.
  if (pool.selector && !isOpenLabel(key)) return false;
  if (isUniversalKey(key)) return false;
  return hasLabel(pool, wanted) && !allHaveLabel(pools, wanted);
}

/** Whether some host of the pool meets an `In` or `Exists` requirement. */
function hasLabel(pool: Pool, { key, operator, values = [] }: Requirement): boolean {
  const present = labelValuesOf(pool).get(key);
  if (!present) return false;
  return operator === 'Exists' || values.some((value) => present.has(value));
}

function allHaveLabel(pools: readonly Pool[], wanted: Requirement): boolean {
  const cache = allHaveLabelCache(pools);
  const text = formatRequirement(wanted);
  const answer = cache.get(text) ?? pools.every((pool) => hasLabel(pool, wanted));
  cache.set(text, answer);
  return answer;
}

// These questions are asked for each workload, so what they need of the pools is gathered once.
const allHaveLabelCache = memoized((_pools: readonly Pool[]) => new Map<string, boolean>());

const labelValuesOf = memoized((pool: Pool) =>
  valuesByKey(pool.hosts.flatMap((host) => [...host.labels])),
);

const selectorValuesOf = memoized((pools: readonly Pool[]) =>
  valuesByKey(pools.flatMap((pool) => Object.entries(pool.selector ?? {}))),
);

function valuesByKey(labels: Iterable<readonly [key: string, value: string]>): LabelValues {
  const byKey = new Map<string, Set<string>>();
  for (const [key, value] of labels) {
    const values = byKey.get(key) ?? new Set();
    byKey.set(key, values.add(value));
  }
  return byKey;
}
