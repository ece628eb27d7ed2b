import { Draft, Format, unlessEmpty, yamlFile } from './format';
import { checked, MANAGED_POOL, TEXT, TEXT_MAP, TEXTS } from './option-checks';
import { ClusterNameOptions, ManagedPoolOptions } from './options';
import { amiType, autoscalerTags, capacityType, eksFaults, eksUnsupported } from './platforms/eks';
import { networkFaults, Networks, networksOf } from './platforms/networks';
import { Platform } from './platforms/platform';
import { sized, SizedPool } from './sizing';
import { registeredTaints, upperCaseEffect } from './spelling';
import { Json } from '../model/json';

/** Options of CloudFormation. `overrides` merge into the node group's `Properties`. */
export interface CloudFormationOptions extends ManagedPoolOptions, ClusterNameOptions {
  /**
   * The ARN of the nodes' IAM role.
   * @default - the template's parameter `NodeRole`
   */
  readonly nodeRoleArn?: string;

  /**
   * The subnets of a pool that has no `zones`.
   * @default - all of `subnetIdsByZone`, or else the template's parameter `Subnets`
   */
  readonly subnetIds?: string[];

  /**
   * The subnet in each zone.
   * @default - no pool may have `zones`
   */
  readonly subnetIdsByZone?: Record<string, string>;
}

/** The type of the parameter that stands in for each property, where the options leave it out. */
const PARAMETERS = { NodeRole: 'String', Subnets: 'List<AWS::EC2::Subnet::Id>' };

export function cloudFormation(given?: CloudFormationOptions): Format {
  const options = checked('cloudFormation', given, {
    ...MANAGED_POOL,
    clusterName: TEXT,
    nodeRoleArn: TEXT,
    subnetIds: TEXTS,
    subnetIdsByZone: TEXT_MAP,
  });
  const subnets = { option: 'subnetIds', all: options.subnetIds, byZone: options.subnetIdsByZone };
  return {
    platform: Platform.EKS,
    options,
    faults: (pool) => [...eksFaults(pool, options), ...networkFaults(pool, subnets, false)],
    draft: (pool) => draft(sized(pool, options), subnets, options.nodeRoleArn),
  };
}

function draft(pool: SizedPool, subnets: Networks, nodeRoleArn?: string): Draft {
  return {
    config: {
      ClusterName: pool.clusterName,
      NodegroupName: pool.platformName,
      NodeRole: nodeRoleArn,
      Subnets: unlessEmpty(networksOf(pool, subnets)),
      AmiType: amiType(pool),
      InstanceTypes: unlessEmpty(pool.instanceTypes),
      CapacityType: capacityType(pool),
      ScalingConfig: { MinSize: pool.minNodes, MaxSize: pool.maxNodes, DesiredSize: pool.minNodes },
      Labels: unlessEmpty(pool.labels),
      Taints: unlessEmpty(
        registeredTaints(pool).map(({ key, value, effect }) => ({
          Key: key,
          Value: value,
          Effect: upperCaseEffect(effect),
        })),
      ),
      Tags: unlessEmpty(autoscalerTags(pool)),
    },
    image: 'AmiType',
    guards: {
      NodegroupName: 'platformName',
      Labels: 'labels',
      Taints: 'taints',
      CapacityType: 'spot',
      InstanceTypes: 'instanceTypes',
      'ScalingConfig.MinSize': 'minNodes',
      'ScalingConfig.MaxSize': 'maxNodes',
      ...(pool.zones.length > 0 && { Subnets: 'zones' }),
    },
    output: (properties) => ({
      files: { [`${pool.name}.cloudformation.yaml`]: yamlFile(template(properties)) },
      unsupported: eksUnsupported(pool),
      maxNodes: pool.maxNodes,
    }),
  };
}

function template(properties: Json): Json {
  const open = Object.entries(PARAMETERS).filter(([name]) => properties[name] === undefined);
  const references = Object.fromEntries(open.map(([name]) => [name, { Ref: name }]));
  return {
    AWSTemplateFormatVersion: '2010-09-09',
    Parameters: unlessEmpty(Object.fromEntries(open.map(([name, Type]) => [name, { Type }]))),
    Resources: {
      Nodegroup: { Type: 'AWS::EKS::Nodegroup', Properties: { ...properties, ...references } },
    },
  };
}
