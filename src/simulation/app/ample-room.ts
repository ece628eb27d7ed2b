/**
 * Most apps need little packing. If a pool can give a node to every pod that might come to it, then
 * a pod that surely fits its next node has a place whatever the others do, and takes nothing that
 * they need.
 */
import { Replicas, wantedReplicas } from './workload-groups';
import { Inventory } from '../../model/inventory';
import { nodesOf, Pool } from '../../model/pool';
import { FittedWorkload, PoolFit } from '../fit-workloads';
import { unrelatedGroups } from '../pod-group';
import { Snapshot } from '../snapshot';

/** Leaves out the workloads that have such a place. */
export function needingPacking(
  workloads: readonly FittedWorkload[],
  { base }: Snapshot,
  replicasOf: Replicas = wantedReplicas,
): readonly FittedWorkload[] {
  // A spread counts the nodes that other pods bring.
  if (workloads.some(({ pod }) => pod.spread.length > 0)) return workloads;
  const unrelated = new Set(unrelatedGroups(workloads));

  const hasKnownAgents = (pool: Pool): boolean =>
    base.daemonSets.onShapes(pool).every(({ agents }) => agents.doubtful.length === 0);
  const ample = new Set(
    poolsWithNodeForEachPod(workloads, base.inventory, replicasOf).filter(hasKnownAgents),
  );
  const isSurePlace = ({ pool, classes }: PoolFit): boolean =>
    ample.has(pool) && classes.some(({ isNew, verdict }) => isNew && verdict === 'yes');
  return workloads.filter(
    (fitted) => fitted.daemon || !unrelated.has(fitted) || !fitted.reachable.some(isSurePlace),
  );
}

function poolsWithNodeForEachPod(
  workloads: readonly FittedWorkload[],
  inventory: Inventory,
  replicasOf: Replicas,
): Pool[] {
  const pods = new Map<Pool, number>();
  for (const { workload, daemon, possible } of workloads) {
    const replicas = daemon ? 0 : replicasOf(workload, inventory);
    for (const { pool } of possible) pods.set(pool, (pods.get(pool) ?? 0) + replicas);
  }
  // One node more is for the extra pod of a rolling update.
  const hasEnough = (pool: Pool): boolean =>
    nodesOf(pool).length + pods.get(pool)! < (pool.maxNodes ?? Infinity);
  return [...pods.keys()].filter(
    (pool) => !pool.limits && !pool.declared?.nodeNames && hasEnough(pool),
  );
}
