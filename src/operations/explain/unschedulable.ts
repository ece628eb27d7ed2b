import { Answer, Explanation, NodeGroup } from './explanation';
import { growthNote, startingNodesAnswer } from './new-nodes';
import { nodesToAddNotes } from './nodes-to-add';
import { priorityNotes } from './priority';
import { terminatingAnswer } from './terminating';
import { FixRequest, pinnedNodeName, Subject } from '../../advice/fix';
import { patterns } from '../../advice/patterns';
import { advise } from '../../advice/rollout';
import { groupBy, unique } from '../../model/collections';
import { formatTaint } from '../../model/taint';
import { count, someOf } from '../../model/text';
import { View } from '../../model/view';
import { isSelection, taintsIn } from '../../scheduling/reason';
import { schedulerSentence } from '../../scheduling/scheduler-message';
import { describeDoubt, describeReason } from '../../scheduling/wording';
import { canAddNode, growthFor } from '../../simulation/growth';
import { firstNames, groupMisses, Miss, MissedNodes, nodeCount } from '../../simulation/misses';
import { ClassFit } from '../../simulation/snapshot';
import { unseenNodeFor } from '../../simulation/unseen-nodes';
import { originOf } from '../taint-origin';

/** What an explanation holds only for a pod that fits no node. */
export type Details = Pick<Explanation, 'groups' | 'taints' | 'fixes' | 'expectedMessage'>;

const MOST_NODES_LISTED = 10;
const NO_FIX = 'No small change to the pod or to one node would let it in.';

/** @param fits on every node, each with some reason against */
export function explainUnschedulable(
  fits: readonly ClassFit[],
  request: FixRequest,
  now: number,
): Answer & Details {
  const { subject, view } = request;
  const pinned = pinnedNodeName(subject);
  const relevant = fits.filter(({ on }) => pinned === undefined || on.sample.name === pinned);
  const misses = groupMisses(relevant);
  return {
    fixes: [],
    ...(startingNodesAnswer(misses, now) ?? answerOnceTried(misses, request, now)),
    groups: misses.map(nodeGroupOf),
    taints: taintsInTheWay(misses, view),
    expectedMessage: expectedMessage(fits, request),
  };
}

/** Where a Terminating pod will not go by itself, the other ways to get room still count. */
function answerOnceTried(
  misses: readonly MissedNodes[],
  request: FixRequest,
  now: number,
): Answer & Pick<Details, 'fixes'> {
  const waiting = terminatingAnswer(request, now);
  if (!waiting) return stuckAnswer(misses, request);
  const isEnough = waiting.fixes.length > 0 || !waiting.stuck;
  return isEnough ? waiting : { ...waiting, fixes: stuckAnswer(misses, request).fixes };
}

function stuckAnswer(
  misses: readonly MissedNodes[],
  request: FixRequest,
): Answer & Pick<Details, 'fixes'> {
  const { subject, snapshot } = request;
  const { admitted } = subject;
  const isPinned = pinnedNodeName(subject) !== undefined;
  const namesItsNode = isPinned || admitted.pod.nodeName !== undefined;
  const growths = namesItsNode ? [] : growthFor(admitted, snapshot);
  const { fixes, notes: rolloutNotes } = advise(misses, growths, request);
  const notes = [
    ...rolloutNotes,
    ...(isPinned ? [] : patterns(admitted, misses, snapshot, request.alike.length)),
    ...priorityNotes(misses, request),
    ...(namesItsNode ? [] : nodesToAddNotes(misses, request)),
    ...growths.flatMap((growth) => growthNote(growth) ?? []),
  ];

  const summary = fitsNowhere(subject, snapshot.nodes.length);
  const growing = growths.filter(canAddNode).map(({ pool }) => pool.name);
  if (growing.length > 0) {
    const hopeful = `${summary}, but ${someOf(growing)} could add one`;
    return { state: 'needs-node', stuck: true, summary: hopeful, notes, fixes };
  }
  const unseen = namesItsNode ? undefined : unseenNodeFor(admitted, snapshot);
  if (unseen) notes.push(`${describeDoubt(unseen)}.`);
  if (fixes.length === 0 && rolloutNotes.length === 0) notes.push(NO_FIX);
  return { state: 'unschedulable', stuck: true, summary, notes, fixes };
}

function fitsNowhere(subject: Subject, nodes: number): string {
  const pinned = pinnedNodeName(subject);
  if (pinned !== undefined) return `does not fit ${pinned}, the node that it is for`;
  const fits = subject.actual ? 'fits' : 'has no pod, and one would fit';
  if (nodes === 0) return `${fits} nowhere, as there is no node`;
  return `${fits} none of ${count(nodes, 'node')}`;
}

function nodeGroupOf({ pool, classes, reasons }: MissedNodes): NodeGroup {
  return {
    pool: pool.name,
    nodeCount: nodeCount(classes),
    selected: !reasons.some(isSelection),
    nodes: firstNames(classes, MOST_NODES_LISTED),
    reasons: unique(reasons.map(describeReason)),
  };
}

function expectedMessage(
  fits: readonly ClassFit[],
  { subject, view }: FixRequest,
): string | undefined {
  // A pod that names its node skips the scheduler.
  if (subject.admitted.pod.nodeName !== undefined) return undefined;
  const refusals = fits.map(({ on, reasons }) => ({ host: on.sample, size: on.size, reasons }));
  return schedulerSentence(subject.admitted, refusals, view.version);
}

/** Those whose origin is known. */
function taintsInTheWay(misses: readonly Miss[], view: View): Explanation['taints'] {
  const sightings = misses.flatMap(({ pool, reasons }) =>
    taintsIn(reasons).map((taint) => ({ taint, pool: pool.name })),
  );
  const byTaint = groupBy(sightings, ({ taint }) => formatTaint(taint));
  const origins = [...byTaint].map(([text, ofOne]) => {
    const pools = ofOne.map(({ pool }) => pool);
    return { taint: text, ...originOf(ofOne[0].taint, pools, view) };
  });
  return origins.filter(({ setBy, owners }) => setBy || owners);
}
