import { comebackOf, isCopy } from './comeback';
import { isDaemonPod, isForeignAgent, PlanContext } from './context';
import { Impact, isLeaving, Owned, podId } from './types';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { groupBy } from '../../model/collections';
import { demandsOf } from '../../model/demands';
import { Host, Node } from '../../model/host';
import { isDaemonSet, ownerIdOf, Workload } from '../../model/workload';
import { admit, AdmittedPod, asAdmitted } from '../../scheduling/admission/admit';
import { missingClassFaults } from '../../scheduling/admission/priority';
import { checkTargeting, daemonPod } from '../../scheduling/daemon-set';
import { admitWorkload } from '../../scheduling/eligibility';
import { evictionOf } from '../../scheduling/eviction';
import { checkHost, decide } from '../../scheduling/fit';
import { footprintOf, Load, NO_LOAD, withPods } from '../../scheduling/load';
import { PodGroup } from '../../simulation/pod-group';

/**
 * Alike pods that will ask the scheduler for a node. Those that the change does not certainly cause
 * are marked `mayRunElsewhere`: they compete for room, and do not count in `leastPending`.
 */
export interface Arrival extends PodGroup {
  readonly kind:
    | 'replacement'
    | 'daemon'
    | 'waiting'
    /** It would come without the change, and only competes for room. */
    | 'bystander'
    /** An earlier step has moved it, perhaps to a node that is drained now. */
    | 'moved'
    /** An earlier step has moved it to some other node, where it takes room. */
    | 'settled';
  readonly whose: Owned;
  /** The pods that it replaces, or that wait. */
  readonly pods: readonly ClusterPod[];
}

const compareNames = new Intl.Collator('en', { numeric: true }).compare;

/** Every pod that will compete for room once the change is made. */
export function arrivalsOf(impacts: readonly Impact[], context: PlanContext): Arrival[] {
  const daemonSets = context.view.ownership.workloads.filter(
    (workload) => isDaemonSet(workload) && !workload.admitted,
  );
  return [
    ...replacements(impacts, context),
    ...daemonSets.flatMap((workload) => newDaemonPods(workload, context)),
    ...waitingPods(context),
    ...bystanders(impacts, context),
    ...movedEarlier(context),
  ];
}

/** Whether its pods come, if at all, from the nodes that are drained. */
export function isDrainedPod({ kind }: Arrival): boolean {
  return kind === 'replacement' || kind === 'moved';
}

/** What the pods that will not leave by themselves hold of a node. */
export function loadOn({ name }: Host, context: PlanContext): Load {
  return context
    .podsOn(name)
    .filter((pod) => !pod.terminating && !isFinished(pod))
    .reduce((load, { pod }) => withPods(load, footprintOf(pod)), NO_LOAD);
}

function movedEarlier(context: PlanContext): Arrival[] {
  if (context.past.moved.length === 0) return [];
  const drained = context.targets.map(({ before }) => ({
    node: before,
    load: loadOn(before, context),
  }));
  return alike(context.past.moved, context).map((pods) => {
    const group = replacing(pods, context);
    const mayBeDrained = drained.some(
      ({ node, load }) => decide(checkHost(group, node, load)).verdict !== 'no',
    );
    return {
      ...group,
      kind: mayBeDrained ? 'moved' : 'settled',
      optional: true,
      mayRunElsewhere: true,
    };
  });
}

function replacements(impacts: readonly Impact[], context: PlanContext): Arrival[] {
  // An agent is made for its own node, so it asks nothing of the others.
  const leaving = impacts.filter((impact) => isLeaving(impact) && !isForeignAgent(impact.pod));
  const comebacks = new Map(leaving.map(({ pod }) => [pod, comebackOf(pod, context).comesBack]));
  const replaced = [...comebacks.keys()].filter((pod) => comebacks.get(pod) !== 'no');
  const mayStay = new Set(leaving.filter(({ fate }) => fate !== 'evicted').map(({ pod }) => pod));

  return alike(replaced, context).map((pods) => {
    const mayRunElsewhere = pods.some((pod) => mayStay.has(pod));
    const mayNotReturn = pods.some((pod) => comebacks.get(pod) !== 'yes');
    // A StatefulSet may hold a pod back until those before it are ready.
    const mayWait = pods[0].owner!.kind === 'StatefulSet';
    const optional = mayRunElsewhere || mayNotReturn || mayWait;
    return { ...replacing(pods, context), kind: 'replacement', optional, mayRunElsewhere };
  });
}

