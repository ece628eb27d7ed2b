import { IConstruct } from 'constructs';
import { unique } from '../../model/collections';
import { refuse } from '../../model/problem';
import { Taint } from '../../model/taint';
import { listFrom, OptionKinds, taintsFrom } from '../arguments';
import { ClusterRecord, CoverDirective, PoolRecord, poolRecord } from '../records';

/** `AgentOptions` by shape, since the file that declares them imports this one. */
interface Reach {
  readonly tolerateEverything?: boolean;
  readonly excludePools?: readonly IConstruct[];
  readonly removesStartupTaints?: readonly Taint[];
}

export const AGENT_OPTIONS: OptionKinds<Reach> = {
  tolerateEverything: 'flag',
  excludePools: 'value',
  removesStartupTaints: 'value',
};

export function coverDirective(
  place: string,
  cluster: ClusterRecord,
  reach: Reach,
): CoverDirective {
  return {
    kind: 'cover',
    cluster,
    tolerateEverything: reach.tolerateEverything ?? false,
    excludePools: excludedPools(place, cluster, reach),
    removesStartupTaints: taintsFrom(place, 'removesStartupTaints', reach.removesStartupTaints),
  };
}

function excludedPools(place: string, cluster: ClusterRecord, reach: Reach): PoolRecord[] {
  const given = listFrom(place, 'excludePools', reach.excludePools);
  const pools = unique(given.map((pool) => poolRecord(place, pool)));
  const foreign = pools.filter((pool) => pool.cluster !== cluster);
  const faults = foreign.map(({ declared }) => ({
    message: `excludePools holds ${declared.path}, which is not in the cluster ${cluster.name}`,
    fix: 'remove it',
  }));
  refuse(place, ...faults);
  return pools;
}
