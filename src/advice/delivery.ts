/** How a change to a pod spec reaches the cluster, for each kind of workload. */
import { FixRequest } from './fix';
import { ClusterFlags, kubectlCommand } from './kubectl-command';
import { isEmptyPatch } from './patch';
import { Json } from '../model/json';
import { Workload } from '../model/workload';

export interface Delivery {
  readonly commands: readonly string[];
  readonly cautions: readonly string[];
}

/** Their controllers replace a Pending pod when the template changes. */
const ROLLING = ['Deployment', 'DaemonSet'];
/** Their controllers make a pod from the new template only once the old one has gone. */
const REPLACING = ['StatefulSet', 'ReplicaSet', 'ReplicationController'];

/** @param patch empty when the template is right already, and only the pods are behind */
export function deliver(patch: Json, workload: Workload, request: FixRequest): Delivery {
  const { subject, flags } = request;
  const { kind, namespace } = workload;
  if (!subject.actual) return { commands: [], cautions: [] };

  const remake = REPLACING.includes(kind)
    ? [kubectlCommand(flags, ['-n', namespace, 'delete', ...podTargets(request)])]
    : [];
  if (isEmptyPatch(patch)) return { commands: remake, cautions: [] };

  const spec = { template: { spec: patch } };
  if (ROLLING.includes(kind) || REPLACING.includes(kind)) {
    const commands = [patchSpec(workload, spec, flags), ...remake, ...resume(workload, flags)];
    return { commands, cautions: managedElsewhere(workload) };
  }

  const inPlace = patchPods(patch, request);
  if (kind !== 'CronJob') return withoutTemplate(workload, inPlace);
  const cautions = managedElsewhere(workload);
  if (inPlace.length === 0) {
    cautions.push('this holds from the next run: delete the Job that is stuck');
  }
  return {
    commands: [patchSpec(workload, { jobTemplate: { spec } }, flags), ...inPlace],
    cautions,
  };
}

export function patchSpec(workload: Workload, spec: Json, flags: ClusterFlags): string {
  const words = ['patch', targetOf(workload), '-p', JSON.stringify({ spec })];
  return kubectlCommand(flags, ['-n', workload.namespace, ...words]);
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

/** For a workload whose template is immutable, or lies where we do not know. */
function withoutTemplate(workload: Workload, inPlace: readonly string[]): Delivery {
  const { kind } = workload;
  const target = targetOf(workload);
  if (inPlace.length > 0) {
    const caution = `this frees only the pods that exist: change the manifest of ${target} too`;
    return { commands: inPlace, cautions: kind === 'Pod' ? [] : [caution] };
  }
  const byHand =
    kind === 'Pod' || kind === 'Job'
      ? `a ${kind} cannot be changed so: edit its manifest, then delete it and create it again`
      : `make this change to the pod template of ${target}`;
  return { commands: [], cautions: [byHand] };
}

/** Tolerations are all that may be added to a pod that exists. */
function patchPods({ tolerations = [], ...others }: Json, request: FixRequest): string[] {
  if (tolerations.length === 0 || !isEmptyPatch(others)) return [];
  const { namespace, pod } = request.subject.actual!;
  const spec = { tolerations: withOwn(pod.tolerations, tolerations) };
  const words = ['patch', ...podTargets(request), '-p', JSON.stringify({ spec })];
  return [kubectlCommand(request.flags, ['-n', namespace, ...words])];
}

function podTargets({ alike }: FixRequest): string[] {
  return alike.flatMap(({ actual }) => (actual ? [`pod/${actual.name}`] : []));
}

function managedElsewhere(workload: Workload): string[] {
  const { owner } = workload;
  if (!owner) return [];
  const manages = `${owner.kind} ${owner.name} manages ${targetOf(workload)}`;
  return [`${manages}, and may undo a change that is not made there`];
}

// The API server refuses a list that lacks any of the pod's own.
function withOwn(own: readonly Json[], wanted: readonly Json[]): Json[] {
  const idOf = ({ key, operator, value, effect }: Json): string =>
    JSON.stringify([key, operator, value, effect]);
  const ownIds = new Set(own.map(idOf));
  return [...own, ...wanted.filter((toleration) => !ownIds.has(idOf(toleration)))];
}
