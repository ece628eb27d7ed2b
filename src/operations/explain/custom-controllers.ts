import { Explanation } from './explanation';
import { customRefusals } from '../../model/custom-refusals';
import { ClusterEvent } from '../../model/event';
import { isInScope, View } from '../../model/view';
import { objectId } from '../../model/workload';

/** An answer for each custom resource in scope that is being refused a pod. */
export function refusedCustomControllers({ inventory, ownership, scope }: View): Explanation[] {
  const isAskedAbout = ([id, { about }]: [string, ClusterEvent]): boolean => {
    const own = ownership.workloads.find(
      ({ kind, namespace, name }) => objectId(kind, namespace, name) === id,
    );
    const labels = own ? [own.labels, own.pod.labels] : [new Map()];
    return isInScope(scope, about.namespace, ...labels);
  };
  return [...customRefusals(inventory)].filter(isAskedAbout).map(([, event]) => answerTo(event));
}

function answerTo({ about: { kind, namespace, name }, message }: ClusterEvent): Explanation {
  return {
    namespace,
    workload: { kind, name },
    pods: [],
    state: 'refused',
    stuck: true,
    summary: 'was refused a pod, and has made none since',
    notes: [`Its last FailedCreate event says: ${message}`],
    groups: [],
    taints: [],
    fixes: [],
  };
}
