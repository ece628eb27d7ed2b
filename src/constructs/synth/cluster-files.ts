import { declaredPool, settingsOf } from './declarations';
import { EmittedPool, emittedPools } from './emitted-pools';
import { Manifests } from './hooks';
import { nodeClassRecords } from './node-classes';
import { DeclaredPool } from '../../model/pool';
import { formatPoolsFile, POOLS_FILE_NAME } from '../../model/pools-file';
import { ClusterRecord, poolsOf } from '../records';

/** What goes in a cluster's `poolsOutdir`, by file name. */
export function clusterFiles(cluster: ClusterRecord, manifests: Manifests): Record<string, string> {
  const configs = poolsOf(cluster).flatMap((pool) => Object.entries(pool.files));
  const emitted = emittedPools(cluster, manifests);
  const hasTokens = emitted.some(({ pool }) => pool.deferred);
  const version = hasTokens ? 2 : formatVersionOf(cluster);
  const content = {
    cluster: cluster.name,
    settings: settingsOf(cluster),
    pools: version === 1 ? emitted.flatMap(inFirstVersion) : emitted.map(({ pool }) => pool),
    machineTypes: cluster.machineTypes,
  };
  return { ...Object.fromEntries(configs), [POOLS_FILE_NAME]: formatPoolsFile(content, version) };
}

/** The oldest that holds the app's props, so that an older command line reads it if it can. */
export function formatVersionOf(cluster: ClusterRecord): number {
  const needsSecond = Boolean(cluster.machineTypes?.length) || nodeClassRecords(cluster).length > 0;
  const ofPools = poolsOf(cluster).map(({ formatVersion = 1 }) => formatVersion);
  return Math.max(needsSecond ? 2 : 1, cluster.imported?.formatVersion ?? 1, ...ofPools);
}

/**
 * A pool keeps the form that its props give it, unless that would be wrong. A NodePool written by
 * hand is left to the manifests: version 1 would lose its limits, and yet take its place.
 */
function inFirstVersion({ pool, record, differsFromProps }: EmittedPool): DeclaredPool[] {
  if (!record) return [];
  return [withPodLimit(differsFromProps ? pool : declaredPool(record))];
}

/** Overrides can set a pod limit, which version 1 holds as an amount that a node offers. */
function withPodLimit(pool: DeclaredPool): DeclaredPool {
  if (pool.maxPods === undefined) return pool;
  return { ...pool, allocatable: { pods: String(pool.maxPods), ...pool.allocatable } };
}
