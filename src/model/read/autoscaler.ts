import { Field } from './field';
import { readName } from './metadata';
import { objectId } from '../workload';

/** The `objectId` of the workload that a HorizontalPodAutoscaler scales. */
export function readScaleTarget(root: Field, namespace: string): string {
  const target = root.get('spec').get('scaleTargetRef');
  return objectId(target.get('kind').string() ?? '', namespace, readName(target));
}

export function readMinReplicas(root: Field): number {
  return root.get('spec').get('minReplicas').integer() ?? 1;
}
