/**
 * Many pods on many nodes. A `Snapshot` is a cluster, a `NewNode` is what a pool can add to it, and
 * a `Scenario` is the pods that want room there. `check`, `explain` and `plan` all ask this folder,
 * and count nothing themselves.
 *
 * Packing is hard, so "do they fit?" has three answers. Yes comes with a witness: a packing in
 * which every pod has passed the scheduler's filters. No comes with a proof: a bound, or a search
 * that has tried everything. With neither, it is unproved.
 */
import { independentParts } from './independent-parts';
import { improve, packFrom, surePending } from './pack';
import { Packing } from './packing';
import { PodGroup } from './pod-group';
import { Scenario } from './scenario';
import { Budget } from './search/search';
import { Arrangement, settle } from './search/settle';
import { Shortage, shortagesOf } from './shortages';
import { minBy } from '../model/collections';

export interface Simulation {
  readonly verdict: 'yes' | 'no' | 'unproved';
  /** The best that was found. Only with a yes does it hold every pod that has no other place. */
  readonly packing: Packing;
  readonly shortages: readonly Shortage[];
}

/** A count and not a time, so that the same input always gets the same answer. */
export function newBudget(): Budget {
  return { steps: 20_000 };
}

export function simulate(scenario: Scenario, budget: Budget = newBudget()): Simulation {
  const quick = packFrom(new Packing(scenario));
  if (surePending(quick) === 0) return { verdict: 'yes', packing: quick, shortages: [] };
  const bounded = shortagesOf(scenario, quick.pendingGroups);
  if (bounded.length > 0) return { verdict: 'no', packing: quick, shortages: bounded };

  const greedy = improve(quick, new Packing(scenario));
  const isOpen = (part: readonly PodGroup[]): boolean =>
    part.some((group) => greedy.pendingOf(group) > 0);
  const open = surePending(greedy) > 0 ? independentParts(scenario).filter(isOpen) : [];
  const settled = open.flatMap((part) => settle(part, greedy, budget) ?? []);
  const shortages = settled.filter((result) => 'limit' in result);
  if (shortages.length > 0) return { verdict: 'no', packing: greedy, shortages };

  const arrangements = settled.filter((result) => 'originals' in result);
  const start = adopt(arrangements, scenario);
  const searched = arrangements.length > 0 ? improve(packFrom(start.fork()), start) : greedy;
  const packing = minBy([greedy, searched], surePending)!;
  return { verdict: surePending(packing) === 0 ? 'yes' : 'unproved', packing, shortages: [] };
}

/** A packing of those bindings that also pass the rules which the search had left out. */
function adopt(arrangements: readonly Arrangement[], scenario: Scenario): Packing {
  const adopted = new Packing(scenario);
  for (const { packing, originals } of arrangements) {
    const renamed = new Map<string, string>();
    for (const [name, { template }] of packing.newNodes) {
      const newNode = adopted.newNodeFrom(template);
      adopted.add(newNode);
      renamed.set(name, newNode.node.name);
    }
    for (const binding of packing.bindings) {
      const group = originals.get(binding.group)!;
      const node = adopted.snapshot.node(renamed.get(binding.node.name) ?? binding.node.name);
      if (adopted.roomOn(group, node) > 0) adopted.bind(group, node, 1);
    }
  }
  return adopted;
}
