import { Arrival, arrivalsOf } from './arrivals';
import { PlanContext } from './context';
import { landingWithoutClaim } from './deleted-claims';
import { Outcomes } from './outcomes';
import { refusalsOf } from './refusals';
import { Impact, isLeaving, Landing, StartingPod } from './types';
import { ClusterPod, isFinished, ordinalOf } from '../../model/cluster-pod';
import { groupBy, minBy } from '../../model/collections';
import { QuotaExcess } from '../../scheduling/admission/quota';
import { Scenario } from '../../simulation/scenario';
import { Snapshot } from '../../simulation/snapshot';

export interface Landings {
  /**
   * By the pod that is replaced. Alike pods share their outcomes out, the worst to the last by
   * name.
   */
  readonly replacements: ReadonlyMap<ClusterPod, Landing>;
  /** The pods of earlier steps that this one may evict again, and that may then have to wait. */
  readonly movedAgain: ReadonlyMap<ClusterPod, Landing>;
  readonly starting: readonly StartingPod[];
  readonly leastPending: number;
  /** See `Refusals`. */
  readonly overdrafts: readonly QuotaExcess[];
}

/** Where the new pods end up, all together, with the leaving pods gone. */
export function landingsOf(impacts: readonly Impact[], context: PlanContext): Landings {
  const arrivals = arrivalsOf(impacts, context);
  if (arrivals.length === 0) {
    return {
      replacements: new Map(),
      movedAgain: new Map(),
      starting: [],
      leastPending: 0,
      overdrafts: [],
    };
  }
  const { landings: refused, overdrafts } = refusalsOf(arrivals, impacts, context);
  const outcomes = new Outcomes(arrivals, scenarioOf(arrivals, impacts, context), context, refused);

  const replacements = new Map<ClusterPod, Landing>();
  for (const arrival of arrivals.filter(({ kind }) => kind === 'replacement')) {
    for (const [index, landing] of outcomes.of(arrival).entries()) {
      replacements.set(arrival.pods[index], arrival.mayRunElsewhere ? ifEvicted(landing) : landing);
    }
  }
  for (const pod of replacements.keys()) {
    const landing = landingWithoutClaim(pod, context.view.inventory);
    if (landing) replacements.set(pod, landing);
  }
  holdBackInOrder(replacements, context);
  const starting = arrivals.flatMap((arrival) => startingPods(arrival, outcomes));
  const moved = arrivals.filter(({ kind }) => kind === 'moved');
  const movedAgain = new Map(moved.flatMap((arrival) => waitsIfMovedAgain(arrival, outcomes)));
  return {
    replacements,
    movedAgain,
    starting,
    leastPending: outcomes.today.leastPending,
    overdrafts,
  };
}

function scenarioOf(
  arrivals: readonly Arrival[],
  impacts: readonly Impact[],
  { view, pools, past }: PlanContext,
): Scenario {
  const evicted = new Set(impacts.filter(isLeaving).map(({ pod }) => pod));
  const pods = [...view.inventory.pods.values()].filter(
    (pod) => !evicted.has(pod) && !pod.terminating,
  );
  // A pod of an earlier step may leave twice. Its spread may have let it land anywhere at that time.
  const leaving = [...evicted, ...past.moved, ...past.moved]
    .filter((pod) => !isFinished(pod))
    .map(({ pod }) => pod);
  return Scenario.of(Snapshot.of(view, { pools, pods }), arrivals, { leaving });
}

function startingPods(arrival: Arrival, outcomes: Outcomes): StartingPod[] {
  const { kind, whose, pods, pinnedTo } = arrival;
  if (kind === 'daemon') return [{ ...whose, node: pinnedTo!.name, ...outcomes.of(arrival)[0] }];
  if (kind !== 'waiting') return [];

  const mayStart = arrival.count - outcomes.today.pending.get(arrival)!.least;
  if (mayStart === 0 || !outcomes.mayLandOnTarget(arrival)) return [];
  const landings = outcomes.of(arrival).slice(0, mayStart);
  return landings.map((landing, index) => ({ ...whose, name: pods[index].name, ...landing }));
}

function waitsIfMovedAgain(arrival: Arrival, outcomes: Outcomes): [ClusterPod, Landing][] {
  return outcomes.of(arrival).flatMap((landing, index): [ClusterPod, Landing][] => {
    if (landing.outcome === 'fits' || landing.outcome === 'unknown') return [];
    const outcome = landing.outcome === 'pending' ? 'may-stay-pending' : landing.outcome;
    const reason = `an earlier step may move it to a node that is drained later, and then ${landing.reason}`;
    return [[arrival.pods[index], { ...landing, outcome, reason }]];
  });
}

function ifEvicted(landing: Landing): Landing {
  if (landing.outcome !== 'pending') return landing;
  const reason = `once the pods are evicted, it finds no node (${landing.reason})`;
  return { outcome: 'may-stay-pending', reason };
}

// Unless its policy is Parallel, a StatefulSet makes no pod while one with a lower number is not
// ready.
function holdBackInOrder(replacements: Map<ClusterPod, Landing>, { view }: PlanContext): void {
  const fits = (pod: ClusterPod): boolean => replacements.get(pod)?.outcome === 'fits';
  const mayBeDown = (pod: ClusterPod): boolean => (replacements.has(pod) ? !fits(pod) : !pod.ready);
  const members = [...view.inventory.pods.values()].filter(
    ({ owner }) => owner?.kind === 'StatefulSet',
  );
  const statefulSets = groupBy(members, ({ namespace, owner }) => `${namespace}/${owner!.name}`);

  for (const pods of statefulSets.values()) {
    const down = minBy(pods.filter(mayBeDown), ordinalOf);
    if (!down) continue;
    const reason =
      `it has room, but waits for ${down.name} to be ready ` +
      'unless podManagementPolicy is Parallel';
    const heldBack = pods.filter((pod) => fits(pod) && ordinalOf(pod) > ordinalOf(down));
    for (const pod of heldBack) {
      replacements.set(pod, { outcome: 'unknown', reason, codes: ['pod-order'] });
    }
  }
}
