/**
 * Why is this pod Pending? `subjects` finds the pods, and those that are alike are explained once.
 * `never-made` answers for a pod that does not exist, and `pre-scheduling` for one that the
 * scheduler does not try. Any other is put to the simulation: `fitting` words the answer if a node
 * has room, and `unschedulable` if none has.
 */
import { deadNodeAnswer, isOnDeadNode } from './dead-node';
import { Answer, Explanation } from './explanation';
import { explainFitting } from './fitting';
import { neverMadeAnswer } from './never-made';
import { preSchedulingAnswer } from './pre-scheduling';
import { preemptingAnswer } from './priority';
import { namedSubjects, pendingSubjects } from './subjects';
import { Details, explainUnschedulable } from './unschedulable';
import { canExplainWithoutNodes, explainWithoutNodes } from './without-nodes';
import { FixRequest, pinnedNodeName, Subject } from '../../advice/fix';
import { ClusterFlags } from '../../advice/kubectl-command';
import { groupBy, unique } from '../../model/collections';
import { modelText } from '../../model/demands';
import { Pod } from '../../model/pod';
import { someOf } from '../../model/text';
import { View } from '../../model/view';
import { isReachable } from '../../scheduling/reason';
import { reasonsKey } from '../../simulation/misses';
import { withNominees } from '../../simulation/nominees';
import { Snapshot } from '../../simulation/snapshot';

export interface ExplainOptions extends ClusterFlags {
  /** A pod, or `kind/name`. Without one, every Pending pod in scope. */
  readonly target?: string;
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
  const { target, now } = options;
  const subjects = target === undefined ? pendingSubjects(view) : namedSubjects(target, view);
  if (subjects.length === 0) return [];

  const snapshotFor = withNominees(Snapshot.of(view));
  const byWorkload = groupBy(subjects, ({ workload, actual }) => workload ?? actual);
  const explanations = [...byWorkload.values()].flatMap((siblings) =>
    groupAlike(siblings, view, snapshotFor).map((alike) => {
      const [subject] = alike;
      const snapshot = snapshotFor(subject.admitted.pod);
      return explainAlike({ subject, alike, siblings, view, snapshot, flags: options }, now);
    }),
  );
  return [
    ...explanations.filter(({ stuck }) => stuck),
    ...explanations.filter(({ stuck }) => !stuck),
  ];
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
    notes: [...notes, ...otherNodesNote(alike)],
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
    preSchedulingAnswer(subject, view.inventory);
  if (answer) return answer;
  if (!view.inventory.seesNodes && canExplainWithoutNodes(view)) {
    return explainWithoutNodes(subject);
  }
  const fits = snapshot.fits(subject.admitted);
  const reachable = fits.filter(isReachable);
  if (reachable.length > 0) return explainFitting(reachable, request);
  return preemptingAnswer(request) ?? explainUnschedulable(fits, request, now);
}

function otherNodesNote(alike: readonly Subject[]): string[] {
  const nodes = unique(alike.flatMap((each) => each.actual?.node ?? pinnedNodeName(each) ?? []));
  if (nodes.length < 2) return [];
  return [`This is the answer for the first pod. The pods' nodes are ${someOf(nodes)}.`];
}

/** Divides the pods of one workload into those that get the same answer. */
function groupAlike(
  siblings: Subject[],
  view: View,
  snapshotFor: (pod: Pod) => Snapshot,
): Subject[][] {
  if (siblings.length === 1) return [siblings];
  const keyOf = (subject: Subject): string => {
    if (subject.missing) return subject.missing.controller.path;
    const { actual } = subject;
    if (actual && isOnDeadNode(actual, view.inventory)) {
      return `${actual.node} ${actual.phase} ${actual.terminating}`;
    }
    const answer = preSchedulingAnswer(subject, view.inventory);
    if (answer) return answerKey(answer, subject);
    if (!view.inventory.seesNodes) return subject.actual?.schedulerMessage ?? '';
    return demandsKey(subject, snapshotFor(subject.admitted.pod));
  };
  return [...groupBy(siblings, keyOf).values()];
}

function answerKey({ state, stuck, summary }: Answer, { actual }: Subject): string {
  const summaryNamesNode = state === 'bound' || state === 'not-pending';
  if (!summaryNamesNode) return summary;
  return `${state} ${stuck} ${actual?.phase} ${actual?.terminating} ${actual?.trouble?.reason}`;
}

function demandsKey(subject: Subject, snapshot: Snapshot): string {
  const { labels, requiredTerms, ...spec } = subject.admitted.pod;
  const sharedLabels = [...labels].filter(([key]) => !PER_POD_LABELS.includes(key));
  const node = snapshot.base.nodesByName.get(pinnedNodeName(subject) ?? '');
  if (!node) return modelText([spec, sharedLabels, requiredTerms]);

  // The pods of a DaemonSet are alike when their own nodes refuse them alike.
  const { reasons } = snapshot.fit(subject.admitted, node);
  return modelText([spec, sharedLabels, snapshot.base.poolOf(node).name, reasonsKey(reasons)]);
}
