import { Acknowledgement } from '../../model/annotations';
import { Severity } from '../../model/settings';
import { Finding } from '../../rules/finding';
import { DEDICATED_POOL_UNTAINTED } from '../../rules/ids';
import { acknowledgementsOver } from '../placing/targets';
import { ClusterRecord, MEANT_AS_DEDICATED, PoolRecord, poolsOf } from '../records';

/** Pools that were described as dedicated, with no taint. We cannot guess what their nodes have. */
export function untaintedPools(cluster: ClusterRecord): [Finding, Acknowledgement[]][] {
  return poolsOf(cluster)
    .filter(
      ({ construct, declared }) =>
        MEANT_AS_DEDICATED.get(construct) && declared.taints.length === 0,
    )
    .map((pool) => [findingOf(pool), acknowledgementsOver(pool.construct)]);
}

function findingOf({ declared }: PoolRecord): Finding {
  return {
    rule: DEDICATED_POOL_UNTAINTED,
    severity: Severity.WARNING,
    path: declared.path,
    pool: declared.name,
    message: 'has no taint, as fromAttributes adds none, so place() gives its pods no toleration',
    fix: "list its nodes' taints in taints; if they have none, call NodePool.fromAttributes",
  };
}
