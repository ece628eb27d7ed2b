/** We cannot count what a custom resource wants, but its events say when it is refused a pod. */
import { Explanation } from './explanation';
import { groupBy } from '../../model/collections';
import { FAILED_CREATE, FailureEvent, latestOf } from '../../model/failure-event';
import { isInScope, View } from '../../model/view';
import { objectId } from '../../model/workload';

export function refusedCustomControllers({ inventory, scope }: View): Explanation[] {
  const events = [...inventory.failureEvents.values()]
    .flatMap((ofOneObject) => latestOf(ofOneObject) ?? [])
    .filter(({ reason, isOfCustomResource }) => reason === FAILED_CREATE && isOfCustomResource)
    .filter(({ about }) => isInScope(scope, about.namespace, new Map()));
  if (events.length === 0) return [];

  const podsByOwner = groupBy(
    inventory.pods.values(),
    ({ owner, namespace }) => owner && objectId(owner.kind, namespace, owner.name),
  );
  // An event outlives its cause by an hour. A pod that came later shows that the cause has gone.
  const isOver = ({ about: { kind, namespace, name }, time }: FailureEvent): boolean =>
    (podsByOwner.get(objectId(kind, namespace, name)) ?? []).some(
      ({ startTime = Infinity }) => startTime >= time,
    );
  return events.filter((event) => !isOver(event)).map(explanationOf);
}

function explanationOf({ about: { kind, namespace, name }, message }: FailureEvent): Explanation {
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
