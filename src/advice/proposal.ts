/**
 * The one way in which a fix is chosen. Whoever knows a fault proposes changes, and may be hopeful:
 * each is made on a fork and put to the simulation again, and only one that passes is offered.
 */
import { COST } from './step';
import { sortBy } from '../model/collections';

export const MOST_FIXES = 2;

/** Two fixes with one summary are the same fix. */
export interface Summarized {
  readonly summary: string;
}

/** A change that may be enough. */
export interface Proposal<Result> {
  /** How far it strays from what the pod's author and the node's owner meant. See `COST`. */
  readonly cost: number;
  /** That of its fix, where known beforehand, so that a fix which is offered is not tried again. */
  readonly summary?: string;
  /** Undefined when the fault is still there on the fork. */
  readonly tryOut: () => Result | undefined;
}

/** Tries from the cheapest up, and stops once it has enough. */
export function cheapestThatWork<Result extends Summarized>(
  proposals: readonly Proposal<Result>[],
  most: number = MOST_FIXES,
): Result[] {
  const fixes: Result[] = [];
  const isOffered = (summary?: string): boolean => fixes.some((fix) => fix.summary === summary);
  let highestCost = Infinity;
  for (const { cost, summary, tryOut } of sortBy(proposals, (proposal) => proposal.cost)) {
    if (fixes.length === most || cost > highestCost) break;
    const fix = isOffered(summary) ? undefined : tryOut();
    if (!fix || isOffered(fix.summary)) continue;
    fixes.push(fix);
    // Beside a small change, a much larger one is noise.
    highestCost = cost + COST.relax;
  }
  return fixes;
}
