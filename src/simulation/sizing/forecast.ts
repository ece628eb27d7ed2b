/** An app on its pools: as it runs, at its peak, while it rolls out, and without a zone. */
import { byVolumes, scenarioOf, steadyReplicas, withSurge } from './demand';
import { MachineChoice } from './machine-choice';
import { fit, Fitting, shrink, size, Sizing } from './size';
import { zoneLosses } from './zones';
import { sortBy } from '../../model/collections';
import { peakReplicas, Replicas, workloadGroups, WorkloadGroup } from '../app/workload-groups';
import { FittedWorkload } from '../fit-workloads';
import { podCount } from '../pod-group';
import { Snapshot } from '../snapshot';

export type ScenarioName = 'steady' | 'peak' | 'rollout' | 'zone-loss';

export interface Outcome {
  readonly name: ScenarioName;
  /** Of the workloads that have a pool. */
  readonly groups: readonly WorkloadGroup[];
  readonly replicasOf: Replicas;
  readonly sizing: Sizing;
  /** The one that is lost. Absent also when no zone is known. */
  readonly zone?: string;
}

export interface Forecast {
  readonly steady: Outcome;
  readonly peak: Outcome;
  readonly rollout: Outcome;
  readonly zoneLoss: Outcome;
  /** What the loss of each zone leaves. */
  readonly losses: ReadonlyMap<string, Fitting>;
  readonly choice: MachineChoice;
}

const BEST_FIRST = ['yes', 'unproved', 'no'];

/**
 * @param snapshot from `Snapshot.empty`
 * @param mayRunUndeclared as for `workloadGroups`
 */
export function forecast(
  workloads: readonly FittedWorkload[],
  snapshot: Snapshot,
  mayRunUndeclared: (fitted: FittedWorkload) => boolean,
  choice: MachineChoice,
): Forecast {
  const groupsAt = (replicasOf: Replicas): WorkloadGroup[] =>
    workloadGroups(workloads, snapshot, mayRunUndeclared, replicasOf).flatMap((group) =>
      byVolumes(group, snapshot.base.inventory),
    );
  const usual = groupsAt(steadyReplicas);
  const steady: Outcome = {
    name: 'steady',
    groups: usual,
    replicasOf: steadyReplicas,
    sizing: size(scenarioOf(snapshot, usual), choice),
  };
  // These only add pods, so with as many they are the same.
  const withMore = (name: ScenarioName, groups: WorkloadGroup[], replicasOf: Replicas): Outcome =>
    podCount(groups) === podCount(usual)
      ? { ...steady, name, replicasOf }
      : { name, groups, replicasOf, sizing: size(scenarioOf(snapshot, groups), choice) };

  const losses = new Map(
    zoneLosses(snapshot, usual).map((loss) => [
      loss.zone,
      fit(scenarioOf(loss.snapshot, loss.groups), choice),
    ]),
  );
  const zone = worstOf(losses);
  const afterLoss = zone === undefined ? steady.sizing : shrink(losses.get(zone)!, choice);
  return {
    steady,
    peak: withMore('peak', groupsAt(peakReplicas), peakReplicas),
    rollout: withMore('rollout', withSurge(usual), steadyReplicas),
    zoneLoss: { ...steady, name: 'zone-loss', zone, sizing: afterLoss },
    losses,
    choice,
  };
}

/** By its verdict, then by the pods that it leaves Pending, then by the nodes that it takes. */
function worstOf(losses: ReadonlyMap<string, Fitting>): string | undefined {
  const criteria: ((fitting: Fitting) => number)[] = [
    ({ layout }) => layout.nodes.length,
    ({ layout }) => layout.packing.newNodes.size,
    ({ packing }) => packing.pendingCount,
    ({ verdict }) => BEST_FIRST.indexOf(verdict),
  ];
  // Sorting is stable, so the last sort is the first criterion.
  const worstFirst = criteria.reduce(
    (zones, badness) => sortBy(zones, (zone) => -badness(losses.get(zone)!)),
    [...losses.keys()],
  );
  return worstFirst[0];
}
