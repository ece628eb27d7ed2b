import { withTolerations } from './admission/admit';
import { checkNodeAffinity } from './filters/node-affinity';
import { checkNodeName } from './filters/node-name';
import { onceLaunched } from './launch';
import { noObjections, Objections, Reason } from './reason';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { isHard } from '../model/taint';
import { isTolerated, Toleration } from '../model/toleration';
import { FAILURE_KEYS, PRESSURE_KEYS, TAINT_KEY } from '../model/well-known';

/** The tolerations that the DaemonSet controller gives every pod. */
export function controllerTolerations(hostNetwork: boolean): Toleration[] {
  const blocking = [...PRESSURE_KEYS, TAINT_KEY.unschedulable];
  if (hostNetwork) blocking.push(TAINT_KEY.networkUnavailable);
  return [
    ...FAILURE_KEYS.map((key) => ({ key, operator: 'Exists', effect: 'NoExecute' })),
    ...blocking.map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' })),
  ];
}

/** A DaemonSet's template as its controller sees it, which is before admission. */
export function daemonPod(template: Pod): Pod {
  const added = controllerTolerations(template.hostNetwork);
  return { ...template, tolerations: withTolerations(template.tolerations, added) };
}

/**
 * Why the controller would make no pod for a host. It does not look at resources.
 * @param pod from `daemonPod`
 */
export function checkTargeting(pod: Pod, host: Host): Objections {
  const found = noObjections();
  checkNodeName(pod, host, found);
  for (const taint of host.taints) {
    if (isHard(taint) && !isTolerated(pod.tolerations, taint)) {
      found.reasons.push({ kind: 'taint', taint });
    }
  }
  checkNodeAffinity(pod, onceLaunched(host), found);
  return found;
}

/** Whether the controller is known to make a pod for a host. */
export function isTargeted(pod: Pod, host: Host): boolean {
  const { reasons, doubts } = checkTargeting(pod, host);
  return reasons.length === 0 && doubts.length === 0;
}

/** Whether the controller leaves a pod that already runs on the host. */
export function keepsRunning(pod: Pod, host: Host): boolean {
  return checkTargeting(pod, host).reasons.every(isNoScheduleTaint);
}

function isNoScheduleTaint(reason: Reason): boolean {
  return reason.kind === 'taint' && reason.taint.effect === 'NoSchedule';
}
