import { Draft, Format, unlessEmpty } from './format';
import { checked, MANAGED_POOL, required, TEXT, textMatching } from './option-checks';
import { ClusterNameOptions, ManagedPoolOptions } from './options';
import {
  acceleratorGuards,
  gkeFaults,
  gkeTaints,
  imageType,
  initialNodesPerZone,
} from './platforms/gke';
import { clusterObjectFaults } from './platforms/naming';
import { Platform } from './platforms/platform';
import { sized, SizedPool } from './sizing';
import { objectName } from './spelling';
import { startupTaintsLookLasting } from './unsupported';
import { Json } from '../model/json';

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

const LOCATION = textMatching(
  'a region or zone such as "europe-west4"',
  /^[a-z]+-[a-z]+\d+(-[a-z0-9]+)?$/,
);
const PROJECT_ID = textMatching('a project id such as "my-project"', /^[a-z0-9][-a-z0-9.:]*$/);

export function configConnector(given: ConfigConnectorOptions): Format {
  const options = checked('configConnector', given, {
    ...MANAGED_POOL,
    clusterName: TEXT,
    location: required(LOCATION),
    projectId: PROJECT_ID,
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

function draft(pool: SizedPool, options: ConfigConnectorOptions): Draft {
  const { location, projectId } = options;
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
        clusterRef: clusterRef(pool, options),
        location,
        nodeLocations: unlessEmpty(pool.zones),
        initialNodeCount: initialNodesPerZone(pool, location),
        autoscaling: { totalMinNodeCount: pool.minNodes, totalMaxNodeCount: pool.maxNodes },
        nodeConfig: nodeConfig(pool),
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
      ...acceleratorGuards(pool, 'spec.nodeConfig.guestAccelerator'),
    },
    output: (nodePool) => ({
      objects: [nodePool],
      unsupported: startupTaintsLookLasting(pool, 'GKE'),
      maxNodes: pool.maxNodes,
    }),
  };
}

function clusterRef({ clusterName }: SizedPool, options: ConfigConnectorOptions): Json {
  const { location, projectId } = options;
  if (!projectId) return { name: clusterName };
  return { external: `projects/${projectId}/locations/${location}/clusters/${clusterName}` };
}

function nodeConfig(pool: SizedPool): Json {
  const accelerator = {
    type: pool.gpuType,
    count: pool.gpus,
    gpuDriverInstallationConfig: { gpuDriverVersion: 'DEFAULT' },
  };
  return {
    machineType: pool.instanceTypes[0],
    imageType: imageType(pool),
    spot: pool.spot || undefined,
    guestAccelerator: pool.gpus > 0 ? [accelerator] : undefined,
    labels: unlessEmpty(pool.labels),
    taint: unlessEmpty(gkeTaints(pool)),
  };
}
