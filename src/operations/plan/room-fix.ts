/** How many more nodes, or which slower pace, would end the wait of a change's new pods. */
import { Consequences } from './consequences';
import { PlanContext } from './context';
import { describePace } from './pace';
import { consequencesAfter } from './replan';
import { Twin, twinOf } from './twins';
import { Outcome, Pace } from './types';
import { cheapestThatWork, Summarized } from '../../advice/proposal';
import { COST } from '../../advice/step';
import { groupBy, sortBy, sumBy } from '../../model/collections';
import { ONE } from '../../model/quantity';
import { count, list, someOf } from '../../model/text';

/** Each number of nodes that is tried costs a whole plan. */
const MOST_NODES_TRIED = 4;

/** Each step goes over all the pods of the cluster. Past this, a pace is not tried unasked. */
const MOST_PODS_OVER_STEPS = 100_000;

const ONE_AT_A_TIME: readonly Pace[] = [
  { maxUnavailable: 1, surge: 0 },
  { maxUnavailable: 0, surge: 1 },
];

export const WITHOUT_ROOM: readonly Outcome[] = ['pending', 'may-stay-pending', 'may-preempt'];

/** It names a number of nodes only if the change has been planned again with them. */
export function roomFix(now: Consequences): string {
  const { context, landings } = now;
  const byNode = groupBy(landings.replacements.keys(), ({ node }) => node!);
  const fullestFirst = sortBy(byNode, ([, pods]) => -pods.length).map(([name]) => name);
  const proposals = fullestFirst.slice(0, MOST_NODES_TRIED).map((_, index) => ({
    cost: COST.newNode * (index + 1),
    tryOut: () => tryNodesLike(fullestFirst.slice(0, index + 1), now),
  }));
  const [fix] = cheapestThatWork(proposals, 1);
  return (fix?.summary ?? 'add nodes that suit them') + orSlower(context);
}

function orSlower(context: PlanContext): string {
  if (context.change.verb === 'drain') return paceFix(context, ONE_AT_A_TIME);
  return context.targets.length > 1 ? ', or change fewer nodes at a time' : '';
}

/** What a fix of something else leaves undone. */
export function cautionsAboutRoom(achieved: string, { landings }: Consequences): string[] {
  const waiting = [...landings.replacements.values()].filter(({ outcome }) =>
    WITHOUT_ROOM.includes(outcome),
  );
  if (waiting.length === 0) return [];
  return [`${achieved}, but ${count(waiting.length, 'new pod')} may stay Pending`];
}

function tryNodesLike(names: readonly string[], now: Consequences): Summarized | undefined {
  const { context, landings } = now;
  const newNodes = names.map((name) => twinOf(name, 'new', context));
  // No plan is needed to see that more pods wait than these nodes may run.
  if (landings.leastPending > sumBy(newNodes, podLimitOf)) return undefined;
  const { replacements } = consequencesAfter({ newNodes }, context).landings;
  if ([...replacements.values()].some(({ outcome }) => WITHOUT_ROOM.includes(outcome))) {
    return undefined;
  }
  return { summary: `first add ${count(names.length, 'node')} like ${someOf(names)}` };
}

function podLimitOf({ node }: Twin): number {
  return Number((node.allocatable.get('pods') ?? 0n) / ONE);
}

/** The first pace at which no step fails, as a clause to follow another fix. Empty if none. */
export function paceFix(context: PlanContext, paces: readonly Pace[]): string {
  const { change, targets, view } = context;
  if (change.flags.podSelector || (targets.length === 1 && !change.pace)) return '';
  const others = paces.filter(
    (pace) => !change.pace || describePace(pace) !== describePace(change.pace),
  );
  const or = change.pace ? ', or' : ', or, if each node is replaced before the next goes,';
  if (targets.length * view.inventory.pods.size > MOST_PODS_OVER_STEPS) {
    return `${or} see what a plan with ${list(others.map(describePace), 'or')} says`;
  }
  const passes = (pace: Pace): boolean =>
    consequencesAfter({}, context, pace).steps!.every(({ setback }) => !setback);
  const pace = others.find(passes);
  return pace ? `${or} go by the plan with ${describePace(pace)}, in which no step fails` : '';
}
