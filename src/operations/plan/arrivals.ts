import { Batch } from './floor';
import { isDaemonPod, PlanContext } from './context';
import { Impact, isLeaving, podId, Owned } from './types';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { groupBy } from '../../model/collections';
import { demandsOf } from '../../model/demands';
import { Node } from '../../model/host';
import { TAINT_KEY } from '../../model/well-known';
import { isDaemonSet, objectId } from '../../model/workload';
import { admit, AdmittedPod, asAdmitted } from '../../scheduling/admission/admit';
import { checkTargeting, daemonPod } from '../../scheduling/daemon-set';
import { admitWorkload } from '../../scheduling/eligibility';
import { evictionOf } from '../../scheduling/eviction';
import { Verdict } from '../../scheduling/reason';

/** Alike pods that will ask the scheduler for a node. */
export interface Arrival extends Batch {
  /** `bystander`: it would come without the change, and only competes for room. */
  readonly kind: 'replacement' | 'daemon' | 'waiting' | 'bystander';
  readonly whose: Owned;
  /** The pods that it replaces, or that wait. */
  readonly pods: readonly ClusterPod[];
}

export interface Comeback {
  readonly comesBack: Verdict;
  readonly comesBackReason?: string;
}

const MAKES_COPIES = ['ReplicaSet', 'ReplicationController', 'StatefulSet', 'Job'];

/** Whether a controller makes another pod when this one is deleted. */
export function comebackOf(pod: ClusterPod, context: PlanContext): Comeback {
  const answer = (comesBack: Verdict, comesBackReason: string): Comeback => ({
    comesBack,
    comesBackReason,
  });
  if (isFinished(pod)) return answer('no', 'it has finished');
  if (!pod.owner) return answer('no', 'it has no controller');
  const { kind } = pod.owner;
  if (context.isOrphan(pod)) return answer('no', `its ${kind} is gone`);
  const [template, node] = [context.templateOf(pod), context.nodes.get(pod.node!)!];
  if (kind === 'DaemonSet') {
    const targeted =
      checkTargeting(template ? daemonPod(template.pod) : pod.pod, node).reasons.length === 0;
    if (
      !targeted ||
      (!template && node.labels !== context.view.inventory.nodes.get(node.name)!.labels)
    ) {
      return answer('no', 'its DaemonSet no longer covers the node');
    }
    return { comesBack: 'yes' };
  }
  if (template?.replicas === 0) return answer('no', `its ${kind} wants no pod`);
  if (kind === 'Job') {
    return answer(
      'unknown',
      'its Job starts it over, unless this failure exceeds its backoffLimit',
    );
  }
  if (kind === 'StatefulSet' && isSilent(node)) {
    return answer(
      'unknown',
      'its StatefulSet waits until the unreachable node confirms that it has stopped',
    );
  }
  return hasUnknownController(pod)
    ? answer('unknown', `its ${kind} decides whether to make another`)
    : { comesBack: 'yes' };
}

export function hasUnknownController({ owner }: ClusterPod): boolean {
  return owner !== undefined && owner.kind !== 'DaemonSet' && !MAKES_COPIES.includes(owner.kind);
}

/**
 * Whether no kubelet answers there, so that deleted pods stay Terminating. The out-of-service taint
 * has them removed by force.
 */
export function isSilent({ conditions, taints }: Node): boolean {
  return (
    conditions.get('Ready') === 'Unknown' &&
    !taints.some(({ key }) => key === TAINT_KEY.outOfService)
  );
}

/** Every pod that will compete for room once the change is made. */
export function arrivalsOf(impacts: readonly Impact[], context: PlanContext): Arrival[] {
  const leaving = impacts.filter(
    (impact) => isLeaving(impact) && comebackOf(impact.pod, context).comesBack !== 'no',
  );
  const unsure = new Set(
    leaving
      .filter(({ fate, pod }) => fate !== 'evicted' || comebackOf(pod, context).comesBack !== 'yes')
      .map(({ pod }) => pod),
  );
  const waiting = context.podsOn(undefined).filter((pod) => !pod.terminating && !isFinished(pod));
  const hasTemplate = (pod: ClusterPod): boolean => context.templateOf(pod) !== undefined;
  return [
    ...alike(
      leaving.map(({ pod }) => pod),
      hasTemplate,
    ).map((pods): Arrival => ({
      ...replacing(pods, context),
      kind: 'replacement',
      // A StatefulSet may hold a pod back until those before it are ready.
      optional: pods[0].owner!.kind === 'StatefulSet' || pods.some((pod) => unsure.has(pod)),
    })),
    ...newDaemons(context),
    ...alike(waiting, () => false).map((pods): Arrival => ({
      kind: 'waiting',
      whose: context.whose(pods[0]),
      pods,
      count: pods.length,
      candidate: asAdmitted(pods[0].pod, context.view.inventory),
    })),
    ...alike(leavingAnyway(context), hasTemplate).map((pods): Arrival => ({
      ...replacing(pods, context),
      kind: 'bystander',
      optional: true,
    })),
  ];
}

