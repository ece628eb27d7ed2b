/**
 * Decodes the text of an event about a Pending pod, with no cluster at hand. `pasted-events` finds
 * the events in the text, this file cuts each into reasons, and `message-reasons` reads each one.
 */
import { ReasonKind } from './known-reasons';
import { DecodedReason, readReason, squash } from './message-reasons';
import { cleanText, EventSource, EventText, findEvents, wrappable } from './pasted-events';
import { groupBy, unique } from '../../model/collections';

/** An event about a pod that cannot be placed. */
export interface DecodedMessage {
  readonly source: EventSource;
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
  'device',
  'feature',
  'backoff',
  'limit',
];

const AFTERWORDS = wrappable('no new claims to deallocate', 'still not schedulable', 'preemption:');
const FULL_STOP = String.raw`\.[ \t]+(?![.\s])`;
/** Where the list of reasons ends. */
const END_OF_REASONS = new RegExp(`${AFTERWORDS}|${FULL_STOP}`, 'i');

const FINAL_ELLIPSIS = /(\.\.\.|…)[\s"',]*$/;
/** How much of the end of a text is searched for the ellipsis. */
const ELLIPSIS_REACH = 200;
const TRAILING_PUNCTUATION = ' .…"\',';

const COMMA_BEFORE_COUNT = /,(?=\s*\d)/;
const COUNT_AND_TEXT = /^[\s"']*(\d[\d\s]*)?([^]*)$/;

const KARPENTER_REASON =
  /did\s+not\s+tolerate|incompatible\s+requirements|no\s+instance\s+type|all\s+available|node\s+limits|nodepool\s+requirements|unsatisfiable\s+topology/;
// These two are for squashed text.
const KARPENTER_WORDS =
  /didnottolerate|incompatible|noinstancetype|fornodepool|unsatisfiabletopology/;
const KARPENTER_POOL = /(?:nodepool|provisioner):?"([^"]*)"|NodePool=([\w.-]+)/;

const UNKNOWN_READING = {
  kind: 'other',
  meaning: 'a reason that this tool does not know',
  advice: 'see the docs of the plugin that gives it',
} as const;

/** Decodes each distinct event in some pasted text. A reason without its sentence will do. */
export function decodeMessages(pasted: string): DecodedMessage[] {
  const text = cleanText(pasted);
  const events = findEvents(text).map((event) => ({ pod: event.pod, message: decode(event) }));
  if (events.length === 0) return decodeBareReasons(text);

  const groups = groupBy(events, ({ message }) => JSON.stringify(message));
  return [...groups.values()].map((alike) => {
    const pods = unique(alike.flatMap(({ pod }) => pod ?? []));
    return { ...alike[0].message, pods };
  });
}

/** Text with no opening words counts as a message only if we know one of its reasons. */
function decodeBareReasons(text: string): DecodedMessage[] {
  const source = KARPENTER_WORDS.test(squash(text)) ? 'karpenter' : 'scheduler';
  const message = decode({ source, text });
  return message.reasons.some(({ kind }) => kind !== 'other') ? [message] : [];
}

function decode({ source, nodeCount, text }: EventText): DecodedMessage {
  const end = source === 'karpenter' ? -1 : text.search(END_OF_REASONS);
  const body = end < 0 ? text : text.slice(0, end);
  const afterword = text.slice(body.length);
  const cutOff = end < 0 && FINAL_ELLIPSIS.test(text.slice(-ELLIPSIS_REACH));

  const reasons = source === 'karpenter' ? karpenterReasons(body) : countedReasons(body);
  // Half a reason may read as another whole one, as a resource's name or the start of a longer
  // wording does. A taint is only read when it is whole.
  if (cutOff && !reasons.at(-1)?.taint) reasons.pop();
  reasons.sort((a, b) => FILTERS.indexOf(b.kind) - FILTERS.indexOf(a.kind));

  const message = { source, pods: [], nodeCount, reasons, cutOff };
  const notes = [...reasonNotes(message), ...gapNotes(message), ...preemptionNotes(afterword)];
  return { ...message, notes };
}

