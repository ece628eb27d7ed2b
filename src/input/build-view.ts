import { Collector } from './collector';
import { confirmPools } from './confirm-pools';
import { withMachines } from '../machines';
import { supplyDevices } from '../model/device-supply';
import { Node } from '../model/host';
import { groupNodes, withFutureNodes } from '../model/node-groups';
import { resolveOwnership } from '../model/ownership';
import { DEFAULT_SETTINGS } from '../model/settings';
import { Gap, isInScope, Scope, View } from '../model/view';
import { Workload } from '../model/workload';

/** What a view takes from beyond its objects. */
export interface ViewOptions {
  readonly scope: Scope;
  readonly defaultNamespace: string;
  readonly extendedResourceToleration?: boolean;
  /** Absent when only files were read. */
  readonly live?: {
    readonly gitVersion?: string;
    readonly missing: readonly Gap[];
    /** The cluster is only the background for the workloads of the files. */
    readonly onlyFiles: boolean;
  };
}

/** Relates the objects that were read: pods to their workloads, and nodes to their pools. */
export function buildView(collector: Collector, options: ViewOptions): View {
  const { scope, defaultNamespace, live } = options;
  collector.finish();
  const { inventory, poolsFile, catalog } = collector;
  supplyDevices(inventory);
  // Those of the files come last, and so correct those of `pools.json`.
  inventory.machineTypes.unshift(...(poolsFile?.machineTypes ?? []));
  const declaredPools = confirmPools(collector, live !== undefined).map((pool) =>
    withMachines(pool, inventory),
  );
  const nodes = [...inventory.nodes.values()];
  const ownership = resolveOwnership(inventory);
  const nodePools = groupNodes(nodes, declaredPools);
  const versions = live?.gitVersion ? [live.gitVersion] : nodes.map((node) => node.kubeletVersion);
  return {
    inventory,
    ownership,
    scope,
    defaultNamespace,
    workloads: ownership.workloads.filter((workload) => isAskedAbout(workload, options)),
    poolsFile,
    declaredPools,
    nodePools,
    pools: withFutureNodes(nodePools, declaredPools),
    settings: settingsOf(poolsFile?.settings ?? collector.eksctl.settings, nodes, options),
    version: newestVersion(versions),
    catalog,
    live: live !== undefined,
    missing: [...(live?.missing ?? []), ...collector.gaps],
    strayFiles: collector.strayFiles,
  };
}

function isAskedAbout(workload: Workload, { scope, live }: ViewOptions): boolean {
  if (live?.onlyFiles && !workload.source) return false;
  return isInScope(scope, workload.namespace, workload.labels, workload.pod.labels);
}

function settingsOf(
  declared: View['settings'] | undefined,
  nodes: readonly Node[],
  options: ViewOptions,
): View['settings'] {
  const settings = declared ?? DEFAULT_SETTINGS;
  const mayHaveOtherNodes = declared?.hasUndeclaredNodes ?? options.live !== undefined;
  const pluginIsDeclared =
    options.extendedResourceToleration || settings.extendedResourceToleration;
  return {
    ...settings,
    // With the nodes in sight, there are no others.
    hasUndeclaredNodes: nodes.length === 0 && mayHaveOtherNodes,
    extendedResourceToleration: pluginIsDeclared || nodes.some(isOfManagedCluster),
  };
}

/**
 * EKS, GKE and AKS run the ExtendedResourceToleration plugin. A self-managed cluster on the same
 * clouds does not.
 */
function isOfManagedCluster({ providerId = '', kubeletVersion = '', labels }: Node): boolean {
  if (providerId.startsWith('aws://')) return kubeletVersion.includes('-eks-');
  if (providerId.startsWith('gce://')) return kubeletVersion.includes('-gke.');
  if (!providerId.startsWith('azure://')) return false;
  // AKS leaves no mark on the kubelet's version.
  return /\/resourceGroups\/mc_/i.test(providerId) || labels.has('kubernetes.azure.com/cluster');
}

function newestVersion(texts: readonly (string | undefined)[]): View['version'] {
  const versions = texts
    .map((text) => /^v?(\d+)\.(\d+)/.exec(text ?? ''))
    .filter((match) => match !== null)
    .map(([, major, minor]) => ({ major: Number(major), minor: Number(minor) }));
  return versions.sort((a, b) => b.major - a.major || b.minor - a.minor)[0];
}
