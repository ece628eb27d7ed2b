/** Carries edits of a pod to its template, and follows the next pod through admission and quotas. */
import { deliverByTurnover, deliverInPlace, Delivery, isPatchable } from './delivery';
import { Fix, FixRequest, Subject } from './fix';
import { isEmptyPatch, podSpecPatch } from './patch';
import { pastQuotas } from './quota-room';
import { Fixed, sideEffects } from './reach';
import { Edit, editedPod } from './step';
import { turnoverOf } from './turnover';
import { Json } from '../model/json';
import { Pod } from '../model/pod';
import { Toleration } from '../model/toleration';
import { FAILURE_KEYS } from '../model/well-known';
import { isDaemonSet, Workload } from '../model/workload';
import { AdmittedPod, DEFAULT_FAILOVER_SECONDS } from '../scheduling/admission/admit';
import { admitWorkload } from '../scheduling/eligibility';

export const WEBHOOK_DIFFERS =
  'an admission webhook, and not an older template, made the pod differ';

/** Edits after which the pod that waits would fit. */
export interface PassedTrial {
  readonly edits: readonly Edit[];
  readonly fixed: Fixed;
  /** The same trial, for another pod. */
  readonly fits: (admitted: AdmittedPod) => boolean;
}

/**
 * Completes a fix. The next pod comes from the template and through admission, where a LimitRange
 * or a RuntimeClass may undo the edits, so that pod must fit too.
 */
export function withTemplateChange(
  fix: Fix,
  { edits, fixed, fits }: PassedTrial,
  request: FixRequest,
): Fix | undefined {
  const { subject, view } = request;
  const { workload } = subject;
  const podEdits = edits.filter(({ pod }) => pod);
  if (podEdits.length === 0) {
    return { ...fix, cautions: [...fix.cautions, ...sideEffects(fixed, request)] };
  }
  if (!workload) return undefined;

  const template = templateOf(workload, subject);
  const edited = editedPod(template, podEdits);
  const admission = { inventory: view.inventory, ...view.settings };
  const next = workload.admitted
    ? fixed.next
    : admitWorkload({ ...workload, pod: edited }, admission);
  if (!workload.admitted && !fits(next)) return undefined;

  const patch = podSpecPatch(template, edited);
  const delivery = deliver(patch, workload, { ...fixed, next }, request);
  const commands = [...fix.commands, ...delivery.commands];
  const isInTemplate = (edit: Edit): boolean =>
    isEmptyPatch(podSpecPatch(template, edit.pod!(template)));
  if (!podEdits.some(isInTemplate)) {
    const cautions = [...fix.cautions, ...delivery.cautions];
    return { ...fix, podSpecPatch: patch, commands, cautions };
  }
  if (!podEdits.every(isInTemplate) || delivery.commands.length === 0) return undefined;
  return {
    ...fix,
    summary: `make the pod again from the template, which no longer needs to ${fix.summary}`,
    commands,
    cautions: [`this does not help if ${WEBHOOK_DIFFERS}`, ...delivery.cautions],
  };
}

/** @param patch empty when the template is right already, and only the pods are behind */
export function deliver(
  patch: Json,
  workload: Workload,
  fixed: Fixed,
  request: FixRequest,
): Delivery {
  const usual =
    request.subject.actual && isPatchable(workload) ? turnoverOf(workload, request) : undefined;
  if (!usual) {
    const { commands, cautions } = deliverInPlace(patch, workload, request);
    return { commands, cautions: [...sideEffects(fixed, request), ...cautions] };
  }
  const { turnover, raises, mostAdmitted } = pastQuotas(fixed.next.pod, workload, usual, request);
  const { commands, cautions } = deliverByTurnover(patch, workload, turnover, request);
  const effects = sideEffects({ ...fixed, turnover, mostAdmitted }, request);
  return {
    commands: [...(raises?.commands ?? []), ...commands],
    cautions: [...effects, ...cautions, ...(raises?.cautions ?? [])],
  };
}

// Where only the pod was seen, the tolerations that admission gave it are no part of the template.
function templateOf(workload: Workload, { actual }: Subject): Pod {
  if (!workload.admitted) return workload.pod;
  const { pod } = isDaemonSet(workload) ? workload : (actual ?? workload);
  return { ...pod, tolerations: pod.tolerations.filter((each) => !isDefault(each)) };
}

function isDefault({ key = '', tolerationSeconds }: Toleration): boolean {
  return FAILURE_KEYS.includes(key) && tolerationSeconds === DEFAULT_FAILOVER_SECONDS;
}