/** Reads `1 Insufficient cpu, 2 node(s) were unschedulable`. */
function countedReasons(body: string): DecodedReason[] {
  return body.split(COMMA_BEFORE_COUNT).flatMap((item) => {
    const [, digits, text] = COUNT_AND_TEXT.exec(item)!;
    const counted = digits === undefined ? {} : { count: Number(squash(digits)) };
    return reasonOf(text, counted) ?? [];
  });
}

/** A pool with several taints lists each as a clause of its own, and is named only in the first. */
function karpenterReasons(body: string): DecodedReason[] {
  const reasons: DecodedReason[] = [];
  let pool: string | undefined;
  for (const clause of body.split(';')) {
    pool = poolNamedIn(clause) ?? pool;
    const start = Math.max(clause.search(KARPENTER_REASON), 0);
    const text = clause.slice(start).replace(/^[\s,]+/, '');
    const reason = reasonOf(text, { pool });
    if (reason) reasons.push(reason);
  }
  return reasons;
}

function poolNamedIn(clause: string): string | undefined {
  const [, quoted, labelled] = KARPENTER_POOL.exec(squash(clause)) ?? [];
  return quoted || labelled;
}

/** Undefined if nothing but punctuation is written. */
function reasonOf(
  written: string,
  scope: Pick<DecodedReason, 'count' | 'pool'>,
): DecodedReason | undefined {
  const text = withoutTrailingPunctuation(written.replace(/\s+/g, ' ')).trim();
  if (text === '') return undefined;
  const reading = readReason(squash(text)) ?? UNKNOWN_READING;
  return { ...scope, text, ...reading };
}

// A pattern anchored at the end would take quadratic time on a long run of dots.
function withoutTrailingPunctuation(text: string): string {
  let end = text.length;
  while (end > 0 && TRAILING_PUNCTUATION.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

type Unannotated = Omit<DecodedMessage, 'notes'>;

/** How to read the reasons together. */
function* reasonNotes({ source, reasons }: Unannotated): Iterable<string> {
  if (source === 'autoscaler') {
    yield 'The counts are of node groups. A new node in any of them would not take the pod.';
  }
  if (source !== 'scheduler') return;
  if (toleratesAndSelectsApart(reasons)) {
    yield (
      'The nodes that it tolerates are not the nodes that it selects: ' +
      'it needs a toleration for the tainted ones, or another selector.'
    );
  }
  if (reasons.length > 1) {
    yield (
      'A node is counted only under the first test that it fails, ' +
      'so another may lie behind it.'
    );
  }
}

/** Whether taints and the selector, between them, rule out every node that is not cordoned. */
function toleratesAndSelectsApart(reasons: readonly DecodedReason[]): boolean {
  const kinds = new Set(reasons.map(({ kind }) => kind));
  kinds.delete('cordon');
  return kinds.size === 2 && kinds.has('taint') && kinds.has('selector');
}

/** What the text leaves out. */
function* gapNotes({ nodeCount = 0, reasons, cutOff }: Unannotated): Iterable<string> {
  // A reason without a count may be about any number of nodes.
  const counted = reasons.reduce((sum, { count }) => sum + (count ?? Infinity), 0);
  if (cutOff) {
    yield (
      'The text is cut off. ' +
      "The pod's PodScheduled condition has all of the scheduler's message."
    );
  } else if (counted < nodeCount) {
    yield (
      `Only ${counted} of ${nodeCount} nodes are accounted for: ` +
      "the text is cut off, or the pod names its node, as a DaemonSet's does."
    );
  }
}

function* preemptionNotes(afterword: string): Iterable<string> {
  const squashed = squash(afterword);
  if (/preemptionPolicy=Never/i.test(squashed)) {
    yield 'It does not preempt other pods, as its preemptionPolicy is Never.';
  }
  if (/Nopreemptionvictims/i.test(squashed)) {
    yield 'Preemption found no pods of lower priority whose removal would make room.';
  }
}
