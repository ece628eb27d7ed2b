import { arrivalsOf } from './arrivals';
import { Batch, Floor } from './floor';
import { Judge } from './judge';
import { PlanContext } from './context';
import { seat } from './seating';
import { Impact, isLeaving, Landing, StartingPod } from './types';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { groupBy, minBy } from '../../model/collections';
import { Snapshot } from '../../simulation/snapshot';

export interface Landings {
  /**
   * By the pod that is replaced. Alike pods share their outcomes out, the worst to the last by
   * name.
   */
  readonly replacements: ReadonlyMap<ClusterPod, Landing>;
  readonly starting: readonly StartingPod[];
  readonly leastPending: number;
}

/** Where the new pods end up, all together, with the leaving pods gone. */
export function landingsOf(impacts: readonly Impact[], context: PlanContext): Landings {
  const arrivals = arrivalsOf(impacts, context);
  if (arrivals.length === 0) return { replacements: new Map(), starting: [], leastPending: 0 };
  const { inventory } = context.view;
  const leaving = new Set(impacts.filter(isLeaving).map(({ pod }) => pod));
  const staying = [...inventory.pods.values()].filter(
    (pod) => pod.node !== undefined && !leaving.has(pod) && !pod.terminating && !isFinished(pod),
  );
  const state = Snapshot.of(inventory, context.nodes.values(), staying);
  const floor = new Floor(
    state,
    arrivals,
    [...leaving].filter((pod) => !isFinished(pod)).map(({ pod }) => pod),
  );
  const mayStay = new Set(
    impacts.filter(({ fate }) => fate === 'maybe-evicted').map(({ pod }) => pod),
  );
  const caused = new Set<Batch>(
    arrivals.filter(
      ({ kind, pods }) =>
        kind === 'daemon' || (kind === 'replacement' && !pods.some((pod) => mayStay.has(pod))),
    ),
  );
  const seating = seat(floor, (batch) => caused.has(batch));
  const judge = new Judge(context, floor, seating, staying);

  const replacements = new Map<ClusterPod, Landing>();
  const starting: StartingPod[] = [];
  for (const arrival of arrivals) {
    const { kind, whose, pods, only } = arrival;
    if (kind === 'replacement') {
      judge
        .landings(arrival)
        .forEach((landing, index) =>
          replacements.set(pods[index], caused.has(arrival) ? landing : ifEvicted(landing)),
        );
    } else if (kind === 'daemon') {
      starting.push({ ...whose, node: only!.name, ...judge.landings(arrival)[0] });
    } else if (
      kind === 'waiting' &&
      seating.possibleNodes(arrival).some(({ name }) => context.targetNames.has(name))
    ) {
      const hopeful = judge
        .landings(arrival)
        .slice(0, arrival.count - seating.stranded.get(arrival)!.least);
      hopeful.forEach((landing, index) =>
        starting.push({ ...whose, name: pods[index].name, ...landing }),
      );
    }
  }
  holdBackInOrder(replacements, context);
  return { replacements, starting, leastPending: seating.least };
}

function ifEvicted(landing: Landing): Landing {
  return landing.outcome === 'pending'
    ? {
        outcome: 'may-stay-pending',
        reason: `it will, if the pods are evicted (${landing.reason})`,
      }
    : landing;
}

// Unless its policy is Parallel, a StatefulSet makes no pod while one with a lower number is not
// ready.
function holdBackInOrder(replacements: Map<ClusterPod, Landing>, context: PlanContext): void {
  const members = [...context.view.inventory.pods.values()].filter(
    ({ owner }) => owner?.kind === 'StatefulSet',
  );
  const ordinal = ({ name }: ClusterPod): number => Number(name.slice(name.lastIndexOf('-') + 1));
  for (const pods of groupBy(
    members,
    ({ namespace, owner }) => `${namespace}/${owner!.name}`,
  ).values()) {
    const down = minBy(
      pods.filter((pod) =>
        replacements.has(pod) ? replacements.get(pod)!.outcome !== 'fits' : !pod.ready,
      ),
      ordinal,
    );
    for (const pod of pods) {
      if (!down || ordinal(pod) <= ordinal(down) || replacements.get(pod)?.outcome !== 'fits') {
        continue;
      }
      replacements.set(pod, {
        outcome: 'unknown',
        reason: `it has room, but waits for ${down.name} to be ready unless podManagementPolicy is Parallel`,
      });
    }
  }
}
