/** The ways to be rid of a Terminating pod that does not go by itself. */
import { Fix } from './fix';
import { kubectlCommand } from './kubectl-command';
import { ClusterFlags } from '../model/cluster-flags';
import { ClusterPod } from '../model/cluster-pod';
import { Node } from '../model/host';
import { list } from '../model/text';
import { TAINT_KEY } from '../model/well-known';

export const OUT_OF_SERVICE = `${TAINT_KEY.outOfService}=nodeshutdown:NoExecute`;

/** The Job controller removes this as soon as the pod has ended. */
const JOB_TRACKING = 'batch.kubernetes.io/job-tracking';

export function declareOutOfService({ name }: Node, flags: ClusterFlags): Fix {
  return {
    summary: `declare ${name} out of service, which removes its pods and detaches their volumes`,
    node: name,
    commands: [kubectlCommand(flags, ['taint', 'nodes'], [name, OUT_OF_SERVICE])],
    cautions: ['only once the machine is certainly off, or two pods may write to one volume'],
  };
}

/** Undefined when a finalizer would keep one of the pods even so. */
export function deleteByForce(
  pods: readonly ClusterPod[],
  node: string,
  flags: ClusterFlags,
): Fix | undefined {
  if (pods.some((pod) => finalizersOf(pod).length > 0)) return undefined;
  const commandFor = ({ namespace, name }: ClusterPod): string =>
    kubectlCommand(flags, [
      '-n',
      namespace,
      'delete',
      `pod/${name}`,
      '--force',
      '--grace-period=0',
    ]);
  return {
    summary: `delete ${list(pods.map(({ name }) => name))} by force`,
    node,
    commands: pods.map(commandFor),
    cautions: ['only once the containers have certainly stopped, which this does not wait for'],
  };
}

/** A sentence for a pod that finalizers would keep even once it has ended. */
export function finalizerNote(pod: ClusterPod): string[] {
  const finalizers = lastingFinalizers(pod);
  if (finalizers.length === 0) return [];
  return [
    `${pod.name} stays until its finalizers are removed: ` +
      `see whether the controller of ${list(finalizers)} runs.`,
  ];
}

export function lastingFinalizers(pod: ClusterPod): string[] {
  return finalizersOf(pod).filter((name) => name !== JOB_TRACKING);
}

function finalizersOf({ deletion }: ClusterPod): readonly string[] {
  return deletion?.finalizers ?? [];
}
