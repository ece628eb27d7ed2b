/**
 * One pod on one node. `admission` makes the pod that the scheduler would meet, and each file of
 * `filters` is the scheduler's filter of that name. A filter adds reasons for what it knows to be
 * against the pod, and doubts for what it cannot know. This file runs them and gives the verdict.
 */
import { AdmittedPod } from './admission/admit';
import { distance } from './distance';
import { checkDevices } from './filters/dynamic-resources';
import { checkNodeAffinity } from './filters/node-affinity';
import { checkFeatures } from './filters/node-declared-features';
import { checkNodeName } from './filters/node-name';
import { checkPorts } from './filters/node-ports';
import { checkResources } from './filters/node-resources-fit';
import { checkCordon } from './filters/node-unschedulable';
import { checkVolumeLimits } from './filters/node-volume-limits';
import { checkTaints } from './filters/taint-toleration';
import { checkVolumes } from './filters/volume-binding';
import { Load, NO_LOAD } from './load';
import { selectedMachines, termsSelectMachines } from './machine-labels';
import { Doubt, Fit, noObjections, Objections, Reason } from './reason';
import { minBy } from '../model/collections';
import { Host } from '../model/host';

/**
 * The filters that need only the pod, the host and what the host holds, in the scheduler's order.
 * For a pod with `nodeName`, which skips the scheduler, they are what the kubelet checks.
 */
export function checkHost(admitted: AdmittedPod, host: Host, load: Load = NO_LOAD): Objections {
  const { pod, footprint, refusals, volumes, doubts } = admitted;
  if (refusals.length > 0) {
    return { reasons: refusals.map((problem) => ({ kind: 'invalid', problem })), doubts: [] };
  }
  // Each term then leaves other sizes, so the labels and the room are judged together for each.
  if (termsSelectMachines(pod, host)) {
    const outcomes = pod.requiredTerms!.map((term) =>
      checkHost({ ...admitted, pod: { ...pod, requiredTerms: [term] } }, host, load),
    );
    return minBy(outcomes, (outcome) => distance(decide(outcome)))!;
  }
  const found = noObjections();
  if (host.open?.halt) found.reasons.push({ kind: 'halt', why: host.open.halt });
  if (host.open?.deferred) found.doubts.push({ kind: 'token', fields: host.open.deferred });
  checkCordon(pod, host, found);
  checkNodeName(pod, host, found);
  checkTaints(pod, host, found);
  checkNodeAffinity(pod, host, found);
  checkPorts(footprint, load, found);
  checkResources(footprint, selectedMachines(pod, host), load, found);
  checkVolumeLimits(footprint, host, load, found);
  checkVolumes(pod, volumes, host, found);
  checkDevices(admitted.devices, admitted.requests, host, found);
  checkFeatures(pod, host, found);
  found.doubts.push(...doubts);
  return found;
}

/** What a real node can leave open, beyond the doubts about the pod itself. */
export function doubtsOnNode({ pod, devices, requests }: AdmittedPod, node: Host): Doubt[] {
  const found = noObjections();
  checkDevices(devices, requests, node, found);
  checkFeatures(pod, node, found);
  return found.doubts;
}

/** Weighs what was found. Only a reason that no doubt could overturn gives a no. */
export function decide({ reasons, doubts }: Omit<Fit, 'verdict'>): Fit {
  if (reasons.length === 0) {
    return { verdict: doubts.length === 0 ? 'yes' : 'unknown', reasons, doubts };
  }
  const stands = (reason: Reason): boolean => !doubts.some((doubt) => overturns(doubt, reason));
  return { verdict: reasons.some(stands) ? 'no' : 'unknown', reasons, doubts };
}

function overturns(doubt: Doubt, reason: Reason): boolean {
  switch (doubt.kind) {
    case 'scheduler':
      // Another scheduler has its own rules, but cannot stop an eviction.
      if (reason.kind === 'taint') return reason.taint.effect !== 'NoExecute';
      return reason.kind !== 'evicted';
    case 'runtime-class':
      // One that we have not seen may bring tolerations.
      return ['taint', 'cordon', 'evicted'].includes(reason.kind);
    case 'devices':
      return !!doubt.mayOffer && reason.kind === 'resource' && reason.resource === doubt.resource;
    case 'pod-affinity':
      if (doubt.unseenNamespace === undefined) return false;
      return reason.kind === 'pod-affinity' || reason.kind === 'pod-anti-affinity';
    default:
      return false;
  }
}
