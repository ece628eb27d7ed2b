import { Answer } from './explanation';
import { Scene } from './scene';
import { isPending, Subject } from './subjects';
import { ClusterPod } from '../../model/cluster-pod';
import { Inventory } from '../../model/inventory';
import { list, quote } from '../../model/text';
import { isDaemonSet, Workload } from '../../model/workload';
import { describeProblem } from '../../scheduling/wording';

/** The answer for a pod that the scheduler does not try on any node, or no longer has to. */
export function preSchedulingCheck(subject: Subject, scene: Scene): Answer | undefined {
  const {
    actual,
    workload,
    candidate: { pod, refusals },
  } = subject;
  if (refusals.length > 0) {
    const notes = refusals.map((each) => `${describeProblem(each)}; ${each.fix}.`);
    return {
      state: 'refused',
      stuck: true,
      summary: 'gets no pod, because the API server refuses it',
      notes,
    };
  }
  if (!actual && workload?.progress?.failure !== undefined) {
    const notes = [`Its ReplicaFailure condition says: ${workload.progress.failure}`];
    return {
      state: 'refused',
      stuck: true,
      summary: 'lacks pods, because the API server refuses them',
      notes,
    };
  }
  if (!actual && workload && isDaemonSet(workload)) {
    if (workload.progress?.pods === 'lacking') return unmade(workload);
    return {
      state: 'not-pending',
      stuck: false,
      summary: 'has no pod',
      notes: ['The "where" command tells why its controller passes over each node.'],
    };
  }
  if (actual && !isPending(actual)) {
    const doing = actual.terminating
      ? 'being deleted'
      : `${actual.phase}${actual.node === undefined ? '' : ` on ${actual.node}`}`;
    return { state: 'not-pending', stuck: false, summary: `is not Pending: it is ${doing}` };
  }
  if (actual?.node !== undefined) return bound(actual.node, scene.view.inventory);
  if (pod.schedulingGates.length > 0) {
    return {
      state: 'gated',
      stuck: false,
      summary: `is held by the scheduling gate${pod.schedulingGates.length > 1 ? 's' : ''} ${list(pod.schedulingGates)}`,
      notes: [
        'No scheduler looks at it until whatever added the gate, such as a job queue, removes it.',
      ],
    };
  }
  const claims = pod.volumeClaims
    .map((name) => actual && claimTrouble(name, actual, scene.view.inventory))
    .filter((each) => each !== undefined);
  if (claims.length > 0) {
    const summary = `waits for storage: ${claims.map(([what]) => what).join('; ')}`;
    return { state: 'claim', stuck: true, summary, notes: claims.map(([, next]) => next) };
  }
  if (pod.schedulerName) {
    const heard = actual?.schedulerMessage !== undefined;
    return {
      state: 'other-scheduler',
      stuck: heard,
      summary: `is left to the scheduler ${pod.schedulerName}, which has its own rules`,
      notes: heard
        ? []
        : [
            'That scheduler has written nothing on the pod: see whether it runs, and whether schedulerName is spelled right.',
          ],
    };
  }
  if (actual?.nominatedNode && scene.view.inventory.nodes.has(actual.nominatedNode)) {
    return {
      state: 'nominated',
      stuck: false,
      summary: `has been promised the node ${actual.nominatedNode}`,
      notes: ['It is bound once the pods that it preempts there have ended.'],
    };
  }
  return undefined;
}

/**
 * The answer for a workload whose controller wants pods and has made none, and keeps the reason in
 * no condition.
 */
export function unmade({ kind, name, paused }: Workload): Answer {
  const note = paused
    ? 'It is paused: "kubectl rollout resume" lets it make them.'
    : `The API server may be refusing them: the events in "kubectl describe ${kind.toLowerCase()}/${name}" tell why.`;
  return {
    state: 'unknown',
    stuck: true,
    summary: 'wants pods, but its controller has made none',
    notes: [note],
  };
}

function bound(name: string, { nodes, completeKinds }: Inventory): Answer {
  const node = nodes.get(name);
  if (!node && completeKinds.has('Node')) {
    return {
      state: 'bound',
      stuck: true,
      summary: `is bound to ${name}, which does not exist`,
      notes: ['Correct or remove nodeName, and make the pod again.'],
    };
  }
  if (node && (node.conditions.get('Ready') ?? 'True') !== 'True') {
    return {
      state: 'bound',
      stuck: true,
      summary: `is bound to ${name}, which is not ready`,
      notes: ['Nothing starts there until its kubelet is healthy.'],
    };
  }
  return {
    state: 'bound',
    stuck: false,
    summary: `is bound to ${name}, so placement is not what holds it`,
    notes: [
      'The kubelet has yet to pull its images, mount its volumes or finish its init containers: "kubectl describe pod" tells which.',
    ],
  };
}

/**
 * What is wrong with a claim, and what to do next. One that waits for its pod's node is not wrong.
 */
function claimTrouble(
  name: string,
  { namespace, schedulerMessage = '' }: ClusterPod,
  inventory: Inventory,
): [string, string] | undefined {
  const claim = inventory.claims.get(`${namespace}/${name}`);
  if (!claim) {
    const absent =
      inventory.completeKinds.has('PersistentVolumeClaim') ||
      schedulerMessage.includes(`persistentvolumeclaim "${name}" not found`);
    return absent
      ? [
          `the claim ${name} does not exist`,
          `Create ${name} in the namespace ${namespace}, or correct claimName.`,
        ]
      : undefined;
  }
  if (claim.volumeName) return undefined;
  const unbound = `the claim ${name} is not bound`;
  if (!claim.storageClassName) {
    return [
      unbound,
      `${name} has no storage class, so it waits for a volume made by hand, or for a default class.`,
    ];
  }
  const mode = inventory.bindingModes.get(claim.storageClassName);
  if (mode === 'WaitForFirstConsumer') return undefined;
  if (mode === undefined && inventory.completeKinds.has('StorageClass')) {
    return [
      unbound,
      `The storage class ${quote(claim.storageClassName)} of ${name} does not exist.`,
    ];
  }
  return mode !== undefined || schedulerMessage.includes('unbound immediate')
    ? [
        unbound,
        `The class ${claim.storageClassName} has made no volume for ${name}: "kubectl describe pvc" tells why.`,
      ]
    : undefined;
}