function newDaemonPods(workload: Workload, context: PlanContext): Arrival[] {
  const admitted = admitWorkload(workload, context.admission);
  const { kind, namespace, name } = workload;
  const covers = (node: Node): boolean =>
    checkTargeting(admitted.daemon!, node).reasons.length === 0;
  const isOwn = (pod: ClusterPod): boolean =>
    context.view.ownership.workloadOf.get(pod) === workload;

  return context.changed
    .filter(({ before, after }) => covers(after) && !covers(before))
    .filter(({ after }) => !context.podsOn(after.name).some(isOwn))
    .map(({ after }) => ({
      ...admitted,
      kind: 'daemon',
      name,
      whose: { namespace, workload: { kind, name } },
      pods: [],
      count: 1,
      pinnedTo: after,
    }));
}

function waitingPods(context: PlanContext): Arrival[] {
  const waiting = context.podsOn(undefined).filter((pod) => !pod.terminating && !isFinished(pod));
  return alike(waiting, context).map((pods) => ({
    ...asAdmitted(pods[0].pod, context.view.inventory),
    ...identityOf(pods, context),
    kind: 'waiting',
    mayRunElsewhere: true,
  }));
}

function bystanders(impacts: readonly Impact[], context: PlanContext): Arrival[] {
  const removed = new Set(impacts.filter(isLeaving).map(({ pod }) => pod));
  const all = [...context.view.inventory.pods.values()];
  const leaving = all.filter((pod) => !removed.has(pod) && isReplacedAnyway(pod, context));
  return alike(leaving, context).map((pods) => ({
    ...replacing(pods, context),
    kind: 'bystander',
    optional: true,
    mayRunElsewhere: true,
  }));
}

function isReplacedAnyway(pod: ClusterPod, context: PlanContext): boolean {
  const node = pod.node === undefined ? undefined : context.nodes.get(pod.node);
  if (!node || !pod.owner || pod.mirror || isDaemonPod(pod) || isFinished(pod)) return false;
  // Other controllers have replaced their terminating pods already.
  if (pod.terminating) return pod.owner.kind === 'StatefulSet';
  if (context.targetNames.has(node.name)) return false;
  return evictionOf(pod.pod.tolerations, node.taints) !== undefined;
}

/** Only a controller that stamps out copies makes pods that can stand in for each other. */
function alike(pods: readonly ClusterPod[], context: PlanContext): ClusterPod[][] {
  const keyOf = (pod: ClusterPod): string => {
    if (!isCopy(pod)) return podId(pod);
    // What a pod asks for now does not matter if it will be made anew from its template.
    const isRemade = pod.node !== undefined && context.templateOf(pod) !== undefined;
    return `${ownerIdOf(pod)} ${pod.pod.volumeClaims} ${isRemade ? '' : demandsOf(pod.pod)}`;
  };
  const groups = [...groupBy(pods, keyOf).values()];
  return groups.map((group) => group.sort((a, b) => compareNames(a.name, b.name)));
}

function identityOf(
  pods: readonly ClusterPod[],
  context: PlanContext,
): Pick<Arrival, 'name' | 'whose' | 'pods' | 'count'> {
  const whose = context.whose(pods[0]);
  return { name: whose.workload.name, whose, pods, count: pods.length };
}

function replacing(pods: readonly ClusterPod[], context: PlanContext): Omit<Arrival, 'kind'> {
  const [first] = pods;
  const pinnedTo = isDaemonPod(first) ? context.nodes.get(first.node!) : undefined;
  return { ...replacementOf(first, context), ...identityOf(pods, context), pinnedTo };
}

function replacementOf(replaced: ClusterPod, context: PlanContext): AdmittedPod {
  const old = replaced.pod;
  const template = context.templateOf(replaced);
  if (!template) {
    const { inventory } = context.view;
    const refusals = [...missingClassFaults(old, inventory)].map((fault) => ({
      ...fault,
      field: [],
    }));
    return { ...asAdmitted(old, inventory), refusals };
  }

  // A StatefulSet's pod gets the claims of the one before it.
  const { volumeClaims, claimTemplates } = template.kind === 'StatefulSet' ? old : template.pod;
  const pod = {
    ...template.pod,
    volumeClaims,
    claimTemplates,
    // The controller adds labels of its own.
    labels: new Map([...old.labels, ...template.pod.labels]),
  };
  const made = isDaemonSet(template) ? daemonPod(pod) : pod;
  const admitted = admit(made, context.admission, template.problems);
  if (admitted.pod.priority !== undefined) return admitted;
  // Where its class was not seen, the old pod shows what admission made of it.
  const { priority } = old;
  const priorityClassName = pod.priorityClassName ?? old.priorityClassName;
  const neverPreempts = pod.neverPreempts ?? old.neverPreempts;
  return { ...admitted, pod: { ...admitted.pod, priority, priorityClassName, neverPreempts } };
}
