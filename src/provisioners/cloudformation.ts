import { Draft, Format, unlessEmpty } from './format';
import { checked, MANAGED_POOL, TEXT, TEXT_MAP, TEXTS } from './option-checks';
import { ClusterNameOptions, ManagedPoolOptions } from './options';
import {
  amiType,
  autoscalerTags,
  capacityType,
  eksFaults,
  eksUnsupported,
  NOT_IN_EKS_API,
} from './platforms/eks';
import { networksOf, zoneNetworkFaults } from './platforms/networks';
import { Platform } from './platforms/platform';
import { sized, SizedPool } from './sizing';
import { registeredTaints, upperCaseEffect } from './spelling';
import { Json } from '../model/json';
import { Taint } from '../model/taint';
import { formatYaml } from '../model/yaml';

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
    cannotWrite: NOT_IN_EKS_API,
    faults: (pool) => [...eksFaults(pool, options), ...zoneNetworkFaults(pool, subnets)],
    draft: (pool) =>
      nodegroupDraft(sized(pool, options), networksOf(pool, subnets), options.nodeRoleArn),
  };
}

/** The properties of an `AWS::EKS::Nodegroup`, in a template of their own. */
export function nodegroupDraft(pool: SizedPool, subnetIds: string[], nodeRoleArn?: string): Draft {
  return {
    config: {
      ClusterName: pool.clusterName,
      NodegroupName: pool.platformName,
      NodeRole: nodeRoleArn,
      Subnets: unlessEmpty(subnetIds),
      AmiType: amiType(pool),
      InstanceTypes: unlessEmpty(pool.instanceTypes),
      CapacityType: capacityType(pool),
      ScalingConfig: { MinSize: pool.minNodes, MaxSize: pool.maxNodes, DesiredSize: pool.minNodes },
      DiskSize: pool.diskSizeGiB,
      Labels: unlessEmpty(pool.labels),
      Taints: unlessEmpty(registeredTaints(pool).map(taintProperty)),
      Tags: unlessEmpty(autoscalerTags(pool)),
    },
    image: 'AmiType',
    sizePaths: { diskSize: 'DiskSize' },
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
      files: { [`${pool.name}.cloudformation.yaml`]: formatYaml(template(properties)) },
      unsupported: eksUnsupported(pool),
      maxNodes: pool.maxNodes,
    }),
  };
}

function taintProperty({ key, value, effect }: Taint): Json {
  return { Key: key, Value: value, Effect: upperCaseEffect(effect) };
}

function template(given: Json): Json {
  const properties = { ...given };
  const parameters: Json = {};
  for (const [name, type] of Object.entries(PARAMETERS)) {
    if (properties[name] !== undefined) continue;
    parameters[name] = { Type: type };
    properties[name] = { Ref: name };
  }
  return {
    AWSTemplateFormatVersion: '2010-09-09',
    Parameters: unlessEmpty(parameters),
    Resources: { Nodegroup: { Type: 'AWS::EKS::Nodegroup', Properties: properties } },
  };
}
