/** What a command asks of a live cluster. Files are always read whole. */
export type Need =
  /**
   * Controllers, autoscalers, what admits their pods, the devices that they can ask for, and the
   * pods of the namespace in scope.
   */
  | 'workloads'
  /** The pods of every namespace, which all take room on nodes, and the namespaces' labels. */
  | 'pods'
  /** Claims, volumes, StorageClasses, and what the storage drivers allow on each node. */
  | 'storage'
  /** PodDisruptionBudgets. */
  | 'budgets'
  /** The events that say why a controller could not create a pod, or a node start one. */
  | 'events'
  /** The taint catalog. */
  | 'catalog';

/** A collection of the Kubernetes API. */
export interface Resource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Absent when every command reads it. */
  readonly neededFor?: readonly Need[];
  /** Picks the few of its objects that we need. */
  readonly fieldSelector?: string;
}

function resource(
  apiVersion: string,
  kind: string,
  plural: string,
  scope: 'cluster' | 'namespace',
  ...needs: Need[]
): Resource {
  return {
    apiVersion,
    kind,
    plural,
    namespaced: scope === 'namespace',
    neededFor: needs.length > 0 ? needs : undefined,
  };
}

/** Custom resources, which only a cluster with one of Karpenter's products has. */
export const KARPENTER_RESOURCES: readonly Resource[] = [
  resource('karpenter.sh/v1', 'NodePool', 'nodepools', 'cluster'),
  resource('karpenter.sh/v1alpha1', 'NodeOverlay', 'nodeoverlays', 'cluster'),
  resource('karpenter.k8s.aws/v1', 'EC2NodeClass', 'ec2nodeclasses', 'cluster'),
  resource('eks.amazonaws.com/v1', 'NodeClass', 'nodeclasses', 'cluster'),
  resource('karpenter.azure.com/v1beta1', 'AKSNodeClass', 'aksnodeclasses', 'cluster'),
];

/** A custom resource, which only a cluster with KEDA has. */
export const SCALED_OBJECTS = resource(
  'keda.sh/v1alpha1',
  'ScaledObject',
  'scaledobjects',
  'namespace',
  'workloads',
);

/** A field selector has no "or", so it leaves out the commonest of the events that we do not read. */
const UNREAD_EVENTS = [
  'Scheduled',
  'Pulled',
  'Created',
  'Started',
  'Killing',
  'Unhealthy',
  'BackOff',
  'FailedScheduling',
  'SuccessfulCreate',
  'SuccessfulDelete',
];

export const DEVICE_GROUP = 'resource.k8s.io';
/** Those that we can read, newest first. Kubernetes 1.32 and 1.33 serve only the betas. */
export const DEVICE_VERSIONS = ['v1', 'v1beta2', 'v1beta1'];

const DRA = `${DEVICE_GROUP}/${DEVICE_VERSIONS[0]}`;

/** Dynamic resource allocation, which a cluster before 1.34 may not serve. */
export const DEVICE_RESOURCES: readonly Resource[] = [
  resource(DRA, 'DeviceClass', 'deviceclasses', 'cluster', 'workloads'),
  resource(DRA, 'ResourceSlice', 'resourceslices', 'cluster', 'workloads'),
  resource(DRA, 'ResourceClaim', 'resourceclaims', 'namespace', 'workloads'),
  resource(DRA, 'ResourceClaimTemplate', 'resourceclaimtemplates', 'namespace', 'workloads'),
];

/** All that we ever list. `docs/rbac.yaml` grants these, but for the catalog's ConfigMaps. */
export const RESOURCES: readonly Resource[] = [
  resource('v1', 'Node', 'nodes', 'cluster'),
  ...KARPENTER_RESOURCES,
  resource('apps/v1', 'Deployment', 'deployments', 'namespace', 'workloads'),
  resource('apps/v1', 'StatefulSet', 'statefulsets', 'namespace', 'workloads'),
  resource('apps/v1', 'DaemonSet', 'daemonsets', 'namespace', 'workloads'),
  resource('apps/v1', 'ReplicaSet', 'replicasets', 'namespace', 'workloads'),
  resource('batch/v1', 'CronJob', 'cronjobs', 'namespace', 'workloads'),
  resource('batch/v1', 'Job', 'jobs', 'namespace', 'workloads'),
  resource('v1', 'ReplicationController', 'replicationcontrollers', 'namespace', 'workloads'),
  resource(
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    'horizontalpodautoscalers',
    'namespace',
    'workloads',
  ),
  SCALED_OBJECTS,
  resource('node.k8s.io/v1', 'RuntimeClass', 'runtimeclasses', 'cluster', 'workloads'),
  resource('v1', 'LimitRange', 'limitranges', 'namespace', 'workloads'),
  resource('v1', 'Pod', 'pods', 'namespace', 'workloads', 'pods'),
  resource('v1', 'Namespace', 'namespaces', 'cluster', 'pods'),
  resource('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims', 'namespace', 'storage'),
  resource('v1', 'PersistentVolume', 'persistentvolumes', 'cluster', 'storage'),
  resource('storage.k8s.io/v1', 'StorageClass', 'storageclasses', 'cluster', 'storage'),
  resource('policy/v1', 'PodDisruptionBudget', 'poddisruptionbudgets', 'namespace', 'budgets'),
  resource('v1', 'ResourceQuota', 'resourcequotas', 'namespace', 'workloads'),
  resource('scheduling.k8s.io/v1', 'PriorityClass', 'priorityclasses', 'cluster', 'workloads'),
  resource('storage.k8s.io/v1', 'CSINode', 'csinodes', 'cluster', 'storage'),
  resource('storage.k8s.io/v1', 'CSIDriver', 'csidrivers', 'cluster', 'storage'),
  ...DEVICE_RESOURCES,
  {
    ...resource('v1', 'Event', 'events', 'namespace', 'events'),
    fieldSelector: UNREAD_EVENTS.map((reason) => `reason!=${reason}`).join(),
  },
  resource('v1', 'ConfigMap', 'configmaps', 'namespace', 'catalog'),
];

/** Without these, an answer would pass over the very pods that were asked about. */
export function isEssential({ apiVersion, kind }: Resource): boolean {
  if (apiVersion === 'v1') return ['Node', 'Pod', 'ReplicationController'].includes(kind);
  return apiVersion === 'apps/v1' || apiVersion === 'batch/v1';
}

export function resourcesFor(needs: readonly Need[]): Resource[] {
  const isNeeded = (need: Need): boolean => needs.includes(need);
  return RESOURCES.filter(({ neededFor }) => !neededFor || neededFor.some(isNeeded));
}

/** As RBAC and kubectl name it: `pods`, `deployments.apps`. */
export function resourceName({ apiVersion, plural }: Resource): string {
  return apiVersion.includes('/') ? `${plural}.${apiVersion.split('/')[0]}` : plural;
}
