/** Which of the new pods the API server would not let be made. */
import { Arrival } from './arrivals';
import { PlanContext } from './context';
import { Impact, isLeaving, Landing, workloadId } from './types';
import { isFinished } from '../../model/cluster-pod';
import { missingPodsOf } from '../../model/missing-pods';
import { Pod } from '../../model/pod';
import { objectId } from '../../model/workload';
import { describeExcess, QuotaUsage } from '../../scheduling/admission/quota';
import { admitWorkload } from '../../scheduling/eligibility';
import { describeProblem } from '../../scheduling/wording';

/** Pods that will ask their namespace's quotas for room. */
interface Claimant {
  readonly id: string;
  readonly pod: Pod;
  readonly count: number;
}

/** For each arrival, one landing for each of its pods that may never be made, the worst last. */
export function refusalsOf(
  arrivals: readonly Arrival[],
  impacts: readonly Impact[],
  context: PlanContext,
): Map<Arrival, Landing[]> {
  const made = arrivals.filter(({ kind }) => kind === 'replacement' || kind === 'daemon');
  const valid = made.filter(({ refusals }) => refusals.length === 0);
  const invalid = made.filter(({ refusals }) => refusals.length > 0);
  return new Map([
    ...invalid.map((arrival) => [arrival, whenInvalid(arrival)] as const),
    ...(context.view.inventory.quotas.size > 0 ? overQuota(valid, impacts, context) : []),
  ]);
}

function whenInvalid({ count, refusals }: Arrival): Landing[] {
  const reason = `the API server would refuse it: ${describeProblem(refusals[0])}`;
  return Array<Landing>(count).fill({ outcome: 'refused', reason });
}

function overQuota(
  arrivals: readonly Arrival[],
  impacts: readonly Impact[],
  context: PlanContext,
): [Arrival, Landing[]][] {
  const first = usageWithout(impacts, context);
  const last = usageWithout(impacts, context);
  const admitted = ({ pod, count }: Omit<Claimant, 'id'>): number =>
    first.excesses(pod, count)[0]?.admits ?? count;
  const rivals = alreadyMissing(context);
  for (const each of [...arrivals, ...rivals]) last.add(each.pod, admitted(each));

  // A workload's pods fare best if they ask first, and worst if all the others have asked before.
  return arrivals.map((arrival) => {
    const { pod, count } = arrival;
    const own = [arrival, ...rivals.filter(({ id }) => id === workloadId(arrival.whose))];
    for (const each of own) last.remove(each.pod, admitted(each));
    const [atWorst] = last.excesses(pod, count);
    for (const each of own) last.add(each.pod, admitted(each));

    const [atBest] = first.excesses(pod, count);
    const landings = Array.from({ length: count - (atWorst?.admits ?? count) }, (_, i): Landing => {
      const isCertain = atBest !== undefined && atWorst.admits + i >= atBest.admits;
      if (isCertain) return { outcome: 'refused', reason: describeExcess(atBest) };
      const reason = `if other pods are made first, ${describeExcess(atWorst)}`;
      return { outcome: 'may-be-refused', reason };
    });
    return [arrival, landings];
  });
}

function usageWithout(impacts: readonly Impact[], { view }: PlanContext): QuotaUsage {
  const usage = QuotaUsage.of(view.inventory);
  for (const { pod } of impacts.filter(isLeaving)) {
    if (!isFinished(pod)) usage.remove(pod.pod);
  }
  return usage;
}

/** Their controllers keep trying, and may take the share of a quota that an evicted pod gives back. */
function alreadyMissing({ view, admission }: PlanContext): Claimant[] {
  return view.ownership.workloads.flatMap((workload) =>
    missingPodsOf(workload, view).flatMap(({ controller, count }) => {
      const { pod, refusals } = admitWorkload(controller, admission);
      const id = objectId(workload.kind, workload.namespace, workload.name);
      return refusals.length > 0 ? [] : { id, pod, count };
    }),
  );
}
