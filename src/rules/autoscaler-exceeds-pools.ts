import { describeLimit } from './replicas-do-not-fit';
import { Rule, RuleContext } from './rule';
import { mayRunUndeclared } from './support/undeclared';
import { growthAdvisor } from '../advice/capacity';
import { isPlaceholder } from '../model/pod';
import { Severity } from '../model/settings';
import { list, someOf } from '../model/text';
import { needingPacking } from '../simulation/app/ample-room';
import { AppFit } from '../simulation/app/app-fit';
import {
  AppShortage,
  peakReplicas,
  Replicas,
  wantedReplicas,
  WorkloadGroup,
  workloadGroups,
} from '../simulation/app/workload-groups';
import { FittedWorkload } from '../simulation/fit-workloads';

/** Jobs can wait for their turn. */
const servicesAtPeak: Replicas = (workload, inventory) =>
  workload.isLongRunning ? peakReplicas(workload, inventory) : 0;

export const autoscalerExceedsPools: Rule = {
  id: 'autoscaler-exceeds-pools',
  severity: Severity.WARNING,
  summary: "Some replicas would stay Pending at an autoscaler's maximum.",
  *check(context) {
    const { workloads, inventory, app } = context;
    const scalesUp = ({ workload }: FittedWorkload): boolean =>
      servicesAtPeak(workload, inventory) > wantedReplicas(workload, inventory);
    const scaling = workloads.filter(scalesUp);
    if (scaling.length === 0) return;
    const allPreempt = scaling.every(({ pod }) => !isPlaceholder(pod) && !pod.neverPreempts);
    const staying = allPreempt
      ? workloads.filter(({ pod, daemon }) => daemon || !isPlaceholder(pod))
      : workloads;

    // What cannot run even at its minimum has been reported as an error.
    const short = new Set(
      app().shortages.flatMap(({ groups }) => groups.map(({ fitted }) => fitted)),
    );
    const growthFix = growthAdvisor();
    for (const shortage of shortagesAtPeak(staying, context)) {
      if (shortage.groups.some(({ fitted }) => short.has(fitted))) continue;
      for (const group of shortage.groups.filter(({ fitted }) => scalesUp(fitted))) {
        const pools = group.fitted.reachable.map(({ pool }) => pool);
        const [miss, fewer] = describe(group, shortage, list(pools.map(({ name }) => name)));
        yield {
          workload: group.fitted.workload,
          pool: pools.length === 1 ? pools[0] : undefined,
          message: `may scale to ${group.count} replicas, but ${miss}`,
          fix: [...growthFix(shortage), fewer].join(', or '),
        };
      }
    }
  },
};

function shortagesAtPeak(
  workloads: readonly FittedWorkload[],
  context: RuleContext,
): AppShortage[] {
  const { snapshot } = context;
  const crowded = needingPacking(workloads, snapshot, servicesAtPeak);
  const isUnheld = (fitted: FittedWorkload): boolean => mayRunUndeclared(fitted, context);
  return new AppFit(snapshot, workloadGroups(crowded, snapshot, isUnheld, servicesAtPeak))
    .shortages;
}

function describe(
  group: WorkloadGroup,
  { groups, limit, leastPending }: AppShortage,
  pools: string,
): [miss: string, fewer: string] {
  const lower = "lower its autoscaler's maximum";
  if (groups.length > 1) {
    const others = someOf(groups.filter((other) => other !== group).map(({ name }) => name));
    return [`they cannot all run on ${pools} beside the most replicas of ${others}`, lower];
  }
  const most = group.count - leastPending;
  return [
    `only ${most} can run on ${pools}: ${describeLimit(limit)}`,
    `${lower} to at most ${most}`,
  ];
}
