import { describeOthers } from './causes';
import { fixLines } from './fixes';
import { indent, joinParagraphs, namesIn, Paint, safeLine, table, TextStyle } from './plain-text';
import { groupBy, sumBy, unique } from '../model/collections';
import { count, MOST_NAMED, someOf } from '../model/text';
import { objectId } from '../model/workload';
import { Explanation, NodeGroup } from '../operations/explain/explanation';
import { DecodedMessage } from '../operations/explain/message';
import { describeOrigin } from '../operations/taint-origin';

type KnownTaint = Explanation['taints'][number];

const MOST_ANSWERS = 20;
const MOST_GROUPS = 8;

const AFTER_MESSAGES =
  'For the very taint, label or resource, and a change that is checked, ' +
  'run "explain POD" against the cluster.';

/** @param namespace the one in scope, if any */
export function explainText(
  explanations: readonly Explanation[],
  namespace: string | undefined,
  style: TextStyle,
): string[] {
  if (explanations.length === 0) return [nothingPending(namespace)];
  const answers = style.wide ? explanations.map((each) => [each]) : sharedAnswers(explanations);
  const shown = style.wide ? answers : answers.slice(0, MOST_ANSWERS);
  return joinParagraphs([
    ...shown.map((alike) => answerLines(alike, style)),
    leftOutLines(answers.slice(shown.length).flat(), style),
    totalLines(explanations),
  ]);
}

/** What `explain --message` makes of messages that were pasted in. */
export function messageText(messages: readonly DecodedMessage[], paint: Paint): string[] {
  const paragraphs = messages.map((message) => {
    const details = [...message.reasons.flatMap(decodedReasonLines), ...message.notes];
    return [paint('bold', safeLine(messageHeadline(message))), ...indent(details.map(safeLine))];
  });
  return joinParagraphs([...paragraphs, [AFTER_MESSAGES]]);
}

function nothingPending(namespace: string | undefined): string {
  if (namespace === undefined) return 'No pod is Pending.';
  return `No pod is Pending in the namespace ${safeLine(namespace)}. Use -A for every namespace.`;
}

function totalLines(explanations: readonly Explanation[]): string[] {
  const pending = explanations.filter(
    ({ state }) => !['not-pending', 'node-down', 'terminating'].includes(state),
  );
  const pendingPods = pending.flatMap(({ pods }) => pods);
  const stuckPods = pending.filter(({ stuck }) => stuck).flatMap(({ pods }) => pods);
  const neverMade = sumBy(explanations, ({ missingPods = 0 }) => missingPods);
  const totals = [
    pendingPods.length > 0 &&
      `${count(pendingPods.length, 'pod')} Pending, ${stuckPods.length} stuck.`,
    neverMade > 0 && `${count(neverMade, 'pod')} wanted and not made.`,
  ];
  return totals.filter((line) => line !== false);
}

/** Puts together the workloads with one cause. A few stay apart, as each has its own commands. */
function sharedAnswers(explanations: readonly Explanation[]): Explanation[][] {
  const causeOf = (explanation: Explanation): string => {
    const { state, stuck, summary, groups, fixes } = explanation;
    const cause = groups[0]?.reasons ?? withoutOwnNames(explanation);
    return JSON.stringify([state, stuck, summary, cause, fixes.map((fix) => fix.summary)]);
  };
  return [...groupBy(explanations, causeOf).values()].flatMap((alike) =>
    alike.length > MOST_NAMED ? [alike] : alike.map((each) => [each]),
  );
}

/** A controller's event names its ReplicaSet and pod, whose names start with the workload's. */
function withoutOwnNames({ notes, workload: { name } }: Explanation): string[] {
  const isOwn = (word: string): boolean => word === name || word.startsWith(`${name}-`);
  return notes.map((note) => note.replace(/[\w.-]+/g, (word) => (isOwn(word) ? '' : word)));
}

function leftOutLines(explanations: readonly Explanation[], { wholeIn }: TextStyle): string[] {
  if (explanations.length === 0) return [];
  const more = count(explanations.length, 'more answer');
  return [safeLine(`${more}, for ${someOf(unique(explanations.map(nameOf)))}: see ${wholeIn}`)];
}

