/**
 * What growing pools do for the pods that today's nodes may leave over.
 *
 * Which pods are left over is the scheduler's choice, so a new node is promised only when two
 * packings agree. In the worst case, every pod that may be left over needs a new node at once, and
 * others' pods get theirs first: that shows that the pools' limits suffice. The packing of all the
 * pods shows that those on today's nodes do not keep the rest off the new ones. It is the dearest
 * step, and follows from the first when no rule reaches from one node to another.
 */
import { AnyOrder } from './any-order';
import { groupBy, sortBy, unique, uniqueBy } from '../../model/collections';
import { modelText } from '../../model/demands';
import { Pod } from '../../model/pod';
import { Pool } from '../../model/pool';
import { LABEL } from '../../model/well-known';
import { Doubt } from '../../scheduling/reason';
import { capacityOf } from '../capacity';
import { NewNode } from '../new-node';
import { pack, packOnNewNodes } from '../pack';
import { Binding, Packing } from '../packing';
import { isOrderSensitive, PodGroup } from '../pod-group';
import { Scenario } from '../scenario';

/** The pods of one group that may find no node today. */
export interface Leftovers {
  /** For each that gets a new node, the pool that adds it. */
  readonly pools: readonly Pool[];
  /** What those nodes leave open. */
  readonly doubts: readonly Doubt[];
  /** How many are proved to get no node, old or new. */
  readonly pending: number;
  /** Some would get a new node if the pools that can grow had no limits. */
  readonly isHeldByLimits: boolean;
}

/** For each group that may have pods left over. */
export function leftoversOf(scenario: Scenario, today: AnyOrder): Map<PodGroup, Leftovers> {
  const mostOf = (group: PodGroup): number => today.pending.get(group)!.most;
  const short = scenario.groups.filter((group) => mostOf(group) > 0);
  const growing = short.filter((group) => scenario.templates(group).length > 0);
  const othersFirst = sortBy(growing, ({ mayRunElsewhere }) => Number(!mayRunElsewhere));
  const leftOver = new Map(othersFirst.map((group) => [group, { ...group, count: mostOf(group) }]));

  const worst = packOnNewNodes(scenario.withGroups([...leftOver.values()]));
  const bindings = groupBy(worst.bindings, ({ group }) => group);
  const needsWhole = [...bindings.keys()].some(({ pod }) => dependsOnOtherNodes(pod, scenario));
  const whole = needsWhole ? pack(scenario) : undefined;
  const [worstDoubts, wholeDoubts] = [worst.doubts(), whole?.doubts()];
  const unlimited = withoutLimits(scenario);

  const leftoversIn = (group: PodGroup): Leftovers => {
    const { least, most } = today.pending.get(group)!;
    const part = leftOver.get(group) ?? group;
    const placed = poolsOf(bindings.get(part) ?? [], worst);
    const pendingInWhole = whole?.pendingOf(group) ?? 0;
    const pools = placed.slice(0, Math.max(most - pendingInWhole, 0));
    const doubts = [...(worstDoubts.get(part) ?? []), ...(wholeDoubts?.get(group) ?? [])];
    const isServed = pools.length === most;
    return {
      pools,
      doubts: uniqueBy(doubts.filter(outlastsPacking), (doubt) => modelText([doubt])),
      pending: isServed || least === 0 ? 0 : provedPending(group, least, unlimited),
      isHeldByLimits: !isServed && placed.length < most && wantsFullPool(part, worst),
    };
  };
  return new Map(short.map((group) => [group, leftoversIn(group)]));
}

/** Whether a new pod on one node can change what the filters say of this pod on another. */
function dependsOnOtherNodes(pod: Pod, { relations }: Scenario): boolean {
  const keys = [...relations.repelling(pod).keys()];
  return isOrderSensitive(pod) || keys.some((key) => key !== LABEL.hostname);
}

/** One for each pod. */
function poolsOf(bindings: readonly Binding[], { newNodes }: Packing): Pool[] {
  return bindings.flatMap(({ node, count }) => {
    const { pool } = newNodes.get(node.name)!.template.headroom;
    return Array<Pool>(count).fill(pool);
  });
}

/** A template cannot tell where a pod's partners run, but a packing can. */
function outlastsPacking(doubt: Doubt): boolean {
  return doubt.kind !== 'pod-affinity' || doubt.unseenNamespace !== undefined;
}

// An autoscaler removes the nodes that have been emptied, and can then add more. So no proof rests
// on how many nodes a growing pool has left.
function withoutLimits(scenario: Scenario): Scenario {
  const pools = unique(scenario.templates().map(({ headroom }) => headroom.pool));
  return pools.reduce((lifted, pool) => lifted.withoutLimitOn(pool), scenario);
}

/** @param leastToday how many stay Pending if no pool grows */
function provedPending(group: PodGroup, leastToday: number, scenario: Scenario): number {
  if (!mayGainByGrowth(group, scenario)) return leastToday;
  return Math.min(Math.max(group.count - capacityOf(scenario, group).pods, 0), leastToday);
}

/** By a new node of its own, or by a pod on one that gets it past its affinity or spread. */
function mayGainByGrowth(group: PodGroup, scenario: Scenario): boolean {
  const { pod } = group;
  if (scenario.templates(group).length > 0) return true;
  if (!isOrderSensitive(pod) || scenario.templates().length === 0) return false;
  const { relations } = scenario;
  const helpers = [...relations.partnersOf(pod), ...relations.peersOf(pod)];
  return scenario.leansOnOutsiders(group) || helpers.some((other) => other !== group);
}

/** Whether a pool that the packing has used up could otherwise add a node for the group. */
function wantsFullPool(group: PodGroup, packing: Packing): boolean {
  return packing.scenario
    .templates(group)
    .some(
      (template) => NewNode.from(template).neighbourReasons(group, packing.snapshot).length === 0,
    );
}
