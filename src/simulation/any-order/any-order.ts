/**
 * Does every order work? A packing shows that the pods can fit, but the scheduler takes them in an
 * order of its own, and picks nodes by its scores. This folder gives, for each group, a range of
 * Pending pods that holds whatever it chooses.
 *
 * Bounds come first, since they are cheap at any size. Where they leave a range open and the pods
 * are few, a search of every choice closes it.
 */
import { Contention } from './contention';
import { searchEveryOrder } from './search';
import { surelyBound } from './surely-bound';
import { PendingRange } from './types';
import { sumBy } from '../../model/collections';
import { capacityOf } from '../capacity';
import { Packing } from '../packing';
import { PodGroup } from '../pod-group';
import { Scenario } from '../scenario';
import { leastPending } from '../shortages';

/** What holds on today's nodes, for any order of pods and any choice of nodes. */
export interface AnyOrder {
  readonly pending: ReadonlyMap<PodGroup, PendingRange>;
  /**
   * The fewest pods that stay Pending together, which can exceed the sum of the groups' own. It
   * leaves out those that may run elsewhere.
   */
  readonly leastPending: number;
}

/** @param proved groups of which the caller knows that no pod stays Pending */
export function inAnyOrder(scenario: Scenario, proved?: ReadonlySet<PodGroup>): AnyOrder {
  const pending = pendingBounds(scenario, proved);
  const sumOfLeast = (groups: readonly PodGroup[]): number =>
    sumBy(groups, (group) => (group.mayRunElsewhere ? 0 : pending.get(group)!.least));
  if ([...pending.values()].every(({ least, most }) => least === most)) {
    return { pending, leastPending: sumOfLeast(scenario.groups) };
  }

  // A group of which no pod is ever bound makes no difference to the others.
  const isHopeless = (group: PodGroup): boolean => pending.get(group)!.least === group.count;
  const hopeless = scenario.groups.filter(isHopeless);
  const hopeful = scenario.groups.filter((group) => !isHopeless(group));
  const contest = scenario.withoutGrowth().withGroups(hopeful);
  const searched = searchEveryOrder(contest);
  for (const [group, found] of searched?.pending ?? []) {
    pending.set(group, narrowest(pending.get(group)!, found));
  }
  const together = searched?.leastPending ?? leastPendingIfAllCome(contest, pending);
  return { pending, leastPending: sumOfLeast(hopeless) + Math.max(together, sumOfLeast(hopeful)) };
}

/** The ranges that can be proved without a search. Their ends need not be reached. */
export function pendingBounds(
  scenario: Scenario,
  proved?: ReadonlySet<PodGroup>,
): Map<PodGroup, PendingRange> {
  const hasNodes = (group: PodGroup): boolean => scenario.feasibleNodes(group).nodes.length > 0;
  const today = scenario.withoutGrowth().withGroups(scenario.groups.filter(hasNodes));
  const contention = new Contention(today);

  const rangeOf = (group: PodGroup): PendingRange => {
    const { count } = group;
    if (proved?.has(group)) return { least: 0, most: 0 };
    if (!hasNodes(group)) return { least: count, most: count };
    const bound = surelyBound(group, contention);
    if (bound >= count) return { least: 0, most: 0 };
    const capacity = fitsIfFirst(group, today) ? count : capacityOf(today, group).pods;
    return { least: Math.max(count - capacity, 0), most: count - bound };
  };
  return new Map(scenario.groups.map((group) => [group, rangeOf(group)]));
}

/** A quick witness that spares most groups a count of the room on all their nodes. */
function fitsIfFirst(group: PodGroup, scenario: Scenario): boolean {
  const packing = new Packing(scenario);
  return scenario.feasibleNodes(group).nodes.some((node) => {
    const count = Math.min(packing.roomOn(group, node), packing.pendingOf(group));
    if (count > 0) packing.bind(group, node, count);
    return packing.pendingOf(group) === 0;
  });
}

/** A pod that may never come is one that does not run either, so it counts as in the search. */
function leastPendingIfAllCome(
  scenario: Scenario,
  pending: ReadonlyMap<PodGroup, PendingRange>,
): number {
  const groups = scenario.groups.map((group) => ({ ...group, optional: false }));
  const shortAlone = groups.filter((_, index) => pending.get(scenario.groups[index])!.least > 0);
  return leastPending(scenario.withGroups(groups), shortAlone);
}

function narrowest(a: PendingRange, b: PendingRange): PendingRange {
  return { least: Math.max(a.least, b.least), most: Math.min(a.most, b.most) };
}
