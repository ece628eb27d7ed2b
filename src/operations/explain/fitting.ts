import { countingSiblings } from './crowded';
import { Answer } from './explanation';
import { ReasonKind } from './known-reasons';
import { decodeMessages } from './message';
import { FixRequest, NOT_ALL_SEEN, unseenPods } from '../../advice/fix';
import { compareText, unique } from '../../model/collections';
import { list, MOST_NAMED, someOf } from '../../model/text';
import { Doubt } from '../../scheduling/reason';
import { describeDoubt } from '../../scheduling/wording';
import { firstNames, nodeCount } from '../../simulation/misses';
import { ClassFit } from '../../simulation/snapshot';

/** A point on which we cannot judge. */
interface OpenPoint {
  readonly code: string;
  readonly text: string;
}

const UNMODELLED: readonly ReasonKind[] = ['other', 'storage', 'device', 'gang'];

/** For a pod for which we find room. Where the scheduler knows more than we do, its word stands. */
export function explainFitting(
  reachable: readonly ClassFit[],
  request: FixRequest,
  now: number,
): Answer {
  const { actual } = request.subject;
  const classes = reachable.map(({ on }) => on);
  const nodes = someOf(firstNames(classes, MOST_NAMED), nodeCount(classes));
  const message = actual?.schedulerMessage;
  const wasRefused = message !== undefined;
  const doubts = [
    ...engineDoubts(reachable),
    ...unmodelledReasons(message).map((text) => ({ code: 'scheduler-message', text })),
    ...roomDoubts(wasRefused, request).map((text) => ({ code: 'unseen-pods', text })),
  ];
  if (doubts.length > 0) {
    const summary = `may fit ${nodes}, but that cannot be judged`;
    const notes = [`What is open: ${list(doubts.map(({ text }) => text))}.`];
    const codes = unique(doubts.map(({ code }) => code)).sort(compareText);
    const lacksClaim = actual !== undefined && reachable[0].doubts.some(isMissingClaim);
    return { state: 'unknown', stuck: wasRefused || lacksClaim, summary, notes, codes };
  }
  if (!actual) {
    const notes = ['If it should have pods, its events tell why they are not made.'];
    return {
      state: 'fits',
      stuck: false,
      summary: `has no pod, but one would fit ${nodes}`,
      notes,
    };
  }
  const notes = [whyStillPending(wasRefused, request.view.live)];
  const answer: Answer = { state: 'fits', stuck: false, summary: `now fits ${nodes}`, notes };
  return countingSiblings(answer, classes[0].sample, request, now);
}

/** The scheduler does not even try such a pod, and so writes nothing on it. */
function isMissingClaim(doubt: Doubt): boolean {
  return doubt.kind === 'resource-claim' && doubt.isMissing === true;
}

function engineDoubts(reachable: readonly ClassFit[]): OpenPoint[] {
  if (reachable.some(({ verdict }) => verdict === 'yes')) return [];
  return reachable[0].doubts.map((doubt) => ({ code: doubt.kind, text: describeDoubt(doubt) }));
}

/** What the scheduler holds against the pod, and the engine has no filter for. */
function unmodelledReasons(schedulerMessage: string | undefined): string[] {
  if (!schedulerMessage) return [];
  const reasons = decodeMessages(schedulerMessage)[0]?.reasons ?? [];
  if (reasons.length === 0) return ['the scheduler reports something that we do not know'];
  return reasons
    .filter(({ kind }) => UNMODELLED.includes(kind))
    .map(({ text }) => `the scheduler reports "${text}"`);
}

function roomDoubts(wasRefused: boolean, { view, snapshot }: FixRequest): string[] {
  const unseen = unseenPods(view);
  if (unseen) return [unseen];
  // A dump in which the scheduler refuses a pod from empty nodes has left their pods out.
  const nodesSeemEmpty = snapshot.base.pods.all.length === 0;
  return wasRefused && !view.live && nodesSeemEmpty ? [NOT_ALL_SEEN] : [];
}

function whyStillPending(wasRefused: boolean, isLive: boolean): string {
  if (!wasRefused) {
    return 'The scheduler has not tried it yet. If that lasts, see whether the scheduler runs.';
  }
  const retry =
    "The scheduler's message is from an earlier try, and it tries again within five minutes.";
  return isLive ? retry : `${retry} This holds only if the input has the pods of every namespace.`;
}
