import { fingerprint } from '../../model/json';
import { Pod } from '../../model/pod';
import { RuntimeClass } from '../../model/policies';
import { Fault } from '../../model/problem';
import { Resources } from '../../model/resources';
import { formatRequirement } from '../../model/selector';
import { Toleration } from '../../model/toleration';

export function withRuntimeClass(
  pod: Pod,
  { nodeSelector, tolerations, overhead, mergesTolerations }: RuntimeClass,
): Pod {
  return {
    ...pod,
    nodeSelector: [
      ...pod.nodeSelector,
      ...nodeSelector.filter(({ key }) => !pod.nodeSelector.some((own) => own.key === key)),
    ],
    tolerations: mergesTolerations
      ? mergeTolerations([...pod.tolerations, ...tolerations])
      : pod.tolerations,
    overhead,
  };
}

/** @param runtimeClass absent when the pod names none */
export function* runtimeClassFaults(pod: Pod, runtimeClass?: RuntimeClass): Iterable<Fault> {
  if (pod.overhead.size > 0 && !sameAmounts(pod.overhead, runtimeClass?.overhead)) {
    yield {
      message: 'the pod sets an overhead that is not that of its RuntimeClass',
      fix: 'remove spec.overhead, which admission fills in',
    };
  }
  for (const required of runtimeClass?.nodeSelector ?? []) {
    const own = pod.nodeSelector.find(({ key }) => key === required.key);
    if (own && own.values?.[0] !== required.values?.[0]) {
      yield {
        message: `the pod selects ${formatRequirement(own)}, but its RuntimeClass selects ${formatRequirement(required)}`,
        fix: `remove ${own.key} from the pod's nodeSelector`,
      };
    }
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
  all.forEach((toleration, index) => {
    const coveredLater = all
      .slice(index + 1)
      .some((other) => !identical(other, toleration) && covers(other, toleration));
    if (!coveredLater && !merged.some((other) => covers(other, toleration))) {
      merged.push(toleration);
    }
  });
  return merged;
}

function identical(a: Toleration, b: Toleration): boolean {
  const fields = (t: Toleration): unknown => [
    t.key ?? '',
    t.operator ?? '',
    t.value ?? '',
    t.effect ?? '',
    t.tolerationSeconds ?? null,
  ];
  return fingerprint(fields(a)) === fingerprint(fields(b));
}

function covers(a: Toleration, b: Toleration): boolean {
  if (identical(a, b)) return true;
  if ((a.key ?? '') !== (b.key ?? '') && (a.key || a.operator !== 'Exists')) return false;
  if (a.effect && a.effect !== b.effect) return false;
  if (
    a.effect === 'NoExecute' &&
    (b.tolerationSeconds ?? Infinity) > (a.tolerationSeconds ?? Infinity)
  ) {
    return false;
  }
  return a.operator === 'Exists' || (b.operator === 'Equal' && (a.value ?? '') === (b.value ?? ''));
}
