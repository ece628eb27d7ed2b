import { declaredPools, settingsOf } from './declarations';
import { formatPoolsFile, POOLS_FILE_NAME } from '../../model/pools-file';
import { ClusterRecord } from '../records';

/** What goes in a cluster's `poolsOutdir`, by file name. */
export function clusterFiles(cluster: ClusterRecord): Record<string, string> {
  const configs = cluster.pools.flatMap((pool) => Object.entries(pool.files));
  const poolsFile = formatPoolsFile({
    cluster: cluster.name,
    settings: settingsOf(cluster),
    pools: declaredPools(cluster),
  });
  return { ...Object.fromEntries(configs), [POOLS_FILE_NAME]: poolsFile };
}
