/** Questions about a pool's nodes that several rules ask. */
import { append } from '../../model/collections';
import { Host } from '../../model/host';
import { Pool } from '../../model/pool';
import { Taint, taintSlot } from '../../model/taint';

export interface TaintedNodes {
  /** As the first of the nodes has it. The others may have another value. */
  readonly taint: Taint;
  readonly nodes: readonly Host[];
}

/** The nodes of a pool that have each taint, by the taint's key and effect. */
export function nodesByTaint(
  pool: Pool,
  taintsOf: (node: Host) => readonly Taint[],
): TaintedNodes[] {
  const bySlot = new Map<string, { taint: Taint; node: Host }[]>();
  for (const node of pool.hosts) {
    for (const taint of taintsOf(node)) append(bySlot, taintSlot(taint), { taint, node });
  }
  return [...bySlot.values()].map((all) => ({
    taint: all[0].taint,
    nodes: all.map(({ node }) => node),
  }));
}

export function nodesByLabelKey(pool: Pool): Map<string, Host[]> {
  const byKey = new Map<string, Host[]>();
  for (const node of pool.hosts) {
    for (const key of node.labels.keys()) append(byKey, key, node);
  }
  return byKey;
}

export function declaresLabel({ declared }: Pool, key: string): boolean {
  if (!declared) return false;
  return (
    Object.hasOwn(declared.labels, key) ||
    declared.requirements.some((requirement) => requirement.key === key)
  );
}
