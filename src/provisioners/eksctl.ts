import { Draft, Format, unlessEmpty } from './format';
import { checked, MANAGED_POOL, required, TEXT, textMatching } from './option-checks';
import { ClusterNameOptions, ManagedPoolOptions } from './options';
import { autoscalerTags, eksFaults, eksUnsupported } from './platforms/eks';
import { nameFaults, NameRule } from './platforms/naming';
import { Platform } from './platforms/platform';
import { OperatingSystem, PoolSpec } from './pool-spec';
import { sized, SizedPool } from './sizing';
import { registeredTaints } from './spelling';
import { Json } from '../model/json';
import { Fault } from '../model/problem';
import { quote } from '../model/text';
import { isToken } from '../model/tokens';
import { formatYaml } from '../model/yaml';

/** Options of eksctl. `overrides` merge into the entry of `managedNodeGroups`. */
export interface EksctlOptions extends ManagedPoolOptions, ClusterNameOptions {
  /** The cluster's AWS region, such as `eu-west-1`. */
  readonly region: string;
}

const REGION = textMatching('an AWS region such as "eu-west-1"', /^[a-z]+(-[a-z]+)+-\d+$/);

/** eksctl refuses the underscore that EKS allows. */
const NAME_RULE: NameRule = { pattern: /^[^_]*$/, allowed: 'letters, digits and "-"' };

export function eksctl(given: EksctlOptions): Format {
  const options = checked('eksctl', given, {
    ...MANAGED_POOL,
    clusterName: TEXT,
    region: required(REGION),
  });
  return {
    platform: Platform.EKS,
    options,
    faults: (pool) => faults(pool, options),
    draft: (pool) => draft(sized(pool, options), options.region),
  };
}

function* faults(pool: PoolSpec, options: EksctlOptions): Iterable<Fault> {
  yield* eksFaults(pool, options);
  yield* nameFaults('eksctl', pool, NAME_RULE);
  for (const zone of pool.zones) {
    if (isToken(zone) || zone.startsWith(options.region)) continue;
    yield {
      message: `the zone ${quote(zone)} is not in the region ${options.region}`,
      fix: "change zones, or the provisioner's region",
    };
  }
}

function draft(pool: SizedPool, region: string): Draft {
  return {
    config: {
      name: pool.platformName,
      // eksctl picks the GPU or Arm image from the instance type, but not Windows.
      amiFamily: pool.os === OperatingSystem.WINDOWS ? 'WindowsServer2022CoreContainer' : undefined,
      instanceTypes: unlessEmpty(pool.instanceTypes),
      spot: pool.spot || undefined,
      availabilityZones: unlessEmpty(pool.zones),
      minSize: pool.minNodes,
      maxSize: pool.maxNodes,
      desiredCapacity: pool.minNodes,
      volumeSize: pool.diskSizeGiB,
      maxPodsPerNode: pool.maxPods,
      labels: unlessEmpty(pool.labels),
      taints: unlessEmpty(registeredTaints(pool)),
      tags: unlessEmpty(autoscalerTags(pool)),
    },
    image: 'amiFamily',
    sizePaths: { diskSize: 'volumeSize', maxPods: 'maxPodsPerNode' },
    guards: {
      name: 'platformName',
      labels: 'labels',
      taints: 'taints',
      spot: 'spot',
      instanceType: 'instanceTypes',
      instanceTypes: 'instanceTypes',
      availabilityZones: 'zones',
      minSize: 'minNodes',
      maxSize: 'maxNodes',
    },
    output: (group) => ({
      files: { [`${pool.name}.eksctl.yaml`]: formatYaml(clusterConfig(pool, region, group)) },
      unsupported: eksUnsupported(pool),
      maxNodes: pool.maxNodes,
    }),
  };
}

function clusterConfig(pool: SizedPool, region: string, nodeGroup: Json): Json {
  return {
    apiVersion: 'eksctl.io/v1alpha5',
    kind: 'ClusterConfig',
    metadata: { name: pool.clusterName, region },
    managedNodeGroups: [nodeGroup],
  };
}
