/** Proofs by counting that pods cannot all run. They are quick at any size, and miss some cases. */
import { exclusionShortages } from './bounds/exclusion';
import { resourceShortages } from './bounds/resources';
import { Shortage } from './bounds/shortage';
import { capacityOf } from './capacity';
import { Capacity } from './limit';
import { isCertain, PodGroup, podCount } from './pod-group';
import { Scenario } from './scenario';
import { spreadCapacities, spreadKey } from './spread-capacity';
import { groupBy, sortBy, sumBy } from '../model/collections';

export type { Shortage };

/**
 * The plainest causes first, and no group in two shortages.
 * @param suspects the only groups that may not fit even alone, as a packing has shown
 * @param among the only groups that may not fit together
 */
export function shortagesOf(
  scenario: Scenario,
  suspects: readonly PodGroup[] = scenario.groups,
  among: readonly PodGroup[] = scenario.groups,
): Shortage[] {
  const found = soloShortages(scenario, suspects);
  // A group that is short by itself would explain any total that it is part of.
  const short = new Set(found.flatMap(({ groups }) => groups));
  const others = among.filter((group) => isCertain(group) && !short.has(group));
  return [...found, ...apart(jointShortages(scenario, others))];
}

/**
 * At least so many pods stay Pending.
 * @param suspects as for `shortagesOf`
 */
export function leastPending(
  scenario: Scenario,
  suspects: readonly PodGroup[] = scenario.groups,
): number {
  const joint = [...jointShortages(scenario, scenario.groups.filter(isCertain))];
  const worstFirst = sortBy(joint, (shortage) => -shortage.leastPending);
  const solo = soloShortages(scenario, suspects);
  const total = (shortages: readonly Shortage[]): number =>
    sumBy(apart(shortages), (shortage) => shortage.leastPending);
  return Math.max(total([...worstFirst, ...solo]), total([...solo, ...worstFirst]));
}

/** Of groups that do not fit even with no other in their way. */
export function soloShortages(scenario: Scenario, groups: readonly PodGroup[]): Shortage[] {
  return groups
    .filter(isCertain)
    .flatMap((group) => shortageOf([group], capacityOf(scenario, group)));
}

function* jointShortages(scenario: Scenario, groups: readonly PodGroup[]): Iterable<Shortage> {
  yield* resourceShortages(scenario, groups);
  yield* exclusionShortages(scenario, groups);
  const spreading = groups.filter(({ pod }) => pod.spread.length > 0);
  for (const alike of groupBy(spreading, ({ pod }) => spreadKey(pod)).values()) {
    if (alike.length === 1) continue;
    yield* spreadCapacities(scenario, alike).flatMap((capacity) => shortageOf(alike, capacity));
  }
}

function shortageOf(groups: readonly PodGroup[], { pods, limit }: Capacity): Shortage[] {
  const wanted = podCount(groups);
  if (wanted <= pods) return [];
  return [
    {
      groups,
      limit: limit!,
      asked: BigInt(wanted),
      offered: BigInt(pods),
      leastPending: wanted - pods,
    },
  ];
}

/** Those that share no group with an earlier one, so that their Pending pods add up. */
function apart(shortages: Iterable<Shortage>): Shortage[] {
  const kept: Shortage[] = [];
  const seen = new Set<PodGroup>();
  for (const shortage of shortages) {
    if (shortage.groups.some((group) => seen.has(group))) continue;
    kept.push(shortage);
    shortage.groups.forEach((group) => seen.add(group));
  }
  return kept;
}
