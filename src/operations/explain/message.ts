import { DecodedReason, readReason, ReasonKind } from './message-reasons';
import { groupBy, unique } from '../../model/collections';

/** An event about a pod that cannot be placed. */
export interface DecodedMessage {
  readonly source: 'scheduler' | 'karpenter' | 'autoscaler';
  /** Those of which the text says this, where it names them. */
  readonly pods: readonly string[];
  /** All the nodes of the cluster, where the scheduler counts them. */
  readonly nodeCount?: number;
  /** Nearest miss first. */
  readonly reasons: readonly DecodedReason[];
  readonly cutOff: boolean;
  readonly notes: readonly string[];
}

/** The scheduler's filters, in order. A node that fails a later one has passed all before it. */
const FILTERS: readonly ReasonKind[] = [
  'other',
  'node-name',
  'cordon',
  'taint',
  'selector',
  'host-port',
  'resource',
  'instance-type',
  'storage',
  'volume',
  'spread',
  'pod-affinity',
  'pod-anti-affinity',
  'backoff',
  'limit',
];

/** A phrase in which a line may have been wrapped at any point. */
function wrapped(...phrases: string[]): string {
  return phrases
    .map((phrase) =>
      [...phrase.replace(/ /g, '')].map((letter) => letter.replace(/[.(]/, '\\$&')).join('\\s*'),
    )
    .join('|');
}

const START = new RegExp(
  [
    `(?<preempting>(?:${wrapped('preemption:')})\\s*)?0\\s*/(?<nodes>[\\d\\s]{1,20})(?:${wrapped('nodes are available')})\\s*:?`,
    `(?<autoscaler>(?:${wrapped("pod didn't trigger scale-up")})\\s*(?:\\([^)]{0,200}\\))?\\s*:?)`,
    `(?<karpenter>${wrapped('Failed to schedule pod', 'could not schedule pod')})`,
    `(?=${wrapped('no nodes available to schedule pods', 'Scheduling is blocked due to', 'nodeinfo not found for node name')})`,
  ].join('|'),
  'gi',
);
const TAIL = new RegExp(
  `${wrapped('no new claims to deallocate', 'still not schedulable', 'preemption:')}|\\.[ \\t]+(?![.\\s])`,
  'i',
);
/**
 * The next row of a table of events, or the next field of a YAML or JSON object, or the next object
 * of a `kubectl describe`.
 */
const NEXT_RECORD =
  /\n(?=[ \t]*(?:\S+[ \t]+){0,5}(?:Warning|Normal)[ \t]|Name:\s|[ \t-]*"?(?:involvedObject|reportingComponent|reason|status|type|metadata|kind|lastProbeTime|lastTransitionTime|observedGeneration)"?:\s)/;
/** The OBJECT column of a table of events, and Karpenter's log. */
const POD_OF_ROW = /(?:^|\s)pod\/([a-z0-9][\w.-]*)|"Pod":\s*\{\s*"name":\s*"([\w.-]+)"/i;
/**
 * The head of a `kubectl describe`, and an event's object in YAML or JSON. Each holds for what
 * follows it.
 */
const POD_OF_SECTION = /^Name:[ \t]+(\S+)|involvedObject"?:[^]{0,200}?\bname"?: "?([\w.-]+)/gm;
const CUT = /(\.\.\.|…)[\s"',]*$/;

/**
 * Decodes each distinct event in some pasted text. A reason alone, without its sentence, will do.
 */
export function decodeMessages(pasted: string): DecodedMessage[] {
  const text = pasted
    .replace(/\\n/g, '\n')
    .replace(/\\/g, '')
    .replace(/''|[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\r/g, '');
  const sections = [...text.matchAll(POD_OF_SECTION)];
  let [offset, passed] = [0, 0];
  const events = text.split(NEXT_RECORD).flatMap((record) => {
    const from = offset;
    offset += record.length + 1;
    const ofRow = POD_OF_ROW.exec(record);
    const starts = [...record.matchAll(START)].filter(
      ({ groups }) => groups!.preempting === undefined,
    );
    return starts.map((start, i) => {
      while (passed < sections.length && sections[passed].index < from + start.index) passed++;
      const pod = (ofRow ?? sections[passed - 1])?.slice(1).find(Boolean);
      return {
        pod,
        message: decode(
          start.groups!,
          record.slice(start.index + start[0].length, starts[i + 1]?.index),
        ),
      };
    });
  });
  const equal = [...groupBy(events, ({ message }) => JSON.stringify(message)).values()];
  if (equal.length > 0) {
    return equal.map((all) => ({
      ...all[0].message,
      pods: unique(all.flatMap(({ pod }) => pod ?? [])),
    }));
  }
  const bare = decode(
    /didnottolerate|incompatible|noinstancetype/.test(squash(text)) ? { karpenter: '' } : {},
    text,
  );
  return bare.reasons.some(({ kind }) => kind !== 'other') ? [bare] : [];
}

function decode(
  { nodes, autoscaler, karpenter }: Record<string, string | undefined>,
  rest: string,
): DecodedMessage {
  const source =
    karpenter !== undefined ? 'karpenter' : autoscaler !== undefined ? 'autoscaler' : 'scheduler';
  const nodeCount = nodes === undefined ? undefined : Number(squash(nodes));
  const end = source === 'karpenter' ? -1 : rest.search(TAIL);
  const cutOff = end < 0 && CUT.test(rest.slice(-200));
  const body = end < 0 ? rest : rest.slice(0, end);
  const reasons = source === 'karpenter' ? karpenterReasons(body) : countedReasons(body);
  // Half a reason may read as another whole one, as a resource's name or the start of a longer
  // wording does.
  const last = reasons.at(-1);
  if (cutOff && last && !last.taint) reasons.pop();
  reasons.sort((a, b) => FILTERS.indexOf(b.kind) - FILTERS.indexOf(a.kind));
  const message = { source, pods: [], nodeCount, reasons, cutOff } as const;
  return { ...message, notes: notesOn(message, end < 0 ? '' : squash(rest.slice(end))) };
}

function countedReasons(body: string): DecodedReason[] {
  return body.split(/,(?=\s*\d)/).flatMap((item) => {
    const [, digits, text] = /^[\s"']*(\d[\d\s]*)?([^]*)$/.exec(item)!;
    return reasonOf(text, digits === undefined ? {} : { count: Number(squash(digits)) });
  });
}

// A pool with several taints lists each as a clause of its own, and is named only in the first.
function karpenterReasons(body: string): DecodedReason[] {
  let pool: string | undefined;
  return body.split(';').flatMap((clause) => {
    pool =
      /(?:nodepool|provisioner):?"([^"]*)"|NodePool=([\w.-]+)/
        .exec(squash(clause))
        ?.slice(1)
        .find(Boolean) ?? pool;
    const start = clause.search(
      /did\s+not\s+tolerate|incompatible\s+requirements|no\s+instance\s+type|all\s+available/,
    );
    return reasonOf(clause.slice(Math.max(start, 0)).replace(/^[\s,]+/, ''), { pool });
  });
}

function reasonOf(written: string, about: Pick<DecodedReason, 'count' | 'pool'>): DecodedReason[] {
  const words = written.split(/\s+/).join(' ');
  let end = words.length;
  while (end > 0 && ' .…"\','.includes(words[end - 1])) end--;
  const text = words.slice(0, end).trim();
  if (text === '') return [];
  const reading = readReason(squash(text)) ?? {
    kind: 'other',
    meaning: 'a reason that this tool does not know',
    advice: 'see the docs of the plugin that gives it',
  };
  return [{ ...about, text, ...reading }];
}

function notesOn(
  { source, nodeCount = 0, reasons, cutOff }: Omit<DecodedMessage, 'notes'>,
  tail: string,
): string[] {
  const has = (kind: ReasonKind): boolean => reasons.some((reason) => reason.kind === kind);
  const counted = reasons.reduce((sum, { count }) => sum + (count ?? Infinity), 0);
  const crossed =
    source === 'scheduler' &&
    has('taint') &&
    has('selector') &&
    reasons.every(({ kind }) => ['taint', 'selector', 'cordon'].includes(kind));
  return [
    crossed &&
      'The nodes that it tolerates are not the nodes that it selects: it needs a toleration for the tainted ones, or another selector.',
    source === 'scheduler' &&
      reasons.length > 1 &&
      'A node is counted only under the first test that it fails, so another may lie behind it.',
    source === 'autoscaler' &&
      'The counts are of node groups. A new node in any of them would not take the pod.',
    cutOff &&
      "The text is cut off. The pod's PodScheduled condition has all of the scheduler's message.",
    !cutOff &&
      counted < nodeCount &&
      `Only ${counted} of ${nodeCount} nodes are accounted for: the text is cut off, or the pod names its node, as a DaemonSet's does.`,
    /preemptionPolicy=Never/i.test(tail) &&
      'It does not preempt other pods, as its preemptionPolicy is Never.',
    /Nopreemptionvictims/i.test(tail) &&
      'Preemption found no pods of lower priority whose removal would make room.',
  ].filter((note) => note !== false);
}

function squash(text: string): string {
  return text.replace(/[\s']/g, '');
}
