/**
 * Looks for a packing greedily. Every pod goes through the scheduler's own filters, so a packing
 * that is found is right, whatever the heuristics. That none is found proves nothing.
 */
import { NodeTemplate } from './node-template';
import { Packer, Thrift } from './packer';
import { Binding, Packing } from './packing';
import { hardestFirst } from './packing-order';
import { isOrderSensitive, PodGroup } from './pod-group';
import { Scenario } from './scenario';
import { groupBy, minBy, sortBy, sumBy } from '../model/collections';
import { minNodesOf, nodesOf } from '../model/pool';

/** Each attempt starts with the groups that the one before left Pending. */
const MOST_ATTEMPTS = 4;

/** How often new nodes may be added to make up for the domains that others brought. */
const MOST_ROUNDS = 4;

/** The packing with the fewest Pending pods that we can find. */
export function pack(scenario: Scenario): Packing {
  const start = new Packing(scenario);
  return improve(packFrom(start.fork()), start);
}

/**
 * Packs again in other orders, for as long as pods are Pending.
 * @param first made by `packFrom` in its own order, from a fork of `start`
 */
export function improve(first: Packing, start: Packing): Packing {
  if (surePending(first) === 0) return first;
  let order = hardestFirst(first.scenario);
  let last = first;
  let best = first;
  for (let attempt = 1; attempt < MOST_ATTEMPTS && surePending(best) > 0; attempt++) {
    const pending = new Set(last.pendingGroups.filter((group) => !group.mayRunElsewhere));
    const next = sortBy(order, (group) => Number(!pending.has(group)));
    if (next.every((group, index) => group === order[index])) break;
    order = next;
    last = packFrom(start.fork(), order);
    if (surePending(last) < surePending(best)) best = last;
  }
  return best;
}

/** Places the pods that a packing still lacks, and makes a witness of it. */
export function packFrom(
  start: Packing,
  order: readonly PodGroup[] = hardestFirst(start.scenario),
  thrift?: Thrift,
): Packing {
  let packing = start;
  new Packer(packing, { thrift }).placeAll(order);
  if (!order.some(({ pod }) => isOrderSensitive(pod))) return packing;

  addMinimumNodes(packing);
  // A node that joins late brings an empty domain, which the spread of an earlier pod did not meet.
  // A witness must hold with all its nodes there from the start, so it is replayed until it does.
  for (let round = 1, present = 0; packing.newNodes.size > present; round++) {
    present = packing.newNodes.size;
    packing = replay(packing);
    new Packer(packing, { thrift, addsNodes: round < MOST_ROUNDS }).placeAll(order);
  }
  return packing;
}

/** How many pods of each group fit on new nodes alone, if the groups come in this order. */
export function packOnNewNodes(scenario: Scenario): Packing {
  const packing = new Packing(scenario);
  new Packer(packing, { usesOldNodes: false }).placeAll(scenario.groups);
  return packing;
}

/** Pending pods that have nowhere else to go. */
export function surePending(packing: Packing): number {
  return sumBy(packing.pendingGroups, (group) =>
    group.mayRunElsewhere ? 0 : packing.pendingOf(group),
  );
}

/** A pool keeps its `minNodes` even if no pod needs them, and a spread counts their domains. */
export function addMinimumNodes(packing: Packing): void {
  const { scenario } = packing;
  for (const [{ pool }, templates] of groupBy(scenario.templates(), ({ headroom }) => headroom)) {
    const sizeOf = (template: NodeTemplate): number => packing.nodesFrom(template).length;
    const wanted = minNodesOf(pool) - nodesOf(pool).length;
    const most = Math.min(wanted, scenario.nodesLeft(templates[0].headroom));
    for (let nodes = sumBy(templates, sizeOf); nodes < most; nodes++) {
      packing.add(packing.newNodeFrom(minBy(templates, sizeOf)!));
    }
  }
}

/**
 * The same nodes, all there from the start, with those bindings that still pass the filters.
 * @param without the names of new nodes to leave out
 */
export function replay(
  old: Packing,
  bindings: readonly Binding[] = old.bindings,
  without: ReadonlySet<string> = new Set(),
): Packing {
  const packing = new Packing(old.scenario);
  const renamed = new Map<string, string>();
  for (const { template, node } of old.newNodes.values()) {
    if (without.has(node.name)) continue;
    const newNode = packing.newNodeFrom(template);
    packing.add(newNode);
    renamed.set(node.name, newNode.node.name);
  }
  for (const binding of bindings) {
    const { group, count } = binding;
    const node = packing.snapshot.node(renamed.get(binding.node.name) ?? binding.node.name);
    if (packing.roomOn(group, node) >= count) packing.bind(group, node, count);
  }
  return packing;
}

/**
 * A packing carried over to a scenario with higher limits, to go on from. A pod that a limit
 * squeezed in above its node's sure size is Pending again, since it may now get a node of its own.
 */
export function loosened(packing: Packing, lifted: Scenario): Packing {
  const sure = packing.bindings.filter(({ doubts }) => !doubts);
  const isSure = sure.length === packing.bindings.length;
  return new Packing(lifted, isSure ? packing : replay(packing, sure));
}
