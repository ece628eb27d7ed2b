import { dump } from 'js-yaml';
import { Paint, safeLine, table } from './plain-text';
import { count, someOf } from '../model/text';
import { Explanation, Fix, NodeGroup } from '../operations/explain/explanation';
import { DecodedMessage } from '../operations/explain/message';
import { describeOrigin } from '../operations/taint-origin';

const MOST_GROUPS = 8;

/** @param namespace the one in scope, if any */
export function explainText(
  explanations: readonly Explanation[],
  namespace: string | undefined,
  paint: Paint,
): string[] {
  if (explanations.length === 0) {
    return [
      namespace === undefined
        ? 'No pod is Pending.'
        : `No pod is Pending in the namespace ${safeLine(namespace)}. Use -A for every namespace.`,
    ];
  }
  const blocks = explanations.flatMap((explanation) => [...block(explanation, paint), '']);
  const pods = (all: readonly Explanation[]): number =>
    all.reduce((sum, each) => sum + each.pods.length, 0);
  const pending = explanations.filter(({ state }) => state !== 'not-pending');
  return pods(pending) === 0
    ? blocks.slice(0, -1)
    : [
        ...blocks,
        `${count(pods(pending), 'pod')} Pending, ${pods(pending.filter(({ stuck }) => stuck))} stuck.`,
      ];
}

export function messageText(messages: readonly DecodedMessage[], paint: Paint): string[] {
  const blocks = messages.flatMap(({ source, pods, nodeCount, reasons, notes }) => [
    paint('bold', safeLine(headline({ source, pods, nodeCount }))),
    ...indent(
      [
        ...reasons.flatMap(({ count: n, pool, text, meaning, advice }) => [
          `${pool === undefined ? '' : `${pool}: `}${n === undefined ? '' : `${n} `}${text}`,
          `  means: ${meaning}`,
          `  fix: ${advice}`,
        ]),
        ...notes,
      ].map(safeLine),
    ),
    '',
  ]);
  return [
    ...blocks,
    'For the very taint, label or resource, and a change that is checked, run "explain POD" against the cluster.',
  ];
}

function headline({
  source,
  pods,
  nodeCount,
}: Pick<DecodedMessage, 'source' | 'pods' | 'nodeCount'>): string {
  const whom =
    pods.length === 0 ? 'the pod' : `the ${pods.length === 1 ? 'pod' : 'pods'} ${someOf(pods)}`;
  return source === 'karpenter'
    ? `Karpenter can make no node for ${whom}.`
    : source === 'autoscaler'
      ? `The cluster autoscaler will add no node for ${whom}.`
      : `The scheduler found no node for ${whom}${nodeCount === undefined ? '' : ` among ${nodeCount}`}.`;
}

function block(explanation: Explanation, paint: Paint): string[] {
  const { namespace, workload, pods, state, stuck, summary, notes, groups, fixes } = explanation;
  const shown = groups.slice(0, MOST_GROUPS);
  const rest = groups.slice(MOST_GROUPS).reduce((sum, { nodeCount }) => sum + nodeCount, 0);
  // An owner is someone to ask for room. Who sets a well-known taint matters only on the nearest
  // miss.
  const taints = explanation.taints.filter(({ taint, owners }) =>
    shown
      .slice(0, owners ? undefined : 1)
      .some(({ reasons }) => reasons.some((reason) => reason.endsWith(` ${taint}`))),
  );
  const alone = pods.length === 0 || (workload.kind === 'Pod' && pods.length === 1);
  return [
    `${paint(stuck ? 'red' : 'yellow', state)}: ${paint('bold', safeLine(`${workload.kind}/${namespace}/${workload.name}`))} ${safeLine(summary)}`,
    ...indent([
      ...(alone
        ? []
        : [
            safeLine(`${pods.length === 1 ? 'pod' : `${pods.length} pods alike`}: ${someOf(pods)}`),
          ]),
      ...table(shown.flatMap(rows)),
      ...(rest > 0
        ? [`and ${count(rest, 'node')} that ${rest > 1 ? 'miss' : 'misses'} by more: see -o json`]
        : []),
      ...[
        ...notes,
        ...taints.flatMap((origin) =>
          describeOrigin(origin).map((clause) => `${origin.taint} ${clause}`),
        ),
        ...heard(explanation),
      ].map(safeLine),
      ...fixes.flatMap((fix, i) => fixLines(fix, paint('green', i === 0 ? 'fix' : 'or'))),
    ]),
  ];
}

function rows({ pool, nodeCount, nodes, reasons }: NodeGroup): string[][] {
  const which = nodeCount === 1 ? nodes[0] : `${nodes[0]} and ${nodeCount - 1} more`;
  return reasons.map((reason, i) => (i === 0 ? [pool, which, reason] : ['', '', reason]));
}

// Where the scheduler agrees with us, its message adds nothing.
function heard({ schedulerMessage, expectedMessage, state }: Explanation): string[] {
  const known =
    state === 'gated' ||
    state === 'claim' ||
    (expectedMessage !== undefined && schedulerMessage?.startsWith(expectedMessage));
  return schedulerMessage && !known ? [`the scheduler last said: ${schedulerMessage}`] : [];
}

function fixLines({ summary, commands, podSpecPatch, cautions }: Fix, label: string): string[] {
  const yaml =
    podSpecPatch && commands.every((command) => !command.includes(' patch '))
      ? [
          `# in the pod spec${JSON.stringify(podSpecPatch).includes(':null') ? ', where null removes a field' : ''}`,
          ...dump(podSpecPatch, { lineWidth: -1 }).trimEnd().split('\n'),
        ]
      : [];
  return [
    `${label}: ${safeLine(summary)}${cautions.length > 0 ? safeLine(` (${cautions.join('; ')})`) : ''}`,
    ...indent([...commands, ...yaml].map(safeLine)),
  ];
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
