import { FreeRoom } from './free-room';
import { NodeTemplate, varies } from './node-template';
import { Packing } from './packing';
import { demandPerNode } from './packing-order';
import { isOrderSensitive, PodGroup } from './pod-group';
import { Supplier } from './scenario';
import { groupBy, sortBy, sumBy } from '../model/collections';
import { Host } from '../model/host';
import { Bound } from '../model/machine';
import { Pool } from '../model/pool';
import { ONE } from '../model/quantity';
import { KUBELET_DEFAULT_PODS } from '../model/well-known';
import { allocatableOf } from '../scheduling/load';

/** Ten times the nodes, and all the pods, of the largest cluster that Kubernetes supports. */
const MOST_NEW_NODES = 50_000;
const MOST_BINDINGS = 150_000;

/** Whether a packing grew so large that pods were left out for that alone. */
export function isCutShort({ newNodes, bindings }: Packing): boolean {
  return newNodes.size >= MOST_NEW_NODES || bindings.length >= MOST_BINDINGS;
}

/** What makes a packing small or cheap, where any packing would show that the pods fit. */
export interface Thrift {
  /** Whether the scheduler would sooner put a group's pods on this pool than on any other. */
  isFavoured(pool: Pool, group: PodGroup): boolean;
  /** Of the templates that a pod could add a node from, the lowest is tried first. */
  rankOf(template: NodeTemplate, group: PodGroup): number;
  /** What a new node is held to, if the pod allows: each choice is tried before the next. */
  choicesOf(template: NodeTemplate): readonly (readonly Host[])[];
}

interface PackerOptions {
  readonly thrift?: Thrift;
  readonly addsNodes?: boolean;
  readonly usesOldNodes?: boolean;
}

/** First fit: a pod takes a node that is there before a pool adds one. */
export class Packer {
  private readonly demandOn: (supplier: Supplier) => number;
  /** Where in each list of nodes a pod last found room. Those before it are likely to be full. */
  private readonly cursors = new WeakMap<readonly Host[], number>();
  private readonly freeRoom: Readonly<Record<Bound, FreeRoom>>;
  /** How large the new nodes are taken to be, for the group that is being placed. */
  private bound: Bound = 'lower';

  constructor(
    private readonly packing: Packing,
    private readonly options: PackerOptions = {},
  ) {
    this.demandOn = demandPerNode(packing.scenario);
    this.freeRoom = {
      lower: new FreeRoom(packing, 'lower'),
      upper: new FreeRoom(packing, 'upper'),
    };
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
    const { thrift } = this.options;
    const ranked = thrift
      ? sortBy(leastWantedFirst, (template) => thrift.rankOf(template, group))
      : leastWantedFirst;
    const inOrder = sortBy(ranked, ({ headroom }) => -(headroom.pool.weight ?? 0));
    // A pool that leaves something open comes last, so that a sure answer is given if there is one.
    const isSure = (template: NodeTemplate): boolean =>
      scenario.doubtsOn(template, group).length === 0;
    const tiers = templates.length > 1 ? groupBy(inOrder, isSure) : new Map([[true, inOrder]]);
    this.bound = 'lower';
    this.placeOnFavoured(group, oldNodes, tiers.get(true) ?? []);
    this.placeOn(group, oldNodes, tiers.get(true) ?? []);
    if (tiers.has(false)) this.placeOn(group, oldNodes, inOrder);
    // Only what has no sure place counts on the upper bound of a size, and so carries a doubt.
    if (!this.wantsMore(group) || !templates.some(varies)) return;
    this.bound = 'upper';
    this.placeOn(group, oldNodes, inOrder);
  }

  private placeOnFavoured(
    group: PodGroup,
    oldNodes: readonly (readonly Host[])[],
    templates: readonly NodeTemplate[],
  ): void {
    const { thrift } = this.options;
    if (!thrift) return;
    const { base } = this.packing.snapshot;
    const nodes = oldNodes.filter(([first]) => thrift.isFavoured(base.poolOf(first), group));
    const ofPools = templates.filter(({ headroom }) => thrift.isFavoured(headroom.pool, group));
    const isSome = nodes.length + ofPools.length < oldNodes.length + templates.length;
    if (isSome) this.placeOn(group, nodes, ofPools);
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
    if (!this.wantsMore(group)) return 0;
    const room = this.freeRoom[this.bound].of(nodes, group.footprint);
    // Going back to the first node fills the gaps, but a spread would do so for each of its pods.
    const fillsGaps = this.options.thrift !== undefined && !isOrderSensitive(group.pod);
    const start = fillsGaps ? 0 : (this.cursors.get(nodes) ?? 0);
    let bound = 0;
    for (let step = 0; step < nodes.length; step++) {
      const index = (start + step) % nodes.length;
      if (!room.mayFitOn(index)) continue;
      const count = this.fill(group, nodes[index]);
      if (count > 0) this.cursors.set(nodes, index);
      bound += count;
      if (!this.wantsMore(group)) break;
      room.measure(index);
    }
    return bound;
  }

  private addNodeFor(group: PodGroup, templates: readonly NodeTemplate[]): boolean {
    const { packing } = this;
    if (this.options.addsNodes === false || packing.newNodes.size >= MOST_NEW_NODES) return false;
    for (const template of templates) {
      for (const shapes of this.options.thrift?.choicesOf(template) ?? [template.shapes]) {
        const newNode = packing.nextNode(template, group, this.bound, shapes);
        if (!newNode) continue;
        packing.add(newNode);
        return this.fill(group, newNode.node) > 0;
      }
    }
    return false;
  }

  private fill(group: PodGroup, node: Host): number {
    const { packing } = this;
    let bound = 0;
    while (this.wantsMore(group)) {
      const room = Math.min(packing.roomOn(group, node, this.bound), packing.pendingOf(group));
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
    const hasLowerBound = this.bound === 'lower' && node.open?.machines !== undefined;
    if (hasLowerBound || allocatableOf(node, 'pods') !== undefined) return Infinity;
    const pods = this.packing.snapshot.loadOf(node).used.get('pods') ?? 0n;
    return Math.max(KUBELET_DEFAULT_PODS - Number(pods / ONE), 0);
  }

  private wantsMore(group: PodGroup): boolean {
    return this.packing.pendingOf(group) > 0 && this.packing.bindings.length < MOST_BINDINGS;
  }
}
