/** The pools that a cluster is left with, once a change to their declarations has run its course. */
import { nodesRuledOut } from './narrowed-pool';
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
    const loss = lossOf(pool, successor, current);
    return loss ? [loss] : [];
  });

  const lostNodes = new Set(leaving.flatMap(({ lost }) => lost.map(({ name }) => name)));
  const nodes = [...current.inventory.nodes.values()].filter(({ name }) => !lostNodes.has(name));
  // The cluster still has the NodePool of a pool that the input has dropped.
  const kept = current.declaredPools.filter(
    (each) => !each.isStored || !leaving.some(({ pool }) => isSamePool(each, pool)),
  );
  return { leaving, poolsAfter: withFutureNodes(groupNodes(nodes, kept), kept) };
}

/** Undefined for a pool that can still run all that it could. */
function lossOf(pool: Pool, successor: Pool | undefined, current: View): LeavingPool | undefined {
  const nodes = nodesOf(pool);
  if (!successor) return { pool, fate: 'removed', lost: nodes };
  const [before, after] = [pool.declared!, successor.declared!];
  if (after.maxNodes === 0) return { pool, fate: 'wound down', lost: nodes };
  const isReplaced = nodeDifferences(before, after).length > 0;
  // A NodePool shows overrides that `pools.json` does not, so like is compared with like.
  const inFile = current.poolsFile?.pools.find(({ name }) => name === after.name);
  const alike = before.nodePoolSpec ? after : (inFile ?? after);
  const lost = isReplaced ? nodes : nodesRuledOut(before, alike, nodes);
  return lost && { pool, fate: 'changed', lost };
}

function isSamePool(a: Pool, b: Pool): boolean {
  const nodePoolOf = ({ declared }: Pool): string => declared!.labels[KARPENTER_POOL_LABEL];
  if (isKarpenterPool(a) || isKarpenterPool(b)) return nodePoolOf(a) === nodePoolOf(b);
  return a.name === b.name;
}
