/**
 * Objects with the fields, and about the bulk, that an API server returns.
 * Node `i` is in pool `i % POOL_COUNT`.
 */

export const POOL_COUNT = 20;

/** The first pools are open to all, and the others are dedicated. */
const OPEN_POOLS = 8;
const TIME = '2026-03-02T09:15:00Z';
const KIB_IN_GIB = 1024 * 1024;

const isDedicated = (pool: number): boolean => pool >= OPEN_POOLS;
const address = (index: number): number[] => [
  10,
  Math.floor(index / 65536),
  Math.floor(index / 256) % 256,
  index % 256,
];
const nodeName = (index: number): string => `ip-${address(index).join('-')}.ec2.internal`;
const hex = (seed: number, length: number): string =>
  (Math.imul(seed + 1, 2654435761) + 2 ** 31)
    .toString(16)
    .padStart(8, '0')
    .repeat(8)
    .slice(0, length);
const stored = (seed: number): object => ({
  creationTimestamp: TIME,
  resourceVersion: String(1e6 + seed),
  uid: `${hex(seed, 8)}-1c2d-4e5f-8a9b-${hex(seed, 12)}`,
});
const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }: any): object[] => [
  { apiVersion, blockOwnerDeletion: true, controller: true, kind, name, uid },
];
const condition = (type: string, status: string): object => ({
  lastProbeTime: null,
  lastTransitionTime: TIME,
  status,
  type,
});

const FAILOVER_TOLERATIONS = ['not-ready', 'unreachable'].map((key) => ({
  effect: 'NoExecute',
  key: `node.kubernetes.io/${key}`,
  operator: 'Exists',
  tolerationSeconds: 300,
}));

const PENDING_STATUS = {
  conditions: [{ ...condition('PodScheduled', 'False'), reason: 'Unschedulable' }],
  phase: 'Pending',
};

/** The names of the dedicated pools, in turn. */
export function dedicatedPool(index: number): string {
  return `pool-${OPEN_POOLS + (index % (POOL_COUNT - OPEN_POOLS))}`;
}

export function nodeObject(index: number): any {
  const pool = index % POOL_COUNT;
  const size = {
    cpu: '15890m',
    'ephemeral-storage': '95491281146',
    memory: `${60 * KIB_IN_GIB + (index % 4) * 8}Ki`,
    pods: '110',
  };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      ...stored(index),
      name: nodeName(index),
      labels: {
        'eks.amazonaws.com/nodegroup': `pool-${pool}`,
        'kubernetes.io/arch': 'amd64',
        'kubernetes.io/hostname': nodeName(index),
        'kubernetes.io/os': 'linux',
        'node.kubernetes.io/instance-type': 'm6i.4xlarge',
        'topology.kubernetes.io/region': 'us-east-1',
        'topology.kubernetes.io/zone': `us-east-1${'abc'[index % 3]}`,
        ...(isDedicated(pool) && { dedicated: `pool-${pool}` }),
      },
    },
    spec: {
      providerID: `aws:///us-east-1a/i-${hex(index, 17)}`,
      taints: isDedicated(pool)
        ? [{ effect: 'NoSchedule', key: 'dedicated', value: `pool-${pool}` }]
        : undefined,
    },
    status: {
      allocatable: size,
      capacity: size,
      conditions: ['MemoryPressure', 'DiskPressure', 'PIDPressure', 'Ready'].map((type) => ({
        status: type === 'Ready' ? 'True' : 'False',
        type,
      })),
      images: Array.from({ length: 10 }, (_, n) => ({
        names: [`registry.example.com/app-${n}@sha256:${hex(n, 64)}`],
        sizeBytes: 1e8 + n,
      })),
      nodeInfo: {
        architecture: 'amd64',
        containerRuntimeVersion: 'containerd://2.1.4',
        kubeletVersion: 'v1.34.1-eks-113cf36',
        operatingSystem: 'linux',
      },
    },
  };
}

export function agent(name: string): any {
  return controller(
    'DaemonSet',
    { ...stored(name.length), name, namespace: 'kube-system' },
    { app: name },
    { tolerations: [{ operator: 'Exists' }] },
  );
}

/**
 * A Deployment and its ReplicaSet. A `stuck` one selects a dedicated pool that it does not
 * tolerate.
 */
