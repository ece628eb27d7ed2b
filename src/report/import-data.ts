/** What `import` found, for `-o json` and `-o yaml`. A field is named as the pool's prop is. */
import { partialJson } from './partial';
import { formatQuantity } from '../model/quantity';
import { Gap } from '../model/view';
import { ImportedCluster } from '../operations/import/import';
import { ImportedPool } from '../operations/import/imported-pool';

export function importData(cluster: ImportedCluster, missing: readonly Gap[]): object {
  return { ...cluster, pools: cluster.pools.map(poolData), ...partialJson(missing) };
}

function poolData({ karpenter, remarks, ...pool }: ImportedPool): object {
  // The pool's own labels and remarks say these already.
  const { labels, leftOut, platform, ...ofNodePool } = karpenter ?? {};
  const amounts = [...pool.allocatable].map(([name, amount]) => [
    name,
    formatQuantity(name, amount),
  ]);
  return {
    ...pool,
    ...ofNodePool,
    selector: Object.fromEntries(pool.selector),
    labels: Object.fromEntries(pool.labels),
    allocatable: Object.fromEntries(amounts),
    remarks,
  };
}
