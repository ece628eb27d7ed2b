import { Consequences, consequencesAtOnce } from './consequences';
import { PlanContext } from './context';
import { forkOf, Preparation } from './fork';
import { consequencesInSteps } from './rolling';
import { Pace } from './types';

export function consequencesOf(context: PlanContext): Consequences {
  const { pace } = context.change;
  return pace ? consequencesInSteps(context, pace) : consequencesAtOnce(context);
}

/** The trial of a fix: the same change to the same nodes, on a fork of the cluster. */
export function consequencesAfter(
  fix: Preparation,
  { view, change, targetNames }: PlanContext,
  pace: Pace | undefined = change.pace,
): Consequences {
  // A selector would match a new node too.
  const byName = { ...change, pace, selector: undefined, names: [...targetNames] };
  return consequencesOf(new PlanContext(forkOf(view, fix), byName));
}
