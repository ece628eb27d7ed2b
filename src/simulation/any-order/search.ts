/**
 * Tries every order of the pods, and every node that the scheduler could pick for each.
 *
 * What the filters say depends on which pods are on which nodes, and not on the order in which they
 * came, so each such state is visited once. The scheduler rests in a state where it can bind no pod
 * that certainly exists. The ranges are taken over all those states, and so are exact. Where a
 * move is in doubt, the search goes on both with it and without it, which can only widen them.
 */
import { PendingRange } from './types';
import { sumBy } from '../../model/collections';
import { Host } from '../../model/host';
import { decide } from '../../scheduling/fit';
import { isLiftable, isReachable } from '../../scheduling/reason';
import { PodGroup, podCount } from '../pod-group';
import { Scenario } from '../scenario';
import { Snapshot } from '../snapshot';

/** A count of verdicts, and not a time, so that one input always gets one answer. */
const MOST_VERDICTS = 200_000;
const MOST_PODS = 64;

/** About so many nodes can be passed over in the time of one verdict. */
const NODES_PER_VERDICT = 16;

export interface Searched {
  readonly pending: ReadonlyMap<PodGroup, PendingRange>;
  /** The fewest that stay Pending together, of those that cannot run elsewhere. */
  readonly leastPending: number;
}

/** Where the next pod of a group can go, in one state. */
interface Choice {
  readonly group: PodGroup;
  /** Some node certainly passes the filters now. */
  readonly isOpen: boolean;
  /** Those that may pass now, or may have while the leaving pods were there. */
  readonly nodes: readonly Host[];
}

/** Undefined when there are too many choices. */
export function searchEveryOrder(scenario: Scenario): Searched | undefined {
  if (podCount(scenario.groups) > MOST_PODS) return undefined;
  const search = new Search(scenario);
  search.visit(scenario.snapshot, []);
  return search.isOverBudget ? undefined : search;
}

class Search implements Searched {
  public readonly pending = new Map<PodGroup, PendingRange>();
  public leastPending = Infinity;
  private readonly unbound: Map<PodGroup, number>;
  private readonly leaningOnLeavers: ReadonlySet<PodGroup>;
  private readonly verdictsPerChoice: ReadonlyMap<PodGroup, number>;
  private readonly visited = new Set<string>();
  private verdicts = 0;

  constructor(private readonly scenario: Scenario) {
    const { groups } = scenario;
    this.unbound = new Map(groups.map((group) => [group, group.count]));
    this.leaningOnLeavers = new Set(groups.filter((group) => scenario.leansOnLeavers(group)));
    this.verdictsPerChoice = new Map(groups.map((group) => [group, workFor(group, scenario)]));
  }

  public get isOverBudget(): boolean {
    return this.verdicts > MOST_VERDICTS;
  }

  /** @param bindings what the snapshot holds beyond the scenario's, sorted */
  public visit(snapshot: Snapshot, bindings: readonly string[]): void {
    const choices = this.scenario.groups.map((group) => this.choiceFor(group, snapshot));
    if (choices.every(({ group, isOpen }) => !isOpen || mayNotBeBound(group))) this.rest(choices);

    for (const [index, { group, nodes }] of choices.entries()) {
      for (const node of nodes) {
        if (this.isOverBudget) return;
        const next = [...bindings, `${index} ${node.name}`].sort();
        if (this.isFirstVisit(next)) this.visitWith(group, node, snapshot.fork(), next);
      }
    }
  }

  private visitWith(group: PodGroup, node: Host, fork: Snapshot, bindings: string[]): void {
    const before = this.unbound.get(group)!;
    fork.bind(group, group.name, node);
    this.unbound.set(group, before - 1);
    this.visit(fork, bindings);
    this.unbound.set(group, before);
  }

  private isFirstVisit(bindings: readonly string[]): boolean {
    const { size } = this.visited;
    return this.visited.add(bindings.join()).size > size;
  }

  private choiceFor(group: PodGroup, snapshot: Snapshot): Choice {
    if (this.unbound.get(group) === 0) return { group, isOpen: false, nodes: [] };
    this.verdicts += this.verdictsPerChoice.get(group)!;
    const { nodes } = this.scenario.feasibleNodes(group);
    const fits = nodes.map((node) => snapshot.fit(group, node));
    const mayPass = (_: Host, index: number): boolean => {
      const { verdict, reasons, doubts } = fits[index];
      if (!this.leaningOnLeavers.has(group)) return verdict !== 'no';
      const lasting = reasons.filter((reason) => !isLiftable(reason));
      return decide({ reasons: lasting, doubts }).verdict !== 'no';
    };
    return { group, isOpen: fits.some(isReachable), nodes: nodes.filter(mayPass) };
  }

  /** Takes note of a state in which the scheduler may stop. */
  private rest(choices: readonly Choice[]): void {
    // A group that still has a node open is absent from this state, and not Pending in it.
    for (const { group } of choices.filter(({ isOpen }) => !isOpen)) {
      const count = this.unbound.get(group)!;
      const { least = count, most = count } = this.pending.get(group) ?? {};
      this.pending.set(group, { least: Math.min(least, count), most: Math.max(most, count) });
    }
    const counted = choices.filter(({ group }) => !group.mayRunElsewhere);
    if (counted.some(({ isOpen }) => isOpen)) return;
    const together = sumBy(counted, ({ group }) => this.unbound.get(group)!);
    this.leastPending = Math.min(this.leastPending, together);
  }
}

/** Whether a pod of the group may stay away although a node is open to it. */
function mayNotBeBound({ optional, doubts }: PodGroup): boolean {
  return optional === true || doubts.length > 0;
}

/** The work of judging a group in one state, in verdicts. Its neighbours are counted anew. */
function workFor(group: PodGroup, scenario: Scenario): number {
  const { snapshot } = scenario;
  const { affinity, antiAffinity, spread, labels } = group.pod;
  const terms = [...affinity, ...antiAffinity, ...spread];
  const selected = sumBy(terms, ({ selector }) => snapshot.podsMatching(selector).length);
  const neighbours = selected + snapshot.podsAvoiding(labels).length;
  const domainSearch = (spread.length * snapshot.nodes.length) / NODES_PER_VERDICT;
  return scenario.feasibleNodes(group).nodes.length + neighbours + domainSearch;
}
