/**
 * Settles by search what the packing and the bounds have left open. Fewer pods, and fewer rules,
 * only make it easier to fit. So if a few of the pods cannot fit, under those of their rules that
 * involve no others, then all of them cannot.
 */
import { Budget, search } from './search';
import { sortBy, unique } from '../../model/collections';
import { Shortage } from '../bounds/shortage';
import { replay } from '../pack';
import { Packing } from '../packing';
import { hardestFirst } from '../packing-order';
import { isOrderSensitive, PodGroup, podCount } from '../pod-group';
import { Scenario } from '../scenario';

/** A search seldom ends with more pods than the last of these. */
const CORE_SIZES = [8, 16, 32, 64];
const MOST_PODS = Math.max(...CORE_SIZES);

/** Bindings that fit, for groups that may have been stripped of some rules. */
export interface Arrangement {
  readonly packing: Packing;
  readonly originals: ReadonlyMap<PodGroup, PodGroup>;
}

/** @param part groups that share no limited room with any other */
export function settle(
  part: readonly PodGroup[],
  failed: Packing,
  budget: Budget,
): Arrangement | Shortage | undefined {
  const { scenario } = failed;
  const isImpossible = (core: readonly PodGroup[]): boolean =>
    search(scenario.withGroups([...relax(core, scenario).keys()]), budget) === 'impossible';

  if (podCount(part) <= MOST_PODS) {
    const originals = relax(part, scenario);
    const holdsFromTheStart = (found: Packing): boolean => replay(found).pendingCount === 0;
    const packing = search(scenario.withGroups([...originals.keys()]), budget, holdsFromTheStart);
    if (packing instanceof Packing) return { packing, originals };
    if (packing === 'impossible') return shortageOf(smallest(part, isImpossible));
  }
  const suspects = likeliestFirst(part, failed);
  const cores = CORE_SIZES.filter((size) => size < podCount(part)).map((size) =>
    firstPods(suspects, size),
  );
  const core = cores.find((groups) => groups.length > 0 && isImpossible(groups));
  return core && shortageOf(smallest(core, isImpossible));
}

/** Stand-ins for some groups, with only the rules that those alone decide, each with its original. */
function relax(core: readonly PodGroup[], scenario: Scenario): Map<PodGroup, PodGroup> {
  const unknownKeys = scenario.templates().flatMap((template) => template.unknownKeys);
  const isSelfContained = (group: PodGroup): boolean => {
    const { pod } = group;
    const counted = [...scenario.relations.peersOf(pod), ...scenario.relations.partnersOf(pod)];
    const keys = [...pod.spread, ...pod.affinity].map(({ topologyKey }) => topologyKey);
    return (
      counted.every((other) => core.includes(other)) &&
      !keys.some((key) => unknownKeys.includes(key)) &&
      !scenario.leansOnOutsiders(group)
    );
  };
  const standInFor = (group: PodGroup): PodGroup => {
    if (!isOrderSensitive(group.pod) || isSelfContained(group)) return group;
    return { ...group, pod: { ...group.pod, spread: [], affinity: [] } };
  };
  return new Map(core.map((group) => [standInFor(group), group]));
}

function likeliestFirst(part: readonly PodGroup[], failed: Packing): PodGroup[] {
  const { scenario } = failed;
  const pending = part.filter((group) => failed.pendingOf(group) > 0);
  const related = new Set(pending.flatMap(({ pod }) => scenario.relations.relatedTo(pod)));
  const others = sortBy(hardestFirst(scenario.withGroups(part)), (group) =>
    Number(!related.has(group)),
  );
  return unique([...pending.slice(0, 1), ...others]);
}

/** Whole groups, in order, of at most so many pods together. */
function firstPods(groups: readonly PodGroup[], most: number): PodGroup[] {
  const taken: PodGroup[] = [];
  for (const group of groups) {
    if (podCount(taken) + group.count <= most) taken.push(group);
  }
  return taken;
}

/** Leaves out each group that the proof can do without, so that no bystander is blamed. */
function smallest(
  core: readonly PodGroup[],
  isImpossible: (groups: readonly PodGroup[]) => boolean,
): readonly PodGroup[] {
  let needed = core;
  for (const group of [...core].reverse()) {
    const without = needed.filter((other) => other !== group);
    if (isImpossible(without)) needed = without;
  }
  return needed;
}

function shortageOf(groups: readonly PodGroup[]): Shortage {
  const asked = BigInt(podCount(groups));
  return { groups, limit: { kind: 'arrangement' }, asked, offered: asked - 1n, leastPending: 1 };
}
