import { Taint } from './taint';

/** Labels that Kubernetes itself defines. */
export const LABEL = {
  hostname: 'kubernetes.io/hostname',
  os: 'kubernetes.io/os',
  arch: 'kubernetes.io/arch',
  zone: 'topology.kubernetes.io/zone',
  region: 'topology.kubernetes.io/region',
  instanceType: 'node.kubernetes.io/instance-type',
} as const;

/** Deprecated labels that the kubelet still sets, and the label that each one mirrors. */
export const LABEL_ALIASES: ReadonlyMap<string, string> = new Map([
  ['beta.kubernetes.io/os', LABEL.os],
  ['beta.kubernetes.io/arch', LABEL.arch],
  ['beta.kubernetes.io/instance-type', LABEL.instanceType],
  ['failure-domain.beta.kubernetes.io/zone', LABEL.zone],
]);

/** The zone label of Azure's disk driver. */
export const AZURE_DISK_ZONE = 'topology.disk.csi.azure.com/zone';

/** The label, and its value, that marks each kind of node that cannot run a DaemonSet. */
export const SERVERLESS_LABELS: ReadonlyMap<string, string> = new Map([
  ['eks.amazonaws.com/compute-type', 'fargate'],
  ['type', 'virtual-kubelet'],
]);

/** The label, and its value, by which each platform marks a spot node. */
export const SPOT_LABELS: ReadonlyMap<string, string> = new Map([
  ['karpenter.sh/capacity-type', 'spot'],
  ['eks.amazonaws.com/capacityType', 'SPOT'],
  ['cloud.google.com/gke-spot', 'true'],
  ['kubernetes.azure.com/scalesetpriority', 'spot'],
]);

/** How many pods a kubelet takes, unless it is told otherwise. */
export const KUBELET_DEFAULT_PODS = 110;

/** Taint keys that Kubernetes and its installers define. */
export const TAINT_KEY = {
  notReady: 'node.kubernetes.io/not-ready',
  unreachable: 'node.kubernetes.io/unreachable',
  diskPressure: 'node.kubernetes.io/disk-pressure',
  memoryPressure: 'node.kubernetes.io/memory-pressure',
  pidPressure: 'node.kubernetes.io/pid-pressure',
  networkUnavailable: 'node.kubernetes.io/network-unavailable',
  unschedulable: 'node.kubernetes.io/unschedulable',
  outOfService: 'node.kubernetes.io/out-of-service',
  uninitialized: 'node.cloudprovider.kubernetes.io/uninitialized',
  shutdown: 'node.cloudprovider.kubernetes.io/shutdown',
  controlPlane: 'node-role.kubernetes.io/control-plane',
  master: 'node-role.kubernetes.io/master',
  criticalAddonsOnly: 'CriticalAddonsOnly',
} as const;

export const PRESSURE_KEYS: readonly string[] = [
  TAINT_KEY.diskPressure,
  TAINT_KEY.memoryPressure,
  TAINT_KEY.pidPressure,
];

/** The taints of a node that has failed. */
export const FAILURE_KEYS: readonly string[] = [TAINT_KEY.notReady, TAINT_KEY.unreachable];

export const CORDON_TAINT: Taint = { key: TAINT_KEY.unschedulable, effect: 'NoSchedule' };

/**
 * The node lifecycle controller sets these from a node's state, and removes one that was set by
 * hand.
 */
export const CONDITION_KEYS: readonly string[] = [
  ...FAILURE_KEYS,
  ...PRESSURE_KEYS,
  TAINT_KEY.networkUnavailable,
  TAINT_KEY.unschedulable,
];

const TRANSIENT_KEYS = new Set<string>([
  ...CONDITION_KEYS,
  TAINT_KEY.outOfService,
  TAINT_KEY.uninitialized,
  TAINT_KEY.shutdown,
  'ToBeDeletedByClusterAutoscaler',
  'DeletionCandidateOfClusterAutoscaler',
  'karpenter.sh/disrupted',
  'karpenter.sh/disruption',
  'karpenter.sh/unregistered',
  'node.cluster.x-k8s.io/uninitialized',
  'node.cluster.x-k8s.io/outdated-revision',
]);

/** Whether a taint tells of one node's present state, and not of what its pool is for. */
export function isTransientTaint({ key }: Taint): boolean {
  return (
    TRANSIENT_KEYS.has(key) || key.startsWith('status-taint.cluster-autoscaler.kubernetes.io/')
  );
}

/** Whether a taint's key marks it as one that an agent removes once the node is ready. */
export function looksLikeStartupTaint({ key }: Taint): boolean {
  return /\/agent-not-ready$|^(startup|ignore)-taint\.cluster-autoscaler\.kubernetes\.io\/|^readiness\.k8s\.io\//.test(
    key,
  );
}

export const NVIDIA_GPU = 'nvidia.com/gpu';

export const KARPENTER_POOL_LABEL = 'karpenter.sh/nodepool';

/** By these, a controller tells the pods of one version of its template from all others. */
export const REVISION_LABELS: readonly string[] = [
  'pod-template-hash',
  'controller-revision-hash',
  'rollouts-pod-template-hash',
];

/** Every node of GKE has it. */
export const GKE_POOL_LABEL = 'cloud.google.com/gke-nodepool';

/** Of the control plane's taints, and of its labels too. */
export const CONTROL_PLANE_KEYS: readonly string[] = [TAINT_KEY.controlPlane, TAINT_KEY.master];

/** The taint that installers give a control plane. */
export const CONTROL_PLANE_TAINT: Taint = { key: TAINT_KEY.controlPlane, effect: 'NoSchedule' };
