import { ClusterPod } from '../../model/cluster-pod';
import { compareText, unique } from '../../model/collections';
import { UserError } from '../../model/problem';
import { didYouMean } from '../../model/spelling';
import { quote, someOf } from '../../model/text';
import { isInScope, View } from '../../model/view';
import { Workload } from '../../model/workload';
import { admit, AdmittedPod, asAdmitted } from '../../scheduling/admission/admit';

/** A pod to explain: one that exists, or the one that a workload would make. */
export interface Subject {
  readonly candidate: AdmittedPod;
  readonly workload?: Workload;
  readonly actual?: ClusterPod;
}

const SHORT_KINDS: ReadonlyMap<string, string> = new Map([
  ['po', 'pod'],
  ['deploy', 'deployment'],
  ['sts', 'statefulset'],
  ['ds', 'daemonset'],
  ['rs', 'replicaset'],
  ['cj', 'cronjob'],
  ['rc', 'replicationcontroller'],
]);

/**
 * The Pending pods in scope. A Pod's manifest counts too, as it has no node yet, and so does a pod
 * that the API server refuses.
 */
export function pendingSubjects(view: View): Subject[] {
  const pods = [...view.inventory.pods.values()].filter(
    (pod) => isPending(pod) && isInScope(view.scope, pod.namespace, pod.pod.labels),
  );
  const unmade = view.workloads.filter(
    (workload) => (workload.kind === 'Pod' && !workload.admitted) || isRefused(workload),
  );
  return [...subjectsOf(pods, view), ...unmade.map((workload) => unborn(workload, view))];
}

/** @param target `name`, or `kind/name` in any of kubectl's spellings */
export function namedSubjects(target: string, view: View): Subject[] {
  const slash = target.indexOf('/');
  const name = target.slice(slash + 1);
  const type = slash < 0 ? 'pod' : target.slice(0, slash).toLowerCase().split('.')[0];
  const isOfType = ({ kind }: { kind: string }): boolean =>
    [kind.toLowerCase(), `${kind.toLowerCase()}s`].includes(SHORT_KINDS.get(type) ?? type);
  const isNamed = (object?: { kind: string; name: string }): boolean =>
    object?.name === name && isOfType(object);
  const inScope = ({ namespace, pod }: ClusterPod | Workload): boolean =>
    isInScope(view.scope, namespace, pod.labels);

  const everyPod = [...view.inventory.pods.values()];
  const pods = everyPod.filter(
    (pod) =>
      isNamed({ kind: 'Pod', name: pod.name }) ||
      isNamed(pod.owner) ||
      isNamed(view.ownership.workloadOf.get(pod)),
  );
  const workloads = view.ownership.workloads.filter(isNamed);
  const found = pods.filter(inScope);
  const named = workloads.filter(inScope);
  const waiting = [
    ...subjectsOf(found.filter(isPending), view),
    ...named.filter(isRefused).map((workload) => unborn(workload, view)),
  ];
  if (waiting.length > 0) return waiting;
  if (found.length > 0) return subjectsOf(found, view);
  if (
    named.some(({ progress }) => progress?.pods === 'some') &&
    !view.inventory.completeKinds.has('Pod')
  ) {
    throw unseenPods(target, view);
  }
  if (named.length > 0) return named.map((workload) => unborn(workload, view));

  const elsewhere = unique([...pods, ...workloads].map(({ namespace }) => namespace)).filter(
    (namespace) => namespace !== view.scope.namespace,
  );
  const other = view.ownership.workloads.find(
    (workload) => workload.name === name && inScope(workload),
  );
  const names = isOfType({ kind: 'Pod' })
    ? everyPod.filter(isPending)
    : view.ownership.workloads.filter(isOfType);
  const where =
    view.scope.namespace === undefined ? '' : ` in the namespace ${view.scope.namespace}`;
  throw UserError.at(quote(target), {
    message: `there is no such ${type}${where}${view.scope.selector.length > 0 ? ' with those labels' : ''}${didYouMean(
      name,
      names.map((each) => each.name),
    )}`,
    fix:
      elsewhere.length > 0 && where
        ? `add -n: there is one in ${someOf(elsewhere)}`
        : other
          ? `write ${other.kind.toLowerCase()}/${name}`
          : view.live && view.missing.length > 0
            ? `ask for the role in docs/rbac.yaml: could not read ${view.missing.map((gap) => gap.resource).join(', ')}`
            : 'give a pod, or a workload such as deployment/web; with no name, every Pending pod is explained',
  });
}

export function isPending({ phase, terminating }: ClusterPod): boolean {
  return phase === 'Pending' && !terminating;
}

function isRefused({ progress }: Workload): boolean {
  return progress?.failure !== undefined;
}

function unseenPods(target: string, { live, inventory }: View): UserError {
  return UserError.at(
    quote(target),
    live
      ? {
          message: 'has pods, but they could not be read',
          fix: 'ask for the role in docs/rbac.yaml',
        }
      : {
          message: `has pods by its status, but the input holds ${inventory.pods.size === 0 ? 'no pods' : 'none of them'}, so nothing was explained`,
          fix: 'add -f with the output of "kubectl get pods -A -o json"',
        },
  );
}

function subjectsOf(pods: ClusterPod[], { inventory, ownership }: View): Subject[] {
  return pods
    .sort((a, b) => compareText(a.namespace, b.namespace) || compareText(a.name, b.name))
    .map((actual) => {
      // A generic ephemeral volume's claim is named after the pod.
      const volumeClaims = [
        ...actual.pod.volumeClaims,
        ...actual.pod.claimTemplates.map((volume) => `${actual.name}-${volume}`),
      ];
      const candidate = asAdmitted({ ...actual.pod, volumeClaims, claimTemplates: [] }, inventory);
      return { actual, candidate, workload: ownership.workloadOf.get(actual) };
    });
}

function unborn(workload: Workload, { inventory, settings }: View): Subject {
  return {
    workload,
    candidate: admit(workload.pod, { inventory, ...settings }, workload.problems),
  };
}
