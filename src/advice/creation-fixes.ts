/** The fixes for pods that are not made. Each is offered only if a pod then has somewhere to go. */
import { isPatchable, patchSpec, resume } from './delivery';
import { Fix, FixRequest, podsOf } from './fix';
import { rollsOut, usageOnceWhole } from './quota-demand';
import { raiseQuotas } from './quota-room';
import { isRunning } from './turnover';
import { nearestWord } from '../model/spelling';
import { count, list } from '../model/text';
import { isDaemonSet } from '../model/workload';
import { AdmittedPod } from '../scheduling/admission/admit';
import { priorityClassesOf } from '../scheduling/admission/priority';
import { describeRaise, QuotaExcess, QuotaUsage } from '../scheduling/admission/quota';
import { admitWorkload } from '../scheduling/eligibility';
import { isReachable } from '../scheduling/reason';
import { canAddNode, growthFor } from '../simulation/growth';
import { preemptionFor } from '../simulation/victims';

const RETRY = 'its controller backs off, and may take some minutes to try again';
const FOR_ALL = 'that counts all the pods that wait for the quota, and the rest of their rollouts';

/** A change to some quotas, which may not be enough. */
export type QuotaRaise = Omit<Fix, 'node'>;

/** @param excesses what keeps so many more of the subject's pods from being made */
export function quotaRaise(
  excesses: readonly QuotaExcess[],
  pods: number,
  { subject, view, flags }: FixRequest,
): QuotaRaise {
  const raise = (entries: readonly QuotaExcess[], more: number): QuotaRaise => ({
    summary: list(entries.map((entry) => describeRaise(entry, more))),
    commands: raiseQuotas(entries, more, flags),
    cautions: [],
  });
  if (!subject.missing) return raise(excesses, pods);

  const overdrafts = usageOnceWhole(view).overdrafts(subject.admitted.pod);
  const ownRaises = excesses.map((excess) => describeRaise(excess, pods));
  const isAlone = overdrafts.every((each) => ownRaises.includes(describeRaise(each, 0)));
  return { ...raise(overdrafts, 0), cautions: isAlone ? [RETRY] : [FOR_ALL, RETRY] };
}

export function quotaFixes(raise: QuotaRaise, request: FixRequest): Fix[] {
  const node = placeOnceAdmitted(request.subject.admitted, request);
  return node === undefined ? [] : [{ ...raise, node }];
}

/** For a template that names a PriorityClass which is a slip away from a real one. */
export function priorityClassFixes(request: FixRequest): Fix[] {
  const { subject, view, flags } = request;
  const { inventory, settings } = view;
  const workload = subject.workload!;
  const classes = priorityClassesOf(inventory);
  const written = workload.pod.priorityClassName;
  if (!subject.missing || written === undefined || classes.has(written)) return [];
  const priorityClassName = nearestWord(written, classes.keys());
  const takesPatch = isPatchable(workload) && rollsOut(workload);
  if (!priorityClassName || !takesPatch || workload.updateStrategy?.partition) return [];

  const pod = { ...workload.pod, priorityClassName };
  const next = admitWorkload({ ...workload, pod }, { inventory, ...settings });
  const excesses = QuotaUsage.of(inventory).excesses(next.pod, subject.missing.count);
  if (next.refusals.length > 0 || excesses.length > 0) return [];
  const node = placeOnceAdmitted(next, request);
  if (node === undefined) return [];

  const podSpecPatch = { priorityClassName };
  const patch = patchSpec(workload, { template: { spec: podSpecPatch } }, flags);
  const running = podsOf(workload, view).filter(isRunning).length;
  return [
    {
      summary: `name the priority class ${priorityClassName} instead of ${written}`,
      node,
      podSpecPatch,
      commands: [patch, ...resume(workload, flags)],
      cautions: running > 0 ? [`this also restarts ${count(running, 'running pod')}`] : [],
    },
  ];
}

/** For a Deployment that was paused before it had made its pods. */
export function resumeFixes(request: FixRequest): Fix[] {
  const { admitted, workload } = request.subject;
  const commands = isPatchable(workload!) ? resume(workload!, request.flags) : [];
  const node = commands.length > 0 ? placeOnceAdmitted(admitted, request) : undefined;
  const cautions = ['ask first why it was paused'];
  return node === undefined ? [] : [{ summary: 'resume the rollout', node, commands, cautions }];
}

function placeOnceAdmitted(admitted: AdmittedPod, request: FixRequest): string | undefined {
  const { view, snapshot } = request;
  const { workload } = request.subject;
  const fits = snapshot.fits(admitted).filter(isReachable);
  if (isDaemonSet(workload!)) {
    const served = new Set(podsOf(workload!, view).map(({ node }) => node));
    return fits.flatMap(({ on }) => on.hosts).find(({ name }) => !served.has(name))?.name;
  }
  const node = fits[0]?.on.sample ?? preemptionFor(admitted, snapshot)?.node;
  if (node) return node.name;
  const growth = growthFor(admitted, snapshot).find(canAddNode);
  return growth && `${growth.pool.name} (new node)`;
}
