import { readLabelSelector } from './read/affinity';
import { Field } from './read/field';
import { readName, readNamespace } from './read/workload';
import { Selector } from './selector';

/** A PodDisruptionBudget. */
export interface Budget {
  readonly namespace: string;
  readonly name: string;
  /** Absent selects no pod. */
  readonly selector?: Selector;
  /** A count, or a percentage such as `50%`. */
  readonly minAvailable?: number | string;
  readonly maxUnavailable?: number | string;
  /** From its status, when it was read from a cluster. */
  readonly disruptionsAllowed?: number;
}

export function readBudget(root: Field): Budget {
  const [metadata, spec] = [root.get('metadata'), root.get('spec')];
  const amount = (field: Field): number | string | undefined =>
    typeof field.value === 'string' ? field.value : field.integer();
  return {
    namespace: readNamespace(metadata),
    name: readName(metadata),
    selector: readLabelSelector(spec.get('selector')),
    minAvailable: amount(spec.get('minAvailable')),
    maxUnavailable: amount(spec.get('maxUnavailable')),
    disruptionsAllowed: root.get('status').get('disruptionsAllowed').integer(),
  };
}

/** Resolves a count or a percentage of `total`, as Kubernetes' controllers do. */
export function scaled(
  amount: number | string,
  total: number,
  round: (value: number) => number,
): number {
  return typeof amount === 'number' ? amount : round((Number.parseInt(amount, 10) * total) / 100);
}
