import { Packing } from './packing';
import { memoized } from '../model/collections';
import { modelText } from '../model/demands';
import { Host } from '../model/host';
import { Bound } from '../model/machine';
import { Load, roomFor } from '../scheduling/load';

const sizeKey = memoized((footprint: Load) => modelText(footprint));

/**
 * How many nodes at the start of a list have no room for pods of one size. A packing only adds
 * pods, and a list only grows at its end, so the next group of that size can skip them.
 */
export class FullNodes {
  private readonly counts = new WeakMap<readonly Host[], Map<string, number>>();

  constructor(
    private readonly packing: Packing,
    private readonly bound: Bound,
  ) {}

  public countIn(nodes: readonly Host[], footprint: Load): number {
    return this.counts.get(nodes)?.get(sizeKey(footprint)) ?? 0;
  }

  public recount(nodes: readonly Host[], footprint: Load): void {
    let count = this.countIn(nodes, footprint);
    while (count < nodes.length && this.isFull(nodes[count], footprint)) count++;
    const bySize = this.counts.get(nodes) ?? new Map<string, number>();
    this.counts.set(nodes, bySize.set(sizeKey(footprint), count));
  }

  private isFull(node: Host, footprint: Load): boolean {
    const { newNodes, snapshot } = this.packing;
    const shapes = newNodes.get(node.name)?.shapes ?? [node];
    const load = snapshot.loadOf(node);
    return shapes.every(
      (shape) => roomFor(footprint, shape, load, { bound: this.bound }).pods === 0,
    );
  }
}
