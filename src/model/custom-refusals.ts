/** We cannot count what a custom resource wants, but its events say when it is refused a pod. */
import { groupBy, memoized } from './collections';
import { ClusterEvent, FAILED_CREATE, latestOf } from './event';
import { Inventory } from './inventory';
import { ownerIdOf } from './workload';

/** Controllers give the same reason when they cannot make a machine or a secret. */
const ABOUT_POD = /\bpods?\b|^Error creating:/i;

/** The refusals that still hold, by the `objectId` of their custom resource. */
export const customRefusals = memoized(({ events, pods }: Inventory): Map<string, ClusterEvent> => {
  const refusals = [...events]
    .map(([id, ofOneObject]) => [id, latestOf(ofOneObject)!] as const)
    .filter(([, event]) => event.isOfCustomResource && isRefusal(event));
  if (refusals.length === 0) return new Map();

  const podsByOwner = groupBy(pods.values(), ownerIdOf);
  // An event outlives its cause by an hour. A pod that came later shows that the cause has gone.
  const holds = ([id, { time }]: (typeof refusals)[number]): boolean =>
    !podsByOwner.get(id)?.some(({ node, startTime = 0 }) => !node || startTime >= time);
  return new Map(refusals.filter(holds));
});

function isRefusal({ reason, message }: ClusterEvent): boolean {
  return reason === FAILED_CREATE && ABOUT_POD.test(message);
}
