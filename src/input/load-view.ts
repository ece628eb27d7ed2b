/**
 * This folder turns files, standard input and a live cluster into a `View`, from which every
 * command answers. The readers hand over one object at a time, with its file and line. The
 * `Collector` decodes each into the model, and `buildView` relates them. What cannot be read is
 * refused here, so that nothing later meets raw input.
 */
import { buildView } from './build-view';
import { Collector } from './collector';
import { ClusterTarget, Kubectl } from './kubectl';
import { readCluster } from './read-cluster';
import { Progress, readFiles } from './read-files';
import { Need } from './resources';
import { withRelevantGaps } from './unseen-kinds';
import { Selector } from '../model/selector';
import { Gap, View } from '../model/view';

const BORROWED_KINDS = [
  'nodes',
  'runtimeClasses',
  'limits',
  'quotas',
  'priorityClasses',
  'claims',
  'volumes',
  'karpenterPools',
  'nodeClasses',
  'deviceClasses',
  'deviceSlices',
  'deviceClaims',
] as const;

export interface FileRequest {
  /** Files, folders, and `-` for standard input. */
  readonly files: readonly string[];
  readonly extendedResourceToleration?: boolean;
  readonly progress?: Progress;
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

/**
 * Reads the files, then the cluster. An object that is in both counts as the file has it, as it
 * would once applied.
 */
export async function loadView(request: ViewRequest): Promise<View> {
  if (!request.cluster) return loadFileView(request);
  const kubectl = new Kubectl(request.cluster);
  try {
    return await loadLiveView(kubectl, request);
  } finally {
    kubectl.close();
  }
}

async function loadLiveView(kubectl: Kubectl, request: ViewRequest): Promise<View> {
  const { needs = [], progress = () => undefined, selector = [] } = request;
  const ofContext = await kubectl.contextNamespace();
  const defaultNamespace = request.namespace ?? ofContext;
  const collector = collectFiles(request, defaultNamespace);

  // Files that hold the subject are judged whole, whatever namespace the context is in.
  const onlyFiles = collector.hasWorkloads;
  const oneNamespace = onlyFiles ? request.namespace : defaultNamespace;
  const namespace = request.allNamespaces ? undefined : oneNamespace;

  const clusterRequest = { needs, namespace, ofContext, progress };
  const facts = await readCluster(kubectl, clusterRequest, (object) => collector.addLive(object));
  for (const kind of facts.completeKinds) collector.inventory.completeKinds.add(kind);
  for (const kind of facts.hiddenKinds) collector.inventory.hiddenKinds.add(kind);
  const view = buildView(collector, {
    scope: { namespace, selector },
    defaultNamespace,
    extendedResourceToleration: request.extendedResourceToleration,
    live: { ...facts, onlyFiles },
  });
  return withRelevantGaps(view, needs);
}

/** For callers that cannot wait. */
export function loadFileView(request: Omit<ViewRequest, 'cluster'>): View {
  const { namespace, allNamespaces, needs = [], selector = [] } = request;
  const defaultNamespace = namespace ?? 'default';
  const collector = collectFiles(request, defaultNamespace);
  for (const kind of collector.dump.completeKinds) collector.inventory.completeKinds.add(kind);
  const view = buildView(collector, {
    scope: { namespace: allNamespaces ? undefined : namespace, selector },
    defaultNamespace,
    extendedResourceToleration: request.extendedResourceToleration,
  });
  const missing = [...view.missing, ...collector.dump.gaps(needs)];
  if (needs.includes('pods')) missing.push(...otherNamespaces(view));
  return withRelevantGaps({ ...view, missing }, needs);
}

/**
 * Nearly every cluster has pods in several namespaces, so a dump with one was most likely made
 * without `-A`.
 */
function otherNamespaces({ inventory }: View): Gap[] {
  const namespaces = new Set([...inventory.pods.values()].map(({ namespace }) => namespace));
  if (namespaces.size !== 1) return [];
  const [only] = namespaces;
  const reason =
    `the input has only those of the namespace ${only}, so the room on the nodes may be ` +
    'overstated: dump them all with "kubectl get pods -A -o json"';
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
  for (const kind of BORROWED_KINDS) {
    const own: Map<string, unknown> = inventory[kind];
    if (own.size > 0) continue;
    for (const [key, value] of current.inventory[kind]) own.set(key, value);
  }
  for (const kind of current.inventory.completeKinds) inventory.completeKinds.add(kind);
  for (const kind of current.inventory.hiddenKinds) inventory.hiddenKinds.add(kind);
  for (const gate of current.inventory.openGates) inventory.openGates.add(gate);
  if (inventory.overlays.length === 0) inventory.overlays.push(...current.inventory.overlays);
  inventory.machineTypes.unshift(...current.inventory.machineTypes);
  collector.borrowPools(current);
  const view = buildView(collector, {
    scope,
    defaultNamespace,
    extendedResourceToleration: request.extendedResourceToleration,
  });
  return hasWorkloads ? view : { ...view, workloads: current.workloads };
}

function collectFiles({ files, progress }: FileRequest, namespace: string): Collector {
  const collector = new Collector(namespace);
  collector.strayFiles = readFiles(files, (found) => collector.add(found), progress);
  collector.endFiles();
  return collector;
}
