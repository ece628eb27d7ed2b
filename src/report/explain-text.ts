import { fixLines } from './fixes';
import { indent, joinParagraphs, Paint, safeLine, table } from './plain-text';
import { sumBy } from '../model/collections';
import { count, someOf } from '../model/text';
import { Explanation, NodeGroup } from '../operations/explain/explanation';
import { DecodedMessage } from '../operations/explain/message';
import { describeOrigin } from '../operations/taint-origin';

const MOST_GROUPS = 8;

const AFTER_MESSAGES =
  'For the very taint, label or resource, and a change that is checked, ' +
  'run "explain POD" against the cluster.';

/** @param namespace the one in scope, if any */
export function explainText(
  explanations: readonly Explanation[],
  namespace: string | undefined,
  paint: Paint,
): string[] {
  if (explanations.length === 0) return [nothingPending(namespace)];
  const paragraphs = explanations.map((explanation) => explanationLines(explanation, paint));
  return joinParagraphs([...paragraphs, totalLines(explanations)]);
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
    ({ state }) => state !== 'not-pending' && state !== 'node-down',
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

function explanationLines(explanation: Explanation, paint: Paint): string[] {
  const { namespace, workload, state, stuck, summary, notes, groups, fixes } = explanation;
  const label = paint(stuck ? 'red' : 'yellow', state);
  const name = paint('bold', safeLine(`${workload.kind}/${namespace}/${workload.name}`));
  const remarks = [...notes, ...taintOrigins(explanation), ...schedulerRemark(explanation)];
  const details = [
    ...podLines(explanation),
    ...groupLines(groups),
    ...remarks.map(safeLine),
    ...fixLines(fixes, paint),
  ];
  return [`${label}: ${name} ${safeLine(summary)}`, ...indent(details)];
}

function podLines({ workload, pods }: Explanation): string[] {
  const isNamedInHeadline = workload.kind === 'Pod' && pods.length === 1;
  if (pods.length === 0 || isNamedInHeadline) return [];
  const label = pods.length === 1 ? 'pod' : `${pods.length} pods alike`;
  return [safeLine(`${label}: ${someOf(pods)}`)];
}

function groupLines(groups: readonly NodeGroup[]): string[] {
  const lines = table(groups.slice(0, MOST_GROUPS).flatMap(groupRows));
  const rest = groups.slice(MOST_GROUPS).reduce((sum, { nodeCount }) => sum + nodeCount, 0);
  if (rest === 0) return lines;
  const miss = rest > 1 ? 'miss' : 'misses';
  return [...lines, `and ${count(rest, 'node')} that ${miss} by more: see -o json`];
}

function groupRows({ pool, nodeCount, nodes, reasons }: NodeGroup): string[][] {
  const which = nodeCount === 1 ? nodes[0] : `${nodes[0]} and ${nodeCount - 1} more`;
  return reasons.map((reason, row) => (row === 0 ? [pool, which, reason] : ['', '', reason]));
}

function* taintOrigins({ taints, groups }: Explanation): Iterable<string> {
  for (const origin of taints) {
    // An owner is someone to ask for room. Who sets a well-known taint matters only on the
    // nearest miss.
    const relevant = groups.slice(0, origin.owners ? MOST_GROUPS : 1);
    const reasons = relevant.flatMap((group) => group.reasons);
    if (!reasons.some((reason) => reason.endsWith(` ${origin.taint}`))) continue;
    yield* describeOrigin(origin).map((clause) => `${origin.taint} ${clause}`);
  }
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
