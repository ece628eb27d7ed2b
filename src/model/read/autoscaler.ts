import { Field } from './field';
import { readName } from './metadata';
import { Autoscaler, objectId } from '../workload';

/** The `objectId` of the workload that a HorizontalPodAutoscaler or KEDA's ScaledObject scales. */
export function readScaleTarget(root: Field, namespace: string): string {
  const target = root.get('spec').get('scaleTargetRef');
  return objectId(target.get('kind').string() ?? 'Deployment', namespace, readName(target));
}

export function readHorizontalPodAutoscaler(root: Field): Autoscaler {
  return { minReplicas: root.get('spec').get('minReplicas').integer() ?? 1, scalesFromZero: false };
}

/** A workload that may scale to zero is still meant to run a pod. */
export function readScaledObject(root: Field): Autoscaler {
  const least = root.get('spec').get('minReplicaCount').integer() ?? 0;
  return { minReplicas: Math.max(least, 1), scalesFromZero: true };
}
