import { sameTaint, Taint } from '../model/taint';
import { View } from '../model/view';
import { looksLikeStartupTaint, TAINT_KEY } from '../model/well-known';

/** Where a taint comes from. Each part is absent when it is not known. */
export interface TaintOrigin {
  /** Who sets it, and when. */
  readonly setBy?: string;
  /** From the catalog, or from the pools that declare it. */
  readonly owners?: readonly TaintOwner[];
}

export interface TaintOwner {
  readonly pool: string;
  readonly owner?: string;
  readonly purpose?: string;
}

const LIFECYCLE = 'the node lifecycle controller';
const KARPENTER_DRAIN = 'Karpenter, before it drains the node';

const SETTERS: ReadonlyMap<string, string> = new Map([
  [TAINT_KEY.notReady, `${LIFECYCLE}, while the node is not ready`],
  [TAINT_KEY.unreachable, `${LIFECYCLE}, while the kubelet is silent`],
  [TAINT_KEY.memoryPressure, `${LIFECYCLE}, while the node is short of memory`],
  [TAINT_KEY.diskPressure, `${LIFECYCLE}, while the node is short of disk`],
  [TAINT_KEY.pidPressure, `${LIFECYCLE}, while the node is short of process ids`],
  [TAINT_KEY.networkUnavailable, `${LIFECYCLE}, until the node's network is set up`],
  [TAINT_KEY.unschedulable, `${LIFECYCLE}, while the node is cordoned`],
  [TAINT_KEY.outOfService, 'a person or a remediation tool, on a dead node'],
  [TAINT_KEY.uninitialized, 'the kubelet, until the cloud controller has set the node up'],
  [TAINT_KEY.shutdown, 'the cloud controller, while the machine is shut down'],
  [
    TAINT_KEY.controlPlane,
    'the installer, such as kubeadm, to keep workloads off the control plane',
  ],
  [
    TAINT_KEY.master,
    'an installer from before Kubernetes 1.25, to keep workloads off the control plane',
  ],
  [TAINT_KEY.criticalAddonsOnly, 'the platform or its operator, to keep a system pool for add-ons'],
  ['ToBeDeletedByClusterAutoscaler', 'the cluster autoscaler, while it removes the node'],
  [
    'DeletionCandidateOfClusterAutoscaler',
    'the cluster autoscaler, while it finds the node unneeded',
  ],
  ['karpenter.sh/disrupted', KARPENTER_DRAIN],
  ['karpenter.sh/disruption', KARPENTER_DRAIN],
  ['karpenter.sh/unregistered', 'Karpenter, until it has registered the node'],
  ['node.cluster.x-k8s.io/uninitialized', 'Cluster API, until it has labelled the node'],
  ['node.cluster.x-k8s.io/outdated-revision', 'Cluster API, on a node that a rollout will replace'],
  ['nvidia.com/gpu', 'the pool (on GKE, the platform), to keep GPU nodes for GPU pods'],
  ['kubernetes.io/arch', 'the pool (on GKE, the platform), on Arm nodes'],
  ['node.kubernetes.io/os', 'the pool (on GKE, the platform), on Windows nodes'],
  ['kubernetes.azure.com/scalesetpriority', 'AKS, on spot pools'],
  ['eks.amazonaws.com/compute-type', 'EKS, on Fargate nodes'],
  ['virtual-kubelet.io/provider', 'the virtual kubelet'],
]);

/** Who sets a well-known taint. */
export function setterOf(key: string): string | undefined {
  if (SETTERS.has(key)) return SETTERS.get(key);
  const isStartup = looksLikeStartupTaint({ key, effect: 'NoSchedule' });
  return isStartup ? 'the pool, until an agent on the node removes it' : undefined;
}

/**
 * Who sets a taint, and whose pools it guards.
 * @param pools the names of the pools in question. Where several share the taint, only their
 * entries are given.
 */
export function originOf(taint: Taint, pools: readonly string[], view: View): TaintOrigin {
  const all = poolsWithTaint(taint, view);
  const inQuestion = all.filter(({ pool }) => pools.includes(pool));
  const relevant = inQuestion.length > 0 ? inQuestion : all;
  const owners = relevant.filter(({ owner, purpose }) => owner || purpose);
  return { setBy: setterOf(taint.key), owners: owners.length > 0 ? owners : undefined };
}

/** The catalog's entry for a pool replaces its declaration. */
function poolsWithTaint(taint: Taint, { catalog, declaredPools }: View): TaintOwner[] {
  const catalogued = catalog
    .filter((entry) => sameTaint(entry.taint, taint))
    .map(({ pool, owner, purpose }) => ({ pool, owner, purpose }));
  const cataloguedPools = new Set(catalogued.map(({ pool }) => pool));
  const declared = declaredPools
    .map((pool) => pool.declared!)
    .filter(({ name }) => !cataloguedPools.has(name))
    .filter(({ taints }) => taints.some((other) => sameTaint(other, taint)))
    .map(({ name, owner, description }) => ({ pool: name, owner, purpose: description }));
  return [...catalogued, ...declared];
}

/** Clauses that read after the taint. */
export function describeOrigin({ setBy, owners = [] }: TaintOrigin): string[] {
  if (owners.length > 0) return owners.map(describeOwner);
  return setBy ? [`is set by ${setBy}`] : [];
}

function describeOwner({ pool, owner, purpose }: TaintOwner): string {
  const ownedBy = owner ? `, owned by ${owner}` : '';
  const why = purpose ? `: ${purpose}` : '';
  return `guards ${pool}${ownedBy}${why}`;
}
