/** The pools that a cluster is left with, once a change to their declarations has run its course. */
import { groupNodes, withFutureNodes } from '../model/node-groups';
import { isKarpenterPool, nodesOf, Pool } from '../model/pool';
import { nodeDifferences } from '../model/pool-differences';
import { View } from '../model/view';
import { KARPENTER_POOL_LABEL } from '../model/well-known';
import { LeavingPool } from '../rules/stranded-workload';

export interface PoolChange {
  readonly leaving: readonly LeavingPool[];
  readonly poolsAfter: readonly Pool[];
}

export function poolChange(base: View, current: View): PoolChange {
  const declared = current.declaredPools.filter(({ isStored }) => !isStored);
  const leaving = base.pools.flatMap((pool): LeavingPool[] => {
    // To stop describing a pool that is made elsewhere takes no node away.
    if (!pool.declared || pool.declared.external || pool.isStored) return [];
    const successor = declared.find((each) => isSamePool(each, pool));
    const fate = fateOf(pool, successor);
    return fate ? [{ pool, fate }] : [];
  });

  const lostNodes = new Set(leaving.flatMap(({ pool }) => nodesOf(pool).map(({ name }) => name)));
  const nodes = [...current.inventory.nodes.values()].filter(({ name }) => !lostNodes.has(name));
  // The cluster still has the NodePool of a pool that the input has dropped.
  const kept = current.declaredPools.filter(
    (each) => !each.isStored || !leaving.some(({ pool }) => isSamePool(each, pool)),
  );
  return { leaving, poolsAfter: withFutureNodes(groupNodes(nodes, kept), kept) };
}

/** Undefined for a pool whose nodes stay. */
function fateOf(pool: Pool, successor: Pool | undefined): LeavingPool['fate'] | undefined {
  if (!successor) return 'removed';
  if (successor.declared!.maxNodes === 0) return 'wound down';
  const isReplaced = nodeDifferences(pool.declared!, successor.declared!).length > 0;
  return isReplaced ? 'changed' : undefined;
}

function isSamePool(a: Pool, b: Pool): boolean {
  const nodePoolOf = ({ declared }: Pool): string => declared!.labels[KARPENTER_POOL_LABEL];
  if (isKarpenterPool(a) || isKarpenterPool(b)) return nodePoolOf(a) === nodePoolOf(b);
  return a.name === b.name;
}
