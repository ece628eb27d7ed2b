import { Field } from './field';
import { readName, readNamespace, readOwner } from './metadata';
import { PodSpecCache } from './pod-spec-cache';
import { readAccepted } from './workload';
import { ClusterPod } from '../cluster-pod';
import { Json } from '../json';
import { Source } from '../problem';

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
  return {
    namespace,
    name: readName(metadata),
    source,
    owner,
    pod: { ...pod, nodeName: undefined },
    node: pod.nodeName,
    phase: status.get('phase').string() ?? 'Pending',
    ready: findCondition(conditions, 'Ready', 'True') !== undefined,
    terminating: metadata.get('deletionTimestamp').isSet,
    mirror: metadata.get('annotations').get('kubernetes.io/config.mirror').isSet,
    schedulerMessage: findCondition(conditions, 'PodScheduled', 'False')?.get('message').string(),
    nominatedNode: status.get('nominatedNodeName').string(),
    accepted: owner ? undefined : readAccepted(root.value as Json),
  };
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
