/** Which of the new pods the API server would not let be made. */
import { Arrival } from './arrivals';
import { PlanContext } from './context';
import { Impact, isLeaving, Landing, workloadId } from './types';
import { isFinished } from '../../model/cluster-pod';
import { customRefusals } from '../../model/custom-refusals';
import { missingPodsOf, reportedRefusal } from '../../model/missing-pods';
import { objectId, ownerIdOf } from '../../model/workload';
import { describeExcess, Pods, QuotaExcess, QuotaUsage } from '../../scheduling/admission/quota';
import { admitWorkload } from '../../scheduling/eligibility';
import { describeProblem } from '../../scheduling/wording';

/** Pods that will ask their namespace's quotas for room, and the `objectId` of their workload. */
interface Claimant extends Pods {
  readonly id: string;
}

export interface Refusals {
  /** For each arrival, one landing for each of its pods that may never be made, the worst last. */
  readonly landings: ReadonlyMap<Arrival, readonly Landing[]>;
  /** The entries of quotas that are in the way. `used` counts every pod that will ask. */
  readonly overdrafts: readonly QuotaExcess[];
}

interface OverQuota {
  readonly arrival: Arrival;
  readonly landings: readonly Landing[];
  readonly overdrafts: readonly QuotaExcess[];
}

export function refusalsOf(
  arrivals: readonly Arrival[],
  impacts: readonly Impact[],
  context: PlanContext,
): Refusals {
  const made = arrivals.filter(({ kind }) => kind === 'replacement' || kind === 'daemon');
  const valid = made.filter(({ refusals }) => refusals.length === 0);
  const invalid = made.filter(({ refusals }) => refusals.length > 0);
  const usage = (): QuotaUsage => usageWithout(impacts, arrivals, context);
  const over = context.view.inventory.quotas.size > 0 ? overQuota(valid, usage, context) : [];
  return {
    landings: new Map([
      ...valid.flatMap((arrival) => whenRefusedNow(arrival, context)),
      ...invalid.map((arrival) => [arrival, whenInvalid(arrival)] as const),
      ...over.map(({ arrival, landings }) => [arrival, landings] as const),
    ]),
    overdrafts: over.flatMap(({ overdrafts }) => overdrafts),
  };
}

function whenInvalid({ count, refusals }: Arrival): Landing[] {
  const reason = `the API server would refuse it: ${describeProblem(refusals[0])}`;
  return Array<Landing>(count).fill({ outcome: 'refused', reason, fix: refusals[0].fix });
}

/** A webhook or Pod Security, which we do not model, shows in what the controller reports. */
function whenRefusedNow(arrival: Arrival, context: PlanContext): [Arrival, Landing[]][] {
  const { view } = context;
  const [pod] = arrival.pods;
  const workload = pod && view.ownership.workloadOf.get(pod);
  if (!workload) return [];
  const own = missingPodsOf(workload, view).find(
    ({ controller }) => controller === context.templateOf(pod),
  );
  const ofCustom = customRefusals(view.inventory).get(ownerIdOf(pod)!);
  const message = own ? reportedRefusal(own) : ofCustom?.message;
  // A quota that we see has been counted, with the room that the evictions free.
  const isCounted = view.inventory.quotas.has(pod.namespace) && message?.includes('quota');
  if (message === undefined || isCounted) return [];
  const landing: Landing = {
    outcome: 'may-be-refused',
    reason: `its controller is being refused pods now: ${message}`,
    fix: 'first mend that, as "explain" shows',
  };
  return [[arrival, Array<Landing>(arrival.count).fill(landing)]];
}

/** A workload's pods fare best if they ask first, and worst if all the others have asked before. */
function overQuota(
  arrivals: readonly Arrival[],
  usage: () => QuotaUsage,
  context: PlanContext,
): OverQuota[] {
  const rivals = alreadyMissing(context);
  const first = usage();
  const last = usage();
  const whole = usage();
  const admitted = ({ pod, count }: Pods): Pods => ({
    pod,
    count: first.excesses(pod, count)[0]?.admits ?? count,
  });
  for (const each of [...arrivals, ...rivals]) {
    last.add(each.pod, admitted(each).count);
    whole.add(each.pod, each.count);
  }

  return arrivals.flatMap((arrival) => {
    const { pod, count } = arrival;
    const own = [arrival, ...rivals.filter(({ id }) => id === workloadId(arrival.whose))];
    const [atWorst] = last.excessesInPlaceOf(own.map(admitted), pod, count);
    if (!atWorst) return [];

    const [atBest] = first.excesses(pod, count);
    const overdrafts = whole
      .excessesInPlaceOf([arrival], pod, count)
      .map((excess) => ({ ...excess, used: excess.used + excess.each * BigInt(count) }));
    const landingOf = (index: number): Landing => {
      const isCertain = atBest !== undefined && index >= atBest.admits;
      if (isCertain) return { outcome: 'refused', reason: describeExcess(atBest) };
      const reason = `if other pods are made first, ${describeExcess(atWorst)}`;
      return { outcome: 'may-be-refused', reason };
    };
    const landings = Array.from({ length: count }, (_, i) => landingOf(i)).slice(atWorst.admits);
    return { arrival, landings, overdrafts };
  });
}

function usageWithout(
  impacts: readonly Impact[],
  arrivals: readonly Arrival[],
  { view }: PlanContext,
): QuotaUsage {
  const usage = QuotaUsage.of(view.inventory);
  for (const { pod } of impacts.filter(isLeaving)) {
    if (!isFinished(pod)) usage.remove(pod.pod);
  }
  // The pods that earlier steps made may ask for more than the old ones did.
  for (const moved of arrivals.filter(({ kind }) => kind === 'moved' || kind === 'settled')) {
    usage.add(moved.pod, moved.count);
    for (const { pod } of moved.pods) usage.remove(pod);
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
