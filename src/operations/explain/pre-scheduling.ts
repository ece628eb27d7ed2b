/** Answers for a pod that the scheduler does not try on any node, or no longer has to. */
import { claimsAnswer } from './claims';
import { Answer } from './explanation';
import { isPending } from './subjects';
import { Subject } from '../../advice/fix';
import { finalizerNote } from '../../advice/removal';
import { ClusterPod, Trouble } from '../../model/cluster-pod';
import { ClusterEvent, latestOf, RECOVERIES } from '../../model/event';
import { Inventory } from '../../model/inventory';
import { list, someOf } from '../../model/text';
import { isDaemonSet, objectId } from '../../model/workload';

/** The first thing that holds a pod, in the order in which a pod meets them. */
export function preSchedulingAnswer(subject: Subject, inventory: Inventory): Answer | undefined {
  return (
    daemonSetWithoutPods(subject) ??
    pastScheduling(subject, inventory) ??
    gated(subject) ??
    claimsAnswer(subject, inventory) ??
    lacksDeviceClass(subject) ??
    leftToOtherScheduler(subject) ??
    nominated(subject, inventory)
  );
}

function daemonSetWithoutPods({ workload, actual }: Subject): Answer | undefined {
  if (actual || !workload || !isDaemonSet(workload)) return undefined;
  const notes = ['The "where" command tells why its controller passes over each node.'];
  return { state: 'not-pending', stuck: false, summary: 'has no pod', notes };
}

function pastScheduling({ actual }: Subject, inventory: Inventory): Answer | undefined {
  if (!actual) return undefined;
  if (isPending(actual)) {
    return actual.node === undefined ? undefined : bound(actual, actual.node, inventory);
  }
  const summary = `is not Pending: it is ${describePhase(actual)}`;
  const notes = [...troubleNote(actual.trouble), ...finalizerNote(actual)];
  return { state: 'not-pending', stuck: false, summary, notes };
}

function troubleNote(trouble: Trouble | undefined): string[] {
  if (!trouble) return [];
  const { reason, container, message } = trouble;
  const subject = container === undefined ? 'the pod' : `the container ${container}`;
  return [`Its kubelet reports ${reason} for ${subject}${message ? `: ${message}` : '.'}`];
}

function describePhase({ terminating, phase, node }: ClusterPod): string {
  if (terminating) return 'being deleted';
  return node === undefined ? phase : `${phase} on ${node}`;
}

function bound(pod: ClusterPod, nodeName: string, inventory: Inventory): Answer {
  const { nodes, completeKinds } = inventory;
  const node = nodes.get(nodeName);
  const isBound = `is bound to ${nodeName}`;
  if (!node && completeKinds.has('Node')) {
    const notes = ['Correct or remove nodeName, and make the pod again.'];
    return { state: 'bound', stuck: true, summary: `${isBound}, which does not exist`, notes };
  }
  const ready = node?.conditions.get('Ready') ?? 'True';
  if (ready !== 'True') {
    const notes = ['Nothing starts there until its kubelet is healthy.'];
    return { state: 'bound', stuck: true, summary: `${isBound}, which is not ready`, notes };
  }
  const { trouble } = pod;
  if (trouble) {
    const summary = `${isBound}, and does not start: ${trouble.reason}`;
    return { state: 'bound', stuck: true, summary, notes: troubleNote(trouble) };
  }
  const event = failedStartOf(pod, inventory);
  if (event) {
    const summary = `${isBound}, and does not start: ${event.reason}`;
    const notes = [`Its last ${event.reason} event says: ${event.message}`];
    return { state: 'bound', stuck: true, summary, notes };
  }
  const summary = `${isBound}, so placement is not what holds it`;
  const note =
    'The kubelet has yet to pull its images, mount its volumes or finish its init containers: ' +
    '"kubectl describe pod" tells which.';
  return { state: 'bound', stuck: false, summary, notes: [note] };
}

function failedStartOf(pod: ClusterPod, { events }: Inventory): ClusterEvent | undefined {
  const { namespace, name, hasSandbox, startTime = 0 } = pod;
  const event = latestOf(events.get(objectId('Pod', namespace, name)) ?? []);
  if (!event || RECOVERIES.includes(event.reason) || hasSandbox) return undefined;
  // An earlier one is about a namesake, such as the StatefulSet's pod before it.
  return event.time >= startTime ? event : undefined;
}

function gated({ admitted }: Subject): Answer | undefined {
  const gates = admitted.pod.schedulingGates;
  if (gates.length === 0) return undefined;
  const summary = `is held by the scheduling ${gates.length > 1 ? 'gates' : 'gate'} ${list(gates)}`;
  const note =
    'No scheduler looks at it until whatever added the gate, such as a job queue, removes it.';
  return { state: 'gated', stuck: false, summary, notes: [note] };
}

function lacksDeviceClass({ admitted }: Subject): Answer | undefined {
  const [name] = admitted.devices?.missingClasses ?? [];
  if (name === undefined) return undefined;
  const summary = `needs the DeviceClass ${name}, which does not exist`;
  const note =
    'Install the driver that makes it, or name a class that "kubectl get deviceclasses" lists.';
  return { state: 'claim', stuck: true, summary, notes: [note] };
}

function leftToOtherScheduler({ admitted, actual }: Subject): Answer | undefined {
  const { schedulerName } = admitted.pod;
  if (!schedulerName) return undefined;
  const summary = `is left to the scheduler ${schedulerName}, which has its own rules`;
  const wasRefused = actual?.schedulerMessage !== undefined;
  const silence =
    'That scheduler has written nothing on the pod: ' +
    'see whether it runs, and whether schedulerName is spelled right.';
  const notes = wasRefused ? [] : [silence];
  return { state: 'other-scheduler', stuck: wasRefused, summary, notes };
}

function nominated({ actual }: Subject, inventory: Inventory): Answer | undefined {
  const node = actual?.nominatedNode;
  if (!node || (inventory.seesNodes && !inventory.nodes.has(node))) return undefined;
  const notes = [whyNominated(actual, inventory)];
  return { state: 'nominated', stuck: false, summary: `has been promised the node ${node}`, notes };
}

/** From 1.35 the scheduler also nominates a node while it prepares a slow binding. */
function whyNominated(nominee: ClusterPod, { pods }: Inventory): string {
  const binding =
    'its volumes or devices are made ready there: "kubectl describe pod" tells how far that is';
  // Only a pod that has been refused preempts.
  if (nominee.schedulerMessage === undefined) return `It is bound once ${binding}.`;

  const isVictim = ({ node, terminating, pod }: ClusterPod): boolean =>
    terminating &&
    node === nominee.nominatedNode &&
    (pod.priority ?? 0) < (nominee.pod.priority ?? 0);
  const victims = [...pods.values()].filter(isVictim);
  if (victims.length === 0) {
    return `No pod that it preempts there is in sight, so it may be waiting while ${binding}.`;
  }
  const names = someOf(victims.map(({ namespace, name }) => `${namespace}/${name}`));
  return `It is bound once the pods that it preempts there have ended: ${names}.`;
}
