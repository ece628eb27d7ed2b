/** Clusters whose nodes differ only in name and zone, so that only their pods are awkward. */
import {
  asking,
  boundClaim,
  controller,
  HOSTNAME,
  mounting,
  node,
  NODE_GROUP,
  pod,
  podOf,
  ZONE,
  ZONES,
} from './small-objects';

const namespace = 'prod';
const TOO_LARGE = asking({ cpu: '20' });

function* nodes(count: number): Iterable<object> {
  for (let index = 0; index < count; index++) {
    const labels = { [NODE_GROUP]: 'general', [ZONE]: ZONES[index % ZONES.length] };
    yield node(`node-${index}`, { labels, cpu: '16', memory: '64Gi' });
  }
}

/** A running workload on each node's local volume, and one more, `lost`, whose node is gone. */
export function* localVolumes(count: number): Iterable<object> {
  yield* nodes(count);
  for (let index = 0; index < count; index++) {
    const [workload, ...storage] = onLocalVolume(`db-${index}`, `node-${index}`);
    yield* [workload, ...storage, podOf(workload, 0, { nodeName: `node-${index}` })];
  }
  yield* onLocalVolume('lost', 'gone');
}

/** A ReplicaSet, its claim and its volume. */
function onLocalVolume(name: string, nodeName: string): object[] {
  const spec = { ...asking({ cpu: '1' }), ...mounting(name) };
  return [
    controller('ReplicaSet', { name, namespace }, 1, spec),
    ...boundClaim({ name, namespace }, { key: HOSTNAME, operator: 'In', values: [nodeName] }),
  ];
}

/** As many Pending pods as nodes, each too large for any node, and with no owner to group them. */
export function* barePods(count: number): Iterable<object> {
  yield* nodes(count);
  for (let index = 0; index < count; index++) {
    yield pod({ name: `task-${index}`, namespace }, TOO_LARGE);
  }
}

/** As many Pending pods as nodes, each too large for any node, and each with a claim of its own. */
export function* statefulSetPods(count: number): Iterable<object> {
  yield* nodes(count);
  const statefulSet = controller('StatefulSet', { name: 'db', namespace }, count, TOO_LARGE);
  yield statefulSet;
  for (let ordinal = 0; ordinal < count; ordinal++) {
    const name = `data-db-${ordinal}`;
    yield* boundClaim({ name, namespace });
    yield podOf(statefulSet, ordinal, mounting(name));
  }
}
