import { Snapshot } from './snapshot';
import { ClusterPod, isFinished } from '../model/cluster-pod';
import { getOrCreate } from '../model/collections';
import { Pod } from '../model/pod';
import { asAdmitted } from '../scheduling/admission/admit';

/**
 * A pod that has preempted others is promised their node. The scheduler keeps that room from every
 * pod that does not outrank it. This gives the cluster as each other pod meets it.
 */
export function withNominees(snapshot: Snapshot): (pod: Pod) => Snapshot {
  const { inventory, nodesByName } = snapshot.base;
  const isNominee = (pod: ClusterPod): boolean =>
    pod.node === undefined && !isFinished(pod) && nodesByName.has(pod.nominatedNode ?? '');
  const nominees = [...inventory.pods.values()].filter(isNominee);

  const forkAt = (priority: number): Snapshot => {
    const fork = snapshot.fork();
    for (const { pod, name, nominatedNode } of nominees) {
      if ((pod.priority ?? 0) < priority) continue;
      fork.bind(asAdmitted(pod, inventory), name, fork.node(nominatedNode!));
    }
    return fork;
  };
  const forks = new Map<number, Snapshot>();
  return ({ priority = 0 }) => getOrCreate(forks, priority, () => forkAt(priority));
}
