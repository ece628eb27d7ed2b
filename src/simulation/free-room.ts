import { Packing } from './packing';
import { getOrCreate, maxOf, memoized } from '../model/collections';
import { Host } from '../model/host';
import { Bound } from '../model/machine';
import { freeIn, Load, resourcesOf, sizesOf } from '../scheduling/load';

/** One list of nodes, as pods of one size meet it. */
export interface RoomInList {
  /** False only if the node at this index has no room for such a pod. */
  mayFitOn(index: number): boolean;
  /** Call it for a node that has turned such a pod away. */
  measure(index: number): void;
}

/**
 * The most that each node of a list has free, as plain numbers, so that a full node costs a sweep
 * one comparison. A packing only adds pods, and a list only grows at its end, so an old figure is
 * never too low.
 */
export class FreeRoom {
  private readonly columnsOf = memoized((_: readonly Host[]) => new Map<string, number[]>());

  constructor(
    private readonly packing: Packing,
    private readonly bound: Bound,
  ) {}

  public of(nodes: readonly Host[], footprint: Load): RoomInList {
    const columns = this.columnsOf(nodes);
    const needs = [...footprint.used].map(([resource, amount]) => {
      const free = getOrCreate(columns, resource, (): number[] => []);
      while (free.length < nodes.length) free.push(Infinity);
      return { resource, amount: Number(amount), free };
    });
    return {
      mayFitOn: (index) => {
        for (const { amount, free } of needs) if (free[index] < amount) return false;
        return true;
      },
      measure: (index) => {
        const mostFree = this.mostFreeOn(nodes[index], footprint);
        for (const { resource, free } of needs) free[index] = mostFree(resource);
      },
    };
  }

  private mostFreeOn(node: Host, footprint: Load): (resource: string) => number {
    const { newNodes, snapshot } = this.packing;
    const load = snapshot.loadOf(node);
    const newNode = newNodes.get(node.name);
    const allowance = { bound: this.bound };
    const sizes = newNode
      ? newNode.sizesHolding(allowance, [], resourcesOf(footprint, load))
      : sizesOf(node, [], allowance);
    return (resource) => maxOf(sizes, (sized) => Number(freeIn(sized, load, resource) ?? Infinity));
  }
}
