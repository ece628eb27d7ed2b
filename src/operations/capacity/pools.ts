import { NodesToAdd, PoolCapacity } from './types';
import { compareText, groupBy, sumBy } from '../../model/collections';
import { nodesOf, Pool } from '../../model/pool';
import { HOURS_IN_MONTH, Prices } from '../../model/prices';
import { count } from '../../model/text';
import { Layout, machineCounts, PackedNode } from '../../simulation/sizing/layout';
import { Sizing } from '../../simulation/sizing/size';
import { scarcest, usageOf } from '../../simulation/sizing/usage';

export function poolCapacity(pool: Pool, { layout, least }: Sizing, prices?: Prices): PoolCapacity {
  const nodes = layout.nodesOf(pool);
  const usage = usageOf(nodes);
  const { seesNodes } = layout.packing.snapshot.base.inventory;
  return {
    name: pool.name,
    leastNodes: least.get(pool)!,
    nodes: nodes.length,
    maxNodes: pool.declared && pool.maxNodes,
    currentNodes: seesNodes ? nodesOf(pool).length : undefined,
    machines: machineCounts(nodes),
    bindingResource: scarcest(usage)?.resource,
    usage: usage.map(({ resource, used, daemonSets, reserved }) => ({
      resource,
      used: rounded(used, 3),
      daemonSets: rounded(daemonSets, 3),
      reserved: rounded(reserved, 3),
    })),
    monthlyCost: prices && totalCost(nodes),
  };
}

/** For a month. Undefined when some node has no price. */
export function totalCost(nodes: readonly PackedNode[]): number | undefined {
  if (nodes.some(({ price }) => price === undefined)) return undefined;
  return rounded(sumBy(nodes, ({ price }) => price!) * HOURS_IN_MONTH, 2);
}

/** By pool, and by zone where the pods need one. */
export function nodesToAdd({ nodes }: Layout): NodesToAdd[] {
  const added = groupBy(
    nodes.filter(({ isNew }) => isNew),
    ({ pool, zone = '' }) => `${pool.name} ${zone}`,
  );
  return [...added]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, alike]) => ({ pool: alike[0].pool.name, nodes: alike.length, zone: alike[0].zone }));
}

/** `3 nodes to gpu in zone-a`. */
export function describeNodesToAdd({ pool, nodes, zone }: NodesToAdd): string {
  return `${count(nodes, 'node')} to ${pool} in ${zone ?? 'any zone'}`;
}

function rounded(amount: number, decimals: number): number {
  return Number(amount.toFixed(decimals));
}
