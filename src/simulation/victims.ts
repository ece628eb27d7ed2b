/** Whom the scheduler would evict for a pod, and from which node. */
import { totalLoad } from './base-cluster';
import { loadsFrom, mayPreempt, neighboursOf, without } from './preemption';
import { Snapshot } from './snapshot';
import { Budget } from '../model/budget';
import { getOrCreate, memoized, minBy, sumBy } from '../model/collections';
import { Host } from '../model/host';
import { Inventory } from '../model/inventory';
import { selects } from '../model/selector';
import { AdmittedPod } from '../scheduling/admission/admit';
import { hasKnownPriority, priorityOf } from '../scheduling/admission/priority';
import { checkHost } from '../scheduling/fit';
import { Load, roomFor } from '../scheduling/load';
import { BoundPod } from '../scheduling/neighbours';
import { isReachable } from '../scheduling/reason';

/** The pods that must leave one node for another to fit. */
export interface Victims {
  readonly node: Host;
  /** The most important first. */
  readonly pods: readonly BoundPod[];
  /** How many of them go although a PodDisruptionBudget does not allow it. */
  readonly overBudget: number;
}

/** The scheduler too stops looking once it has about so many nodes to choose from. */
const MOST_CANDIDATES = 100;
/** Added to each priority, so that one more victim always raises their sum. */
const PRIORITY_OFFSET = 2 ** 31;

/** By priority. The snapshot must not change afterwards. */
const loadsKept = memoized((_: Snapshot) => new Map<number, Map<Host, Load>>());

/** The scheduler's choice for a pod that fits no node. Undefined if no eviction would help. */
export function preemptionFor(admitted: AdmittedPod, snapshot: Snapshot): Victims | undefined {
  if (!canPreempt(admitted)) return undefined;
  const priority = priorityOf(admitted);
  const loads = getOrCreate(loadsKept(snapshot), priority, () => loadsFrom(priority, snapshot));
  const candidates: Victims[] = [];
  for (const [node, load] of loads) {
    if (candidates.length === MOST_CANDIDATES) break;
    const hasRoom = roomFor(admitted.footprint, node, load).pods > 0;
    if (!hasRoom || !isReachable(checkHost(admitted, node, load))) continue;
    const victims = victimsOn(node, admitted, snapshot);
    if (victims) candidates.push(victims);
  }
  return leastHarmful(candidates, snapshot.base.inventory);
}

/** Removes every pod of lower priority, then spares each that can stay, the most important first. */
export function victimsOn(
  node: Host,
  admitted: AdmittedPod,
  snapshot: Snapshot,
): Victims | undefined {
  if (!canPreempt(admitted)) return undefined;
  const { inventory } = snapshot.base;
  const residents = snapshot.podsOn(node);
  const lower = residents.filter((bound) => priorityOf(bound) < priorityOf(admitted));
  const victims = new Set(byImportance(lower, inventory));
  const fitsBeside = trialOn(node, victims, admitted, snapshot);
  let load = totalLoad(residents.filter((bound) => !victims.has(bound)));
  if (victims.size === 0 || !fitsBeside(load)) return undefined;

  const guarded = beyondBudgets([...victims], inventory.budgets);
  for (const bound of new Set([...guarded, ...victims])) {
    const withIt = totalLoad([bound], load);
    victims.delete(bound);
    if (fitsBeside(withIt)) load = withIt;
    else victims.add(bound);
  }
  if (victims.size === 0) return undefined;
  const overBudget = guarded.filter((bound) => victims.has(bound)).length;
  return { node, pods: byImportance([...victims], inventory), overBudget };
}

export function canPreempt({ pod, refusals }: AdmittedPod): boolean {
  return refusals.length === 0 && hasKnownPriority(pod) && mayPreempt(pod);
}

/** Whether the pod fits while the `victims` of the moment are gone, and the rest make this load. */
function trialOn(
  node: Host,
  victims: ReadonlySet<BoundPod>,
  admitted: AdmittedPod,
  snapshot: Snapshot,
): (load: Load) => boolean {
  const isVictim = (bound: BoundPod): boolean => victims.has(bound);
  // A fork must count the pod's neighbours anew, so it is made only where they change.
  const needsFork = neighboursOf(admitted.pod, snapshot).some(isVictim);
  return (load) => {
    if (!isReachable(checkHost(admitted, node, load))) return false;
    const after = needsFork ? without(isVictim, node, snapshot) : snapshot;
    return after.neighbourReasons(admitted, node).length === 0;
  };
}

/** The pods that would overdraw a budget, were they all evicted in this order. */
function beyondBudgets(pods: readonly BoundPod[], budgets: readonly Budget[]): BoundPod[] {
  const left = new Map<Budget, number>();
  return pods.filter(({ pod }) => {
    // Unlike the Eviction API, the scheduler takes an empty selector to cover nothing.
    const covering = budgets.filter(
      ({ namespace, selector = [] }) =>
        namespace === pod.namespace && selector.length > 0 && selects(selector, pod.labels),
    );
    for (const budget of covering) {
      left.set(budget, (left.get(budget) ?? budget.disruptionsAllowed ?? Infinity) - 1);
    }
    return covering.some((budget) => left.get(budget)! < 0);
  });
}

/** Each measure only breaks the ties of the one before it. */
function leastHarmful(candidates: readonly Victims[], inventory: Inventory): Victims | undefined {
  const measures: ((victims: Victims) => number)[] = [
    ({ overBudget }) => overBudget,
    ({ pods }) => priorityOf(pods[0]),
    ({ pods }) => sumBy(pods, (bound) => priorityOf(bound) + PRIORITY_OFFSET),
    ({ pods }) => pods.length,
    ({ pods }) => -startOf(pods[0], inventory),
  ];
  let best = candidates;
  for (const measure of measures) {
    const least = minBy(best, measure);
    best = best.filter((each) => measure(each) === measure(least!));
  }
  return best[0];
}

function byImportance(pods: readonly BoundPod[], inventory: Inventory): BoundPod[] {
  return [...pods].sort(
    (a, b) => priorityOf(b) - priorityOf(a) || startOf(a, inventory) - startOf(b, inventory),
  );
}

/** A pod that has yet to start is the youngest. */
function startOf({ pod, name }: BoundPod, { pods }: Inventory): number {
  return pods.get(`${pod.namespace}/${name}`)?.startTime ?? Number.MAX_SAFE_INTEGER;
}
