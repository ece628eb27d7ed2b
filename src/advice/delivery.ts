/** How a change to a pod spec reaches the cluster, for each kind of workload. */
import { FixRequest, waitingPods } from './fix';
import { kubectlCommand } from './kubectl-command';
import { isEmptyPatch } from './patch';
import { Turnover } from './turnover';
import { ClusterFlags } from '../model/cluster-flags';
import { ClusterPod } from '../model/cluster-pod';
import { Json } from '../model/json';
import { Workload } from '../model/workload';

const MOST_PODS_NAMED = 10;

export interface Delivery {
  readonly commands: readonly string[];
  readonly cautions: readonly string[];
}

/** Through the template, for a workload whose controller then makes the pods again. */
export function deliverByTurnover(
  patch: Json,
  workload: Workload,
  turnover: Turnover,
  request: FixRequest,
): Delivery {
  const { flags } = request;
  const template = isEmptyPatch(patch) ? {} : { template: { spec: patch } };
  const spec = { ...template, ...turnover.spec };
  const change = isEmptyPatch(spec) ? [] : [patchSpec(workload, spec, flags)];
  const remake = turnover.needsDelete
    ? [kubectlCommand(flags, ['-n', workload.namespace, 'delete', ...podsToDelete(request)])]
    : [];
  return {
    commands: [...change, ...remake, ...resume(workload, flags)],
    cautions: turnover.cautions,
  };
}

/** For any other workload: the pods themselves are patched, where that is allowed. */
export function deliverInPlace(patch: Json, workload: Workload, request: FixRequest): Delivery {
  if (!request.subject.actual || isEmptyPatch(patch)) return { commands: [], cautions: [] };
  const inPlace = patchPods(patch, request);
  if (workload.kind !== 'CronJob' || !isPatchable(workload)) {
    return { commands: inPlace, cautions: leftToDo(workload, inPlace.length > 0) };
  }
  const jobTemplate = { spec: { template: { spec: patch } } };
  const nextRun = 'this holds from the next run: delete the Job that is stuck';
  return {
    commands: [patchSpec(workload, { jobTemplate }, request.flags), ...inPlace],
    cautions: inPlace.length > 0 ? [] : [nextRun],
  };
}

export function patchSpec(workload: Workload, spec: Json, flags: ClusterFlags): string {
  return patchObject(workload.namespace, targetOf(workload), spec, flags);
}

/** @param target such as `pdb/web` */
export function patchObject(
  namespace: string,
  target: string,
  spec: Json,
  flags: ClusterFlags,
): string {
  return kubectlCommand(flags, ['-n', namespace, 'patch', target, '-p', JSON.stringify({ spec })]);
}

/** A paused Deployment acts on no change without this command. Any other workload needs none. */
export function resume(workload: Workload, flags: ClusterFlags): string[] {
  if (!workload.paused) return [];
  const words = ['-n', workload.namespace, 'rollout', 'resume', targetOf(workload)];
  return [kubectlCommand(flags, words)];
}

/** As kubectl names it: `deployment/web`. */
export function targetOf({ kind, name }: Workload): string {
  return `${kind.toLowerCase()}/${name}`;
}

/** An operator would put its own spec back, and a custom kind has ways of its own. */
export function isPatchable({ owner, isCustom }: Workload): boolean {
  return !owner && !isCustom;
}

/** Where to change a workload that an operator writes. Undefined for any other. */
export function changeAtOwner(workload: Workload): string | undefined {
  const { owner } = workload;
  if (!owner) return undefined;
  return (
    `make this change in the ${owner.kind} ${owner.name}, ` +
    `which manages ${targetOf(workload)} and would undo a patch`
  );
}

function leftToDo(workload: Workload, podsArePatched: boolean): string[] {
  const { kind } = workload;
  const target = targetOf(workload);
  const atOwner = changeAtOwner(workload);
  if (podsArePatched) {
    const forGood = atOwner ?? `change the manifest of ${target} too`;
    return kind === 'Pod' ? [] : [`this frees only the pods that exist: ${forGood}`];
  }
  if (atOwner) return [atOwner];
  if (kind !== 'Pod' && kind !== 'Job') {
    return [`make this change to the pod template of ${target}`];
  }
  return [`a ${kind} cannot be changed so: edit its manifest, then delete it and create it again`];
}

/** Tolerations are all that may be added to a pod that exists. */
function patchPods({ tolerations = [], ...others }: Json, request: FixRequest): string[] {
  if (tolerations.length === 0 || !isEmptyPatch(others)) return [];
  const { namespace, pod } = request.subject.actual!;
  const spec = { tolerations: withOwn(pod.tolerations, tolerations) };
  const words = ['patch', ...podTargets(request), '-p', JSON.stringify({ spec })];
  return [kubectlCommand(request.flags, ['-n', namespace, ...words])];
}

/** Many pods are picked by what they share, if that picks no other pod. */
function podsToDelete(request: FixRequest): string[] {
  const pods = waitingPods(request);
  if (pods.length <= MOST_PODS_NAMED) return podTargets(request);
  const shared = [...pods[0].pod.labels].filter((label) => pods.every((pod) => has(pod, label)));
  const isPicked = (pod: ClusterPod): boolean =>
    pod.namespace === pods[0].namespace &&
    pod.node === undefined &&
    shared.every((label) => has(pod, label));
  const picked = [...request.view.inventory.pods.values()].filter(isPicked);
  const isExact = picked.length === pods.length && pods.every(isPicked);
  if (shared.length === 0 || !isExact) return podTargets(request);
  const selector = shared.map((label) => label.join('=')).join(',');
  return ['pods', '-l', selector, '--field-selector', 'spec.nodeName='];
}

function has({ pod }: ClusterPod, [key, value]: readonly [string, string]): boolean {
  return pod.labels.get(key) === value;
}

function podTargets(request: FixRequest): string[] {
  return waitingPods(request).map(({ name }) => `pod/${name}`);
}

// The API server refuses a list that lacks any of the pod's own.
function withOwn(own: readonly Json[], wanted: readonly Json[]): Json[] {
  const idOf = ({ key, operator, value, effect }: Json): string =>
    JSON.stringify([key, operator, value, effect]);
  const ownIds = new Set(own.map(idOf));
  return [...own, ...wanted.filter((toleration) => !ownIds.has(idOf(toleration)))];
}
