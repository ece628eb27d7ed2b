import { Draft, Format, unlessEmpty } from './format';
import { checked, MANAGED_POOL, required, TEXT, textLike } from './option-checks';
import { ClusterNameOptions, ManagedPoolOptions } from './options';
import { gkeFaults, gkeTaints, imageType, initialNodesPerZone } from './platforms/gke';
import { clusterObjectFaults } from './platforms/naming';
import { Platform } from './platforms/platform';
import { sized, SizedPool } from './sizing';
import { objectName } from './spelling';
import { startupTaintsLookLasting } from './unsupported';

/** Options of Config Connector. `overrides` merge into the `ContainerNodePool`. */
export interface ConfigConnectorOptions extends ManagedPoolOptions, ClusterNameOptions {
  /** The cluster's region or zone, such as `europe-west4`. */
  readonly location: string;

  /**
   * The cluster's Google Cloud project, for a cluster that Config Connector does not manage.
   * @default - the cluster is the `ContainerCluster` named `clusterName`, in the same namespace
   */
  readonly projectId?: string;
}

export function configConnector(given: ConfigConnectorOptions): Format {
  const options = checked('configConnector', given, {
    ...MANAGED_POOL,
    clusterName: TEXT,
    location: required(
      textLike('a region or zone such as "europe-west4"', (text) =>
        /^[a-z]+-[a-z]+\d+(-[a-z0-9]+)?$/.test(text),
      ),
    ),
    projectId: textLike('a project id such as "my-project"', (text) =>
      /^[a-z0-9][-a-z0-9.:]*$/.test(text),
    ),
  });
  return {
    platform: Platform.GKE,
    options,
    faults: (pool) => [
      ...gkeFaults(pool, options),
      ...clusterObjectFaults('ContainerCluster', sized(pool, options).clusterName),
    ],
    draft: (pool) => draft(sized(pool, options), options),
  };
}

function draft(pool: SizedPool, { location, projectId }: ConfigConnectorOptions): Draft {
  const gpus = {
    type: pool.gpuType,
    count: pool.gpus,
    gpuDriverInstallationConfig: { gpuDriverVersion: 'DEFAULT' },
  };
  return {
    config: {
      apiVersion: 'container.cnrm.cloud.google.com/v1beta1',
      kind: 'ContainerNodePool',
      metadata: {
        name: objectName(pool.clusterName, pool.platformName),
        annotations: projectId && { 'cnrm.cloud.google.com/project-id': projectId },
      },
      spec: {
        resourceID: pool.platformName,
        clusterRef: projectId
          ? { external: `projects/${projectId}/locations/${location}/clusters/${pool.clusterName}` }
          : { name: pool.clusterName },
        location,
        nodeLocations: unlessEmpty(pool.zones),
        initialNodeCount: initialNodesPerZone(pool, location),
        autoscaling: { totalMinNodeCount: pool.minNodes, totalMaxNodeCount: pool.maxNodes },
        nodeConfig: {
          machineType: pool.instanceTypes[0],
          imageType: imageType(pool),
          spot: pool.spot || undefined,
          guestAccelerator: pool.gpus > 0 ? [gpus] : undefined,
          labels: unlessEmpty(pool.labels),
          taint: unlessEmpty(gkeTaints(pool)),
        },
      },
    },
    image: 'spec.nodeConfig.imageType',
    guards: {
      'spec.resourceID': 'platformName',
      'spec.nodeLocations': 'zones',
      'spec.autoscaling.totalMinNodeCount': 'minNodes',
      'spec.autoscaling.totalMaxNodeCount': 'maxNodes',
      'spec.nodeConfig.labels': 'labels',
      'spec.nodeConfig.taint': 'taints',
      'spec.nodeConfig.spot': 'spot',
      'spec.nodeConfig.machineType': 'instanceTypes',
      'spec.nodeConfig.sandboxConfig':
        'NodePool.fromAttributes with the taint that GKE gives a sandbox pool',
      // A GPU pool may restate its accelerator, to share or partition it. Another pool would gain
      // GKE's GPU taint.
      ...(pool.gpus > 0
        ? { 'spec.nodeConfig.guestAccelerator.0.type': 'gpuType' }
        : { 'spec.nodeConfig.guestAccelerator': 'allocatable.gpus' }),
    },
    output: (nodePool) => ({
      objects: [nodePool],
      unsupported: startupTaintsLookLasting(pool, 'GKE'),
      maxNodes: pool.maxNodes,
    }),
  };
}
