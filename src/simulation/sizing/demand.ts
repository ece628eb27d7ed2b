/** The pods that want room in each scenario. */
import { scaled } from '../../model/budget';
import { groupBy } from '../../model/collections';
import { modelText } from '../../model/demands';
import { Inventory } from '../../model/inventory';
import { Workload } from '../../model/workload';
import { volumeAffinities } from '../../scheduling/filters/volume-binding';
import { Doubt } from '../../scheduling/reason';
import { Replicas, surgeOf, wantedReplicas, WorkloadGroup } from '../app/workload-groups';
import { demandsKey } from '../feasibility';
import { Packing } from '../packing';
import { podCount, unrelatedGroups } from '../pod-group';
import { Scenario } from '../scenario';
import { Snapshot } from '../snapshot';

/** The pods of workloads that nothing tells apart. Packing them as one saves most of the work. */
export interface JointGroup extends WorkloadGroup {
  readonly members: readonly WorkloadGroup[];
}

/** Whether its pods hold their room all the time. One that is known by its pods has them now. */
export function isSteady({ isLongRunning, admitted, kind }: Workload): boolean {
  return isLongRunning || (admitted && kind !== 'Job');
}

export const steadyReplicas: Replicas = (workload, inventory) =>
  isSteady(workload) ? wantedReplicas(workload, inventory) : 0;

/** As when every workload is updated at once. */
export function withSurge(groups: readonly WorkloadGroup[]): WorkloadGroup[] {
  return groups.flatMap((group) => {
    const { workload } = group.fitted;
    const count = scaled(workload.rollout?.maxSurge ?? workload.surge ?? 0, group.count, Math.ceil);
    if (!(count > 0)) return group;
    const surge = { ...surgeOf(group), count };
    return surge.pod === group.pod ? { ...group, count: group.count + count } : [group, surge];
  });
}

/** Divides a StatefulSet's pods by where the volumes that they have can be reached. */
export function byVolumes(group: WorkloadGroup, inventory: Inventory): WorkloadGroup[] {
  const { pod, fitted, count } = group;
  if (pod.claimTemplates.length === 0 || inventory.claims.size === 0) return [group];
  const { name, updateStrategy } = fitted.workload;
  const replicas = Array.from({ length: count }, (_, index) => {
    const ordinal = index + (updateStrategy?.firstOrdinal ?? 0);
    const volumeClaims = pod.claimTemplates.map((claim) => `${claim}-${name}-${ordinal}`);
    const doubts: Doubt[] = [];
    const volumes = volumeAffinities(
      { ...pod, claimTemplates: [], volumeClaims },
      inventory,
      doubts,
    );
    return { volumes, isBound: doubts.length === 0 };
  });
  const keyOf = ({ volumes, isBound }: (typeof replicas)[number]): string =>
    modelText([isBound, volumes.map(({ terms }) => terms)]);
  const isSettled = (doubt: Doubt): boolean =>
    doubt.kind === 'volume-claim' && pod.claimTemplates.includes(doubt.name);
  return [...groupBy(replicas, keyOf).values()].map((alike) => ({
    ...group,
    // What is known of a group's nodes is kept by its pod.
    pod: { ...pod },
    count: alike.length,
    volumes: [...group.volumes, ...alike[0].volumes],
    doubts: group.doubts.filter((doubt) => !(alike[0].isBound && isSettled(doubt))),
  }));
}

export function scenarioOf(snapshot: Snapshot, groups: readonly WorkloadGroup[]): Scenario {
  const unrelated = new Set(unrelatedGroups(groups, snapshot.base.daemonSets.all));
  const keyOf = (group: WorkloadGroup): unknown =>
    unrelated.has(group) && !group.footprint.volumes
      ? `${group.mayRunElsewhere} ${demandsKey(group)}`
      : group;
  const joint = [...groupBy(groups, keyOf).values()].map((members): JointGroup => ({
    ...members[0],
    count: podCount(members),
    members,
  }));
  return Scenario.of(snapshot, joint, { isApp: true });
}

/** How many pods of each workload a packing lacks. Of alike workloads, the last go without. */
export function pendingByWorkload(packing: Packing): Map<WorkloadGroup, number> {
  const pending = new Map<WorkloadGroup, number>();
  for (const group of packing.pendingGroups as JointGroup[]) {
    let room = group.count - packing.pendingOf(group);
    for (const member of group.members) {
      if (member.count > room) pending.set(member, member.count - room);
      room = Math.max(room - member.count, 0);
    }
  }
  return pending;
}
