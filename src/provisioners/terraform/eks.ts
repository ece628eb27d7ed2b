import { resourceDraft } from './resource';
import { Draft, Format, unlessEmpty } from '../format';
import { checked, MANAGED_POOL, required, TEXT, TEXT_MAP, TEXTS } from '../option-checks';
import { ClusterNameOptions, ManagedPoolOptions } from '../options';
import {
  amiType,
  autoscalerTags,
  capacityType,
  eksFaults,
  eksUnsupported,
  NOT_IN_EKS_API,
} from '../platforms/eks';
import { networkFaults, Networks, networksOf } from '../platforms/networks';
import { Platform } from '../platforms/platform';
import { sized, SizedPool } from '../sizing';
import { registeredTaints, upperCaseEffect } from '../spelling';

/**
 * Options of Terraform for EKS. A string may be a `TerraformReference`. `overrides` merge into the
 * resource.
 */
export interface TerraformEksOptions extends ManagedPoolOptions, ClusterNameOptions {
  /** The ARN of the nodes' IAM role. */
  readonly nodeRoleArn: string;

  /**
   * The subnets of a pool that has no `zones`.
   * @default - all of `subnetIdsByZone`
   */
  readonly subnetIds?: string[];

  /**
   * The subnet in each zone.
   * @default - no pool may have `zones`
   */
  readonly subnetIdsByZone?: Record<string, string>;
}

export function terraformEks(given: TerraformEksOptions): Format {
  const options = checked('terraformEks', given, {
    ...MANAGED_POOL,
    clusterName: TEXT,
    nodeRoleArn: required(TEXT),
    subnetIds: TEXTS,
    subnetIdsByZone: TEXT_MAP,
  });
  const subnets = { option: 'subnetIds', all: options.subnetIds, byZone: options.subnetIdsByZone };
  return {
    platform: Platform.EKS,
    options,
    takesReferences: true,
    cannotWrite: NOT_IN_EKS_API,
    faults: (pool) => [...eksFaults(pool, options), ...networkFaults(pool, subnets)],
    draft: (pool) => draft(sized(pool, options), subnets, options.nodeRoleArn),
  };
}

function draft(pool: SizedPool, subnets: Networks, nodeRoleArn: string): Draft {
  const taints = registeredTaints(pool).map((taint) => ({
    ...taint,
    effect: upperCaseEffect(taint.effect),
  }));
  return resourceDraft(pool, {
    type: 'aws_eks_node_group',
    body: {
      cluster_name: pool.clusterName,
      node_group_name: pool.platformName,
      node_role_arn: nodeRoleArn,
      subnet_ids: networksOf(pool, subnets),
      ami_type: amiType(pool),
      instance_types: unlessEmpty(pool.instanceTypes),
      capacity_type: capacityType(pool),
      scaling_config: {
        min_size: pool.minNodes,
        max_size: pool.maxNodes,
        desired_size: pool.minNodes,
      },
      disk_size: pool.diskSizeGiB,
      labels: unlessEmpty(pool.labels),
      taint: unlessEmpty(taints),
      tags: unlessEmpty(autoscalerTags(pool)),
    },
    image: 'ami_type',
    sizePaths: { diskSize: 'disk_size' },
    guards: {
      node_group_name: 'platformName',
      labels: 'labels',
      taint: 'taints',
      capacity_type: 'spot',
      instance_types: 'instanceTypes',
      'scaling_config.min_size': 'minNodes',
      'scaling_config.max_size': 'maxNodes',
      ...(pool.zones.length > 0 && { subnet_ids: 'zones' }),
    },
    ignored: 'scaling_config[0].desired_size',
    unsupported: eksUnsupported(pool),
  });
}
