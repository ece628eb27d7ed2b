import { Field } from './field';
import { readName } from './metadata';
import { Autoscaler, objectId } from '../workload';

const KEDA_DEFAULT_MAXIMUM = 100;
const KEDA_PAUSED_REPLICAS = 'autoscaling.keda.sh/paused-replicas';

/** The `objectId` of the workload that a HorizontalPodAutoscaler or KEDA's ScaledObject scales. */
export function readScaleTarget(root: Field, namespace: string): string {
  const target = root.get('spec').get('scaleTargetRef');
  return objectId(target.get('kind').string() ?? 'Deployment', namespace, readName(target));
}

export function readHorizontalPodAutoscaler(root: Field): Autoscaler {
  const spec = root.get('spec');
  const minReplicas = spec.get('minReplicas').integer() ?? 1;
  const maxReplicas = Math.max(spec.get('maxReplicas').integer() ?? 0, minReplicas);
  return { minReplicas, maxReplicas, scalesFromZero: false };
}

/** A workload that may scale to zero is still meant to run a pod. */
export function readScaledObject(root: Field): Autoscaler {
  const spec = root.get('spec');
  const minReplicas = Math.max(
    pausedReplicas(root) ?? spec.get('minReplicaCount').integer() ?? 0,
    1,
  );
  const most = spec.get('maxReplicaCount').integer() ?? KEDA_DEFAULT_MAXIMUM;
  return { minReplicas, maxReplicas: Math.max(most, minReplicas), scalesFromZero: true };
}

/** KEDA holds the workload at so many, even outside its range, until the annotation is removed. */
function pausedReplicas(root: Field): number | undefined {
  const { value } = root.get('metadata').get('annotations').get(KEDA_PAUSED_REPLICAS);
  return /^\d+$/.test(String(value)) ? Number(value) : undefined;
}
