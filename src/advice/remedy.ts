import { tolerationHint } from './near-miss';
import { addTolerations, withCall } from './phrases';
import { Situation, Step } from './step';
import { stepsFor } from './steps';
import { unique } from '../model/collections';
import { Taint } from '../model/taint';
import { AdmittedWorkload } from '../scheduling/eligibility';
import { Miss } from '../simulation/misses';

/** The changes to an app's source that together would let a workload run on a pool. */
export function remedy(admitted: AdmittedWorkload, { pool, host, reasons }: Miss): string {
  const situation = { admitted, workload: admitted.workload, pool, host };
  const choices = reasons.map((reason) => stepsFor(reason, situation));
  const taints = choices.flat().flatMap(({ tolerates }) => tolerates ?? []);
  const clauses = [tolerateAll(taints, situation), ...choices.map(anyOf)];
  return unique(clauses.filter((clause) => clause !== '')).join('; and ');
}

function anyOf(steps: readonly Step[]): string {
  return steps.flatMap(({ inSource }) => inSource ?? []).join(', or ');
}

function tolerateAll(taints: readonly Taint[], { admitted, workload, pool }: Situation): string {
  if (taints.length === 0) return '';
  // A hint is about what the author wrote, and not what admission has added.
  const { tolerations } = (workload ?? admitted).pod;
  const hints = taints.flatMap((taint) => tolerationHint(tolerations, taint) ?? []);
  return [...hints, withCall(pool, 'place()', addTolerations(taints))].join(' To get in, ');
}
