import { resourceDraft } from './resource';
import { Json } from '../../model/json';
import { Draft, Format, unlessEmpty } from '../format';
import { checked, FLAG, MANAGED_POOL, required, TEXT } from '../option-checks';
import { ClusterNameOptions, GkePoolOptions, ManagedPoolOptions } from '../options';
import { acceleratorGuards, gkeFaults, gkeTaints, imageType } from '../platforms/gke';
import { acceleratorDoubts } from '../platforms/gke-gpus';
import { fixedNodesPerZone, gkeUnsupported, initialNodesPerZone } from '../platforms/gke-size';
import { Platform } from '../platforms/platform';
import { sized, SizedPool } from '../sizing';

/**
 * Options of Terraform for GKE. A string may be a `TerraformReference`. `overrides` merge into the
 * resource.
 */
export interface TerraformGkeOptions
  extends ManagedPoolOptions, ClusterNameOptions, GkePoolOptions {
  /** The cluster's region or zone, such as `europe-west4`. */
  readonly location: string;
}

const ACCELERATORS = 'node_config.guest_accelerator';

export function terraformGke(given: TerraformGkeOptions): Format {
  const options = checked('terraformGke', given, {
    ...MANAGED_POOL,
    clusterName: TEXT,
    location: required(TEXT),
    autoscaling: FLAG,
  });
  return {
    platform: Platform.GKE,
    options,
    takesReferences: true,
    faults: (pool) => gkeFaults(pool, options),
    draft: (pool) => draft(sized(pool, options), options),
  };
}

function draft(pool: SizedPool, options: TerraformGkeOptions): Draft {
  const { location } = options;
  const nodeCount = fixedNodesPerZone(pool, options);
  const autoscaled = {
    initial_node_count: initialNodesPerZone(pool, location),
    autoscaling: { total_min_node_count: pool.minNodes, total_max_node_count: pool.maxNodes },
  };
  return resourceDraft(pool, {
    type: 'google_container_node_pool',
    body: {
      name: pool.platformName,
      cluster: pool.clusterName,
      location,
      node_locations: unlessEmpty(pool.zones),
      ...(nodeCount === undefined ? autoscaled : { node_count: nodeCount }),
      max_pods_per_node: pool.maxPods,
      node_config: nodeConfig(pool),
    },
    image: 'node_config.image_type',
    sizePaths: { diskSize: 'node_config.disk_size_gb', maxPods: 'max_pods_per_node' },
    guards: {
      name: 'platformName',
      node_locations: 'zones',
      'autoscaling.total_min_node_count': 'minNodes',
      'autoscaling.total_max_node_count': 'maxNodes',
      'node_config.labels': 'labels',
      'node_config.taint': 'taints',
      'node_config.spot': 'spot',
      'node_config.machine_type': 'instanceTypes',
      'node_config.dynamic': 'plain blocks',
      'node_config.sandbox_config':
        'NodePool.fromAttributes with the taint that GKE gives a sandbox pool',
      ...(nodeCount !== undefined && { node_count: 'maxNodes' }),
      ...acceleratorGuards(pool, ACCELERATORS),
    },
    doubts: (config) => acceleratorDoubts(pool, config, ACCELERATORS),
    // It follows minNodes, and a change would replace the pool.
    ignored: 'initial_node_count',
    unsupported: gkeUnsupported(pool, options),
  });
}

function nodeConfig(pool: SizedPool): Json {
  const accelerator = {
    type: pool.gpuType,
    count: pool.gpus,
    gpu_driver_installation_config: [{ gpu_driver_version: 'DEFAULT' }],
  };
  return {
    machine_type: pool.instanceTypes[0],
    image_type: imageType(pool),
    disk_size_gb: pool.diskSizeGiB,
    spot: pool.spot || undefined,
    guest_accelerator: pool.gpus > 0 ? [accelerator] : undefined,
    labels: unlessEmpty(pool.labels),
    taint: unlessEmpty(gkeTaints(pool)),
  };
}