/**
 * Only a controller that stamps out copies makes pods that can stand in for each other.
 * @param isRemade whether the pod will be made anew from a template that we have seen, whatever it
 * asks for now
 */
function alike(
  pods: readonly ClusterPod[],
  isRemade: (pod: ClusterPod) => boolean,
): ClusterPod[][] {
  const byNumber = new Intl.Collator('en', { numeric: true }).compare;
  return [
    ...groupBy(pods, (pod) =>
      pod.owner && MAKES_COPIES.includes(pod.owner.kind)
        ? `${objectId(pod.owner.kind, pod.namespace, pod.owner.name)} ${pod.pod.volumeClaims} ${isRemade(pod) ? '' : demandsOf(pod.pod)}`
        : podId(pod),
    ).values(),
  ].map((group) => group.sort((a, b) => byNumber(a.name, b.name)));
}

function replacing(pods: readonly ClusterPod[], context: PlanContext): Omit<Arrival, 'kind'> {
  const [first] = pods;
  const only = isDaemonPod(first) ? context.nodes.get(first.node!) : undefined;
  return {
    whose: context.whose(first),
    pods,
    count: pods.length,
    candidate: replacementOf(first, context),
    only,
  };
}

function replacementOf(old: ClusterPod, context: PlanContext): AdmittedPod {
  const template = context.templateOf(old);
  if (!template) return asAdmitted(old.pod, context.view.inventory);
  const { volumeClaims, claimTemplates, priority, labels } = old.pod;
  // A StatefulSet's pod gets the claims of the one before it. Admission and the controller gave
  // that one its priority and extra labels.
  const claims = template.kind === 'StatefulSet' ? { volumeClaims, claimTemplates } : {};
  const pod = {
    ...template.pod,
    ...claims,
    priority,
    labels: new Map([...labels, ...template.pod.labels]),
  };
  return admit(isDaemonSet(template) ? daemonPod(pod) : pod, context.admission, template.problems);
}

function newDaemons(context: PlanContext): Arrival[] {
  return context.view.ownership.workloads
    .filter((workload) => isDaemonSet(workload) && !workload.admitted)
    .flatMap((workload) => {
      const candidate = admitWorkload(workload, context.admission);
      const whose = {
        namespace: workload.namespace,
        workload: { kind: workload.kind, name: workload.name },
      };
      const covers = (node: Node): boolean =>
        checkTargeting(candidate.daemon!, node).reasons.length === 0;
      const hasPod = ({ name }: Node): boolean =>
        context.podsOn(name).some((pod) => context.view.ownership.workloadOf.get(pod) === workload);
      return context.changed
        .filter(({ before, after }) => covers(after) && !covers(before) && !hasPod(after))
        .map(({ after }): Arrival => ({
          kind: 'daemon',
          whose,
          pods: [],
          count: 1,
          candidate,
          only: after,
        }));
    });
}

// Pods on a timer elsewhere, and a StatefulSet's terminating ones: other controllers have replaced
// those already.
function leavingAnyway(context: PlanContext): ClusterPod[] {
  return [...context.view.inventory.pods.values()].filter((pod) => {
    const node = pod.node === undefined ? undefined : context.nodes.get(pod.node);
    if (!node || !pod.owner || pod.mirror || isDaemonPod(pod) || isFinished(pod)) return false;
    return pod.terminating
      ? pod.owner.kind === 'StatefulSet'
      : !context.targetNames.has(node.name) &&
          evictionOf(pod.pod.tolerations, node.taints) !== undefined;
  });
}
