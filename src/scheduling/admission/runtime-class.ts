import { Pod } from '../../model/pod';
import { RuntimeClass } from '../../model/policies';
import { Fault } from '../../model/problem';
import { Resources } from '../../model/resources';
import { formatRequirement } from '../../model/selector';
import { Toleration } from '../../model/toleration';

/** Gives a pod the node selector, tolerations and overhead of its RuntimeClass. */
export function withRuntimeClass(pod: Pod, runtimeClass: RuntimeClass): Pod {
  const ownKeys = pod.nodeSelector.map(({ key }) => key);
  const added = runtimeClass.nodeSelector.filter(({ key }) => !ownKeys.includes(key));
  const tolerations = runtimeClass.mergesTolerations
    ? mergeTolerations([...pod.tolerations, ...runtimeClass.tolerations])
    : pod.tolerations;
  return {
    ...pod,
    nodeSelector: [...pod.nodeSelector, ...added],
    tolerations,
    overhead: runtimeClass.overhead,
  };
}

/**
 * Why admission would refuse a pod for disagreeing with its RuntimeClass.
 * @param runtimeClass absent when the pod names none
 */
export function* runtimeClassFaults(pod: Pod, runtimeClass?: RuntimeClass): Iterable<Fault> {
  // We read `overhead: {}` as absent, although the API server refuses it on a bare Pod.
  if (pod.overhead.size > 0 && !sameAmounts(pod.overhead, runtimeClass?.overhead)) {
    yield {
      message: 'the pod sets an overhead that is not that of its RuntimeClass',
      fix: 'remove spec.overhead, which admission fills in',
    };
  }
  for (const required of runtimeClass?.nodeSelector ?? []) {
    const own = pod.nodeSelector.find(({ key }) => key === required.key);
    if (!own || own.values?.[0] === required.values?.[0]) continue;
    yield {
      message:
        `the pod selects ${formatRequirement(own)}, ` +
        `but its RuntimeClass selects ${formatRequirement(required)}`,
      fix: `remove ${own.key} from the pod's nodeSelector`,
    };
  }
}

function sameAmounts(a: Resources, b: Resources | undefined): boolean {
  return a.size === b?.size && [...a].every(([name, amount]) => b.get(name) === amount);
}

/**
 * Drops each toleration that another one covers, the pod's own included. Of identical ones, the
 * first stays.
 */
function mergeTolerations(all: readonly Toleration[]): Toleration[] {
  const merged: Toleration[] = [];
  for (const [index, toleration] of all.entries()) {
    const later = all.slice(index + 1).filter((other) => !identical(other, toleration));
    const isCovered = [...merged, ...later].some((other) => covers(other, toleration));
    if (!isCovered) merged.push(toleration);
  }
  return merged;
}

/** An absent field is the same as an empty one. */
function identical(a: Toleration, b: Toleration): boolean {
  const fields = ['key', 'operator', 'value', 'effect', 'tolerationSeconds'] as const;
  return fields.every((field) => (a[field] ?? '') === (b[field] ?? ''));
}

/** Whether `wide` makes `narrow` needless, by the API server's own test. */
function covers(wide: Toleration, narrow: Toleration): boolean {
  if (identical(wide, narrow)) return true;

  const takesAnyKey = !wide.key && wide.operator === 'Exists';
  if (!takesAnyKey && (wide.key ?? '') !== (narrow.key ?? '')) return false;
  if (wide.effect && wide.effect !== narrow.effect) return false;
  if (wide.effect === 'NoExecute' && secondsOf(narrow) > secondsOf(wide)) return false;
  if (wide.operator === 'Exists') return true;
  // The API server does not read an absent operator as Equal here.
  return narrow.operator === 'Equal' && (wide.value ?? '') === (narrow.value ?? '');
}

function secondsOf({ tolerationSeconds }: Toleration): number {
  return tolerationSeconds ?? Infinity;
}
