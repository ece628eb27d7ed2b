/** Pods and nodes as plain numbers, on which a search can try millions of moves. */

/** Alike pods that need nothing of a node but its room. */
export interface Item {
  /** By resource, as a share of the largest node. */
  readonly size: readonly number[];
  /** The sum of those. */
  readonly bulk: number;
  /** By `Bin.kind`, whether such a node would take them. */
  readonly suits: readonly boolean[];
  /** Keeps them from being pushed out. It grows each time that one finds no room. */
  penalty: number;
}

/** A node. */
export interface Bin {
  readonly kind: number;
  /** By resource, what is left beside the pods that it has. */
  readonly free: number[];
  /** One entry for each pod that may be moved. */
  pods: Item[];
}

/** Shares do not add up exactly. The scheduler's filters have the last word on any packing. */
export const SLACK = 1e-11;

export function fitsIn({ size, suits }: Item, { kind, free }: Bin): boolean {
  for (let resource = 0; resource < size.length; resource++) {
    if (size[resource] > free[resource] + SLACK) return false;
  }
  return suits[kind];
}

export function put(item: Item, bin: Bin): void {
  bin.pods.push(item);
  item.size.forEach((amount, resource) => (bin.free[resource] -= amount));
}

export function take(item: Item, bin: Bin): void {
  bin.pods.splice(bin.pods.lastIndexOf(item), 1);
  item.size.forEach((amount, resource) => (bin.free[resource] += amount));
}

/** Takes all its pods, and returns them. */
export function empty(bin: Bin): Item[] {
  const pods = [...bin.pods].reverse();
  for (const item of pods) take(item, bin);
  return pods;
}

export function bulkOf({ bulk }: Item): number {
  return bulk;
}

/** Gives a function that puts the pods of these bins back as they are now. */
export function saved(bins: readonly Bin[]): () => void {
  const copies = bins.map(({ free, pods }) => ({ free: [...free], pods: [...pods] }));
  return () => bins.forEach((bin, index) => Object.assign(bin, copies[index]));
}
