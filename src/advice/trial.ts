/** Tries some edits on the engine, and makes a fix of those after which the pod fits. */
import { Fix, FixRequest, pinnedAmong, Subject, unseenPods } from './fix';
import { kubectlCommand } from './kubectl-command';
import { freesOnly } from './reach';
import { Edit, editedPod } from './step';
import { withTemplateChange } from './template-change';
import { ClusterFlags } from '../model/cluster-flags';
import { unique } from '../model/collections';
import { Host } from '../model/host';
import { Pool } from '../model/pool';
import { list } from '../model/text';
import { View } from '../model/view';
import { AdmittedPod, asAdmitted } from '../scheduling/admission/admit';
import { isReachable } from '../scheduling/reason';
import { describeDoubt } from '../scheduling/wording';
import { canAddNode, Growth, growthFor } from '../simulation/growth';
import { Snapshot } from '../simulation/snapshot';
import { victimsOn } from '../simulation/victims';

export function summarize(edits: readonly Edit[]): string {
  return list(edits.map(({ summary }) => summary));
}

export function tryOnNode(
  edits: readonly Edit[],
  node: Host,
  request: FixRequest,
): Fix | undefined {
  const { subject, view, snapshot, flags } = request;
  const changed = edits.reduce((host, edit) => edit.node?.apply(host) ?? host, node);
  const fork = snapshot.fork();
  if (changed !== node) fork.editNode(changed);
  const fits = (admitted: AdmittedPod): boolean => landsOn(changed, admitted, edits, fork);
  const next = editedSubject(subject, edits, view);
  if (!fits(next)) return undefined;

  const fix = {
    summary: summarize(edits),
    node: node.name,
    commands: nodeCommands(edits, node, flags),
    cautions: [
      ...cautionsOf(edits),
      ...podsLeftOut(edits, node, request),
      ...roomUnseen(node, request),
    ],
  };
  return withTemplateChange(fix, { edits, fits, fixed: { fork, next, node: changed } }, request);
}

/** @param edits of the pod alone */
export function tryOnNewNode(
  edits: readonly Edit[],
  pool: Pool,
  request: FixRequest,
): Fix | undefined {
  const { subject, view, snapshot } = request;
  const growthOf = (admitted: AdmittedPod): Growth | undefined =>
    growthFor(admitted, snapshot, pool).find(canAddNode);
  const next = editedSubject(subject, edits, view);
  const growth = growthOf(next);
  if (!growth) return undefined;

  const fix = {
    summary: summarize(edits),
    node: `${pool.name} (new node)`,
    commands: [],
    cautions: [
      ...cautionsOf(edits),
      `it then waits for a new node of ${pool.name}`,
      ...growth.doubts.map(describeDoubt),
    ],
  };
  const fits = (admitted: AdmittedPod): boolean => growthOf(admitted) !== undefined;
  return withTemplateChange(fix, { edits, fits, fixed: { fork: snapshot, next } }, request);
}

function landsOn(node: Host, admitted: AdmittedPod, edits: readonly Edit[], on: Snapshot): boolean {
  if (isReachable(on.fit(admitted, node))) return true;
  return edits.some(({ preempts }) => preempts) && victimsOn(node, admitted, on) !== undefined;
}

function editedSubject({ admitted }: Subject, edits: readonly Edit[], view: View): AdmittedPod {
  return asAdmitted(editedPod(admitted.pod, edits), view.inventory);
}

function nodeCommands(edits: readonly Edit[], { name }: Host, flags: ClusterFlags): string[] {
  const nodeEdits = edits.flatMap(({ node }) => node ?? []);
  return nodeEdits.map(({ verb, operands }) => kubectlCommand(flags, verb, [name, ...operands]));
}

function cautionsOf(edits: readonly Edit[]): string[] {
  return unique(edits.flatMap(({ caution }) => caution ?? []));
}

/** A caution, if some of a DaemonSet's pods would still not fit their own nodes. */
function podsLeftOut(edits: readonly Edit[], tried: Host, request: FixRequest): string[] {
  const { alike, view, snapshot } = request;
  const pinned = pinnedAmong(alike, view);
  const freed = pinned.filter(
    ({ subject, node }) =>
      node === tried || landsOn(node, editedSubject(subject, edits, view), edits, snapshot),
  );
  return freesOnly(freed.length, pinned.length);
}

function roomUnseen({ name }: Host, { subject, view }: FixRequest): string[] {
  const why = subject.admitted.requests.size > 0 ? unseenPods(view) : undefined;
  return why ? [`${name} may have less room than this counts on, as ${why}`] : [];
}
