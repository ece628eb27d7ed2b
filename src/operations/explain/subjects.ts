/** Finds the pods to explain. */
import { isStranded } from './dead-node';
import { isNamedBy, noSuchTarget, parseTarget, podsUnseen, Target } from './target';
import { Subject } from '../../advice/fix';
import { ClusterPod, withOwnClaims } from '../../model/cluster-pod';
import { compareText, unique } from '../../model/collections';
import { isInScope, View } from '../../model/view';
import { Workload } from '../../model/workload';
import { admit, asAdmitted } from '../../scheduling/admission/admit';

/**
 * The Pending pods in scope. A Pod's manifest counts too, as it has no node yet, and so does a pod
 * that the API server refuses.
 */
export function pendingSubjects(view: View): Subject[] {
  const pods = [...view.inventory.pods.values()].filter((pod) => isHeldUp(pod, view));
  const unmade = view.workloads.filter((each) => isPodManifest(each) || isRefused(each));
  return [...fromPods(inScope(pods, view), view), ...fromTemplates(unmade, view)];
}

/**
 * The named object's pods that wait. Failing those, its other pods, or the one that it would make.
 * @param text `name`, or `kind/name` in any of kubectl's spellings
 */
export function namedSubjects(text: string, view: View): Subject[] {
  const { inventory, ownership } = view;
  const target = parseTarget(text);
  const podsAnywhere = [...inventory.pods.values()].filter((pod) => belongsTo(target, pod, view));
  const workloadsAnywhere = ownership.workloads.filter((each) => isNamedBy(target, each));
  const pods = inScope(podsAnywhere, view);
  const workloads = inScope(workloadsAnywhere, view);

  const waiting = [
    ...fromPods(
      pods.filter((pod) => isHeldUp(pod, view)),
      view,
    ),
    ...fromTemplates(workloads.filter(isRefused), view),
  ];
  if (waiting.length > 0) return waiting;
  if (pods.length > 0) return fromPods(pods, view);

  const statusCountsPods = workloads.some(({ progress }) => progress?.pods === 'some');
  if (statusCountsPods && !inventory.completeKinds.has('Pod')) throw podsUnseen(target, view);
  if (workloads.length > 0) return fromTemplates(workloads, view);

  const namespaces = [...podsAnywhere, ...workloadsAnywhere].map(({ namespace }) => namespace);
  const pendingPods = [...inventory.pods.values()].filter(isPending);
  throw noSuchTarget(target, view, { namespaces: unique(namespaces), pendingPods });
}

export function isPending({ phase, terminating }: ClusterPod): boolean {
  return phase === 'Pending' && !terminating;
}

function isHeldUp(pod: ClusterPod, { inventory }: View): boolean {
  return isPending(pod) || isStranded(pod, inventory);
}

function isPodManifest({ kind, admitted }: Workload): boolean {
  return kind === 'Pod' && !admitted;
}

function isRefused({ progress }: Workload): boolean {
  return progress?.failure !== undefined;
}

function belongsTo(target: Target, pod: ClusterPod, { ownership }: View): boolean {
  const lineage = [{ kind: 'Pod', name: pod.name }, pod.owner, ownership.workloadOf.get(pod)];
  return lineage.some((object) => object && isNamedBy(target, object));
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

function byNamespaceAndName(a: ClusterPod, b: ClusterPod): number {
  return compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}
