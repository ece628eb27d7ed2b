import { NewNode } from './new-node';
import { Headroom, NodeTemplate, varies } from './node-template';
import { hasPodRules, PodGroup } from './pod-group';
import { Scenario } from './scenario';
import { Snapshot } from './snapshot';
import { Spending } from './spending';
import { append, groupBy, sumBy, unique } from '../model/collections';
import { Host } from '../model/host';
import { Bound } from '../model/machine';
import { nodesOf, Pool } from '../model/pool';
import { AT_LEAST, roomFor } from '../scheduling/load';
import { Doubt } from '../scheduling/reason';

/** So many pods of a group, on one node. */
export interface Binding {
  readonly group: PodGroup;
  readonly node: Host;
  readonly count: number;
  /** Present when they fit a new node only above the lower bound of its size. */
  readonly doubts?: readonly Doubt[];
}

/** Pods on nodes, in an order in which each passed the scheduler's filters. */
export class Packing {
  public readonly snapshot: Snapshot;
  public readonly bindings: Binding[];
  /** The nodes that pools have added, by name. */
  public readonly newNodes: Map<string, NewNode>;
  public readonly spending: Spending;
  private readonly nodesByTemplate: Map<NodeTemplate, Host[]>;
  private readonly added: Map<Headroom, number>;
  private readonly placed: Map<PodGroup, number>;

  /** @param parent a packing to go on from, which stays as it is */
  constructor(
    public readonly scenario: Scenario,
    parent?: Packing,
  ) {
    this.snapshot = (parent ?? scenario).snapshot.fork();
    this.bindings = [...(parent?.bindings ?? [])];
    this.newNodes = new Map(parent?.newNodes);
    this.nodesByTemplate = new Map();
    for (const { template, node } of this.newNodes.values()) {
      append(this.nodesByTemplate, template, node);
    }
    this.spending = new Spending(scenario, parent?.spending);
    this.added = new Map(parent?.added);
    this.placed = new Map(parent?.placed);
  }

  public fork(): Packing {
    return new Packing(this.scenario, this);
  }

  /** How many pods of a group have no node. */
  public pendingOf(group: PodGroup): number {
    return group.count - (this.placed.get(group) ?? 0);
  }

  public get pendingGroups(): PodGroup[] {
    return this.scenario.groups.filter((group) => this.pendingOf(group) > 0);
  }

  public get pendingCount(): number {
    return sumBy(this.scenario.groups, (group) => this.pendingOf(group));
  }

  /** How many pods have room only above the lower bound of a node's size. */
  public get doubtfulCount(): number {
    return sumBy(this.bindings, ({ doubts, count }) => (doubts ? count : 0));
  }

  /** The groups that have such pods. */
  public get doubtfulGroups(): PodGroup[] {
    return unique(this.bindings.flatMap(({ doubts, group }) => (doubts ? group : [])));
  }

  /** Those with a pod that is Pending, or whose room is doubtful. */
  public get unsureGroups(): PodGroup[] {
    return [...this.pendingGroups, ...this.doubtfulGroups];
  }

  /** The nodes that have been added from a template. The list grows as more are. */
  public nodesFrom(template: NodeTemplate): readonly Host[] {
    return this.nodesByTemplate.get(template) ?? [];
  }

  /** How many nodes a pool has, with those that it has added. */
  public sizeOf(pool: Pool): number {
    const added = sumBy(this.added, ([headroom, nodes]) => (headroom.pool === pool ? nodes : 0));
    return nodesOf(pool).length + added;
  }

  /** What the new nodes that each group was put on leave open about it. */
  public doubts(): Map<PodGroup, Doubt[]> {
    const doubts = new Map<PodGroup, Doubt[]>();
    for (const [group, bindings] of groupBy(this.bindings, (binding) => binding.group)) {
      const newNodes = bindings.flatMap(({ node }) => this.newNodes.get(node.name) ?? []);
      const templatesOf = (some: readonly NewNode[]): NodeTemplate[] =>
        unique(some.map(({ template }) => template));
      const crowded = templatesOf(newNodes.filter((newNode) => !newNode.withDoubtfulAgents()));
      const agents = crowded.flatMap((template) => template.agents.doubtful);
      const alone = templatesOf(newNodes).flatMap((each) => this.scenario.doubtsOn(each, group));
      const together = bindings.find((binding) => binding.doubts)?.doubts ?? [];
      doubts.set(group, [
        ...alone,
        ...(alone.some(isAboutSize) ? [] : together),
        ...agents.map(({ workload }): Doubt => ({ kind: 'agent', name: workload.path })),
      ]);
    }
    return doubts;
  }