/** The cause, which is the nearest miss and the notes, then the fixes, then the evidence. */
function answerLines([first, ...others]: readonly Explanation[], style: TextStyle): string[] {
  const { state, stuck, summary, notes, fixes } = first;
  const { paint } = style;
  const nearest = first.groups.slice(0, 1);
  const farther = first.groups.slice(1);
  const listed = style.wide ? farther : farther.filter(isSelected).slice(0, MOST_GROUPS - 1);
  const rows = table([...nearest, ...listed].flatMap(groupRows));
  const causeRowCount = nearest[0]?.reasons.length ?? 0;
  const nearTaints = taintsOn(nearest, first);
  // An owner is someone to ask for room. Who sets a taint matters only on the nearest miss.
  const farTaints = taintsOn(listed, first).filter(
    (origin) => origin.owners && !nearTaints.includes(origin),
  );

  const details = [
    ...podLines(first, style),
    ...rows.slice(0, causeRowCount),
    ...[...notes, ...nearTaints.flatMap(originLines)].map(safeLine),
    ...fixLines(fixes, paint),
    ...rows.slice(causeRowCount),
    ...foldedLines(
      farther.filter((group) => !listed.includes(group)),
      style,
    ),
    ...[...farTaints.flatMap(originLines), ...schedulerRemark(first)].map(safeLine),
    ...otherLines(first, others, style),
  ];
  const label = paint(stuck ? 'red' : 'yellow', state);
  const name = paint('bold', safeLine(nameOf(first)));
  return [`${label}: ${name} ${safeLine(summary)}`, ...indent(details)];
}

function nameOf({ namespace, workload }: Explanation): string {
  return objectId(workload.kind, namespace, workload.name);
}

function isSelected({ selected }: NodeGroup): boolean {
  return selected;
}

function podLines({ workload, pods }: Explanation, style: TextStyle): string[] {
  const isNamedInHeadline = workload.kind === 'Pod' && pods.length === 1;
  if (pods.length === 0 || isNamedInHeadline) return [];
  const label = pods.length === 1 ? 'pod' : `${pods.length} pods alike`;
  return [safeLine(`${label}: ${namesIn(pods, style)}`)];
}

function groupRows({ pool, nodeCount, nodes, reasons }: NodeGroup): string[][] {
  const which = nodeCount === 1 ? nodes[0] : `${nodes[0]} and ${nodeCount - 1} more`;
  return reasons.map((reason, row) => (row === 0 ? [pool, which, reason] : ['', '', reason]));
}

function foldedLines(groups: readonly NodeGroup[], { wholeIn }: TextStyle): string[] {
  const describe = (some: readonly NodeGroup[]): string => {
    const nodes = count(
      sumBy(some, ({ nodeCount }) => nodeCount),
      'node',
    );
    return safeLine(`${nodes} of ${someOf(unique(some.map(({ pool }) => pool)))}`);
  };
  const selected = groups.filter(isSelected);
  const unselected = groups.filter((group) => !isSelected(group));
  const lines = [
    selected.length > 0 && `it is further from fitting ${describe(selected)}: see ${wholeIn}`,
    unselected.length > 0 && `it does not select ${describe(unselected)}: see ${wholeIn}`,
  ];
  return lines.filter((line) => line !== false);
}

function otherLines(
  first: Explanation,
  others: readonly Explanation[],
  { wholeIn }: TextStyle,
): string[] {
  if (others.length === 0) return [];
  const hasCommands = others[0].fixes.some(({ commands }) => commands.length > 0);
  const pointer = hasCommands ? `; ${wholeIn} gives each its own commands` : '';
  const names = others.flatMap((other) =>
    nameOf(other) === nameOf(first) && other.pods.length > 0 ? other.pods : nameOf(other),
  );
  return [safeLine(describeOthers(unique(names)) + pointer)];
}

function taintsOn(groups: readonly NodeGroup[], { taints }: Explanation): KnownTaint[] {
  const reasons = groups.flatMap((group) => group.reasons);
  return taints.filter(({ taint }) => reasons.some((reason) => reason.endsWith(` ${taint}`)));
}

function originLines(origin: KnownTaint): string[] {
  return describeOrigin(origin).map((clause) => `${origin.taint} ${clause}`);
}

/** The scheduler's last message, unless it only repeats what we have said. */
function schedulerRemark({ schedulerMessage, expectedMessage, state }: Explanation): string[] {
  if (!schedulerMessage || state === 'gated' || state === 'claim') return [];
  if (expectedMessage !== undefined && schedulerMessage.startsWith(expectedMessage)) return [];
  return [`the scheduler last said: ${schedulerMessage}`];
}

function messageHeadline({ source, pods, nodeCount }: DecodedMessage): string {
  const noun = pods.length > 1 ? 'pods' : 'pod';
  const whom = pods.length === 0 ? 'the pod' : `the ${noun} ${someOf(pods)}`;
  if (source === 'karpenter') return `Karpenter can make no node for ${whom}.`;
  if (source === 'autoscaler') return `The cluster autoscaler will add no node for ${whom}.`;
  const among = nodeCount === undefined ? '' : ` among ${nodeCount}`;
  return `The scheduler found no node for ${whom}${among}.`;
}

function decodedReasonLines(reason: DecodedMessage['reasons'][number]): string[] {
  const pool = reason.pool === undefined ? '' : `${reason.pool}: `;
  const nodes = reason.count === undefined ? '' : `${reason.count} `;
  const details = [`means: ${reason.meaning}`, `fix: ${reason.advice}`];
  return [`${pool}${nodes}${reason.text}`, ...indent(details)];
}
