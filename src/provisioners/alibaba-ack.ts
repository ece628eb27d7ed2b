import { Draft, Format, jsonFile } from './format';
import { checked, OptionKinds, TEXT_MAP, TEXTS, MANAGED_POOL } from './option-checks';
import { ManagedPoolOptions } from './options';
import { ackFaults, ackUnsupported, machineFields, nodeFields, scalingType } from './platforms/ack';
import { Networks } from './platforms/networks';
import { Platform } from './platforms/platform';
import { sized, SizedPool } from './sizing';

/** Options of Alibaba Cloud ACK. `overrides` merge into the request's body. */
export interface AlibabaAckOptions extends ManagedPoolOptions {
  /**
   * The vSwitches of a pool that has no `zones`.
   * @default - all of `vswitchIdsByZone`
   */
  readonly vswitchIds?: string[];

  /**
   * The vSwitch in each zone.
   * @default - no pool may have `zones`
   */
  readonly vswitchIdsByZone?: Record<string, string>;
}

export const ACK_OPTIONS: OptionKinds<AlibabaAckOptions> = {
  ...MANAGED_POOL,
  vswitchIds: TEXTS,
  vswitchIdsByZone: TEXT_MAP,
};

/** The API's limit on a pool's nodes. */
const MOST_NODES = 2000;

export function vswitchesOf(options: AlibabaAckOptions): Networks {
  return { option: 'vswitchIds', all: options.vswitchIds, byZone: options.vswitchIdsByZone };
}

export function alibabaAck(given: AlibabaAckOptions): Format {
  const options = checked('alibabaAck', given, ACK_OPTIONS);
  return {
    platform: Platform.ACK,
    options,
    faults: (pool) => ackFaults(pool, options, vswitchesOf(options), MOST_NODES),
    draft: (pool) => draft(sized(pool, options), vswitchesOf(options)),
  };
}

function draft(pool: SizedPool, vswitches: Networks): Draft {
  return {
    config: {
      nodepool_info: { name: pool.platformName },
      auto_scaling: {
        enable: true,
        type: scalingType(pool),
        min_instances: pool.minNodes,
        max_instances: pool.maxNodes,
      },
      scaling_group: machineFields(pool, vswitches),
      kubernetes_config: nodeFields(pool),
      node_config: pool.maxPods && { kubelet_configuration: { maxPods: pool.maxPods } },
    },
    image: 'scaling_group.image_type',
    sizePaths: {
      diskSize: 'scaling_group.system_disk_size',
      maxPods: 'node_config.kubelet_configuration.maxPods',
    },
    guards: {
      'nodepool_info.name': 'platformName',
      'kubernetes_config.labels': 'labels',
      'kubernetes_config.taints': 'taints',
      'auto_scaling.min_instances': 'minNodes',
      'auto_scaling.max_instances': 'maxNodes',
      'scaling_group.instance_types': 'instanceTypes',
      'scaling_group.vswitch_ids': "zones, or the provisioner's vswitchIds",
    },
    output: (body) => ({
      files: { [`${pool.name}.ack.json`]: jsonFile(body) },
      unsupported: ackUnsupported(pool),
      maxNodes: pool.maxNodes,
    }),
  };
}
