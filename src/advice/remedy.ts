import { tolerationHint } from './near-miss';
import { addTolerations, withCall } from './phrases';
import { Situation, Step } from './step';
import { stepsFor } from './steps';
import { unique } from '../model/collections';
import { Pool } from '../model/pool';
import { formatRequirement } from '../model/selector';
import { Taint } from '../model/taint';
import { Workload } from '../model/workload';
import { Admission } from '../scheduling/admission/admit';
import { AdmittedWorkload, admitWorkload } from '../scheduling/eligibility';
import { Reason } from '../scheduling/reason';
import { Miss } from '../simulation/misses';

/** The changes to an app's source that together would let a workload run on a pool. */
export function remedy(admitted: AdmittedWorkload, miss: Miss, admission: Admission): string {
  const { pool, host, reasons } = miss;
  const situation = { admitted, workload: admitted.workload, pool, host };
  const choices = reasons.map((reason) =>
    stepsFor(reason, situation).map((step) => afterTrial(step, reason, situation, admission)),
  );
  const taints = choices.flat().flatMap(({ tolerates }) => tolerates ?? []);
  const clauses = [tolerateAll(taints, admitted.workload, pool), ...choices.map(anyOf)];
  return unique(clauses.filter((clause) => clause !== '')).join('; and ');
}

/** A change to the template is of no use if admission refuses the pod, or undoes the change. */
function afterTrial(step: Step, reason: Reason, situation: Situation, admission: Admission): Step {
  const workload = situation.workload!;
  if (!step.inSource || !step.edit?.pod || workload.admitted) return step;
  const next = admitWorkload({ ...workload, pod: step.edit.pod(workload.pod) }, admission);
  if (next.refusals.length > 0) return {};

  const { runtimeClassName } = next.pod;
  if (reason.kind !== 'label' || runtimeClassName === undefined) return step;
  const required = formatRequirement(reason.requirement);
  if (!next.pod.nodeSelector.map(formatRequirement).includes(required)) return step;
  return {
    inSource: `use another RuntimeClass than ${runtimeClassName}, which requires ${required}`,
  };
}

function anyOf(steps: readonly Step[]): string {
  return steps.flatMap(({ inSource }) => inSource ?? []).join(', or ');
}

function tolerateAll(taints: readonly Taint[], workload: Workload, pool: Pool): string {
  if (taints.length === 0) return '';
  // A hint is about what the author wrote, and not what admission has added.
  const { tolerations } = workload.pod;
  const hints = taints.flatMap((taint) => tolerationHint(tolerations, taint) ?? []);
  return [...hints, withCall(workload, pool, 'place()', addTolerations(taints))].join(
    ' To get in, ',
  );
}
