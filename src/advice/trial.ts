/** Tries some edits on the engine, and makes a fix of those after which the pod fits. */
import { deliver } from './delivery';
import { Fix, FixRequest, pinnedAmong, Subject, unseenPods } from './fix';
import { ClusterFlags, kubectlCommand } from './kubectl-command';
import { isEmptyPatch, podSpecPatch } from './patch';
import { Edit } from './step';
import { unique } from '../model/collections';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { list } from '../model/text';
import { Toleration } from '../model/toleration';
import { View } from '../model/view';
import { FAILURE_KEYS } from '../model/well-known';
import { isDaemonSet, Workload } from '../model/workload';
import { AdmittedPod, asAdmitted, DEFAULT_FAILOVER_SECONDS } from '../scheduling/admission/admit';
import { admitWorkload } from '../scheduling/eligibility';
import { isReachable } from '../scheduling/reason';
import { describeDoubt } from '../scheduling/wording';
import { canAddNode, Growth, growthFor } from '../simulation/growth';

export const WEBHOOK_DIFFERS =
  'an admission webhook, and not an older template, made the pod differ';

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
  const fits = (admitted: AdmittedPod): boolean => isReachable(fork.fit(admitted, changed));
  if (!fits(editedSubject(subject, edits, view))) return undefined;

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
  return withTemplateChange(fix, edits, fits, request);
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
  const growth = growthOf(editedSubject(subject, edits, view));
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
  return withTemplateChange(fix, edits, (next) => growthOf(next) !== undefined, request);
}

/**
 * Adds how the edits reach the pod's template. The next pod comes from there and through admission,
 * where a LimitRange or a RuntimeClass may undo them, so that pod must fit too.
 */
function withTemplateChange(
  fix: Fix,
  edits: readonly Edit[],
  fits: (admitted: AdmittedPod) => boolean,
  request: FixRequest,
): Fix | undefined {
  const { subject, view } = request;
  const { workload } = subject;
  const podEdits = edits.filter(({ pod }) => pod);
  if (podEdits.length === 0) return fix;
  if (!workload) return undefined;

  const template = templateOf(workload, subject);
  const edited = editedPod(template, podEdits);
  const admission = { inventory: view.inventory, ...view.settings };
  const nextPodFits = (): boolean => fits(admitWorkload({ ...workload, pod: edited }, admission));
  if (!workload.admitted && !nextPodFits()) return undefined;

  const patch = podSpecPatch(template, edited);
  const delivery = deliver(patch, workload, request);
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
    cautions: [`this does not help if ${WEBHOOK_DIFFERS}`],
  };
}

function editedPod(pod: Pod, edits: readonly Edit[]): Pod {
  return edits.reduce((result, edit) => edit.pod?.(result) ?? result, pod);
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
      node === tried || isReachable(snapshot.fit(editedSubject(subject, edits, view), node)),
  );
  if (freed.length === pinned.length) return [];
  return [`this frees only ${freed.length} of the ${pinned.length} pods`];
}

function roomUnseen({ name }: Host, { subject, view }: FixRequest): string[] {
  const why = subject.admitted.requests.size > 0 ? unseenPods(view) : undefined;
  return why ? [`${name} may have less room than this counts on, as ${why}`] : [];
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
