import { Field } from './field';
import { readName, readNamespace, readOwner, readTime } from './metadata';
import { PodSpecCache } from './pod-spec-cache';
import { readResized } from './resize';
import { readAccepted } from './workload';
import { ClusterPod, Deletion, Trouble } from '../cluster-pod';
import { Json } from '../json';
import { Source } from '../problem';

/** The reasons of a container that waits while all is well. */
const STARTING = ['ContainerCreating', 'PodInitializing'];
/** After fewer, an init container may only have been waiting for a service to come up. */
const CRASH_LOOP_RESTARTS = 3;
const SANDBOX_READY = 'PodReadyToStartContainers';

/** Whether a Pod object was read from a cluster, rather than written by hand. */
export function isClusterPod(root: Field): boolean {
  return (
    root.get('status').get('phase').isSet ||
    root.get('metadata').get('uid').isSet ||
    readOwner(root.get('metadata')) !== undefined
  );
}

export function readClusterPod(root: Field, cache: PodSpecCache, source?: Source): ClusterPod {
  const metadata = root.get('metadata');
  const status = root.get('status');
  const namespace = readNamespace(metadata);
  const pod = cache.read(root, namespace);
  const owner = readOwner(metadata);
  const conditions = status.get('conditions').items();
  const ready = findCondition(conditions, 'Ready', 'True') !== undefined;
  const deletion = readDeletion(metadata);
  const resize = findCondition(conditions, 'PodResizePending', 'True');
  return {
    namespace,
    name: readName(metadata),
    source,
    owner,
    pod: { ...pod, nodeName: undefined },
    resized: readResized(root, pod, resize?.get('reason').value === 'Infeasible'),
    node: pod.nodeName,
    phase: status.get('phase').string() ?? 'Pending',
    ready,
    terminating: deletion !== undefined,
    deletion,
    trouble: ready ? undefined : readTrouble(status),
    hasSandbox: ready || findCondition(conditions, SANDBOX_READY, 'True') !== undefined,
    startTime: readTime(status.get('startTime')),
    mirror: metadata.get('annotations').get('kubernetes.io/config.mirror').isSet,
    schedulerMessage: findCondition(conditions, 'PodScheduled', 'False')?.get('message').string(),
    nominatedNode: status.get('nominatedNodeName').string(),
    accepted: owner ? undefined : readAccepted(root.value as Json),
  };
}

function readDeletion(metadata: Field): Deletion | undefined {
  const due = metadata.get('deletionTimestamp');
  if (!due.isSet) return undefined;
  return { due: String(due.value), finalizers: metadata.get('finalizers').strings() };
}

function readTrouble(status: Field): Trouble | undefined {
  const containers = ['initContainerStatuses', 'containerStatuses'].flatMap((key) =>
    status.get(key).items(),
  );
  const waits = containers.map((container) =>
    troubleIn(container.get('state').get('waiting'), container.get('name').string()),
  );
  const failedInits = status.get('initContainerStatuses').items().map(failureOf);
  return troubleIn(status) ?? [...waits, ...failedInits].find((trouble) => trouble !== undefined);
}

/** Between two back-offs, a container that keeps failing is not waiting, but runs or has ended. */
function failureOf(container: Field): Trouble | undefined {
  const restarts = container.get('restartCount').integer() ?? 0;
  const isRetrying = container.at(['state', 'running']).isSet && !container.get('ready').value;
  const state = isRetrying && restarts >= CRASH_LOOP_RESTARTS ? 'lastState' : 'state';
  const ended = container.get(state).get('terminated');
  const hasFailed = (ended.get('exitCode').integer() ?? 0) !== 0;
  return hasFailed ? troubleIn(ended, container.get('name').string()) : undefined;
}

function troubleIn(state: Field, container?: string): Trouble | undefined {
  const reason = state.get('reason').string();
  if (!reason || STARTING.includes(reason)) return undefined;
  return { reason, message: state.get('message').string(), container };
}

function findCondition(
  conditions: readonly Field[],
  type: string,
  status: string,
): Field | undefined {
  return conditions.find(
    (each) => each.get('type').value === type && each.get('status').value === status,
  );
}
