/** The API server's Priority plugin, which turns the name of a class into a pod's priority. */
import { memoized, minBy } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { PriorityClass } from '../../model/policies';
import { Fault } from '../../model/problem';
import { didYouMean } from '../../model/spelling';
import { list, quote } from '../../model/text';

/** From here on, the kubelet itself evicts others for a pod that names its node. */
export const CRITICAL_PRIORITY = 2_000_000_000;

const NODE_CRITICAL = 'system-node-critical';
export const CLUSTER_CRITICAL = 'system-cluster-critical';

/** Every cluster has these, and no other class may start with `system-`. */
export const CRITICAL_CLASSES: readonly string[] = [CLUSTER_CRITICAL, NODE_CRITICAL];

const BUILT_IN: readonly PriorityClass[] = [
  { name: CLUSTER_CRITICAL, value: CRITICAL_PRIORITY, isDefault: false, neverPreempts: false },
  { name: NODE_CRITICAL, value: CRITICAL_PRIORITY + 1000, isDefault: false, neverPreempts: false },
];

/** What a pod gets where no class is the default. */
const NO_CLASS: PriorityClass = { name: '', value: 0, isDefault: true, neverPreempts: false };

/** The classes that are known, by name. Where they were not listed, their pods tell of them. */
export const priorityClassesOf = memoized(
  (inventory: Inventory): ReadonlyMap<string, PriorityClass> => {
    const inUse = seesAllClasses(inventory) ? [] : classesOfPods(inventory);
    const all = [...inUse, ...inventory.priorityClasses.values(), ...BUILT_IN];
    return new Map(all.map((each) => [each.name, each]));
  },
);

/** Of several default classes, the lowest applies. */
const defaultClassOf = memoized((inventory: Inventory): PriorityClass | undefined => {
  const defaults = [...inventory.priorityClasses.values()].filter(({ isDefault }) => isDefault);
  const lowest = minBy(defaults, ({ value }) => value);
  return lowest ?? (seesAllClasses(inventory) ? NO_CLASS : undefined);
});

/** Gives a pod the name, priority and preemption policy of its class, if that is known. */
export function withPriority(pod: Pod, inventory: Inventory): Pod {
  const own = classOf(pod, inventory);
  if (!own) return pod;
  const { name, value, neverPreempts } = own;
  return { ...pod, priorityClassName: name || undefined, priority: value, neverPreempts };
}

/** Why admission would refuse a pod for naming no real class, or for disagreeing with its own. */
export function* priorityFaults(pod: Pod, inventory: Inventory): Iterable<Fault> {
  const own = classOf(pod, inventory);
  yield* own ? disagreements(pod, own) : missingClassFaults(pod, inventory);
}

export function* missingClassFaults(pod: Pod, inventory: Inventory): Iterable<Fault> {
  const name = pod.priorityClassName;
  if (name === undefined || classOf(pod, inventory)) return;
  const isReserved = name.startsWith('system-');
  if (!isReserved && !seesAllClasses(inventory)) return;
  const hint = didYouMean(name, [...priorityClassesOf(inventory).keys()]);
  yield {
    message: `the PriorityClass ${quote(name)} does not exist${hint}`,
    fix: isReserved
      ? `use ${list(CRITICAL_CLASSES, 'or')}, as no other class may start with system-`
      : 'create it, or correct or remove priorityClassName',
  };
}

export function priorityOf({ pod }: { readonly pod: Pod }): number {
  return pod.priority ?? 0;
}

/** Whether `priorityOf` is more than a guess. A pod that names no class is taken to have none. */
export function hasKnownPriority({ priority, priorityClassName }: Pod): boolean {
  return priority !== undefined || priorityClassName === undefined;
}

/** Whether one pod's priority is above another's, or may be since a class was not seen. */
export function mayOutrank(a: { readonly pod: Pod }, b: { readonly pod: Pod }): boolean {
  if (hasKnownPriority(a.pod) && hasKnownPriority(b.pod)) return priorityOf(a) > priorityOf(b);
  return a.pod.priorityClassName !== b.pod.priorityClassName;
}

function classOf({ priorityClassName }: Pod, inventory: Inventory): PriorityClass | undefined {
  if (priorityClassName === undefined) return defaultClassOf(inventory);
  return priorityClassesOf(inventory).get(priorityClassName);
}

/** A dump that holds both built-in classes was made by listing them all. */
function seesAllClasses({ completeKinds, priorityClasses }: Inventory): boolean {
  return (
    completeKinds.has('PriorityClass') ||
    CRITICAL_CLASSES.every((name) => priorityClasses.has(name))
  );
}

function* classesOfPods({ pods }: Inventory): Iterable<PriorityClass> {
  for (const { pod } of pods.values()) {
    const { priorityClassName: name, priority: value, neverPreempts = false } = pod;
    if (name && value !== undefined) yield { name, value, isDefault: false, neverPreempts };
  }
}

function* disagreements(pod: Pod, own: PriorityClass): Iterable<Fault> {
  const giver = own.name ? `its PriorityClass ${own.name} gives` : 'with no PriorityClass it gets';
  if (pod.priority !== undefined && pod.priority !== own.value) {
    yield {
      message: `the pod sets the priority ${pod.priority}, but ${giver} ${own.value}`,
      fix: 'remove priority, and name a PriorityClass with that value',
    };
  }
  if (pod.neverPreempts !== undefined && pod.neverPreempts !== own.neverPreempts) {
    const policy = own.neverPreempts ? 'Never' : 'PreemptLowerPriority';
    yield {
      message: `the pod sets its own preemptionPolicy, but ${giver} ${policy}`,
      fix: 'remove preemptionPolicy, and name a PriorityClass with that policy',
    };
  }
}