export function application(
  index: number,
  pool: number,
  replicas: number,
  stuck: boolean,
): { deployment: any; replicaSet: any } {
  const name = `app-${index}`;
  const namespace = `team-${index % 200}`;
  const labels = { 'app.kubernetes.io/name': name, 'app.kubernetes.io/part-of': namespace };
  const placement = stuck ? { nodeSelector: { dedicated: dedicatedPool(index) } } : placedOn(pool);
  const metadata = { ...stored(index), name, namespace };
  const deployment = controller('Deployment', metadata, labels, placement, replicas);

  const hash = hex(index, 10);
  const setMetadata = {
    ...stored(-index),
    name: `${name}-${hash}`,
    namespace,
    ownerReferences: ownedBy(deployment),
  };
  const setLabels = { ...labels, 'pod-template-hash': hash };
  const replicaSet = controller('ReplicaSet', setMetadata, setLabels, placement, replicas);
  return { deployment, replicaSet };
}

function placedOn(pool: number): object {
  if (!isDedicated(pool)) return {};
  const value = `pool-${pool}`;
  return {
    nodeSelector: { dedicated: value },
    tolerations: [{ effect: 'NoSchedule', key: 'dedicated', operator: 'Equal', value }],
  };
}

/** A pod of a controller, running on the node of this index, or Pending without one. */
export function podObject(owner: any, serial: number, node?: number): any {
  const { metadata, spec } = owner.spec.template;
  const [container] = spec.containers;
  const token = serviceAccountToken(serial);
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...stored(serial),
      generateName: `${owner.metadata.name}-`,
      labels: metadata.labels,
      name: `${owner.metadata.name}-${hex(serial, 8)}`,
      namespace: owner.metadata.namespace,
      ownerReferences: ownedBy(owner),
    },
    spec: {
      ...spec,
      affinity: owner.kind === 'DaemonSet' ? pinnedTo(node!) : undefined,
      containers: [{ ...container, volumeMounts: [token.mount] }],
      nodeName: node === undefined ? undefined : nodeName(node),
      priority: 0,
      serviceAccountName: 'default',
      tolerations: [...(spec.tolerations ?? []), ...FAILOVER_TOLERATIONS],
      volumes: [token.volume],
    },
    status: node === undefined ? PENDING_STATUS : runningStatus(serial, container.image),
  };
}

/** The affinity that the DaemonSet controller gives each pod. */
function pinnedTo(node: number): object {
  const byName = { key: 'metadata.name', operator: 'In', values: [nodeName(node)] };
  const required = { nodeSelectorTerms: [{ matchFields: [byName] }] };
  return { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } };
}

function serviceAccountToken(serial: number): { mount: object; volume: object } {
  const name = `kube-api-access-${hex(serial, 5)}`;
  const sources = [{ serviceAccountToken: { expirationSeconds: 3607, path: 'token' } }];
  return {
    mount: { mountPath: '/var/run/secrets/kubernetes.io/serviceaccount', name, readOnly: true },
    volume: { name, projected: { defaultMode: 420, sources } },
  };
}

function runningStatus(serial: number, image: string): object {
  const met = ['Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];
  const containerID = `containerd://${hex(serial, 64)}`;
  return {
    conditions: met.map((type) => condition(type, 'True')),
    containerStatuses: [{ containerID, image, name: 'main', ready: true, restartCount: 0 }],
    phase: 'Running',
    podIP: address(serial).join('.'),
    qosClass: 'Burstable',
    startTime: TIME,
  };
}

function controller(
  kind: string,
  metadata: any,
  labels: object,
  placement: object,
  replicas?: number,
): any {
  const container = {
    env: [
      { name: 'LOG_LEVEL', value: 'info' },
      { name: 'DATABASE_URL', value: `postgres://db.${metadata.namespace}.svc/app` },
    ],
    image: `registry.example.com/${metadata.namespace}/app:1.4.2`,
    imagePullPolicy: 'IfNotPresent',
    name: 'main',
    ports: [{ containerPort: 8080, protocol: 'TCP' }],
    resources: { limits: { memory: '1Gi' }, requests: { cpu: '250m', memory: '512Mi' } },
  };
  const spec = {
    containers: [container],
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    ...placement,
  };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { ...metadata, labels },
    spec: { replicas, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}
