import { isDaemonPod, isForeignAgent, PlanContext } from './context';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { isSilent } from '../../model/host';
import { checkTargeting, daemonPod } from '../../scheduling/daemon-set';
import { Verdict } from '../../scheduling/reason';

export interface Comeback {
  readonly comesBack: Verdict;
  readonly comesBackReason?: string;
}

const MAKES_COPIES = ['ReplicaSet', 'ReplicationController', 'StatefulSet', 'Job'];

/** Whether a controller makes another pod when this one is deleted. */
export function comebackOf(pod: ClusterPod, context: PlanContext): Comeback {
  if (isFinished(pod)) return no('it has finished');
  if (!pod.owner) return no('it has no controller');
  const { kind } = pod.owner;
  if (context.isOrphan(pod)) return no(`its ${kind} is gone`);
  if (isForeignAgent(pod)) return unknown('its controller may make it again on the same node');
  if (isDaemonPod(pod)) {
    if (isStillCovered(pod, context)) return { comesBack: 'yes' };
    return no('its DaemonSet no longer covers the node');
  }
  if (context.templateOf(pod)?.replicas === 0) return no(`its ${kind} wants no pod`);
  if (kind === 'Job') {
    return unknown('its Job starts it over, unless this failure exceeds its backoffLimit');
  }
  if (kind === 'StatefulSet' && isSilent(context.nodes.get(pod.node!)!)) {
    return unknown('its StatefulSet waits until the unreachable node confirms that it has stopped');
  }
  if (hasUnknownController(pod)) return unknown(`its ${kind} decides whether to make another`);
  return { comesBack: 'yes' };
}

/** Whether its controller stamps out pods from one template. */
export function isCopy({ owner }: ClusterPod): boolean {
  return owner !== undefined && MAKES_COPIES.includes(owner.kind);
}

export function hasUnknownController(pod: ClusterPod): boolean {
  return pod.owner !== undefined && !isDaemonPod(pod) && !isCopy(pod);
}

function isStillCovered(pod: ClusterPod, context: PlanContext): boolean {
  const template = context.templateOf(pod);
  const node = context.nodes.get(pod.node!)!;
  // A DaemonSet that was not seen may select nodes by any label.
  const isRelabelled = node.labels !== context.view.inventory.nodes.get(node.name)!.labels;
  if (!template && isRelabelled) return false;
  return checkTargeting(template ? daemonPod(template.pod) : pod.pod, node).reasons.length === 0;
}

function no(comesBackReason: string): Comeback {
  return { comesBack: 'no', comesBackReason };
}

function unknown(comesBackReason: string): Comeback {
  return { comesBack: 'unknown', comesBackReason };
}
