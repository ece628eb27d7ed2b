import { Collector } from './collector';
import { ClusterTarget, Kubectl } from './kubectl';
import { readCluster } from './read-cluster';
import { readFiles } from './read-files';
import { Need } from './resources';
import { Node } from '../model/host';
import { groupNodes, withFutureNodes } from '../model/node-groups';
import { resolveOwnership } from '../model/ownership';
import { Selector } from '../model/selector';
import { DEFAULT_SETTINGS } from '../model/settings';
import { Gap, isInScope, Scope, View } from '../model/view';

export interface FileRequest {
  /** Files, folders, and `-` for standard input. */
  readonly files: readonly string[];
  readonly extendedResourceToleration?: boolean;
  readonly progress?: (status: string) => void;
}

export interface ViewRequest extends FileRequest {
  /** Absent when only files are read. */
  readonly cluster?: ClusterTarget;
  readonly needs?: readonly Need[];
  /** The scope, and as with kubectl, the namespace of a manifest that names none. */
  readonly namespace?: string;
  readonly allNamespaces?: boolean;
  readonly selector?: Selector;
}

/** What a view takes from beyond its objects. */
interface Circumstances {
  readonly scope: Scope;
  readonly defaultNamespace: string;
  readonly extendedResourceToleration?: boolean;
  readonly live?: {
    readonly gitVersion?: string;
    readonly missing: readonly Gap[];
    readonly onlyFiles: boolean;
  };
}

/**
 * Reads the files, then the cluster. An object that is in both counts as the file has it, as it
 * would once applied.
 */
export async function loadView(request: ViewRequest): Promise<View> {
  if (!request.cluster) return loadFileView(request);
  const {
    needs = [],
    progress = () => undefined,
    selector = [],
    extendedResourceToleration,
  } = request;
  const kubectl = new Kubectl(request.cluster);
  try {
    const ofContext = await kubectl.contextNamespace();
    const defaultNamespace = request.namespace ?? ofContext;
    const collector = collectFiles(request, defaultNamespace);
    // Files that hold the subject are judged whole, whatever namespace the context is in.
    const onlyFiles = collector.hasWorkloads;
    const namespace = request.allNamespaces
      ? undefined
      : onlyFiles
        ? request.namespace
        : defaultNamespace;
    const facts = await readCluster(kubectl, { needs, namespace, ofContext, progress }, (object) =>
      collector.addLive(object),
    );
    facts.completeKinds.forEach((kind) => collector.inventory.completeKinds.add(kind));
    return viewOf(collector, {
      scope: { namespace, selector },
      defaultNamespace,
      extendedResourceToleration,
      live: { ...facts, onlyFiles },
    });
  } finally {
    kubectl.close();
  }
}

/** For callers that cannot wait. */
export function loadFileView(request: Omit<ViewRequest, 'cluster'>): View {
  const {
    namespace,
    allNamespaces,
    needs = [],
    selector = [],
    extendedResourceToleration,
  } = request;
  const defaultNamespace = namespace ?? 'default';
  const scope = { namespace: allNamespaces ? undefined : namespace, selector };
  const view = viewOf(collectFiles(request, defaultNamespace), {
    scope,
    defaultNamespace,
    extendedResourceToleration,
  });
  return needs.includes('pods')
    ? { ...view, missing: [...view.missing, ...otherNamespaces(view)] }
    : view;
}

/**
 * Nearly every cluster has pods in several namespaces, so a dump with one was most likely made
 * without `-A`.
 */
function otherNamespaces({ inventory }: View): Gap[] {
  const [only, ...others] = new Set(
    Array.from(inventory.pods.values(), ({ namespace }) => namespace),
  );
  if (only === undefined || others.length > 0) return [];
  const reason = `the input has only those of the namespace ${only}, so the room on the nodes may be overstated: dump them all with "kubectl get pods -A -o json"`;
  return [{ resource: 'pods', reason }];
}

/**
 * An earlier state to compare with. Whatever kind of thing its files lack, such as nodes, it takes
 * from the current view.
 */
export function loadBaseView(request: FileRequest, current: View): View {
  const { scope, defaultNamespace } = current;
  const collector = collectFiles(request, defaultNamespace);
  const { hasWorkloads, inventory } = collector;
  for (const kind of ['nodes', 'runtimeClasses', 'limits', 'claims', 'volumes'] as const) {
    const own: Map<string, unknown> = inventory[kind];
    if (own.size === 0) current.inventory[kind].forEach((value, key) => own.set(key, value));
  }
  current.inventory.completeKinds.forEach((kind) => inventory.completeKinds.add(kind));
  collector.borrowPools(current);
  const view = viewOf(collector, {
    scope,
    defaultNamespace,
    extendedResourceToleration: request.extendedResourceToleration,
  });
  return hasWorkloads ? view : { ...view, workloads: current.workloads };
}

function collectFiles({ files, progress }: FileRequest, namespace: string): Collector {
  const collector = new Collector(namespace);
  readFiles(files, (found) => collector.add(found), progress);
  return collector;
}

function viewOf(
  collector: Collector,
  { scope, defaultNamespace, extendedResourceToleration, live }: Circumstances,
): View {
  collector.finish();
  const { inventory, poolsFile, catalog, declaredPools } = collector;
  const nodes = [...inventory.nodes.values()];
  const ownership = resolveOwnership(inventory);
  const nodePools = groupNodes(nodes, declaredPools);
  const settings = poolsFile?.settings ?? DEFAULT_SETTINGS;
  return {
    inventory,
    ownership,
    scope,
    defaultNamespace,
    workloads: ownership.workloads.filter(
      ({ namespace, labels, pod, source }) =>
        (source || !live?.onlyFiles) && isInScope(scope, namespace, labels, pod.labels),
    ),
    poolsFile,
    declaredPools,
    nodePools,
    pools: withFutureNodes(nodePools, declaredPools),
    settings: {
      ...settings,
      // With the nodes in sight, there are no others.
      hasUndeclaredNodes:
        nodes.length === 0 && (poolsFile?.settings.hasUndeclaredNodes ?? live !== undefined),
      extendedResourceToleration:
        extendedResourceToleration ||
        settings.extendedResourceToleration ||
        nodes.some(toleratesDevices),
    },
    version: newestVersion(
      live?.gitVersion ? [live.gitVersion] : nodes.map((node) => node.kubeletVersion ?? ''),
    ),
    catalog,
    live: live !== undefined,
    missing: [...(live?.missing ?? []), ...collector.gaps],
  };
}

/**
 * EKS, GKE and AKS run the ExtendedResourceToleration plugin. A self-managed cluster on the same
 * clouds does not.
 */
function toleratesDevices({ providerId = '', kubeletVersion = '', labels }: Node): boolean {
  if (providerId.startsWith('aws://')) return kubeletVersion.includes('-eks-');
  if (providerId.startsWith('gce://')) return kubeletVersion.includes('-gke.');
  // AKS leaves no mark on the kubelet's version.
  return (
    providerId.startsWith('azure://') &&
    (/\/resourceGroups\/mc_/i.test(providerId) || labels.has('kubernetes.azure.com/cluster'))
  );
}

function newestVersion(texts: readonly string[]): View['version'] {
  const versions = texts
    .map((text) => /^v?(\d+)\.(\d+)/.exec(text))
    .filter((match) => match !== null);
  return versions
    .map((match) => ({ major: Number(match[1]), minor: Number(match[2]) }))
    .sort((a, b) => b.major - a.major || b.minor - a.minor)[0];
}
