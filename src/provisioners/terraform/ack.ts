import { resourceDraft } from './resource';
import { ACK_OPTIONS, AlibabaAckOptions, vswitchesOf } from '../alibaba-ack';
import { Draft, Format } from '../format';
import { checked, required, TEXT } from '../option-checks';
import {
  ackFaults,
  ackUnsupported,
  machineFields,
  nodeFields,
  scalingType,
} from '../platforms/ack';
import { Platform } from '../platforms/platform';
import { sized, SizedPool } from '../sizing';

/**
 * Options of Terraform for Alibaba Cloud ACK. A string may be a `TerraformReference`. `overrides`
 * merge into the resource.
 */
export interface TerraformAckOptions extends AlibabaAckOptions {
  /** The cluster's id. */
  readonly clusterId: string;
}

/** The provider's limit on a pool's nodes, which is lower than the API's. */
const MOST_NODES = 1000;

export function terraformAck(given: TerraformAckOptions): Format {
  const options = checked('terraformAck', given, { ...ACK_OPTIONS, clusterId: required(TEXT) });
  return {
    platform: Platform.ACK,
    options,
    takesReferences: true,
    faults: (pool) => ackFaults(pool, options, vswitchesOf(options), MOST_NODES),
    draft: (pool) => draft(sized(pool, options), options),
  };
}

function draft(pool: SizedPool, options: TerraformAckOptions): Draft {
  return resourceDraft(pool, {
    type: 'alicloud_cs_kubernetes_node_pool',
    body: {
      cluster_id: options.clusterId,
      node_pool_name: pool.platformName,
      ...machineFields(pool, vswitchesOf(options)),
      scaling_config: {
        enable: true,
        type: scalingType(pool),
        min_size: pool.minNodes,
        max_size: pool.maxNodes,
      },
      ...nodeFields(pool),
      kubelet_configuration: pool.maxPods && { max_pods: String(pool.maxPods) },
      // Otherwise a changed taint reaches only new nodes.
      update_nodes: true,
    },
    image: 'image_type',
    sizePaths: { diskSize: 'system_disk_size', maxPods: 'kubelet_configuration.max_pods' },
    guards: {
      node_pool_name: 'platformName',
      labels: 'labels',
      taints: 'taints',
      'scaling_config.min_size': 'minNodes',
      'scaling_config.max_size': 'maxNodes',
      instance_types: 'instanceTypes',
      vswitch_ids: "zones, or the provisioner's vswitchIds",
    },
    unsupported: ackUnsupported(pool),
  });
}
