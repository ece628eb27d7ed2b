/**
 * Why is this pod Pending? `subjects` finds the pods, and those that are alike are explained once.
 * `never-made` answers for a pod that does not exist, and `pre-scheduling` for one that the
 * scheduler does not try. Any other is put to the simulation: `fitting` words the answer if a node
 * has room, and `unschedulable` if none has.
 */
import { isAwaited, overdueAnswer } from './awaited';
import { refusedCustomControllers } from './custom-controllers';
import { deadNodeAnswer } from './dead-node';
import { Answer, Explanation } from './explanation';
import { explainFitting } from './fitting';
import { neverMadeAnswer } from './never-made';
import { preSchedulingAnswer } from './pre-scheduling';
import { preemptingAnswer } from './priority';
import { namedSubjects, pendingSubjects } from './subjects';
import { isOnDeadNode, isOverdue } from './terminating';
import { Details, explainUnschedulable } from './unschedulable';
import { canExplainWithoutNodes, explainWithoutNodes } from './without-nodes';
import { FixRequest, pinnedNodeName, Subject } from '../../advice/fix';
import { ClusterFlags } from '../../model/cluster-flags';
import { groupBy, unique } from '../../model/collections';
import { modelText } from '../../model/demands';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { someOf } from '../../model/text';
import { View } from '../../model/view';
import { AdmittedPod } from '../../scheduling/admission/admit';
import { attachmentsOf } from '../../scheduling/attachments';
import { isReachable } from '../../scheduling/reason';
import { reasonsKey } from '../../simulation/misses';
import { withNominees } from '../../simulation/nominees';
import { Snapshot } from '../../simulation/snapshot';
import { isNamedBy, scopedTo, Target } from '../target';

export interface ExplainOptions extends ClusterFlags {
  /** Pods and workloads. Without any, every Pending pod in scope. */
  readonly targets?: readonly Target[];
  /** Milliseconds since 1970. */
  readonly now: number;
}

/** A controller gives each of its pods another value for these. */
const PER_POD_LABELS = [
  'statefulset.kubernetes.io/pod-name',
  'apps.kubernetes.io/pod-index',
  'batch.kubernetes.io/job-completion-index',
];

/** Why each Pending pod is Pending, those that are stuck first. */
export function explain(view: View, options: ExplainOptions): Explanation[] {
  const { targets = [], now } = options;
  const { subjects, ofCustom } = askedAbout(targets, view, now);
  if (subjects.length === 0) return ofCustom;

  const snapshotFor = withNominees(Snapshot.of(view));
  const byWorkload = groupBy(subjects, ({ workload, actual }) => workload ?? actual);
  const explanations = [...byWorkload.values()].flatMap((siblings) =>
    groupAlike(siblings, view, snapshotFor, now).map((alike) => {
      const [subject] = alike;
      const snapshot = snapshotFor(subject.admitted.pod);
      return explainAlike({ subject, alike, siblings, view, snapshot, flags: options }, now);
    }),
  );
  return [
    ...explanations.filter(({ stuck }) => stuck),
    ...ofCustom,
    ...explanations.filter(({ stuck }) => !stuck),
  ];
}

function askedAbout(
  targets: readonly Target[],
  view: View,
  now: number,
): { subjects: Subject[]; ofCustom: Explanation[] } {
  if (targets.length === 0) {
    return { subjects: pendingSubjects(view, now), ofCustom: refusedCustomControllers(view) };
  }
  const refusalsOf = (target: Target): Explanation[] =>
    refusedCustomControllers(scopedTo(target, view)).filter(({ workload }) =>
      isNamedBy(target, workload),
    );
  const refusals = targets.map(refusalsOf);
  // Such a refusal is the whole answer, as none of the object's pods waits for a node.
  const others = targets.filter((_, index) => refusals[index].length === 0);
  return { subjects: namedSubjects(others, view, now), ofCustom: refusals.flat() };
}

function explainAlike(request: FixRequest, now: number): Explanation {
  const { subject, alike } = request;
  const { admitted, workload, actual } = subject;
  const { notes = [], groups = [], taints = [], fixes = [], ...answer } = judge(request, now);
  return {
    namespace: admitted.pod.namespace,
    workload: { kind: workload?.kind ?? 'Pod', name: (workload ?? actual!).name },
    pods: alike.flatMap((each) => each.actual?.name ?? []),
    missingPods: subject.missing?.count,
    ...answer,
    notes: [...notes, ...otherNodesNote(alike), ...otherClaimsNote(answer, alike)],
    groups,
    taints,
    fixes,
    schedulerMessage: actual?.schedulerMessage,
  };
}

