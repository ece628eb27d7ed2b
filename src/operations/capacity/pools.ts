import { NodesToAdd, PoolCapacity } from './types';
import { compareNames, groupBy, sumBy, unique } from '../../model/collections';
import { nodesOf, Pool } from '../../model/pool';
import { HOURS_IN_MONTH, Prices } from '../../model/prices';
import { count } from '../../model/text';
import { LABEL } from '../../model/well-known';
import { NewNode } from '../../simulation/new-node';
import { Packing } from '../../simulation/packing';
import { PackedNode } from '../../simulation/sizing/layout';
import { onlyValueOf } from '../../simulation/sizing/machine-choice';
import { machineCounts } from '../../simulation/sizing/machine-count';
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
export function nodesToAdd({ newNodes }: Packing): NodesToAdd[] {
  const places = [...newNodes.values()].map((newNode) => ({
    pool: newNode.template.headroom.pool.name,
    zone: zoneOf(newNode),
  }));
  return [...groupBy(places, ({ pool, zone = '' }) => `${pool} ${zone}`)]
    .sort(([a], [b]) => compareNames(a, b))
    .map(([, alike]) => ({ ...alike[0], nodes: alike.length }));
}

/** Undefined when any of its pool's zones would do. */
function zoneOf({ shapes }: NewNode): string | undefined {
  const zones = unique(shapes.map((shape) => onlyValueOf(LABEL.zone, shape)));
  return zones.length === 1 ? zones[0] : undefined;
}

/** `3 nodes to gpu in zone eu-west-1a`. */
export function describeNodesToAdd({ pool, nodes, zone }: NodesToAdd, lostZone?: string): string {
  const anywhere = lostZone === undefined ? 'any zone' : `any zone but ${lostZone}`;
  return `${count(nodes, 'node')} to ${pool} in ${zone ? `zone ${zone}` : anywhere}`;
}

function rounded(amount: number, decimals: number): number {
  return Number(amount.toFixed(decimals));
}
