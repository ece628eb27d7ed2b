import { Draft, Format, unlessEmpty } from './format';
import { checked, MANAGED_POOL, TEXT, textMatching } from './option-checks';
import { ClusterNameOptions, ManagedPoolOptions } from './options';
import { aksFaults, MODE_PROP, modeOf, nodeLabels, osType, zoneNumbers } from './platforms/aks';
import { clusterObjectFaults } from './platforms/naming';
import { Platform } from './platforms/platform';
import { sized, SizedPool } from './sizing';
import { objectName, taintWords } from './spelling';
import { gpuTypeNotWritten } from './unsupported';

/** Options of Azure Service Operator. `overrides` merge into the `ManagedClustersAgentPool`. */
export interface AzureServiceOperatorOptions extends ManagedPoolOptions, ClusterNameOptions {
  /**
   * The Azure resource id of a cluster that the operator does not manage.
   * @default - the cluster is the `ManagedCluster` named `clusterName`, in the same namespace
   */
  readonly clusterId?: string;
}

const CLUSTER_ID = textMatching(
  'an id like "/subscriptions/ID/resourceGroups/GROUP' +
    '/providers/Microsoft.ContainerService/managedClusters/NAME"',
  new RegExp(
    '^/subscriptions/[^/]+/resourceGroups/[^/]+' +
      '/providers/Microsoft\\.ContainerService/managedClusters/[^/]+$',
    'i',
  ),
);

/** A price of -1 means that a node is never evicted for its price. */
const SPOT = { scaleSetPriority: 'Spot', scaleSetEvictionPolicy: 'Delete', spotMaxPrice: -1 };

export function azureServiceOperator(given?: AzureServiceOperatorOptions): Format {
  const options = checked('azureServiceOperator', given, {
    ...MANAGED_POOL,
    clusterName: TEXT,
    clusterId: CLUSTER_ID,
  });
  return {
    platform: Platform.AKS,
    options,
    *faults(pool) {
      yield* aksFaults(pool, options);
      if (!options.clusterId) {
        yield* clusterObjectFaults('ManagedCluster', sized(pool, options).clusterName);
      }
    },
    draft: (pool) => draft(sized(pool, options), options.clusterId),
  };
}

function draft(pool: SizedPool, clusterId?: string): Draft {
  return {
    config: {
      apiVersion: 'containerservice.azure.com/v1api20250801',
      kind: 'ManagedClustersAgentPool',
      metadata: { name: objectName(pool.clusterName, pool.platformName) },
      spec: {
        azureName: pool.platformName,
        owner: clusterId ? { armId: clusterId } : { name: pool.clusterName },
        mode: modeOf(pool),
        type: 'VirtualMachineScaleSets',
        osType: osType(pool),
        vmSize: pool.instanceTypes[0],
        availabilityZones: unlessEmpty(zoneNumbers(pool)),
        // With no count, the operator does not undo the autoscaler's work.
        enableAutoScaling: true,
        minCount: pool.minNodes,
        maxCount: pool.maxNodes,
        ...(pool.spot && SPOT),
        osDiskSizeGB: pool.diskSizeGiB,
        maxPods: pool.maxPods,
        nodeLabels: unlessEmpty(nodeLabels(pool)),
        nodeTaints: unlessEmpty(taintWords(pool.taints)),
      },
    },
    sizePaths: { diskSize: 'spec.osDiskSizeGB', maxPods: 'spec.maxPods' },
    guards: {
      'spec.azureName': 'platformName',
      'spec.nodeLabels': 'labels',
      'spec.nodeTaints': 'taints',
      'spec.mode': MODE_PROP,
      'spec.osType': 'os',
      'spec.vmSize': 'instanceTypes',
      'spec.availabilityZones': 'zones',
      'spec.scaleSetPriority': 'spot',
      'spec.minCount': 'minNodes',
      'spec.maxCount': 'maxNodes',
    },
    output: (agentPool) => ({
      objects: [agentPool],
      unsupported: gpuTypeNotWritten(pool, 'AKS'),
      maxNodes: pool.maxNodes,
    }),
  };
}
