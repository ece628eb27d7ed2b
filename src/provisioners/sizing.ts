import { ClusterNameOptions, ManagedPoolOptions, SizedPoolOptions } from './options';
import { Architecture, PoolSpec } from './pool-spec';
import { hasGpus } from './settings';
import { Fault } from '../model/problem';
import { tokenFault, unlessToken } from '../model/tokens';

/** A pool with the provisioner's defaults filled in. */
export interface SizedPool extends PoolSpec {
  readonly minNodes: number;
  readonly maxNodes: number;
}

/** `maxNodes` means something only when `sizeFaults` finds none. */
export function sized(pool: PoolSpec, options: ManagedPoolOptions & ClusterNameOptions): SizedPool {
  const maxNodes = pool.maxNodes ?? options.defaultMaxNodes ?? 0;
  const takesDefaultTypes =
    pool.instanceTypes.length === 0 && !hasGpus(pool) && pool.architecture === Architecture.AMD64;
  return {
    ...pool,
    clusterName: options.clusterName ?? pool.clusterName,
    minNodes:
      pool.minNodes ?? Math.min(options.defaultMinNodes ?? 0, unlessToken(maxNodes) ?? Infinity),
    maxNodes,
    instanceTypes: takesDefaultTypes ? (options.defaultInstanceTypes ?? []) : pool.instanceTypes,
  };
}

/** @param most the platform's limit on a pool's nodes */
export function* sizeFaults(
  platform: string,
  pool: PoolSpec,
  options: SizedPoolOptions,
  most: number = Infinity,
): Iterable<Fault> {
  const max = pool.maxNodes ?? options.defaultMaxNodes;
  const unknown = tokenFault(`on ${platform}, minNodes or maxNodes`, [pool.minNodes, max]);
  if (unknown) {
    yield unknown;
  } else if (max === undefined) {
    yield {
      message: `${platform} needs the pool's largest size`,
      fix: 'set maxNodes on the pool, or defaultMaxNodes on the provisioner',
    };
  } else if (max < 0 || max > most) {
    const range = most === Infinity ? 'at least 0' : `from 0 to ${most}`;
    yield {
      message: `maxNodes is ${max}, but on ${platform} it is ${range}`,
      fix: `make maxNodes ${range}`,
    };
  } else if (max < (pool.minNodes ?? 0)) {
    yield {
      message: `minNodes is ${pool.minNodes}, above the provisioner's defaultMaxNodes of ${max}`,
      fix: 'set maxNodes on the pool',
    };
  }
}
