import { bulkOfSize, MachineChoice, typeOf } from './machine-choice';
import { groupBy, sortBy, sumBy } from '../../model/collections';
import { Host } from '../../model/host';
import { minNodesOf, nodesOf, Pool } from '../../model/pool';
import { AT_LEAST, Load, Sized } from '../../scheduling/load';
import { NewNode } from '../new-node';
import { Binding, Packing } from '../packing';

/** A node that a packing needs, as the machine that it would be. */
export interface PackedNode {
  readonly node: Host;
  readonly pool: Pool;
  readonly isNew: boolean;
  readonly sized: Sized;
  readonly bindings: readonly Binding[];
  /** Its pods and its DaemonSets. */
  readonly load: Load;
  /** The same, with room for the DaemonSets that only may run there. */
  readonly reserved: Load;
  readonly agents: Load;
  readonly type?: string;
  /** For an hour. */
  readonly price?: number;
}

/** A packing, with a machine for each node that holds a pod or that its pool keeps. */
export class Layout {
  public readonly nodes: readonly PackedNode[];
  private readonly byPool: ReadonlyMap<Pool, PackedNode[]>;
  private readonly bindings: ReadonlyMap<string, Binding[]>;

  constructor(
    public readonly packing: Packing,
    private readonly choice: MachineChoice,
  ) {
    this.bindings = groupBy(packing.bindings, ({ node }) => node.name);
    this.nodes = [
      ...packing.snapshot.base.pools.pools.flatMap((pool) => this.oldNodesOf(pool)),
      ...[...packing.newNodes.values()].map((newNode) => this.newNode(newNode)),
    ];
    this.byPool = groupBy(this.nodes, ({ pool }) => pool);
  }

  public nodesOf(pool: Pool): readonly PackedNode[] {
    return this.byPool.get(pool) ?? [];
  }

  /** Whether it holds more pods, or else holds them more surely, for less, or on fewer nodes. */
  public isBetterThan(other: Layout): boolean {
    const theirs = other.faults();
    const differences = this.faults().map((fault, index) => fault - theirs[index]);
    return (differences.find((difference) => Math.abs(difference) > 1e-9) ?? 0) < 0;
  }

  /** The worst first. */
  private faults(): number[] {
    const { packing, nodes } = this;
    return [
      packing.pendingCount,
      packing.doubtfulCount,
      this.choice.prices ? sumBy(nodes, ({ price }) => Number(price === undefined)) : 0,
      sumBy(nodes, ({ price }) => price ?? 0),
      packing.newNodes.size,
      nodes.length,
      sumBy(nodes, ({ sized }) => bulkOfSize(sized)),
    ];
  }

  private oldNodesOf(pool: Pool): PackedNode[] {
    const { snapshot, scenario } = this.packing;
    const isUsed = ({ name }: Host): boolean => this.bindings.has(name);
    const usedFirst = sortBy(nodesOf(pool), (node) => Number(!isUsed(node)));
    const needed = Math.max(usedFirst.filter(isUsed).length, minNodesOf(pool));
    return usedFirst.slice(0, needed).map((node) => ({
      ...this.describe(node, pool, { host: node, ...AT_LEAST }),
      isNew: false,
      reserved: snapshot.loadOf(node),
      agents: scenario.snapshot.loadOf(node),
    }));
  }

  private newNode(newNode: NewNode): PackedNode {
    const { node, template } = newNode;
    const { shapes, load } = newNode.withDoubtfulAgents() ?? newNode;
    const allowance = this.packing.spending.allowanceFor(newNode, 'lower');
    return {
      ...this.describe(node, template.headroom.pool, this.choice.sizeFor(shapes, load, allowance)),
      isNew: true,
      reserved: load,
      agents: template.agents.load,
    };
  }

  private describe(
    node: Host,
    pool: Pool,
    sized: Sized,
  ): Omit<PackedNode, 'isNew' | 'reserved' | 'agents'> {
    return {
      node,
      pool,
      sized,
      bindings: this.bindings.get(node.name) ?? [],
      load: this.packing.snapshot.loadOf(node),
      type: typeOf(sized),
      price: this.choice.priceOf(sized, pool.name),
    };
  }
}