  /**
   * How many pods of a group can be bound to a node in one step.
   * @param node one of the group's feasible nodes, or one from its templates
   */
  public roomOn(group: PodGroup, node: Host, bound: Bound = 'upper'): number {
    const newNode = this.newNodes.get(node.name);
    const room = newNode
      ? newNode.roomFor(group, this.spending.allowanceFor(newNode, bound))
      : roomFor(group.footprint, node, this.snapshot.loadOf(node));
    if (!room?.pods || this.snapshot.neighbourReasons(group, node).length > 0) return 0;
    // Each such pod may change the answer for the next.
    return hasPodRules(group.pod) ? 1 : room.pods;
  }

  /** @param count at most the group's `roomOn` the node */
  public bind(group: PodGroup, node: Host, count: number): void {
    const newNode = this.newNodes.get(node.name);
    const doubts = newNode && this.doubtsAbout(group, newNode, count);
    const narrowed = newNode?.tryAdd(group, count);
    if (narrowed instanceof NewNode) {
      this.newNodes.set(node.name, narrowed);
      this.spending.charge(narrowed);
    }
    this.snapshot.bind(group, group.name, node, count);
    this.bindings.push({ group, node, count, doubts });
    this.placed.set(group, (this.placed.get(group) ?? 0) + count);
  }

  /** The next node of one of a group's templates, if its pool may add it and the group may use it. */
  public nextNode(
    template: NodeTemplate,
    group: PodGroup,
    bound: Bound = 'upper',
    shapes: readonly Host[] = template.shapes,
  ): NewNode | undefined {
    const { headroom } = template;
    if ((this.added.get(headroom) ?? 0) >= this.scenario.nodesLeft(headroom)) return undefined;
    const newNode = this.newNodeFrom(template, shapes);
    if (varies(template) && this.roomOnNew(group, newNode, bound) === 0) return undefined;
    return newNode.neighbourReasons(group, this.snapshot).length === 0 ? newNode : undefined;
  }

  /** A node with a name that none has yet. */
  public newNodeFrom(template: NodeTemplate, shapes?: readonly Host[]): NewNode {
    const name = `${template.headroom.pool.name}#${this.newNodes.size + 1}`;
    return NewNode.from(template, name, shapes);
  }

  public add(newNode: NewNode): void {
    const { template, node } = newNode;
    newNode.join(this.snapshot);
    this.newNodes.set(node.name, newNode);
    this.spending.charge(newNode);
    append(this.nodesByTemplate, template, node);
    this.added.set(template.headroom, (this.added.get(template.headroom) ?? 0) + 1);
  }

  /** Whether one more pod would find a node, beside all that have been placed. */
  public hasRoomFor(group: PodGroup, bound: Bound = 'upper'): boolean {
    const { nodes, templates } = this.scenario.feasibleNodes(group);
    const takesIt = (node: Host): boolean => this.roomOn(group, node, bound) > 0;
    if (templates.some((template) => this.nextNode(template, group, bound))) return true;
    return (
      nodes.some(takesIt) || templates.some((template) => this.nodesFrom(template).some(takesIt))
    );
  }

  private roomOnNew(group: PodGroup, newNode: NewNode, bound: Bound): number {
    return newNode.roomFor(group, this.spending.allowanceFor(newNode, bound))?.pods ?? 0;
  }

  private doubtsAbout(group: PodGroup, newNode: NewNode, count: number): Doubt[] | undefined {
    const isSure = !varies(newNode.template) || this.roomOnNew(group, newNode, 'lower') >= count;
    if (isSure) return undefined;
    const doubts = newNode.doubtsAbout(group, count).filter(({ kind }) => kind !== 'pod-affinity');
    const fitsMachine = (newNode.roomFor(group, AT_LEAST)?.pods ?? 0) >= count;
    return fitsMachine ? [{ kind: 'limits' }] : doubts;
  }
}

function isAboutSize({ kind }: Doubt): boolean {
  return kind === 'resource';
}
