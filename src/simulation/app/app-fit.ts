/**
 * A whole app on its pools. The long-running pods must all run at once. Any other pod can wait for
 * its turn, so it needs only room for itself beside those.
 */
import { Spare, SpareRoom } from './spare-room';
import { AppShortage, isService, WorkloadGroup } from './workload-groups';
import { Doubt } from '../../scheduling/reason';
import { FittedWorkload } from '../fit-workloads';
import { Packing } from '../packing';
import { isCertain, PodGroup } from '../pod-group';
import { Scenario } from '../scenario';
import { Shortage, soloShortages } from '../shortages';
import { newBudget, simulate, Simulation } from '../simulate';
import { Snapshot } from '../snapshot';

/** Each round sets aside the workloads that were proved short, to judge the rest without them. */
const MOST_ROUNDS = 4;

export class AppFit {
  /** Among the long-running pods, and of any other workload's replicas among themselves. */
  public readonly shortages: AppShortage[] = [];
  /** The long-running pods. It is a witness for those that it holds. */
  public readonly packing: Packing;
  /** Long-running workloads that the packing lacks pods of, with no proof that it must. */
  public readonly unproved: readonly WorkloadGroup[];
  private readonly groups: Map<FittedWorkload, WorkloadGroup>;
  private readonly short = new Set<FittedWorkload>();
  private readonly doubts: ReadonlyMap<PodGroup, Doubt[]>;
  private readonly budget = newBudget();
  private readonly spareRoom: SpareRoom;

  constructor(snapshot: Snapshot, groups: readonly WorkloadGroup[]) {
    this.groups = new Map(groups.map((group) => [group.fitted, group]));
    const { packing, verdict } = this.fitServices(Scenario.of(snapshot, groups, { isApp: true }));
    const pending = packing.pendingGroups.filter(isCertain) as WorkloadGroup[];
    this.packing = packing;
    this.unproved = verdict === 'unproved' ? pending : [];
    this.doubts = packing.doubts();
    this.spareRoom = new SpareRoom(packing, this.budget);

    for (const group of groups.filter((each) => !isService(each) && each.count > 1)) {
      const scenario = packing.scenario.withGroups([...packing.scenario.groups, group]);
      this.record(soloShortages(scenario, [group]), new Packing(scenario, packing));
    }
  }

  /** Undefined for a workload that needs no packing, has no pool, or is part of a shortage. */
  public groupOf(fitted: FittedWorkload): WorkloadGroup | undefined {
    return this.short.has(fitted) ? undefined : this.groups.get(fitted);
  }

  /** What the packing leaves open about a group. */
  public doubtsAbout(group: WorkloadGroup): Doubt[] {
    // One node alone cannot tell whether a partner is near, and a packing can.
    const onNewNodes = this.doubts.get(group)?.filter(({ kind }) => kind !== 'pod-affinity');
    return [...group.doubts, ...(onNewNodes ?? [])];
  }

  /** Room beside the long-running pods: for a service's surge pod, or for any other's first. */
  public spareFor(group: WorkloadGroup): Spare {
    return this.spareRoom.for(group);
  }

  private fitServices(everything: Scenario): Simulation {
    for (let round = 1; ; round++) {
      const services = [...this.groups.values()].filter(isService);
      const simulation = simulate(everything.withGroups(services), this.budget);
      this.record(simulation.shortages, simulation.packing);
      if (simulation.verdict !== 'no' || round === MOST_ROUNDS) return simulation;
    }
  }

  private record(shortages: readonly Shortage[], packing: Packing): void {
    for (const shortage of shortages) {
      const groups = shortage.groups as readonly WorkloadGroup[];
      this.shortages.push({ ...shortage, groups, packing });
      for (const group of groups) {
        this.short.add(group.fitted);
        // Some of its pods will run, and may be the peers of others. No proof may count on them.
        this.groups.set(group.fitted, { ...group, mayRunElsewhere: true });
      }
    }
  }
}
