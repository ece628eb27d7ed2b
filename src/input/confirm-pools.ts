/** Holds the declared pools that no NodePool speaks for against what the cluster shows. */
import { Collector } from './collector';
import { Host } from '../model/host';
import { groupNodes } from '../model/node-groups';
import { isKarpenterPool, Pool, redeclared } from '../model/pool';
import { asItsNodes, nodeDifferences } from '../model/pool-differences';
import { count } from '../model/text';
import { KARPENTER_POOL_LABEL } from '../model/well-known';

export function confirmPools(collector: Collector, isLive: boolean): Pool[] {
  const { inventory, declaredPools, hasStoredNodePools } = collector;
  const hasNodePool = ({ declared }: Pool): boolean =>
    inventory.karpenterPools.has(declared!.labels[KARPENTER_POOL_LABEL]);
  const seesCluster = inventory.seesNodes || hasStoredNodePools;
  if (!seesCluster || declaredPools.every(hasNodePool)) return declaredPools;

  const groups = groupNodes(inventory.nodes.values(), declaredPools);
  const nodesByPool = new Map(groups.map(({ declared, hosts }) => [declared, hosts]));
  const listsNodePools = hasStoredNodePools || inventory.completeKinds.has('NodePool');
  const lacksKarpenter = isLive && !listsNodePools && !inventory.hiddenKinds.has('NodePool');
  return declaredPools.map((pool) => {
    if (hasNodePool(pool)) return pool;
    const nodes = nodesByPool.get(pool.declared);
    // Nodes on a cluster that serves no NodePools may come from an older Karpenter.
    const lacksNodePool = listsNodePools || (lacksKarpenter && !nodes);
    if (isKarpenterPool(pool) && lacksNodePool) {
      return absent(pool, 'the cluster has no NodePool for it');
    }
    if (nodes) return byNodes(pool, nodes);
    return inventory.seesNodes ? withoutNodes(pool) : pool;
  });
}

function byNodes(pool: Pool, nodes: readonly Host[]): Pool {
  const stated = pool.declared!;
  const actual = asItsNodes(stated, nodes);
  const differences = nodeDifferences(stated, actual);
  if (differences.length === 0) return pool;
  // The input's own config is yet to be applied, and Karpenter does not copy its nodes.
  const nodesDecide = stated.external && !isKarpenterPool(pool);
  return {
    ...(nodesDecide ? redeclared(pool, actual) : pool),
    mismatch: { kind: 'differs', from: 'nodes', stated, differences },
  };
}

function withoutNodes(pool: Pool): Pool {
  const { external, minNodes = 0 } = pool.declared!;
  if (!external) return pool;
  if (minNodes === 0 || isKarpenterPool(pool)) {
    return { ...pool, mismatch: { kind: 'unconfirmed' } };
  }
  return absent(
    pool,
    `the cluster has no node of it, where it should have ${count(minNodes, 'node')}`,
  );
}

function absent(pool: Pool, why: string): Pool {
  return { ...pool, mismatch: { kind: 'absent', why } };
}
