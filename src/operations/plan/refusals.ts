/** Which of the new pods the API server would not let be made. */
import { Arrival } from './arrivals';
import { PlanContext } from './context';
import { Impact, isLeaving, Landing, workloadId } from './types';
import { isFinished } from '../../model/cluster-pod';
import { missingPodsOf } from '../../model/missing-pods';
import { list } from '../../model/text';
import { objectId } from '../../model/workload';
import { describeExcess, describeRaise, Pods, QuotaUsage } from '../../scheduling/admission/quota';
import { admitWorkload } from '../../scheduling/eligibility';
import { describeProblem } from '../../scheduling/wording';

/** Pods that will ask their namespace's quotas for room, and the `objectId` of their workload. */
interface Claimant extends Pods {
  readonly id: string;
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
  return Array<Landing>(count).fill({ outcome: 'refused', reason, fix: refusals[0].fix });
}

/** A workload's pods fare best if they ask first, and worst if all the others have asked before. */
function overQuota(
  arrivals: readonly Arrival[],
  impacts: readonly Impact[],
  context: PlanContext,
): [Arrival, Landing[]][] {
  const rivals = alreadyMissing(context);
  const first = usageWithout(impacts, context);
  const last = usageWithout(impacts, context);
  const whole = usageWithout(impacts, context);
  const admitted = ({ pod, count }: Pods): Pods => ({
    pod,
    count: first.excesses(pod, count)[0]?.admits ?? count,
  });
  for (const each of [...arrivals, ...rivals]) {
    last.add(each.pod, admitted(each).count);
    whole.add(each.pod, each.count);
  }

  return arrivals.map((arrival) => {
    const { pod, count } = arrival;
    const own = [arrival, ...rivals.filter(({ id }) => id === workloadId(arrival.whose))];
    const [atWorst] = last.excessesInPlaceOf(own.map(admitted), pod, count);
    if (!atWorst) return [arrival, []];

    const [atBest] = first.excesses(pod, count);
    const toRaise = whole.excessesInPlaceOf([arrival], pod, count);
    const fix = `first ${list(toRaise.map((excess) => describeRaise(excess, count)))}`;
    const landingOf = (index: number): Landing => {
      const isCertain = atBest !== undefined && index >= atBest.admits;
      if (isCertain) return { outcome: 'refused', reason: describeExcess(atBest), fix };
      const reason = `if other pods are made first, ${describeExcess(atWorst)}`;
      return { outcome: 'may-be-refused', reason, fix };
    };
    return [arrival, Array.from({ length: count }, (_, i) => landingOf(i)).slice(atWorst.admits)];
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
