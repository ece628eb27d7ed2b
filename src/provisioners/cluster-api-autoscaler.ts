import { unlessEmpty } from './format';
import { Guards } from './overrides';
import { SizedPool } from './sizing';
import { labelWords, taintWords } from './spelling';
import { LABEL } from '../model/well-known';

type Annotations = Record<string, string | undefined>;

const MIN_SIZE = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size';
const MAX_SIZE = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size';
const CAPACITY = 'capacity.cluster-autoscaler.kubernetes.io';

export const AUTOSCALER_GUARDS: Guards = {
  [`machineDeployment.metadata.annotations[${MIN_SIZE}]`]: 'minNodes',
  [`machineDeployment.metadata.annotations[${MAX_SIZE}]`]: 'maxNodes',
  [`machineDeployment.metadata.annotations[${CAPACITY}/labels]`]: 'labels',
  [`machineDeployment.metadata.annotations[${CAPACITY}/taints]`]: 'taints',
};

/** What the cluster autoscaler reads from a MachineDeployment. */
export function autoscalerAnnotations(pool: SizedPool): Annotations {
  const sizes = { [MIN_SIZE]: String(pool.minNodes), [MAX_SIZE]: String(pool.maxNodes) };
  return pool.minNodes === 0 ? { ...sizes, ...capacityAnnotations(pool) } : sizes;
}

/**
 * The node that the autoscaler imagines for an empty pool. That node is past its startup taints.
 */
function capacityAnnotations(pool: SizedPool): Annotations {
  const labels = { [LABEL.os]: pool.os, [LABEL.arch]: pool.architecture, ...pool.labels };
  const annotations: Annotations = {
    [`${CAPACITY}/labels`]: labelWords(labels).join(','),
    [`${CAPACITY}/taints`]: unlessEmpty(taintWords(pool.taints))?.join(','),
    [`${CAPACITY}/cpu`]: pool.allocatable.cpu,
    [`${CAPACITY}/memory`]: pool.allocatable.memory,
    [`${CAPACITY}/ephemeral-disk`]: pool.allocatable['ephemeral-storage'],
    [`${CAPACITY}/maxPods`]: pool.allocatable.pods ?? pool.maxPods?.toString(),
  };
  if (pool.gpus > 0) {
    annotations[`${CAPACITY}/gpu-type`] = pool.gpuResource;
    annotations[`${CAPACITY}/gpu-count`] = String(pool.gpus);
  }
  return annotations;
}