function judge(request: FixRequest, now: number): Answer & Partial<Details> {
  const { subject, view, snapshot } = request;
  const answer =
    neverMadeAnswer(request) ??
    deadNodeAnswer(request) ??
    overdueAnswer(request, now) ??
    preSchedulingAnswer(subject, view.inventory);
  if (answer) return answer;
  if (!view.inventory.seesNodes && canExplainWithoutNodes(view)) {
    return explainWithoutNodes(subject);
  }
  const fits = snapshot.fits(subject.admitted);
  const reachable = fits.filter(isReachable);
  if (reachable.length > 0) return explainFitting(reachable, request, now);
  return preemptingAnswer(request, now) ?? explainUnschedulable(fits, request, now);
}

function otherNodesNote(alike: readonly Subject[]): string[] {
  const nodes = unique(
    alike.flatMap(
      (each) => each.actual?.node ?? each.actual?.nominatedNode ?? pinnedNodeName(each) ?? [],
    ),
  );
  if (nodes.length < 2) return [];
  return [`This is the answer for the first pod. The pods' nodes are ${someOf(nodes)}.`];
}

function otherClaimsNote({ state }: Answer, alike: readonly Subject[]): string[] {
  const claims = unique(alike.map(({ admitted }) => admitted.pod.volumeClaims.join()));
  if (state !== 'claim' || claims.length < 2) return [];
  return ['This is the answer for the first pod. The same holds for the claims of the others.'];
}

/** Divides the pods of one workload into those that get the same answer. */
function groupAlike(
  siblings: Subject[],
  view: View,
  snapshotFor: (pod: Pod) => Snapshot,
  now: number,
): Subject[][] {
  if (siblings.length === 1) return [siblings];
  const keyOf = (subject: Subject): string => {
    if (subject.missing) return subject.missing.controller.path;
    const { actual } = subject;
    if (actual && isOnDeadNode(actual, view.inventory)) {
      return `${actual.node} ${actual.phase} ${actual.terminating}`;
    }
    if (actual && isAwaited(actual, view) && isOverdue(actual, now)) {
      return `overdue ${actual.deletion!.finalizers}`;
    }
    const answer = preSchedulingAnswer(subject, view.inventory);
    if (answer) return answerKey(answer, subject);
    if (!view.inventory.seesNodes) return subject.actual?.schedulerMessage ?? '';
    return demandsKey(subject, snapshotFor(subject.admitted.pod));
  };
  return [...groupBy(siblings, keyOf).values()];
}

function answerKey({ state, stuck, summary, notes }: Answer, { actual }: Subject): string {
  // A pod's own claims are named after it.
  if (state === 'claim' && actual) return `${summary} ${notes}`.replaceAll(actual.name, '');
  const summaryNamesNode = ['bound', 'not-pending', 'nominated'].includes(state);
  if (!summaryNamesNode) return summary;
  return `${state} ${stuck} ${actual?.phase} ${actual?.terminating} ${actual?.trouble?.reason}`;
}

/** What a pod's claims ask of a node, without their names, which differ from pod to pod. */
function storageDemands({ pod, volumes, doubts }: AdmittedPod, inventory: Inventory): unknown[] {
  const attachments = [...(attachmentsOf(pod, inventory) ?? [])];
  return [
    volumes.map(({ terms }) => terms),
    attachments.map(([driver, { handles, unnamed }]) => [driver, handles.length + unnamed]),
    doubts.map(({ kind }) => kind),
  ];
}

function demandsKey(subject: Subject, snapshot: Snapshot): string {
  const { labels, requiredTerms, volumeClaims, ...rest } = subject.admitted.pod;
  const spec = [rest, storageDemands(subject.admitted, snapshot.base.inventory)];
  const sharedLabels = [...labels].filter(([key]) => !PER_POD_LABELS.includes(key));
  const node = snapshot.base.nodesByName.get(pinnedNodeName(subject) ?? '');
  if (!node) return modelText([spec, sharedLabels, requiredTerms]);

  // The pods of a DaemonSet are alike when their own nodes refuse them alike.
  const { reasons } = snapshot.fit(subject.admitted, node);
  return modelText([spec, sharedLabels, snapshot.base.poolOf(node).name, reasonsKey(reasons)]);
}
