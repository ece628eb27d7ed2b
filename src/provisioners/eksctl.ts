import { Draft, Format, unlessEmpty, yamlFile } from './format';
import { checked, MANAGED_POOL, required, TEXT, textLike } from './option-checks';
import { ClusterNameOptions, ManagedPoolOptions } from './options';
import { autoscalerTags, eksFaults, eksUnsupported } from './platforms/eks';
import { nameFaults } from './platforms/naming';
import { Platform } from './platforms/platform';
import { OperatingSystem } from './pool-spec';
import { sized, SizedPool } from './sizing';
import { registeredTaints } from './spelling';
import { quote } from '../model/text';

/** Options of eksctl. `overrides` merge into the entry of `managedNodeGroups`. */
export interface EksctlOptions extends ManagedPoolOptions, ClusterNameOptions {
  /** The cluster's AWS region, such as `eu-west-1`. */
  readonly region: string;
}

const REGION = textLike('an AWS region such as "eu-west-1"', (text) =>
  /^[a-z]+(-[a-z]+)+-\d+$/.test(text),
);

export function eksctl(given: EksctlOptions): Format {
  const options = checked('eksctl', given, {
    ...MANAGED_POOL,
    clusterName: TEXT,
    region: required(REGION),
  });
  return {
    platform: Platform.EKS,
    options,
    *faults(pool) {
      yield* eksFaults(pool, options);
      yield* nameFaults('eksctl', pool, /^[^_]*$/, 'letters, digits and "-"');
      for (const zone of pool.zones.filter((name) => !name.startsWith(options.region))) {
        yield {
          message: `the zone ${quote(zone)} is not in the region ${options.region}`,
          fix: "change zones, or the provisioner's region",
        };
      }
    },
    draft: (pool) => draft(sized(pool, options), options.region),
  };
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
      labels: unlessEmpty(pool.labels),
      taints: unlessEmpty(registeredTaints(pool)),
      tags: unlessEmpty(autoscalerTags(pool)),
    },
    image: 'amiFamily',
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
      files: {
        [`${pool.name}.eksctl.yaml`]: yamlFile({
          apiVersion: 'eksctl.io/v1alpha5',
          kind: 'ClusterConfig',
          metadata: { name: pool.clusterName, region },
          managedNodeGroups: [group],
        }),
      },
      unsupported: eksUnsupported(pool),
      maxNodes: pool.maxNodes,
    }),
  };
}
