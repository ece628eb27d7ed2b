import { Json } from './json';
import { Pod } from './pod';
import { Source } from './problem';
import { Field } from './read/field';
import { readAccepted, readName, readNamespace, readOwner } from './read/workload';
import { readPodAfter, Sibling } from './siblings';
import { Owner, Workload } from './workload';

/** A pod that exists in a cluster, as opposed to a template or a manifest. */
export interface ClusterPod {
  readonly namespace: string;
  readonly name: string;
  readonly source?: Source;
  readonly owner?: Owner;
  /**
   * Its spec after admission. `nodeName` is absent here, since the scheduler wrote it: see `node`.
   */
  readonly pod: Pod;
  /** The node that it is bound to. */
  readonly node?: string;
  readonly phase: string;
  readonly ready: boolean;
  readonly terminating: boolean;
  /** A kubelet's static pod, which the API server only mirrors. */
  readonly mirror: boolean;
  /** The message of its `PodScheduled` condition, while that is false. */
  readonly schedulerMessage?: string;
  readonly nominatedNode?: string;
  /** From the annotations of a pod that nothing owns. */
  readonly accepted?: Pick<Workload, 'acknowledgements' | 'allowedPools'>;
}

/** Whether a Pod object was read from a cluster, rather than written by hand. */
export function isClusterPod(root: Field): boolean {
  return (
    root.get('status').get('phase').isSet ||
    root.get('metadata').get('uid').isSet ||
    readOwner(root.get('metadata')) !== undefined
  );
}

export function readClusterPod(root: Field, source?: Source, before?: Sibling): ClusterPod {
  const [metadata, status] = [root.get('metadata'), root.get('status')];
  const namespace = readNamespace(metadata);
  const pod = readPodAfter(before, root, namespace);
  const owner = readOwner(metadata);
  const conditions = status.get('conditions').list((item) => item);
  const condition = (type: string, value: string): Field | undefined =>
    conditions.find(
      (item) => item.get('type').value === type && item.get('status').value === value,
    );
  return {
    namespace,
    name: readName(metadata),
    source,
    owner,
    pod: { ...pod, nodeName: undefined },
    node: pod.nodeName,
    phase: status.get('phase').string() ?? 'Pending',
    ready: condition('Ready', 'True') !== undefined,
    terminating: metadata.get('deletionTimestamp').isSet,
    mirror: metadata.get('annotations').get('kubernetes.io/config.mirror').isSet,
    schedulerMessage: condition('PodScheduled', 'False')?.get('message').string(),
    nominatedNode: status.get('nominatedNodeName').string(),
    accepted: owner ? undefined : readAccepted(root.value as Json),
  };
}

/** Whether it has ended, and so holds no resources. */
export function isFinished({ phase }: ClusterPod): boolean {
  return phase === 'Succeeded' || phase === 'Failed';
}
