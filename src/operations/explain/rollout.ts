import { resume } from './commands';
import { Fix } from './explanation';
import { signature } from './misses';
import { pinnedNode, Scene } from './scene';
import { Subject } from './subjects';
import { scaled } from '../../model/budget';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { someOf } from '../../model/text';
import { isDaemonSet, Workload } from '../../model/workload';
import { admitWorkload } from '../../scheduling/eligibility';
import { isReachable } from '../../scheduling/reason';
import { ClusterFlags, kubectlCommand } from '../../advice/kubectl-command';

/** What a workload's rollout has to do with a Pending pod. */
export interface Advice {
  readonly notes: readonly string[];
  readonly fixes: readonly Fix[];
}

const MOST_TRIED = 24;

/** For a new pod that waits for the room of an old one, which waits for the new one to run. */
export function deadlock(subject: Subject, scene: Scene, flags: ClusterFlags): Advice | undefined {
  const { workload, actual, candidate } = subject;
  if (!workload || !actual || !keepsOldPods(workload)) return undefined;
  const isOld = (pod: ClusterPod): boolean =>
    isDaemonSet(workload)
      ? pod.node === pinnedNode(subject)
      : pod.owner?.name !== actual.owner?.name;
  const old = scene
    .podsOf(workload)
    .filter((pod) => pod.node !== undefined && !pod.terminating && !isFinished(pod) && isOld(pod))
    .slice(0, MOST_TRIED);
  const inTheWay = old.filter((pod) => scene.acceptsInPlaceOf(candidate, pod));
  if (inTheWay.length === 0) return undefined;

  const { kind, name, namespace } = workload;
  const patch = {
    spec: {
      [isDaemonSet(workload) ? 'updateStrategy' : 'strategy']: {
        rollingUpdate: { maxSurge: 0, maxUnavailable: 1 },
      },
    },
  };
  const [pods, are] = inTheWay.length > 1 ? ['pods', 'are'] : ['pod', 'is'];
  return {
    notes: [
      `Its own old ${pods} ${someOf(inTheWay.map((pod) => pod.name))} ${are} in the way, and the rollout ends no old pod before a new one runs.`,
    ],
    fixes: [
      {
        summary: 'let an old pod go first, with maxSurge 0 and maxUnavailable 1',
        node: inTheWay[0].node!,
        commands: [
          kubectlCommand(flags, [
            '-n',
            namespace,
            'patch',
            `${kind.toLowerCase()}/${name}`,
            '-p',
            JSON.stringify(patch),
          ]),
          ...resume(workload, flags),
        ],
        cautions: [
          kind === 'Deployment' && old.length === 1
            ? 'nothing serves until the new pod is ready'
            : 'one pod fewer serves during each rollout',
          ...(inTheWay.length < old.length
            ? ['the controller may end another old pod, whose room is of no use']
            : []),
        ],
      },
    ],
  };
}

/**
 * The pod that a Deployment's template would make now, if the Pending pod is from an older one and
 * the nodes treat the two differently.
 */
export function successor(subject: Subject, scene: Scene): Subject | undefined {
  const { workload, actual } = subject;
  if (workload?.kind !== 'Deployment' || workload.admitted || !actual) return undefined;
  const isSuperseded =
    workload.paused || scene.podsOf(workload).some((pod) => pod.owner?.name !== actual.owner?.name);
  if (!isSuperseded) return undefined;
  const { inventory, settings } = scene.view;
  const candidate = admitWorkload(workload, { inventory, ...settings });
  if (candidate.refusals.length > 0) return undefined;
  const [before, after] = [subject.candidate, candidate].map((each) => scene.state.fits(each));
  // While it rolls, a template that fits no better is explained through its own pod.
  const differs = workload.paused
    ? after.some(({ reasons }, i) => signature(reasons) !== signature(before[i].reasons))
    : after.some(isReachable);
  return differs ? { ...subject, candidate } : undefined;
}

/** For a pod whose successor would fit `node`. */
export function mended(workload: Workload, node: string, flags: ClusterFlags): Advice {
  const fits = `Its template has already been mended: a pod made from it would fit ${node}.`;
  const unless = 'an admission webhook, and not an older template, made the pod differ';
  return workload.paused
    ? {
        notes: [fits],
        fixes: [
          {
            summary: 'resume the rollout',
            node,
            commands: resume(workload, flags),
            cautions: [`this does not help if ${unless}`],
          },
        ],
      }
    : {
        notes: [
          `${fits} The rollout replaces this pod once the new ones are ready, unless ${unless}.`,
        ],
        fixes: [],
      };
}

// Where only the pods were seen, or for a DaemonSet, two generations side by side are the evidence.
function keepsOldPods(workload: Workload): boolean {
  const { kind, admitted, rollout, replicas } = workload;
  if (kind !== 'Deployment') return isDaemonSet(workload);
  return (
    admitted ||
    (rollout !== undefined &&
      scaled(rollout.maxUnavailable, replicas, Math.floor) === 0 &&
      scaled(rollout.maxSurge, replicas, Math.ceil) > 0)
  );
}
