/**
 * Clusters in which no two nodes have the same size, and no two workloads ask for the same.
 * Node `i` and workload `i` belong to pool `i % POOL_COUNT`.
 */
import {
  asking,
  boundClaim,
  controller,
  HOSTNAME,
  mounting,
  Named,
  node,
  NODE_GROUP,
  podOf,
  replicaSetOf,
  ZONE,
  ZONES,
} from './small-objects';

export const POOL_COUNT = 10;

const REPLICAS = 10;
/** Each node has a millicore more than the one before it. */
const SMALLEST_MILLICORES = 15_000;

export function poolOf(index: number): string {
  return `pool-${index % POOL_COUNT}`;
}

/** Whether this Pending pod selects a rack that no node is in. The others ask for too much CPU. */
export function selectsNoRack(index: number): boolean {
  return index % 3 === 0;
}

/** A Deployment for each node, with ten running pods. */
export function* unlikeCluster(nodeCount: number): Iterable<object> {
  for (let index = 0; index < nodeCount; index++) yield unlikeNode(index);
  for (let index = 0; index < nodeCount; index++) {
    const nodeNames = Array.from(
      { length: REPLICAS },
      (_, replica) => `node-${(index + replica * POOL_COUNT) % nodeCount}`,
    );
    yield* deployment(`app-${index}`, index, { millicores: 300 + (index % 500), nodeNames });
  }
}

/** The same cluster, and for each node one more Deployment, whose only pod is Pending. */
export function* unlikeClusterWithPending(nodeCount: number): Iterable<object> {
  yield* unlikeCluster(nodeCount);
  // The largest nodes would take this if they were empty, but their pods ask for over 3 CPUs.
  const tooMuch = SMALLEST_MILLICORES + nodeCount - 1000;
  for (let index = 0; index < nodeCount; index++) {
    const mistake = selectsNoRack(index)
      ? { millicores: 300, rack: `cage-${index}` }
      : { millicores: tooMuch + (index % 500) };
    yield* deployment(`stuck-${index}`, index, { ...mistake, nodeNames: [undefined] });
  }
}

/** Half of the pools are dedicated. Each taint also serves as its own toleration. */
function taintsOf(index: number): object[] {
  if (index % POOL_COUNT < POOL_COUNT / 2) return [];
  return [{ key: 'dedicated', value: poolOf(index), effect: 'NoSchedule' }];
}

function positionInPool(index: number): number {
  return Math.floor(index / POOL_COUNT);
}

function unlikeNode(index: number): object {
  return node(`node-${index}`, {
    labels: {
      [NODE_GROUP]: poolOf(index),
      [ZONE]: ZONES[positionInPool(index) % ZONES.length],
      rack: `rack-${index % 97}`,
    },
    taints: taintsOf(index),
    cpu: `${SMALLEST_MILLICORES + index}m`,
    memory: `${64_000_000 + index * 4}Ki`,
  });
}

interface DeploymentProps {
  readonly millicores: number;
  readonly rack?: string;
  /** One for each replica. A Pending pod has none. */
  readonly nodeNames: readonly (string | undefined)[];
}

function* deployment(name: string, index: number, props: DeploymentProps): Iterable<object> {
  const metadata = { name, namespace: `team-${index % 20}` };
  const feature = featureOf(metadata, index);
  const spec = {
    ...asking({ cpu: `${props.millicores}m`, memory: `${100_000 + index}Ki` }),
    nodeSelector: { [NODE_GROUP]: poolOf(index), rack: props.rack },
    tolerations: taintsOf(index),
    ...feature.spec,
  };
  const owner = controller('Deployment', metadata, props.nodeNames.length, spec);
  const replicaSet = replicaSetOf(owner);
  yield* [owner, replicaSet, ...(feature.objects ?? [])];
  yield* props.nodeNames.map((nodeName, ordinal) => podOf(replicaSet, ordinal, { nodeName }));
}

/** A quarter of the workloads each have anti-affinity, a spread, a volume, a disruption budget. */
function featureOf(metadata: Named, index: number): { spec?: object; objects?: object[] } {
  const labelSelector = { matchLabels: { app: metadata.name } };
  switch (positionInPool(index) % 4) {
    case 0: {
      const terms = [{ labelSelector, topologyKey: HOSTNAME }];
      const podAntiAffinity = { requiredDuringSchedulingIgnoredDuringExecution: terms };
      return { spec: { affinity: { podAntiAffinity } } };
    }
    case 1: {
      const whenUnsatisfiable = 'DoNotSchedule';
      const spread = { labelSelector, topologyKey: ZONE, maxSkew: 2, whenUnsatisfiable };
      return { spec: { topologySpreadConstraints: [spread] } };
    }
    case 2: {
      const anyZone = { key: ZONE, operator: 'In', values: ZONES };
      return { spec: mounting(metadata.name), objects: boundClaim(metadata, anyZone) };
    }
    default: {
      const spec = { selector: labelSelector, maxUnavailable: 1 };
      return {
        objects: [{ apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata, spec }],
      };
    }
  }
}
