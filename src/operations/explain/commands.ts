import { Subject } from './subjects';
import { Json } from '../../model/json';
import { Workload } from '../../model/workload';
import { ClusterFlags, kubectlCommand } from '../../advice/kubectl-command';

/** How a change to a pod spec reaches the cluster. */
export interface Delivery {
  readonly commands: readonly string[];
  readonly cautions: readonly string[];
}

/** Their controllers replace a Pending pod when the template changes. */
const ROLLING = ['Deployment', 'DaemonSet'];
/** Their controllers make a pod from the new template only once the old one has gone. */
const REPLACING = ['StatefulSet', 'ReplicaSet', 'ReplicationController'];

/**
 * @param patch empty when the template is right already, and only the pods are behind
 * @param pods the names of the Pending pods
 */
export function deliver(
  patch: Json,
  { actual }: Subject,
  workload: Workload,
  pods: readonly string[],
  flags: ClusterFlags,
): Delivery {
  const { kind, name, namespace, owner } = workload;
  const kubectl = (...words: string[]): string =>
    kubectlCommand(flags, ['-n', namespace, ...words]);
  const target = `${kind.toLowerCase()}/${name}`;
  const template = { spec: { template: { spec: patch } } };
  const managed = owner
    ? [
        `${owner.kind} ${owner.name} manages ${target}, and may undo a change that is not made there`,
      ]
    : [];
  const remake = kubectl('delete', ...pods.map((pod) => `pod/${pod}`));

  if (!actual) return { commands: [], cautions: [] };
  if (Object.keys(patch).length === 0) {
    return { commands: REPLACING.includes(kind) ? [remake] : [], cautions: [] };
  }
  if (ROLLING.includes(kind)) {
    return {
      commands: [
        kubectl('patch', target, '-p', JSON.stringify(template)),
        ...resume(workload, flags),
      ],
      cautions: managed,
    };
  }
  if (REPLACING.includes(kind)) {
    return {
      commands: [kubectl('patch', target, '-p', JSON.stringify(template)), remake],
      cautions: managed,
    };
  }

  // Tolerations are all that may be added to a pod that exists.
  const added: Json[] =
    Object.keys(patch).length === 1 && patch.tolerations ? patch.tolerations : [];
  const ofPods = { spec: { tolerations: withOwn(actual.pod.tolerations, added) } };
  const inPlace =
    added.length === 0
      ? []
      : [kubectl('patch', ...pods.map((pod) => `pod/${pod}`), '-p', JSON.stringify(ofPods))];
  if (kind === 'CronJob') {
    const next = kubectl(
      'patch',
      target,
      '-p',
      JSON.stringify({ spec: { jobTemplate: template } }),
    );
    return {
      commands: [next, ...inPlace],
      cautions: [
        ...managed,
        ...(inPlace.length > 0
          ? []
          : ['this holds from the next run: delete the Job that is stuck']),
      ],
    };
  }
  if (inPlace.length > 0) {
    return {
      commands: inPlace,
      cautions:
        kind === 'Pod'
          ? []
          : [`this frees only the pods that exist: change the manifest of ${target} too`],
    };
  }
  const byHand =
    kind === 'Pod' || kind === 'Job'
      ? `a ${kind} cannot be changed so: edit its manifest, then delete it and create it again`
      : `make this change to the pod template of ${target}`;
  return { commands: [], cautions: [byHand] };
}

/**
 * The command without which a paused Deployment would not act on a change. None for any other
 * workload.
 */
export function resume({ paused, namespace, name }: Workload, flags: ClusterFlags): string[] {
  return paused
    ? [kubectlCommand(flags, ['-n', namespace, 'rollout', 'resume', `deployment/${name}`])]
    : [];
}

// The API server refuses a list that lacks any of the pod's own.
function withOwn(own: readonly Json[], wanted: readonly Json[]): Json[] {
  const id = ({ key, operator, value, effect }: Json): string =>
    JSON.stringify([key, operator, value, effect]);
  return [
    ...own,
    ...wanted.filter((toleration) => !own.some((other) => id(other) === id(toleration))),
  ];
}
