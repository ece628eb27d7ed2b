import { Draft, Format, unlessEmpty } from './format';
import { checked, FLAG, MANAGED_POOL, required, TEXT, textMatching } from './option-checks';
import { ClusterNameOptions, GkePoolOptions, ManagedPoolOptions } from './options';
import { acceleratorGuards, gkeFaults, gkeTaints, imageType } from './platforms/gke';
import { acceleratorDoubts } from './platforms/gke-gpus';
import { fixedNodesPerZone, gkeUnsupported, initialNodesPerZone } from './platforms/gke-size';
import { clusterObjectFaults } from './platforms/naming';
import { Platform } from './platforms/platform';
import { sized, SizedPool } from './sizing';
import { objectName } from './spelling';
import { Json } from '../model/json';

/** Options of Config Connector. `overrides` merge into the `ContainerNodePool`. */
export interface ConfigConnectorOptions
  extends ManagedPoolOptions, ClusterNameOptions, GkePoolOptions {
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

const ACCELERATORS = 'spec.nodeConfig.guestAccelerator';

export function configConnector(given: ConfigConnectorOptions): Format {
  const options = checked('configConnector', given, {
    ...MANAGED_POOL,
    clusterName: TEXT,
    location: required(LOCATION),
    projectId: PROJECT_ID,
    autoscaling: FLAG,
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
  const nodeCount = fixedNodesPerZone(pool, options);
  const autoscaled = {
    initialNodeCount: initialNodesPerZone(pool, location),
    autoscaling: { totalMinNodeCount: pool.minNodes, totalMaxNodeCount: pool.maxNodes },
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
        clusterRef: clusterRef(pool, options),
        location,
        nodeLocations: unlessEmpty(pool.zones),
        ...(nodeCount === undefined ? autoscaled : { nodeCount }),
        maxPodsPerNode: pool.maxPods,
        nodeConfig: nodeConfig(pool),
      },
    },
    image: 'spec.nodeConfig.imageType',
    sizePaths: { diskSize: 'spec.nodeConfig.diskSizeGb', maxPods: 'spec.maxPodsPerNode' },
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
      ...(nodeCount !== undefined && { 'spec.nodeCount': 'maxNodes' }),
      ...acceleratorGuards(pool, ACCELERATORS),
    },
    doubts: (config) => acceleratorDoubts(pool, config, ACCELERATORS),
    output: (nodePool) => ({
      objects: [nodePool],
      unsupported: gkeUnsupported(pool, options),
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
    diskSizeGb: pool.diskSizeGiB,
    spot: pool.spot || undefined,
    guestAccelerator: pool.gpus > 0 ? [accelerator] : undefined,
    labels: unlessEmpty(pool.labels),
    taint: unlessEmpty(gkeTaints(pool)),
  };
}
