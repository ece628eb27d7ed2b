import { compareText, groupBy, sortBy } from '../../model/collections';
import { someOf } from '../../model/text';

/** So many nodes of one machine type. */
export interface MachineCount {
  /** The machine type. */
  readonly type: string;

  /** How many nodes. */
  readonly nodes: number;
}

/** The commonest type first. Nodes of no known type are left out. */
export function machineCounts(nodes: readonly { readonly type?: string }[]): MachineCount[] {
  const types = nodes.flatMap(({ type }) => type ?? []).sort(compareText);
  const counts = [...groupBy(types, (type) => type)].map(([type, { length }]) => ({
    type,
    nodes: length,
  }));
  return sortBy(counts, (each) => -each.nodes);
}

/** `3 m6i.large and 1 m6i.xlarge`. */
export function describeMachines(counts: readonly MachineCount[]): string {
  return someOf(counts.map(({ type, nodes }) => `${nodes} ${type}`));
}
