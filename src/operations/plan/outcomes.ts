import { Arrival } from './arrivals';
import { withCappedSpread } from './capped-spread';
import { PlanContext } from './context';
import { withRefuge } from './refuge';
import { Landing } from './types';
import { pendingLanding } from './why-pending';
import { describeVictims } from '../../advice/priority-steps';
import { memoized, unique } from '../../model/collections';
import { Host } from '../../model/host';
import { Pool } from '../../model/pool';
import { formatTaint } from '../../model/taint';
import { evictionOf } from '../../scheduling/eviction';
import { doubtsOnNode } from '../../scheduling/fit';
import { codesOfDoubts, Doubt } from '../../scheduling/reason';
import { describeDoubt } from '../../scheduling/wording';
import { AnyOrder, inAnyOrder } from '../../simulation/any-order/any-order';
import { Leftovers, leftoversOf } from '../../simulation/any-order/leftovers';
import { possibleNodes } from '../../simulation/capacity';
import { FeasibleNodes } from '../../simulation/feasibility';
import { PodGroup } from '../../simulation/pod-group';
import { Preemption } from '../../simulation/preemption';
import { Scenario } from '../../simulation/scenario';
import { unseenNodeFor } from '../../simulation/unseen-nodes';
import { preemptionFor, victimsOn } from '../../simulation/victims';

const HELD_BY_LOWER = 'the room that it needs is held by pods of lower priority';

/** Asks the simulation about the new pods, and gives each the outcome that its answers mean. */
export class Outcomes {
  public readonly today: AnyOrder;
  private readonly leftovers: ReadonlyMap<PodGroup, Leftovers>;
  private readonly withoutGrowth: Scenario;
  private readonly preemption: Preemption;

  private readonly targetsAmong = memoized(({ nodes }: FeasibleNodes) =>
    nodes.filter((node) => this.isTarget(node)),
  );

  constructor(
    arrivals: readonly Arrival[],
    private readonly scenario: Scenario,
    private readonly context: PlanContext,
    private readonly refusals: ReadonlyMap<Arrival, readonly Landing[]>,
  ) {
    this.withoutGrowth = scenario.withoutGrowth();
    const settled = arrivals.filter(({ kind }) => kind === 'settled');
    const proved = new Set([...settled, ...withRefuge(arrivals, scenario, context)]);
    this.today = inAnyOrder(this.withoutGrowth, proved);
    this.leftovers = leftoversOf(scenario, this.today);
    this.preemption = new Preemption(this.withoutGrowth);
  }

  /** One for each pod, best first. */
  public of(arrival: Arrival): Landing[] {
    const refused = this.refusals.get(arrival) ?? [];
    return [...this.onceMade(arrival).slice(0, arrival.count - refused.length), ...refused];
  }

  public mayLandOnTarget(arrival: Arrival): boolean {
    if (this.targetsAmong(this.scenario.feasibleNodes(arrival)).length === 0) return false;
    return this.possibleNodes(arrival).some((node) => this.isTarget(node));
  }

  private onceMade(arrival: Arrival): Landing[] {
    const { kind, count, pod, doubts } = arrival;
    const { nodeName } = pod;
    if (kind === 'replacement' && nodeName && this.context.targetNames.has(nodeName)) {
      const reason = `its template names the node ${nodeName}`;
      return repeat(count, () => ({ outcome: 'returns', reason }));
    }
    // These could overturn a no as well as a yes.
    const doubt =
      doubts.find((each) => each.kind === 'scheduler') ??
      this.scenario.snapshot.namespaceDoubt(arrival);
    if (doubt) return repeat(count, () => notJudged([doubt]));

    const { most } = this.today.pending.get(arrival)!;
    const bound = repeat(count - most, () => this.whenBound(arrival));
    return most === 0 ? bound : [...bound, ...this.whenLeftOver(arrival)];
  }

