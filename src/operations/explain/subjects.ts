/** Finds the pods to explain. */
import { isAwaited, isRecreating } from './awaited';
import { isNeverEvicted } from './dead-node';
import { isExcused } from './never-made';
import { isOnDeadNode, isOverdue } from './terminating';
import { podsOf, Subject } from '../../advice/fix';
import { ClusterPod, withOwnClaims } from '../../model/cluster-pod';
import { compareText, unique, uniqueBy } from '../../model/collections';
import { missingPodsOf } from '../../model/missing-pods';
import { isInScope, View } from '../../model/view';
import { Workload } from '../../model/workload';
import { admit, asAdmitted } from '../../scheduling/admission/admit';
import { admitWorkload } from '../../scheduling/eligibility';
import { isNamedBy, lineageOf, noSuchTarget, podsUnseen, scopedTo, Target } from '../target';

const WHAT_TO_GIVE =
  'give a pod, or a workload such as deployment/web; with no name, every Pending pod is explained';

/**
 * The Pending pods in scope. A Pod's manifest counts too, as it has no node yet, and so do the
 * pods that a workload wants and has not got.
 */
export function pendingSubjects(view: View, now: number): Subject[] {
  const pods = [...view.inventory.pods.values()].filter((pod) => isHeldUp(pod, view, now));
  return [
    ...fromPods(inScope(pods, view), view),
    ...fromTemplates(view.workloads.filter(isPodManifest), view),
    ...fromMissingPods(view.workloads, view, now),
  ];
}

/** What is named twice, such as a pod and its workload, is explained once. */
export function namedSubjects(targets: readonly Target[], view: View, now: number): Subject[] {
  const subjects = targets.flatMap((target) =>
    subjectsNamedBy(target, scopedTo(target, view), now),
  );
  return uniqueBy(subjects, (each) => each.actual ?? each.missing?.controller ?? each.workload);
}

/** The named object's pods that wait. Failing those, its other pods, or the one that it would make. */
function subjectsNamedBy(target: Target, view: View, now: number): Subject[] {
  const { inventory, ownership } = view;
  const podsAnywhere = [...inventory.pods.values()].filter((pod) => belongsTo(target, pod, view));
  const workloadsAnywhere = ownership.workloads.filter((each) => isNamedBy(target, each));
  const pods = inScope(podsAnywhere, view);
  const workloads = inScope(workloadsAnywhere, view);

  const missing = fromMissingPods(inScope(ownership.workloads, view), view, now).filter((each) =>
    [each.workload!, each.missing!.controller].some((object) => isNamedBy(target, object)),
  );
  const heldUp = pods.filter((pod) => isHeldUp(pod, view, now));
  const waiting = [...fromPods(heldUp, view), ...missing];
  if (waiting.length > 0) return waiting;
  if (pods.length > 0) return fromPods(pods, view);

  const statusCountsPods = workloads.some(({ progress }) => progress?.present);
  if (statusCountsPods && !inventory.completeKinds.has('Pod')) throw podsUnseen(target, view);
  if (workloads.length > 0) return fromTemplates(workloads, view);

  const namespaces = [...podsAnywhere, ...workloadsAnywhere].map(({ namespace }) => namespace);
  const pendingPods = [...inventory.pods.values()].filter(isPending);
  throw noSuchTarget(target, view, {
    namespaces: unique(namespaces),
    pods: pendingPods,
    otherwise: WHAT_TO_GIVE,
  });
}

export function isPending({ phase, terminating }: ClusterPod): boolean {
  return phase === 'Pending' && !terminating;
}

function isHeldUp(pod: ClusterPod, view: View, now: number): boolean {
  const { inventory } = view;
  const isLost = isOnDeadNode(pod, inventory) && isNeverEvicted(pod, inventory);
  return isPending(pod) || isLost || isInTheWay(pod, view, now);
}

/** Whether its controller waits for it to go, and it will not go by itself. */
function isInTheWay(pod: ClusterPod, view: View, now: number): boolean {
  return isAwaited(pod, view) && (isOnDeadNode(pod, view.inventory) || isOverdue(pod, now));
}

function isPodManifest({ kind, admitted }: Workload): boolean {
  return kind === 'Pod' && !admitted;
}

function belongsTo(target: Target, pod: ClusterPod, view: View): boolean {
  return lineageOf(pod, view).some((object) => isNamedBy(target, object));
}

function inScope<T extends ClusterPod | Workload>(objects: readonly T[], { scope }: View): T[] {
  return objects.filter(({ namespace, pod }) => isInScope(scope, namespace, pod.labels));
}

function fromPods(pods: readonly ClusterPod[], { inventory, ownership }: View): Subject[] {
  return [...pods].sort(byNamespaceAndName).map((actual) => {
    const admitted = asAdmitted(withOwnClaims(actual), inventory);
    return { actual, admitted, workload: ownership.workloadOf.get(actual) };
  });
}

function fromTemplates(workloads: readonly Workload[], { inventory, settings }: View): Subject[] {
  return workloads.map((workload) => ({
    workload,
    admitted: admit(workload.pod, { inventory, ...settings }, workload.problems),
  }));
}

function fromMissingPods(workloads: readonly Workload[], view: View, now: number): Subject[] {
  const admission = { inventory: view.inventory, ...view.settings };
  const subjects = workloads.flatMap((workload) =>
    missingPodsOf(workload, view).map((missing) => ({
      workload,
      missing,
      admitted: admitWorkload(missing.controller, admission),
    })),
  );
  // The old pod has the answer then.
  const isBlocked = (workload: Workload): boolean =>
    isRecreating(workload) && podsOf(workload, view).some((pod) => isInTheWay(pod, view, now));
  return subjects.filter((subject) => !isExcused(subject, view) && !isBlocked(subject.workload));
}

function byNamespaceAndName(a: ClusterPod, b: ClusterPod): number {
  return compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}
