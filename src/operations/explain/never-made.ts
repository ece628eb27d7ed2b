/** Answers for pods that do not exist, because the API server refuses them or nothing makes them. */
import { Answer } from './explanation';
import { Details } from './unschedulable';
import {
  priorityClassFixes,
  quotaFixes,
  quotaRaise,
  resumeFixes,
} from '../../advice/creation-fixes';
import { targetOf } from '../../advice/delivery';
import { FixRequest, podsOf, Subject } from '../../advice/fix';
import { MissingPods, reportedRefusal } from '../../model/missing-pods';
import { someOf } from '../../model/text';
import { View } from '../../model/view';
import { Workload } from '../../model/workload';
import { describeExcess, QuotaUsage } from '../../scheduling/admission/quota';
import { describeProblem } from '../../scheduling/wording';

type NeverMade = Answer & Partial<Pick<Details, 'fixes'>>;

/** Undefined for a pod that exists, or that would be made if it were wanted. */
export function neverMadeAnswer(request: FixRequest): NeverMade | undefined {
  const { subject, view } = request;
  const { actual, missing, workload } = subject;
  if (actual) return undefined;
  const cause = invalidPod(request) ?? overQuota(request);
  const quoted = missing ? controllerSays(missing) : [];
  const isReported = missing !== undefined && reportedRefusal(missing) !== undefined;
  if (cause || isReported) {
    const notes = [...(cause?.notes ?? []), ...quoted];
    return { ...cause, state: 'refused', stuck: true, summary: refusedSummary(subject), notes };
  }
  if (!missing) return undefined;
  const notes = [whyNotMade(missing, workload!, view), ...quoted];
  return {
    state: 'unknown',
    stuck: true,
    summary: notMadeSummary(missing, workload!),
    notes,
    codes: ['not-made'],
    fixes: resumeFixes(request),
  };
}

/** Whether pods are missing only for now, or behind a Pending pod that has its own answer. */
export function isExcused({ missing, admitted, workload }: Subject, view: View): boolean {
  const { progress, event } = missing!;
  const isOverQuota = QuotaUsage.of(view.inventory).excesses(admitted.pod).length > 0;
  if (admitted.refusals.length > 0 || isOverQuota) return false;
  if (progress.mayPause) return event === undefined;
  if (!progress.awaitsReadiness) return false;
  return podsOf(workload!, view).some((pod) => pod.phase === 'Pending' && !pod.terminating);
}

function invalidPod(request: FixRequest): Pick<NeverMade, 'notes' | 'fixes'> | undefined {
  const notes = request.subject.admitted.refusals.flatMap((each) => [
    `Refused: ${describeProblem(each)}.`,
    `To let the pod be made, ${each.fix}.`,
  ]);
  return notes.length > 0 ? { notes, fixes: priorityClassFixes(request) } : undefined;
}

function overQuota(request: FixRequest): Pick<NeverMade, 'notes' | 'fixes'> | undefined {
  const { admitted, missing, workload } = request.subject;
  const wanted = missing?.count ?? Math.max(workload!.replicas, 1);
  const excesses = QuotaUsage.of(request.view.inventory).excesses(admitted.pod, wanted);
  if (excesses.length === 0) return undefined;

  const raise = quotaRaise(excesses, wanted, request);
  const fixes = quotaFixes(raise, request);
  const notes = excesses.map((excess) => `Over quota: ${describeExcess(excess)}.`);
  if (fixes.length === 0) {
    const but = request.view.inventory.seesNodes ? 'it then fits no node' : 'no node was seen';
    notes.push(`To let the pod be made, ${raise.summary}. That may not be enough, as ${but}.`);
  }
  return { notes, fixes };
}

function controllerSays({ failure, event, controller }: MissingPods): string[] {
  const condition =
    failure === undefined ? [] : [`Its ${failure.type} condition says: ${failure.message}`];
  // The condition is current, and the event says the same.
  if (!event || failure !== undefined) return condition;
  return [`The last FailedCreate event of ${targetOf(controller)} says: ${event.message}`];
}

function refusedSummary({ missing, workload }: Subject): string {
  if (!missing) return 'gets no pod, because the API server refuses it';
  const them =
    missing.count === 1 && missing.progress.wanted > missing.progress.present ? 'it' : 'them';
  return `${lacks(missing, workload!)}, because the API server refuses ${them}`;
}

function notMadeSummary(missing: MissingPods, workload: Workload): string {
  if (missing.progress.present === 0) return 'wants pods, but its controller has made none';
  return `${lacks(missing, workload)}, which its controller has not made`;
}

function lacks({ controller, progress }: MissingPods, workload: Workload): string {
  const own = workload.progress;
  const showsItself = own !== undefined && own.present < own.wanted;
  const { wanted, present } = showsItself ? own : progress;
  if (present >= wanted) return 'lacks pods';
  const whose = showsItself ? '' : ` of ${targetOf(controller)}`;
  const pods = wanted === 1 ? 'the one pod' : `${wanted - present} of the ${wanted} pods`;
  return `lacks ${pods}${whose || ' that it wants'}`;
}

function whyNotMade({ controller, progress }: MissingPods, workload: Workload, view: View): string {
  if (controller.paused) return 'It is paused: "kubectl rollout resume" lets it make them.';
  const pods = podsOf(workload, view);
  if (progress.awaitsReadiness) {
    const unready = someOf(pods.filter(({ ready }) => !ready).map(({ name }) => name));
    return `It makes its pods in order, and waits for ${unready || 'an earlier one'} to be ready.`;
  }
  const ending = pods.filter(({ terminating }) => terminating).map(({ name }) => name);
  const recreates = controller.kind === 'Deployment' && !controller.rollout;
  if (recreates && ending.length > 0) {
    return `Its Recreate strategy waits for ${someOf(ending)} to end.`;
  }
  const describe = `"kubectl describe ${targetOf(controller)}"`;
  return `The API server may be refusing them: the events in ${describe} tell why.`;
}
