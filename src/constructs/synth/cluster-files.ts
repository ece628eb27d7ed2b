import { declaredPools, settingsOf } from './declarations';
import { formatPoolsFile, POOLS_FILE_NAME } from '../../model/pools-file';
import { ClusterRecord } from '../records';

/** What goes in a cluster's `poolsOutdir`, by file name. */
export function clusterFiles(cluster: ClusterRecord): Record<string, string> {
  return {
    ...Object.fromEntries(cluster.pools.flatMap((pool) => Object.entries(pool.files))),
    [POOLS_FILE_NAME]: formatPoolsFile({
      cluster: cluster.name,
      settings: settingsOf(cluster),
      pools: declaredPools(cluster),
    }),
  };
}
