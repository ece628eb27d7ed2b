/**
 * Empties nodes of a packing, by moving the pods that have no rule about others. The searches only
 * propose: every pod goes through the scheduler's filters again before the result counts.
 */
import { Bin, bulkOf, empty, Item, saved } from './bins';
import { CompletionSearch } from './completion';
import { EjectionSearch } from './ejection';
import { Layout, PackedNode } from './layout';
import { binsOf, NodeBin } from './node-bins';
import { refill } from './refill';
import { connectedSets, groupBy, sortBy, sumBy, unique } from '../../model/collections';
import { Pool } from '../../model/pool';
import { FeasibleNodes } from '../feasibility';
import { replay } from '../pack';
import { Packing } from '../packing';
import { PodGroup, unrelatedGroups } from '../pod-group';

/** The search for one set of nodes takes so many steps for each, within these bounds. */
const STEPS = { forEachNode: 60_000, least: 300_000, most: 6_000_000 };
/** A node that cannot be emptied uses up this share of them. */
const SHARE_OF_ONE_NODE = 1 / 3;

/** Up to so many nodes, one more is over a tenth, and worth a search that packs them all anew. */
const FEW_NODES = 10;
const STEPS_FOR_FEW = 10_000_000;

/** Within this share of the bound, the last nodes would cost more search than they are worth. */
const CLOSE_ENOUGH = 0.01;

/** @param least the nodes below which no pool can or may go */
export function consolidate({ packing, nodes }: Layout, least: (pool: Pool) => number): Packing {
  const counts = new Map(
    [...groupBy(nodes, ({ pool }) => pool)].map(([pool, own]) => [pool, own.length]),
  );
  const spare = new Map([...counts].map(([pool, count]) => [pool, count - least(pool)]));
  if ([...spare.values()].every((count) => count <= 0)) return packing;

  const groupOf = new Map<Item, PodGroup>();
  const unrelated = unrelatedGroups(packing.scenario.groups, packing.snapshot.base.daemonSets.all);
  const movable = new Set(
    unrelated.filter(({ footprint }) => footprint.hostPorts.length === 0 && !footprint.volumes),
  );
  const feasibleOn = ({ bindings }: PackedNode): FeasibleNodes[] =>
    bindings.map(({ group }) => packing.scenario.feasibleNodes(group));
  const sets = connectedSets(nodes, (node) => [node.pool, ...feasibleOn(node)]);
  const binSets = sets.map((set) => binsOf(set, movable, packing, groupOf));
  const emptied = new Set(binSets.flatMap((bins) => emptySome(bins, spare)));
  if (emptied.size === 0) return packing;

  const bins = binSets.flat();
  const fixed = new Set(bins.flatMap((bin) => bin.fixed));
  const moved = bins.flatMap(({ pods, packed: { node } }) =>
    [...groupBy(pods, (item) => item)].map(([item, { length }]) => ({
      group: groupOf.get(item)!,
      node,
      count: length,
    })),
  );
  const bindings = [...packing.bindings.filter((binding) => fixed.has(binding)), ...moved];
  return replay(packing, bindings, new Set([...emptied].map(({ packed }) => packed.node.name)));
}

/** @param spare how many nodes each pool may still lose, which it counts down */
function emptySome(all: readonly NodeBin[], spare: Map<Pool, number>): NodeBin[] {
  const emptied = new Set<NodeBin>();
  const mayGo = (bin: NodeBin): boolean =>
    bin.fixed.length === 0 && spare.get(bin.packed.pool)! > 0;
  const remove = (bin: NodeBin): void => {
    emptied.add(bin);
    spare.set(bin.packed.pool, spare.get(bin.packed.pool)! - 1);
  };
  if (!all.some(mayGo)) return [];

  const isIdle = (bin: NodeBin): boolean => bin.pods.length === 0 && mayGo(bin);
  const undoRefill = saved(all);
  const stayingFirst = sortBy(all, (bin) => Number(mayGo(bin)) + Number(bin.packed.isNew));
  if (!refill(stayingFirst) || !all.some(isIdle)) undoRefill();
  for (const bin of all) if (isIdle(bin)) remove(bin);

  const steps = Math.min(Math.max(STEPS.forEachNode * all.length, STEPS.least), STEPS.most);
  const pools = unique(all.map(({ packed }) => packed.pool));
  const search = new EjectionSearch(steps);
  const emptiestFirst = sortBy(all, ({ pods }) => sumBy(pods, bulkOf));
  const leavingFirst = sortBy(emptiestFirst, ({ packed }) => Number(!packed.isNew));
  for (const bin of leavingFirst) {
    if (
      search.steps <= 0 ||
      sumBy(pools, (pool) => spare.get(pool)!) <= all.length * CLOSE_ENOUGH
    ) {
      break;
    }
    if (emptied.has(bin) || !mayGo(bin)) continue;
    const others = all.filter((other) => other !== bin && !emptied.has(other));
    search.steps -= all.length;
    if (!haveRoomFor(bin.pods, others)) continue;
    const undo = saved(all);
    if (search.place(empty(bin), others, steps * SHARE_OF_ONE_NODE)) remove(bin);
    else undo();
  }

  const kept = all.filter((bin) => !emptied.has(bin));
  const last = leavingFirst.find((bin) => !emptied.has(bin) && mayGo(bin));
  if (last && kept.length <= FEW_NODES && repackWithout(last, kept)) remove(last);
  return [...emptied];
}

/** Whether the other bins now hold all the pods. If not, nothing has moved. */
function repackWithout(leaving: Bin, bins: readonly Bin[]): boolean {
  const others = bins.filter((bin) => bin !== leaving);
  if (!haveRoomFor(leaving.pods, others)) return false;
  const undo = saved(bins);
  const isPlaced = new CompletionSearch(STEPS_FOR_FEW).place(empty(leaving), others);
  if (!isPlaced) undo();
  return isPlaced;
}

/** Whether the bins have enough free between them, were pods divisible. */
function haveRoomFor(pods: readonly Item[], bins: readonly Bin[]): boolean {
  const hasEnough = (_: number, resource: number): boolean =>
    sumBy(pods, ({ size }) => size[resource]) <= sumBy(bins, ({ free }) => free[resource]) + 1e-6;
  return pods.length === 0 || pods[0].size.every(hasEnough);
}
