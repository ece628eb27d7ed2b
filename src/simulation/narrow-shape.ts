import { selectionKey } from './pod-group';
import { getOrCreate, memoized } from '../model/collections';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { formatRequirement, isEmptyTerm, Selector, Term } from '../model/selector';
import { AdmittedPod } from '../scheduling/admission/admit';
import { eligibility } from '../scheduling/eligibility';
import { isUndecided, nodeAffinityObjections } from '../scheduling/filters/node-affinity';
import { machinesMeeting } from '../scheduling/machine-labels';
import { isReachable } from '../scheduling/reason';

/**
 * What is left of a shape once a pod runs on it: the shape with the pod's requirements added to its
 * own, once for each of the pod's alternatives. None when it refuses the pod.
 */
export function narrowShape(shape: Host, admitted: AdmittedPod): Host[] {
  if (!shape.open) return isReachable(eligibility(admitted, shape)) ? [shape] : [];
  const left = narrowToLabels(shape, admitted);
  if (left.length === 0) return left;
  const { takes } = narrowings(shape);
  if (!takes.has(admitted.pod)) takes.set(admitted.pod, isReachable(eligibility(admitted, shape)));
  return takes.get(admitted.pod) ? left : [];
}

/** A cache for each shape. Many pods share a selector, and each pod asks several times. */
interface Narrowings {
  readonly bySelection: Map<string, Host[]>;
  readonly takes: WeakMap<Pod, boolean>;
}

const narrowings = memoized((_: Host): Narrowings => ({
  bySelection: new Map(),
  takes: new WeakMap(),
}));
const selectionOf = memoized(selectionKey);

/** The same, going only by the labels that the pod and its volumes ask for. */
export function narrowToLabels(shape: Host, admitted: AdmittedPod): Host[] {
  const { bySelection } = narrowings(shape);
  return getOrCreate(bySelection, selectionOf(admitted), () => withLabelsOf(admitted, shape));
}

function withLabelsOf(admitted: AdmittedPod, shape: Host): Host[] {
  const { open } = shape;
  const alternatives = alternativesOf(admitted).filter((term) => mayMeet(shape, term));
  if (!open) return alternatives.length > 0 ? [shape] : [];

  const known = new Set(open.requirements.map(formatRequirement));
  const news = ({ matchExpressions }: Term): Selector =>
    matchExpressions.filter(
      (each) => isUndecided(each.key, shape) && !known.has(formatRequirement(each)),
    );
  const additions = alternatives.map(news);
  // An alternative that asks nothing new takes in all the others.
  if (additions.some(({ length }) => length === 0)) return [shape];
  return additions.map((added) => {
    const requirements = [...open.requirements, ...added];
    return { ...shape, open: { ...open, requirements, machines: machinesMeeting(added, shape) } };
  });
}

/** Each way to meet the node selector, the node affinity and the volumes together. */
function alternativesOf({ pod, volumes }: AdmittedPod): Term[] {
  let alternatives: Term[] = [{ matchExpressions: pod.nodeSelector, matchFields: [] }];
  for (const terms of [pod.requiredTerms, ...volumes.map((volume) => volume.terms)]) {
    if (!terms) continue;
    const live = terms.filter((term) => !isEmptyTerm(term));
    alternatives = alternatives.flatMap((before) => live.map((term) => both(before, term)));
  }
  return alternatives;
}

function both(a: Term, b: Term): Term {
  return {
    matchExpressions: [...a.matchExpressions, ...b.matchExpressions],
    matchFields: [...a.matchFields, ...b.matchFields],
  };
}

function mayMeet(shape: Host, term: Term): boolean {
  if (isEmptyTerm(term)) return true;
  return isReachable(nodeAffinityObjections({ nodeSelector: [], requiredTerms: [term] }, shape));
}
