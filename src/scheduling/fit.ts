import { AdmittedPod } from './admission/admit';
import { checkNodeAffinity } from './filters/node-affinity';
import { checkVolumes } from './filters/volume-binding';
import { Load, NO_LOAD } from './load';
import { Doubt, Fit, Objections, Reason } from './reason';
import { Host } from '../model/host';
import { HostPort, Pod } from '../model/pod';
import { ONE, Quantity, roundUp } from '../model/quantity';
import { isExtendedResource, Resources } from '../model/resources';
import { isTolerated } from '../model/toleration';
import { CORDON_TAINT } from '../model/well-known';

const ANY_ADDRESS = '0.0.0.0';

/**
 * The filters that need only the pod, the host and what the host holds, in the scheduler's order.
 * For a pod with `nodeName`, which skips the scheduler, they are what the kubelet checks.
 */
export function checkHost(candidate: AdmittedPod, host: Host, load: Load = NO_LOAD): Objections {
  const { pod } = candidate;
  if (candidate.refusals.length > 0) {
    return {
      reasons: candidate.refusals.map((problem) => ({ kind: 'invalid', problem })),
      doubts: [],
    };
  }

  const found: Objections = { reasons: [], doubts: [] };
  if (
    pod.nodeName === undefined &&
    host.unschedulable &&
    !isTolerated(pod.tolerations, CORDON_TAINT)
  ) {
    found.reasons.push({ kind: 'cordon' });
  }
  checkNodeName(pod, host, found);
  host.taints.forEach((taint) => {
    const applies =
      taint.effect === 'NoExecute' || (taint.effect === 'NoSchedule' && pod.nodeName === undefined);
    if (applies && !isTolerated(pod.tolerations, taint)) {
      found.reasons.push({ kind: 'taint', taint });
    }
  });
  checkNodeAffinity(pod, host, found);
  pod.hostPorts.forEach((port) => {
    if (load.hostPorts.some((taken) => portsCollide(port, taken))) {
      found.reasons.push({ kind: 'host-port', port });
    }
  });
  checkResources(candidate.requests, host, load, found);
  if (candidate.volumes.length > 0) checkVolumes(pod, candidate.volumes, host, found);
  if (candidate.doubts.length > 0) found.doubts.push(...candidate.doubts);
  return found;
}

export function checkNodeName({ nodeName }: Pod, host: Host, into: Objections): void {
  if (nodeName === undefined) return;
  const names = host.open ? host.open.nodeNames : [host.name];
  if (!names) into.doubts.push({ kind: 'node-name', nodeName });
  else if (!names.includes(nodeName)) into.reasons.push({ kind: 'node-name', nodeName });
}

/** Weighs what was found. Only a reason that no doubt could overturn gives a no. */
export function decide({ reasons, doubts }: Objections): Fit {
  if (reasons.length === 0) {
    return { verdict: doubts.length === 0 ? 'yes' : 'unknown', reasons, doubts };
  }
  const certain =
    doubts.length === 0 ||
    reasons.some((reason) => !doubts.some((doubt) => overturns(doubt, reason)));
  return { verdict: certain ? 'no' : 'unknown', reasons, doubts };
}

// Another scheduler has its own rules, but cannot stop an eviction. A RuntimeClass that we have not
// seen may bring tolerations.
function overturns(doubt: Doubt, reason: Reason): boolean {
  if (doubt.kind === 'scheduler') {
    return reason.kind === 'taint'
      ? reason.taint.effect !== 'NoExecute'
      : reason.kind !== 'evicted';
  }
  if (doubt.kind === 'pod-affinity') {
    return (
      doubt.unseenNamespace !== undefined &&
      (reason.kind === 'pod-affinity' || reason.kind === 'pod-anti-affinity')
    );
  }
  return (
    doubt.kind === 'runtime-class' &&
    (reason.kind === 'taint' || reason.kind === 'cordon' || reason.kind === 'evicted')
  );
}

function portsCollide(a: HostPort, b: HostPort): boolean {
  return (
    a.port === b.port &&
    a.protocol === b.protocol &&
    (a.ip === b.ip || a.ip === ANY_ADDRESS || b.ip === ANY_ADDRESS)
  );
}

function exceeds(resource: string, needed: Quantity, allocatable: Quantity): boolean {
  return needed > allocatable && (resource === 'cpu' || needed > roundUp(allocatable));
}

function checkResources(requests: Resources, host: Host, load: Load, into: Objections): void {
  const slots = host.allocatable.get('pods') ?? (host.open ? undefined : 0n);
  if (
    slots !== undefined &&
    (load.pods === 0 ? slots < ONE : BigInt(load.pods + 1) * ONE > slots)
  ) {
    into.reasons.push({
      kind: 'resource',
      resource: 'pods',
      requested: ONE,
      allocatable: slots,
      used: BigInt(load.pods) * ONE,
    });
  }
  requests.forEach((requested, resource) => {
    if (requested <= 0n) return;
    const allocatable = host.allocatable.get(resource);
    const used = load.requests.get(resource) ?? 0n;
    if (
      allocatable === undefined &&
      host.open &&
      (host.open.anyResource || !isExtendedResource(resource))
    ) {
      into.doubts.push({ kind: 'resource', resource });
    } else if (exceeds(resource, requested + used, allocatable ?? 0n)) {
      into.reasons.push({
        kind: 'resource',
        resource,
        requested,
        allocatable: allocatable ?? 0n,
        used,
      });
    }
  });
}
