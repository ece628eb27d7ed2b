/**
 * Looks for a packing greedily. Every pod goes through the scheduler's own filters, so a packing
 * that is found is right, whatever the heuristics. That none is found proves nothing.
 */
import { FullNodes } from './full-nodes';
import { NewNode } from './new-node';
import { NodeTemplate } from './node-template';
import { Packing } from './packing';
import { demandPerNode, hardestFirst } from './packing-order';
import { isOrderSensitive, PodGroup } from './pod-group';
import { Scenario, Supplier } from './scenario';
import { groupBy, minBy, sortBy, sumBy } from '../model/collections';
import { Host } from '../model/host';
import { nodesOf } from '../model/pool';
import { ONE } from '../model/quantity';
import { allocatableOf } from '../scheduling/load';

/** Each attempt starts with the groups that the one before left Pending. */
const MOST_ATTEMPTS = 4;

/** How often new nodes may be added to make up for the domains that others brought. */
const MOST_ROUNDS = 4;

/** Ten times the nodes, and all the pods, of the largest cluster that Kubernetes supports. */
const MOST_NEW_NODES = 50_000;
const MOST_BINDINGS = 150_000;

/** The kubelet's default, for a pool that does not say how many pods its nodes take. */
const USUAL_MAX_PODS = 110;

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
): Packing {
  let packing = start;
  new Packer(packing).placeAll(order);
  if (!order.some(({ pod }) => isOrderSensitive(pod))) return packing;

  addMinimumNodes(packing);
  // A node that joins late brings an empty domain, which the spread of an earlier pod did not meet.
  // A witness must hold with all its nodes there from the start, so it is replayed until it does.
  for (let round = 1, present = 0; packing.newNodes.size > present; round++) {
    present = packing.newNodes.size;
    packing = replay(packing);
    new Packer(packing, { addsNodes: round < MOST_ROUNDS }).placeAll(order);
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
function addMinimumNodes(packing: Packing): void {
  const { scenario } = packing;
  for (const [{ pool }, templates] of groupBy(scenario.templates(), ({ headroom }) => headroom)) {
    const sizeOf = (template: NodeTemplate): number => packing.nodesFrom(template).length;
    const wanted = (pool.declared?.minNodes ?? 0) - nodesOf(pool).length;
    const most = Math.min(wanted, scenario.nodesLeft(templates[0].headroom));
    for (let nodes = sumBy(templates, sizeOf); nodes < most; nodes++) {
      packing.add(packing.newNodeFrom(minBy(templates, sizeOf)!));
    }
  }
}

/** The same nodes, all there from the start, with those bindings that still pass the filters. */
export function replay(old: Packing): Packing {
  const packing = new Packing(old.scenario);
  for (const { template, node } of old.newNodes.values()) {
    packing.add(NewNode.from(template, node.name));
  }
  for (const { group, node, count } of old.bindings) {
    if (packing.roomOn(group, node) >= count) {
      packing.bind(group, packing.snapshot.node(node.name), count);
    }
  }
  return packing;
}

interface PackerOptions {
  readonly addsNodes?: boolean;
  readonly usesOldNodes?: boolean;
}

/** First fit: a pod takes a node that is there before a pool adds one. */
class Packer {
  private readonly demandOn: (supplier: Supplier) => number;
  /** Where in each list of nodes a pod last found room. Those before it are likely to be full. */
  private readonly cursors = new WeakMap<readonly Host[], number>();
  private readonly fullNodes: FullNodes;

  constructor(
    private readonly packing: Packing,
    private readonly options: PackerOptions = {},
  ) {
    this.demandOn = demandPerNode(packing.scenario);
    this.fullNodes = new FullNodes(packing);
  }

  public placeAll(order: readonly PodGroup[]): void {
    for (const group of order) this.place(group);
    // A pod that came later may be the partner, or fill the domain, that an earlier one waited for.
    let waiting = order.filter((group) => isOrderSensitive(group.pod));
    for (let before = -1; before < this.packing.bindings.length;) {
      before = this.packing.bindings.length;
      waiting = waiting.filter((group) => this.wantsMore(group));
      for (const group of waiting) this.place(group);
    }
  }

  private place(group: PodGroup): void {
    if (!this.wantsMore(group)) return;
    const { scenario } = this.packing;
    const { classes, templates } = scenario.feasibleNodes(group);
    const oldNodes =
      this.options.usesOldNodes === false ? [] : sortBy(classes, ([first]) => this.demandOn(first));
    const leastWantedFirst = sortBy(templates, ({ headroom }) => this.demandOn(headroom));
    // A pool that leaves something open comes last, so that a sure answer is given if there is one.
    const isSure = (template: NodeTemplate): boolean =>
      scenario.doubtsOn(template, group).length === 0;
    const tiers =
      templates.length > 1
        ? groupBy(leastWantedFirst, isSure)
        : new Map([[true, leastWantedFirst]]);
    this.placeOn(group, oldNodes, tiers.get(true) ?? []);
    if (tiers.has(false)) this.placeOn(group, oldNodes, leastWantedFirst);
  }

  private placeOn(
    group: PodGroup,
    oldNodes: readonly (readonly Host[])[],
    templates: readonly NodeTemplate[],
  ): void {
    const sweepAll = (): number => {
      const lists = [...oldNodes, ...templates.map((template) => this.packing.nodesFrom(template))];
      return sumBy(lists, (nodes) => this.sweep(group, nodes));
    };
    // A node that has refused a pod refuses its replicas too, unless the order matters to them.
    const triesAgain = isOrderSensitive(group.pod);
    sweepAll();
    while (this.wantsMore(group)) {
      if (triesAgain && sweepAll() > 0) continue;
      if (!this.addNodeFor(group, templates)) return;
    }
  }

  /** Offers each node once, and returns how many pods were bound. */
  private sweep(group: PodGroup, nodes: readonly Host[]): number {
    const full = this.fullNodes.countIn(nodes, group.footprint);
    const rest = nodes.length - full;
    const start = Math.max((this.cursors.get(nodes) ?? 0) - full, 0);
    let bound = 0;
    for (let step = 0; step < rest && this.wantsMore(group); step++) {
      const index = full + ((start + step) % rest);
      const count = this.fill(group, nodes[index]);
      if (count > 0) this.cursors.set(nodes, index);
      bound += count;
    }
    if (rest > 0 && this.wantsMore(group)) this.fullNodes.recount(nodes, group.footprint);
    return bound;
  }

  private addNodeFor(group: PodGroup, templates: readonly NodeTemplate[]): boolean {
    const { packing } = this;
    if (this.options.addsNodes === false || packing.newNodes.size >= MOST_NEW_NODES) return false;
    for (const template of templates) {
      const newNode = packing.nextNode(template, group);
      if (!newNode) continue;
      packing.add(newNode);
      return this.fill(group, newNode.node) > 0;
    }
    return false;
  }

  private fill(group: PodGroup, node: Host): number {
    const { packing } = this;
    let bound = 0;
    while (this.wantsMore(group)) {
      const room = Math.min(packing.roomOn(group, node), packing.pendingOf(group));
      const count = room > 0 ? Math.min(room, this.prudentRoomOn(group, node)) : 0;
      if (count === 0) break;
      packing.bind(group, node, count);
      bound += count;
    }
    return bound;
  }

  /** A witness should hold even where a pool leaves its DaemonSets or its pod limit open. */
  private prudentRoomOn(group: PodGroup, node: Host): number {
    const newNode = this.packing.newNodes.get(node.name);
    if (!newNode?.template.agents.doubtful.length) return this.usualRoomOn(node);
    const room = newNode.withDoubtfulAgents()?.roomFor(group)?.pods ?? 0;
    // A pod that needs their room even when it is alone gets it, and a doubt with it.
    const isEmpty =
      this.packing.snapshot.loadOf(node).used.get('pods') ===
      newNode.template.agents.load.used.get('pods');
    return Math.min(Math.max(room, Number(isEmpty)), this.usualRoomOn(node));
  }

  private usualRoomOn(node: Host): number {
    if (allocatableOf(node, 'pods') !== undefined) return Infinity;
    const pods = this.packing.snapshot.loadOf(node).used.get('pods') ?? 0n;
    return Math.max(USUAL_MAX_PODS - Number(pods / ONE), 0);
  }

  private wantsMore(group: PodGroup): boolean {
    return this.packing.pendingOf(group) > 0 && this.packing.bindings.length < MOST_BINDINGS;
  }
}
