/**
 * Finds scheduling events in whatever a user pasted: a table of events, a `kubectl describe`, YAML,
 * JSON or a log, perhaps wrapped by a terminal.
 */
import { squash } from './message-reasons';

export type EventSource = 'scheduler' | 'karpenter' | 'autoscaler';

/** One event, not yet decoded. */
export interface EventText {
  readonly source: EventSource;
  /** Where the text around the event names it. */
  readonly pod?: string;
  /** The N of `0/N nodes are available`. */
  readonly nodeCount?: number;
  /** What follows the opening words. */
  readonly text: string;
}

/** A pattern for any of these phrases, in which a line may have been wrapped at any point. */
export function wrappable(...phrases: string[]): string {
  const patterns = phrases.map((phrase) => {
    const letters = [...phrase.replace(/ /g, '')];
    return letters.map((letter) => letter.replace(/[.(]/, '\\$&')).join('\\s*');
  });
  return `(?:${patterns.join('|')})`;
}

/** The scheduler's report on preemption opens like an event, but is part of the one before. */
const PREEMPTION = String.raw`(?<preemption>${wrappable('preemption:')}\s*)`;
const NODE_COUNT = String.raw`0\s*/(?<nodes>[\d\s]{1,20})${wrappable('nodes are available')}\s*:?`;
const NO_SCALE_UP = wrappable("pod didn't trigger scale-up");
const ASIDE = String.raw`(?:\([^)]{0,200}\))`;
const KARPENTER_OPENING = wrappable('Failed to schedule pod', 'could not schedule pod');
/** These have no opening words: the whole message is one reason. */
const LONE_REASON = wrappable(
  'no nodes available to schedule pods',
  'Scheduling is blocked due to',
  'nodeinfo not found for node name',
  'waiting for minCount pods from a gang',
);
const OPENING_WORDS = new RegExp(
  [
    `${PREEMPTION}?${NODE_COUNT}`,
    String.raw`(?<autoscaler>${NO_SCALE_UP}\s*${ASIDE}?\s*:?)`,
    `(?<karpenter>${KARPENTER_OPENING})`,
    `(?=${LONE_REASON})`,
  ].join('|'),
  'gi',
);

const FIELDS = [
  'involvedObject',
  'reportingComponent',
  'reason',
  'status',
  'type',
  'metadata',
  'kind',
  'lastProbeTime',
  'lastTransitionTime',
  'observedGeneration',
];
const TABLE_ROW = String.raw`[ \t]*(?:\S+[ \t]+){0,5}(?:Warning|Normal)[ \t]`;
const DESCRIBED_OBJECT = String.raw`Name:\s`;
const YAML_OR_JSON_FIELD = String.raw`[ \t-]*"?(?:${FIELDS.join('|')})"?:\s`;
/** A line break at which a message certainly ends, and was not just wrapped. */
const RECORD_BREAK = new RegExp(`\n(?=${TABLE_ROW}|${DESCRIBED_OBJECT}|${YAML_OR_JSON_FIELD})`);

/** The OBJECT column of a table of events, and Karpenter's log. */
const POD_OF_RECORD = /(?:^|\s)pod\/([a-z0-9][\w.-]*)|"Pod":\s*\{\s*"name":\s*"([\w.-]+)"/i;
/**
 * The head of a `kubectl describe`, and an event's object in YAML or JSON. Each holds for what
 * follows it.
 */
const POD_HEADING = /^Name:[ \t]+(\S+)|involvedObject"?:[^]{0,200}?\bname"?: "?([\w.-]+)/gm;

/** Undoes the escapes of JSON and YAML, a chat's curly quotes, and Windows' line ends. */
export function cleanText(pasted: string): string {
  return pasted
    .replace(/\\n/g, '\n')
    .replace(/\\/g, '')
    .replace(/''|[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\r/g, '');
}

/** An event runs from its opening words to those of the next, or to the end of its record. */
export function findEvents(text: string): EventText[] {
  const headingAt = headingReader(text);
  const events: EventText[] = [];
  let offset = 0;
  for (const record of text.split(RECORD_BREAK)) {
    const podOfRecord = podNameIn(POD_OF_RECORD.exec(record));
    const openings = [...record.matchAll(OPENING_WORDS)].filter(opensEvent);
    for (const [index, opening] of openings.entries()) {
      const { nodes } = opening.groups!;
      const start = opening.index + opening[0].length;
      events.push({
        source: sourceOf(opening),
        pod: podOfRecord ?? podNameIn(headingAt(offset + opening.index)),
        nodeCount: nodes === undefined ? undefined : Number(squash(nodes)),
        text: record.slice(start, openings[index + 1]?.index),
      });
    }
    offset += record.length + '\n'.length;
  }
  return events;
}

/** Returns a function that gives the last heading before an offset. Offsets must not decrease. */
function headingReader(text: string): (offset: number) => RegExpExecArray | undefined {
  const headings = [...text.matchAll(POD_HEADING)];
  let passed = 0;
  return (offset) => {
    while (passed < headings.length && headings[passed].index < offset) passed++;
    return headings[passed - 1];
  };
}

/** The name is in the group of whichever alternative matched. */
function podNameIn(match: RegExpExecArray | null | undefined): string | undefined {
  return match?.[1] ?? match?.[2];
}

function opensEvent({ groups }: RegExpExecArray): boolean {
  return groups!.preemption === undefined;
}

function sourceOf({ groups }: RegExpExecArray): EventSource {
  if (groups!.karpenter !== undefined) return 'karpenter';
  if (groups!.autoscaler !== undefined) return 'autoscaler';
  return 'scheduler';
}
