import { withNodePool } from '../model/emitted-pool';
import { isKarpenterPool, Pool, poolOf } from '../model/pool';
import { KARPENTER_POOL_LABEL } from '../model/well-known';

/**
 * The pools of `pools.json`, and the Karpenter NodePools that are none of them. As at synth, a pool
 * is judged by the NodePool that is about to be applied for it. One that a cluster has stored does
 * not replace the declaration.
 */
export function mergePools(
  own: readonly Pool[],
  nodePools: readonly Pool[],
  manifests: ReadonlySet<Pool>,
): Pool[] {
  const nodePoolOf = ({ name, declared }: Pool): Pool | undefined =>
    nodePools.find((each) => each.name === declared!.labels[KARPENTER_POOL_LABEL]) ??
    nodePools.find((each) => each.name === name);
  const asEmitted = (pool: Pool): Pool => {
    const nodePool = nodePoolOf(pool);
    const isItsManifest =
      nodePool && manifests.has(nodePool) && isKarpenterPool(pool) && !pool.declared!.external;
    if (!isItsManifest) return pool;
    return { ...poolOf(withNodePool(pool.declared!, nodePool.declared!)), source: pool.source };
  };
  const names = new Set(own.flatMap((pool) => [pool.name, nodePoolOf(pool)?.name]));
  return [...own.map(asEmitted), ...nodePools.filter(({ name }) => !names.has(name))];
}
