import { resourceDraft } from './resource';
import { unique } from '../../model/collections';
import { Draft, Format, unlessEmpty } from '../format';
import { checked, MANAGED_POOL, required, TEXT } from '../option-checks';
import { ManagedPoolOptions } from '../options';
import {
  aksFaults,
  MODE_PROP,
  modeOf,
  nodeLabels,
  osType,
  SPOT_KEY,
  zoneNumbers,
} from '../platforms/aks';
import { Platform } from '../platforms/platform';
import { sized, SizedPool } from '../sizing';
import { taintWords } from '../spelling';
import { gpuTypeNotWritten } from '../unsupported';

/**
 * Options of Terraform for AKS. A string may be a `TerraformReference`. `overrides` merge into the
 * resource.
 */
export interface TerraformAksOptions extends ManagedPoolOptions {
  /** The cluster's Azure resource id. */
  readonly clusterId: string;
}

export function terraformAks(given: TerraformAksOptions): Format {
  const options = checked('terraformAks', given, { ...MANAGED_POOL, clusterId: required(TEXT) });
  return {
    platform: Platform.AKS,
    options,
    takesReferences: true,
    faults: (pool) => aksFaults(pool, options),
    draft: (pool) => draft(sized(pool, options), options.clusterId),
  };
}

function draft(pool: SizedPool, clusterId: string): Draft {
  const labels = nodeLabels(pool);
  const taints = taintWords(pool.taints);
  if (pool.spot) {
    // The provider wants a spot pool to list the label and the taint that AKS adds.
    labels[SPOT_KEY] = 'spot';
    taints.push(`${SPOT_KEY}=spot:NoSchedule`);
  }
  return resourceDraft(pool, {
    type: 'azurerm_kubernetes_cluster_node_pool',
    body: {
      name: pool.platformName,
      kubernetes_cluster_id: clusterId,
      mode: modeOf(pool),
      os_type: osType(pool),
      vm_size: pool.instanceTypes[0],
      zones: unlessEmpty(zoneNumbers(pool)),
      auto_scaling_enabled: true,
      min_count: pool.minNodes,
      max_count: pool.maxNodes,
      node_count: pool.minNodes,
      ...(pool.spot && { priority: 'Spot', eviction_policy: 'Delete', spot_max_price: -1 }),
      os_disk_size_gb: pool.diskSizeGiB,
      max_pods: pool.maxPods,
      node_labels: unlessEmpty(labels),
      node_taints: unlessEmpty(unique(taints)),
    },
    sizePaths: { diskSize: 'os_disk_size_gb', maxPods: 'max_pods' },
    guards: {
      name: 'platformName',
      node_labels: 'labels',
      node_taints: 'taints',
      mode: MODE_PROP,
      os_type: 'os',
      vm_size: 'instanceTypes',
      zones: 'zones',
      priority: 'spot',
      min_count: 'minNodes',
      max_count: 'maxNodes',
    },
    ignored: 'node_count',
    unsupported: gpuTypeNotWritten(pool, 'AKS'),
  });
}
