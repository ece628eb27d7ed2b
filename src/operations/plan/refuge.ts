/**
 * Bounds on many pods cannot see the plain reason why a rolling upgrade works on a full cluster:
 * whatever was on one node fits an empty node like it. This proves that, for a step of one node.
 */
import { Arrival, isDrainedPod, loadOn } from './arrivals';
import { PlanContext } from './context';
import { unique } from '../../model/collections';
import { modelText } from '../../model/demands';
import { Host } from '../../model/host';
import { Pod } from '../../model/pod';
import { Quantity, smaller } from '../../model/quantity';
import { LABEL } from '../../model/well-known';
import { freeOn, Load, NO_LOAD, withPods } from '../../scheduling/load';
import { isLiftable, isReachable } from '../../scheduling/reason';
import { isOrderSensitive } from '../../simulation/pod-group';
import { Scenario } from '../../simulation/scenario';

/** Those to which an empty node stays open, wherever the others land. */
export function withRefuge(
  arrivals: readonly Arrival[],
  scenario: Scenario,
  context: PlanContext,
): Arrival[] {
  if (context.targets.length !== 1) return [];
  const [{ before: drained }] = context.targets;
  return context.past.emptyNodes.flatMap((refuge) => {
    // A settled pod stays where it is, and the refuge was not there to move to.
    const comers = arrivals.filter(
      (arrival) =>
        arrival.kind !== 'settled' && scenario.feasibleNodes(arrival).nodes.includes(refuge),
    );
    const holdsAll =
      comers.every(isDrainedPod) &&
      holdsOwnPods(refuge, comers, scenario) &&
      hasRoomForMoved(refuge, drained, comers, scenario, context);
    if (!holdsAll) return [];
    return comers.filter((arrival) => staysOpenTo(arrival, refuge, drained, scenario));
  });
}

/** Those that run on the drained node today. */
function holdsOwnPods(refuge: Host, comers: readonly Arrival[], scenario: Scenario): boolean {
  const fork = scenario.snapshot.fork();
  for (const arrival of comers.filter(({ kind }) => kind === 'replacement')) {
    for (const { pod } of arrival.pods) {
      // A pod that moved in beside the old one must get on with the new one too.
      if (exclusionsOf(pod) !== exclusionsOf(arrival.pod)) return false;
      if (!fork.fit(arrival, refuge).reasons.every(isLiftable)) return false;
      fork.bind(arrival, arrival.name, refuge);
    }
  }
  return true;
}

function exclusionsOf({ antiAffinity, hostPorts }: Pod): string {
  return modelText([antiAffinity, hostPorts]);
}

/** However many have moved, those on the drained node hold no more than it had to spare. */
function hasRoomForMoved(
  refuge: Host,
  drained: Host,
  comers: readonly Arrival[],
  { snapshot }: Scenario,
  context: PlanContext,
): boolean {
  const moved = comers.filter(({ kind }) => kind === 'moved');
  const own = comers.filter(({ kind }) => kind === 'replacement');
  const withOwn = totalOf(own, snapshot.loadOf(refuge));
  const ofMoved = totalOf(moved, NO_LOAD);
  const attachesAlike =
    modelText([refuge.attachLimits]) === modelText([drained.attachLimits]) &&
    !snapshot.loadOf(refuge).volumes;
  if (ofMoved.volumes && !attachesAlike) return false;

  const held = loadOn(drained, context);
  return [...ofMoved.used].every(([resource, total]) => {
    const spare = freeOn(drained, held, resource)!;
    // Nodes of one machine type differ by a few kilobytes, which no pod can use.
    const requests = unique(moved.map(({ footprint }) => footprint.used.get(resource) ?? 0n));
    const usable = spare - (spare % requests.reduce(greatestCommonDivisor));
    return freeOn(refuge, withOwn, resource)! >= smaller(usable, total);
  });
}

/** Pods that land on other nodes must have no say. */
function staysOpenTo(arrival: Arrival, refuge: Host, drained: Host, scenario: Scenario): boolean {
  const { pod } = arrival;
  const isSettledByOldNode = (key: string): boolean =>
    key === LABEL.hostname || refuge.labels.get(key) === drained.labels.get(key);
  return (
    !isOrderSensitive(pod) &&
    [...scenario.relations.repelling(pod).keys()].every(isSettledByOldNode) &&
    isReachable(scenario.snapshot.fit(arrival, refuge))
  );
}

function totalOf(arrivals: readonly Arrival[], beside: Load): Load {
  return arrivals.reduce((load, { footprint, count }) => withPods(load, footprint, count), beside);
}

function greatestCommonDivisor(a: Quantity, b: Quantity): Quantity {
  return b === 0n ? a : greatestCommonDivisor(b, a % b);
}
