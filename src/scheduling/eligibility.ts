import { Admission, admit, AdmittedPod, asAdmitted } from './admission/admit';
import { checkTargeting, daemonPod } from './daemon-set';
import { evictionOf } from './eviction';
import { nodeAffinityObjections } from './filters/node-affinity';
import { checkHost, decide } from './fit';
import { onceLaunched } from './launch';
import { Load } from './load';
import { BoundReplica, withBoundReplicas } from './ordinals';
import { Doubt, Fit, Objections, taintsIn } from './reason';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { LABEL } from '../model/well-known';
import { isDaemonSet, Workload } from '../model/workload';

/** A workload, and the pod that would come of it. */
export interface AdmittedWorkload extends AdmittedPod {
  readonly workload: Workload;
  /** For a DaemonSet, the pod by which its controller picks nodes. */
  readonly daemon?: Pod;
  /** For a StatefulSet, those of its pods that have a bound volume already. */
  readonly boundReplicas?: readonly BoundReplica[];
}

export function admitWorkload(workload: Workload, admission: Admission): AdmittedWorkload {
  const daemon = isDaemonSet(workload) ? daemonPod(workload.pod) : undefined;
  const template = daemon ?? workload.pod;
  const admitted = workload.admitted
    ? asAdmitted(template, admission.inventory)
    : admit(template, admissionOf(workload, admission), workload.problems);
  // A daemon pod has one node to choose from, so its preferences are never read.
  const doubts = admitted.doubts.filter((doubt) => !daemon || !isAboutPreference(doubt));
  if (workload.deferred) doubts.push({ kind: 'token', fields: workload.deferred });
  const result = { ...admitted, doubts, workload, daemon };
  return workload.ordinals ? withBoundReplicas(result, workload, admission.inventory) : result;
}

function admissionOf({ deferred }: Workload, admission: Admission): Admission {
  const hasUnknownAmounts = deferred?.some((field) => field.endsWith('resources'));
  return hasUnknownAmounts ? { ...admission, hasUnknownAmounts } : admission;
}

/**
 * Whether one pod of a workload would be made for a host, be bound to it, and not be evicted at
 * once. The pod is alone there, but for the `load` given.
 */
export function eligibility(
  admitted: AdmittedPod & { daemon?: Pod },
  place: Host,
  load?: Load,
): Fit {
  const { pod, daemon, refusals } = admitted;
  const host = daemon ? onceLaunched(place) : place;
  const found = checkHost(admitted, host, load);
  if (refusals.length > 0) return decide(found);
  if (pod.nodeName === undefined) checkTopologyKeys(pod, host, found);
  checkEviction(pod, host, found);

  const untargeted = daemon ? checkTargeting(daemon, host).reasons : [];
  if (untargeted.length === 0) return decide(found);
  // The controller's no is final: neither admission nor another scheduler ever sees a pod.
  const taints = untargeted.filter(({ kind }) => kind === 'taint');
  const others = found.reasons.filter(({ kind }) => kind !== 'taint');
  return { verdict: 'no', reasons: [...taints, ...others], doubts: found.doubts };
}

/** What spread constraints and pod affinity ask of a host, whatever other pods there are. */
function checkTopologyKeys({ spread, affinity }: Pod, host: Host, into: Objections): void {
  for (const constraint of spread) {
    if (lacksLabel(constraint.topologyKey, host, into.doubts)) {
      into.reasons.push({ kind: 'spread', constraint, missingLabel: true });
    }
  }
  for (const term of affinity) {
    if (lacksLabel(term.topologyKey, host, into.doubts)) {
      into.reasons.push({ kind: 'pod-affinity', term });
    }
  }
  if (affinity.length > 0) into.doubts.push({ kind: 'pod-affinity' });
}

function lacksLabel(key: string, host: Host, doubts: Doubt[]): boolean {
  // The kubelet gives every new node this label.
  if (host.open && key === LABEL.hostname) return false;
  const found = nodeAffinityObjections({ nodeSelector: [{ key, operator: 'Exists' }] }, host);
  doubts.push(...found.doubts);
  return found.reasons.length > 0;
}

function checkEviction({ tolerations }: Pod, { taints }: Host, into: Objections): void {
  const eviction = evictionOf(tolerations, taints);
  if (eviction?.afterSeconds !== 0) return;
  const neverGetsIn = taintsIn(into.reasons).includes(eviction.taint);
  if (!neverGetsIn) into.reasons.push({ kind: 'evicted', taint: eviction.taint });
}

function isAboutPreference(doubt: Doubt): boolean {
  return doubt.kind === 'label' && doubt.unreadable !== undefined;
}