  private whenBound(arrival: Arrival): Landing {
    const { kind, pod } = arrival;
    const { classes } = this.scenario.feasibleNodes(arrival);
    const doubts = [...arrival.doubts, ...classes.flatMap(([node]) => doubtsOnNode(arrival, node))];
    if (doubts.length > 0) return notJudged(doubts);
    const isDrain = this.context.change.verb === 'drain';
    const isBeingCleared = (node: Host): boolean =>
      this.isTarget(node) && (isDrain || evictionOf(pod.tolerations, node.taints) !== undefined);
    const targets = this.targetsAmong(this.scenario.feasibleNodes(arrival));
    if (kind !== 'replacement' || !targets.some(isBeingCleared)) return { outcome: 'fits' };

    const possible = this.possibleNodes(arrival);
    const cleared = possible.find(isBeingCleared);
    if (!cleared) return { outcome: 'fits' };
    const outcome = possible.every(isBeingCleared) ? 'returns' : 'may-return';
    if (isDrain) return { outcome, reason: 'it tolerates the cordon' };
    const taint = formatTaint(evictionOf(pod.tolerations, cleared.taints)!.taint);
    const reason = `it tolerates ${taint} long enough to be bound, and is then evicted again`;
    return { outcome, reason };
  }

  /** For the pods that may find no node today. */
  private whenLeftOver(arrival: Arrival): Landing[] {
    const { least, most } = this.today.pending.get(arrival)!;
    // The scheduler preempts at once, long before a new node could be ready.
    if (this.preemption.isPossibleFor(arrival)) {
      return repeat(most, () => this.whenPreempting(arrival));
    }

    const leftovers = this.leftovers.get(arrival)!;
    const { pools, pending, doubts } = leftovers;
    const mayFitToday = most - least;
    const proved = { today: least, withGrowth: pending };
    const unseen = arrival.pinnedTo ? undefined : unseenNodeFor(arrival, this.scenario.snapshot);
    const whenStuck = (): Landing =>
      unseen
        ? { outcome: 'may-stay-pending', reason: describeDoubt(unseen), codes: [unseen.kind] }
        : pendingLanding(arrival, proved, this.scenario);
    const withCause = (landing: Landing): Landing =>
      withCappedSpread(landing, arrival, this.withoutGrowth);
    return [
      ...pools.map((pool, index) => onNewNode(pool, index < mayFitToday, doubts)),
      ...repeat(most - pools.length - pending, () => withCause(whenUnproved(leftovers))),
      ...repeat(pending, () => withCause(whenStuck())),
    ];
  }

  private whenPreempting(arrival: Arrival): Landing {
    const { snapshot } = this.scenario;
    const { pinnedTo } = arrival;
    const victims = pinnedTo
      ? victimsOn(pinnedTo, arrival, snapshot)
      : preemptionFor(arrival, snapshot);
    const example = victims ? `, such as ${describeVictims(victims)} on ${victims.node.name}` : '';
    return { outcome: 'may-preempt', reason: HELD_BY_LOWER + example };
  }

  private possibleNodes(arrival: Arrival): Host[] {
    return [...possibleNodes(this.withoutGrowth, arrival).keys()];
  }

  private isTarget({ name }: Host): boolean {
    return this.context.targetNames.has(name);
  }
}

function notJudged(doubts: readonly Doubt[]): Landing {
  const reason = unique(doubts.map(describeDoubt)).join('; ');
  return { outcome: 'unknown', reason, codes: codesOfDoubts(doubts) };
}

function onNewNode({ name }: Pool, mayFitToday: boolean, open: readonly Doubt[]): Landing {
  const condition = mayFitToday ? 'if others take its room, ' : '';
  const reason = `${condition}the pool ${name} has to grow`;
  if (open.length === 0) return { outcome: 'new-node', reason };
  const doubts = unique(open.map(describeDoubt));
  const caveat = `its new node is not sure to suit: ${doubts.join('; ')}`;
  return {
    outcome: 'new-node',
    reason: `${reason}, and ${caveat}`,
    doubts,
    codes: codesOfDoubts(open),
  };
}

function whenUnproved({ isHeldByLimits }: Leftovers): Landing {
  const reason = isHeldByLimits
    ? 'the pools that suit it may reach their maximum size first'
    : 'it depends on where, and in which order, the other pods land';
  return { outcome: 'may-stay-pending', reason };
}

/** So many pods with one landing, which is worked out only if there are any. */
function repeat(count: number, landing: () => Landing): Landing[] {
  return count > 0 ? Array<Landing>(count).fill(landing()) : [];
}
