/** Compares the pods that controllers want with those that they have. */
import { groupBy, memoized } from './collections';
import { ClusterEvent, latestOf } from './event';
import { Inventory } from './inventory';
import { View } from './view';
import { CreationFailure, objectId, Progress, Workload } from './workload';

/** Pods that are wanted and do not exist, so that no Pending pod shows them. */
export interface MissingPods {
  /** What should make them: the workload itself, or a ReplicaSet or Job that it owns. */
  readonly controller: Workload;
  readonly progress: Progress;
  readonly count: number;
  readonly failure?: CreationFailure;
  /** The controller's latest. */
  readonly event?: ClusterEvent;
}

const ownedBy = memoized(({ inventory, ownership }: View) =>
  groupBy(
    inventory.workloads.filter(({ owner }) => owner),
    ownership.topOf,
  ),
);

/** One entry for each of the workload's controllers that lacks pods, those that it owns first. */
export function missingPodsOf(workload: Workload, view: View): MissingPods[] {
  const lackOf = (controller: Workload): MissingPods | [] =>
    missingFrom(controller, view.inventory) ?? [];
  const owned = (ownedBy(view).get(workload) ?? []).filter((each) => each !== workload);
  const ofOwned = owned.flatMap(lackOf);
  // A Deployment only repeats what its ReplicaSets say, and a CronJob's Jobs are its pods.
  if (ofOwned.length === 0) return [workload].flatMap(lackOf);
  return ofOwned.map((each) => ({ ...each, failure: each.failure ?? workload.progress?.failure }));
}

/** What the controller says of why it cannot make them, unless that may be out of date. */
export function reportedRefusal({ failure, event, progress }: MissingPods): string | undefined {
  // A StatefulSet that waits has not tried again.
  return progress.awaitsReadiness ? undefined : (failure ?? event)?.message;
}

function missingFrom(controller: Workload, inventory: Inventory): MissingPods | undefined {
  const { progress } = controller;
  if (!progress) return undefined;
  const { wanted, present, failure } = progress;
  const event = latestEvent(controller, progress, inventory);
  const isLacking = present < wanted || failure !== undefined || (event && holds(event, progress));
  if (!isLacking) return undefined;
  return { controller, progress, count: Math.max(wanted - present, 1), failure, event };
}

function latestEvent(
  { kind, namespace, name }: Workload,
  { uid }: Progress,
  { events }: Inventory,
): ClusterEvent | undefined {
  const named = events.get(objectId(kind, namespace, name)) ?? [];
  return latestOf(named.filter((event) => event.uid === undefined || event.uid === uid));
}

/** An event outlives its cause by an hour. It counts by itself only where no count would show it. */
function holds({ time }: ClusterEvent, { isSurging, lastRun }: Progress): boolean {
  return isSurging === true || time > (lastRun ?? Infinity);
}
