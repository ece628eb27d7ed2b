import { Arrival } from './arrivals';
import { Floor } from './floor';
import { Growth } from './growth';
import { PlanContext } from './context';
import { Seating } from './seating';
import { Landing } from './types';
import { ClusterPod } from '../../model/cluster-pod';
import { groupBy, minBy, unique } from '../../model/collections';
import { Host } from '../../model/host';
import { Pod } from '../../model/pod';
import { formatTaint } from '../../model/taint';
import { count } from '../../model/text';
import { TAINT_KEY } from '../../model/well-known';
import { distance } from '../../scheduling/distance';
import { evictionOf } from '../../scheduling/eviction';
import { checkHost, decide } from '../../scheduling/fit';
import { totalLoad } from '../../scheduling/load';
import { describeDoubt, describeReason } from '../../scheduling/wording';

const MOST_EXAMPLES = 2;

/** Puts the numbers of a seating into words. */
export class Judge {
  private readonly growth: Growth;
  private readonly residents: ReadonlyMap<string | undefined, ClusterPod[]>;
  private readonly lowestPriority: number;
  /** Some pod selects namespaces by their labels, and we may not have seen them. */
  private readonly mayLackLabels: boolean;

  constructor(
    private readonly context: PlanContext,
    private readonly floor: Floor,
    private readonly seating: Seating,
    staying: readonly ClusterPod[],
  ) {
    this.growth = new Growth(context.view);
    this.residents = groupBy(staying, ({ node }) => node);
    this.lowestPriority = staying.reduce(
      (lowest, { pod }) => Math.min(lowest, pod.priority ?? 0),
      Infinity,
    );
    this.mayLackLabels =
      !context.view.inventory.completeKinds.has('Namespace') &&
      [...staying, ...floor.batches.map(({ candidate }) => candidate)].some(({ pod }) =>
        selectsNamespaces(pod),
      );
  }

  /** One for each pod, best first. */
  public landings(arrival: Arrival): Landing[] {
    const { candidate } = arrival;
    const all = (landing: Landing): Landing[] => Array(arrival.count).fill(landing);
    const { nodeName } = candidate.pod;
    if (
      arrival.kind === 'replacement' &&
      nodeName !== undefined &&
      this.context.targetNames.has(nodeName)
    ) {
      return all({ outcome: 'returns', reason: `its template names the node ${nodeName}` });
    }
    const blind =
      candidate.doubts.find(({ kind }) => kind === 'scheduler') ??
      (this.mayLackLabels ? this.floor.state.namespaceDoubt(candidate) : undefined);
    if (blind) return all({ outcome: 'unknown', reason: describeDoubt(blind) });

    const { least, most } = this.seating.stranded.get(arrival)!;
    const seated = most < arrival.count ? this.seated(arrival) : undefined;
    const preempts = most > 0 && this.canPreempt(arrival);
    const grows = most > 0 && !arrival.only && this.growth.suits(candidate);
    const why = least > 0 ? this.whyNot(arrival, least) : undefined;
    return Array.from({ length: arrival.count }, (_, index): Landing => {
      if (index < arrival.count - most) return seated!;
      const certain = index >= arrival.count - least;
      if (preempts) {
        return {
          outcome: 'may-preempt',
          reason: 'the room that it needs is held by pods of lower priority',
        };
      }
      const pool = grows ? this.growth.book(candidate) : undefined;
      if (pool) {
        return {
          outcome: 'new-node',
          reason: `${certain ? 'the' : 'if others take its room, the'} pool ${pool} has to grow`,
        };
      }
      if (grows) {
        return {
          outcome: 'may-stay-pending',
          reason: 'the pools that suit it may reach their maximum size first',
        };
      }
      return certain
        ? { outcome: 'pending', reason: why }
        : {
            outcome: 'may-stay-pending',
            reason: 'it depends on where, and in which order, the other pods land',
          };
    });
  }

  private seated(arrival: Arrival): Landing {
    const { pod, doubts } = arrival.candidate;
    if (doubts.length > 0) {
      return { outcome: 'unknown', reason: unique(doubts.map(describeDoubt)).join('; ') };
    }
    const drained = this.context.change.verb === 'drain';
    const isTrap = (node: Host): boolean =>
      this.context.targetNames.has(node.name) &&
      (drained || evictionOf(pod.tolerations, node.taints) !== undefined);
    const reach = this.floor.reachOf(arrival);
    const possible =
      arrival.kind === 'replacement' && reach.nodes.some(isTrap)
        ? this.seating.possibleNodes(arrival)
        : [];
    const trap = possible.find(isTrap);
    if (!trap) return { outcome: 'fits' };
    const eviction = evictionOf(pod.tolerations, trap.taints);
    return {
      outcome: possible.every(isTrap) ? 'returns' : 'may-return',
      reason: drained
        ? 'it tolerates the cordon'
        : `it tolerates ${formatTaint(eviction!.taint)} long enough to be bound, and is then evicted again`,
    };
  }

  private canPreempt(arrival: Arrival): boolean {
    const { candidate } = arrival;
    const priority = candidate.pod.priority ?? 0;
    return (
      priority > this.lowestPriority &&
      this.floor.reachOf(arrival).nodes.some((node) => {
        const residents = this.residents.get(node.name) ?? [];
        const kept = residents.filter(({ pod }) => (pod.priority ?? 0) >= priority);
        const load = totalLoad(kept);
        return (
          kept.length < residents.length && checkHost(candidate, node, load).reasons.length === 0
        );
      })
    );
  }

  private whyNot(arrival: Arrival, least: number): string {
    if (least < arrival.count) {
      return `the nodes that are left take at most ${arrival.count - least} of these ${arrival.count}`;
    }
    const { nodes } = this.floor.reachOf(arrival);
    const neighbours = this.floor.neighbourFilter(arrival);
    const samples = arrival.only
      ? [arrival.only]
      : nodes.length > 0
        ? nodes.slice(0, MOST_EXAMPLES)
        : this.floor.classes.map(([first]) => first);
    const misses = samples
      .map((node) => {
        const { reasons, doubts } = checkHost(
          arrival.candidate,
          node,
          nodes.length > 0 ? this.floor.state.loadOf(node) : undefined,
        );
        // A cordon and its taint are one obstacle.
        const own = reasons.filter(
          (reason) =>
            !(
              node.unschedulable &&
              reason.kind === 'taint' &&
              reason.taint.key === TAINT_KEY.unschedulable
            ),
        );
        return {
          node,
          fit: decide({ reasons: nodes.length > 0 ? [...own, ...neighbours(node)] : own, doubts }),
        };
      })
      .filter(({ fit }) => fit.reasons.length > 0);
    if (misses.length === 0) return 'the other new pods leave it no place';
    const examples = [...groupBy(misses, ({ fit }) => describeReason(fit.reasons[0]))]
      .map(([text, alike]) => ({ text, ...minBy(alike, ({ fit }) => distance(fit))! }))
      .sort((a, b) => distance(a.fit) - distance(b.fit))
      .slice(0, MOST_EXAMPLES);
    const others =
      nodes.length > MOST_EXAMPLES
        ? [`no place on the other ${count(nodes.length - examples.length, 'node')} that it may use`]
        : [];
    return [...examples.map(({ node, text }) => `${node.name}: ${text}`), ...others].join('; ');
  }
}

function selectsNamespaces({ affinity, antiAffinity }: Pod): boolean {
  return [...affinity, ...antiAffinity].some(({ namespaceSelector }) => namespaceSelector?.length);
}
