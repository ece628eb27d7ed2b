import { FullNodes } from './full-nodes';
import { NodeTemplate, varies } from './node-template';
import { Packing } from './packing';
import { demandPerNode } from './packing-order';
import { isOrderSensitive, PodGroup } from './pod-group';
import { Supplier } from './scenario';
import { groupBy, sortBy, sumBy } from '../model/collections';
import { Host } from '../model/host';
import { Bound } from '../model/machine';
import { ONE } from '../model/quantity';
import { allocatableOf } from '../scheduling/load';

/** Ten times the nodes, and all the pods, of the largest cluster that Kubernetes supports. */
const MOST_NEW_NODES = 50_000;
const MOST_BINDINGS = 150_000;

/** The kubelet's default, for a pool that does not say how many pods its nodes take. */
const USUAL_MAX_PODS = 110;

interface PackerOptions {
  readonly addsNodes?: boolean;
  readonly usesOldNodes?: boolean;
}

/** First fit: a pod takes a node that is there before a pool adds one. */
export class Packer {
  private readonly demandOn: (supplier: Supplier) => number;
  /** Where in each list of nodes a pod last found room. Those before it are likely to be full. */
  private readonly cursors = new WeakMap<readonly Host[], number>();
  private readonly fullNodes: Readonly<Record<Bound, FullNodes>>;
  /** How large the new nodes are taken to be, for the group that is being placed. */
  private bound: Bound = 'lower';

  constructor(
    private readonly packing: Packing,
    private readonly options: PackerOptions = {},
  ) {
    this.demandOn = demandPerNode(packing.scenario);
    this.fullNodes = {
      lower: new FullNodes(packing, 'lower'),
      upper: new FullNodes(packing, 'upper'),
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
    const inOrder = sortBy(leastWantedFirst, ({ headroom }) => -(headroom.pool.weight ?? 0));
    // A pool that leaves something open comes last, so that a sure answer is given if there is one.
    const isSure = (template: NodeTemplate): boolean =>
      scenario.doubtsOn(template, group).length === 0;
    const tiers = templates.length > 1 ? groupBy(inOrder, isSure) : new Map([[true, inOrder]]);
    this.bound = 'lower';
    this.placeOn(group, oldNodes, tiers.get(true) ?? []);
    if (tiers.has(false)) this.placeOn(group, oldNodes, inOrder);
    // Only what has no sure place counts on the upper bound of a size, and so carries a doubt.
    if (!this.wantsMore(group) || !templates.some(varies)) return;
    this.bound = 'upper';
    this.placeOn(group, oldNodes, inOrder);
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
    const full = this.fullNodes[this.bound].countIn(nodes, group.footprint);
    const rest = nodes.length - full;
    const start = Math.max((this.cursors.get(nodes) ?? 0) - full, 0);
    let bound = 0;
    for (let step = 0; step < rest && this.wantsMore(group); step++) {
      const index = full + ((start + step) % rest);
      const count = this.fill(group, nodes[index]);
      if (count > 0) this.cursors.set(nodes, index);
      bound += count;
    }
    if (rest > 0 && this.wantsMore(group)) {
      this.fullNodes[this.bound].recount(nodes, group.footprint);
    }
    return bound;
  }

  private addNodeFor(group: PodGroup, templates: readonly NodeTemplate[]): boolean {
    const { packing } = this;
    if (this.options.addsNodes === false || packing.newNodes.size >= MOST_NEW_NODES) return false;
    for (const template of templates) {
      const newNode = packing.nextNode(template, group, this.bound);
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
    return Math.max(USUAL_MAX_PODS - Number(pods / ONE), 0);
  }

  private wantsMore(group: PodGroup): boolean {
    return this.packing.pendingOf(group) > 0 && this.packing.bindings.length < MOST_BINDINGS;
  }
}
