import { Admission, admit, AdmittedPod, asAdmitted } from './admission/admit';
import { checkTargeting, daemonPod } from './daemon-set';
import { evictionOf } from './eviction';
import { checkNodeAffinity } from './filters/node-affinity';
import { checkHost, decide } from './fit';
import { Load } from './load';
import { Fit, Objections } from './reason';
import { Host } from '../model/host';
import { Pod } from '../model/pod';
import { isDaemonSet, Workload } from '../model/workload';

/** A workload, and the pod that would come of it. */
export interface AdmittedWorkload extends AdmittedPod {
  readonly workload: Workload;
  /** For a DaemonSet, the pod by which its controller picks nodes. */
  readonly daemon?: Pod;
}

export function admitWorkload(workload: Workload, admission: Admission): AdmittedWorkload {
  const daemon = isDaemonSet(workload) ? daemonPod(workload.pod) : undefined;
  const template = daemon ?? workload.pod;
  const candidate = workload.admitted
    ? asAdmitted(template, admission.inventory)
    : admit(template, admission, workload.problems);
  // A daemon pod has one node to choose from, so its preferences are never read.
  const doubts = daemon
    ? candidate.doubts.filter((doubt) => doubt.kind !== 'label' || !doubt.unreadable)
    : candidate.doubts;
  // Spelled out: V8 gives each object its own hidden class when keys are added after a spread,
  // which slows every later read.
  const { pod, requests, refusals, volumes } = candidate;
  return { pod, requests, refusals, doubts, volumes, workload, daemon };
}

/**
 * Whether one pod of a workload would be made for a host, be bound to it, and not be evicted at
 * once. The pod is alone there, but for the `load` given.
 */
export function eligibility(prepared: AdmittedWorkload, host: Host, load?: Load): Fit {
  const found = checkHost(prepared, host, load);
  if (prepared.refusals.length > 0) return decide(found);
  const { pod, daemon } = prepared;

  if (pod.nodeName === undefined && pod.spread.length + pod.affinity.length > 0) {
    checkTopology(pod, host, found);
  }
  const eviction = evictionOf(pod.tolerations, host.taints);
  if (
    eviction?.afterSeconds === 0 &&
    !found.reasons.some((reason) => reason.kind === 'taint' && reason.taint === eviction.taint)
  ) {
    found.reasons.push({ kind: 'evicted', taint: eviction.taint });
  }

  const untargeted = daemon ? checkTargeting(daemon, host).reasons : [];
  if (untargeted.length === 0) return decide(found);
  // The controller's no is final: neither admission nor another scheduler ever sees a pod.
  const taints = untargeted.filter((reason) => reason.kind === 'taint');
  return {
    verdict: 'no',
    reasons: [...taints, ...found.reasons.filter((reason) => reason.kind !== 'taint')],
    doubts: found.doubts,
  };
}

/** What spread constraints and pod affinity ask of a host, whatever other pods there are. */
function checkTopology(pod: Pod, host: Host, into: Objections): void {
  const lacks = (key: string): boolean => {
    const found: Objections = { reasons: [], doubts: into.doubts };
    checkNodeAffinity({ nodeSelector: [{ key, operator: 'Exists' }] }, host, found);
    return found.reasons.length > 0;
  };
  for (const constraint of pod.spread) {
    if (lacks(constraint.topologyKey)) {
      into.reasons.push({ kind: 'spread', constraint, missingLabel: true });
    }
  }
  for (const term of pod.affinity) {
    if (lacks(term.topologyKey)) into.reasons.push({ kind: 'pod-affinity', term });
  }
  if (pod.affinity.length > 0) into.doubts.push({ kind: 'pod-affinity' });
}
