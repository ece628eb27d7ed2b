/* eslint no-bitwise: "off" -- sets of nodes are compared as sets of bits */
import { Demand } from './demand';
import { getOrCreate, groupBy, memoized, sumBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Spread } from '../../model/pod';
import { isPortTaken } from '../../scheduling/host-ports';
import { freeOn } from '../../scheduling/load';
import { FeasibleNodes } from '../feasibility';
import { PodGroup } from '../pod-group';
import { Scenario } from '../scenario';

/** So many other new pods can each shut a pod out of one domain, however small they are. */
export interface Conflict {
  readonly pods: number;
  /** Absent for a host port, which is taken on one node. */
  readonly topologyKey?: string;
  /** Present when they do it by skewing this constraint. */
  readonly spread?: Spread;
}

const WORD_BITS = 32;

/** Which of a scenario's groups can get in whose way, on the nodes that exist. */
export class Contention {
  /** Those with one feasible node, such as DaemonSets' pods. They can be as many as the nodes. */
  private readonly heldToNode: ReadonlyMap<Host, PodGroup[]>;
  private readonly withChoice: ReadonlyMap<FeasibleNodes, PodGroup[]>;
  private readonly positions: ReadonlyMap<Host, number>;
  private readonly freeByResource = new Map<string, (node: Host) => number>();

  private readonly demandOn = memoized((feasible: FeasibleNodes): Demand => {
    const overlapping = [...this.withChoice].filter(([other]) => this.overlap(feasible, other));
    const held = feasible.nodes.flatMap((node) => this.heldToNode.get(node) ?? []);
    return new Demand([...overlapping.flatMap(([, groups]) => groups), ...held]);
  });

  /** One bit for each node of the cluster, since every pair of sets is compared. */
  private readonly bitsOf = memoized(({ nodes }: FeasibleNodes): Uint32Array => {
    const words = new Uint32Array(Math.ceil(this.positions.size / WORD_BITS));
    for (const node of nodes) {
      const position = this.positions.get(node)!;
      words[Math.floor(position / WORD_BITS)] |= 1 << (position % WORD_BITS);
    }
    return words;
  });

  constructor(public readonly scenario: Scenario) {
    const nodesOf = (group: PodGroup): readonly Host[] => scenario.feasibleNodes(group).nodes;
    const held = scenario.groups.filter((group) => nodesOf(group).length === 1);
    const others = scenario.groups.filter((group) => nodesOf(group).length > 1);
    this.heldToNode = groupBy(held, (group) => nodesOf(group)[0]);
    this.withChoice = groupBy(others, (group) => scenario.feasibleNodes(group));
    this.positions = new Map(scenario.snapshot.nodes.map((node, position) => [node, position]));
  }

  /** All that can take room on a group's nodes, the group itself included. */
  public demandAround(group: PodGroup): Demand {
    return this.demandOn(this.scenario.feasibleNodes(group));
  }

  /** What a node has left of a resource, before any group is bound. Many groups ask the same. */
  public freeOf(resource: string): (node: Host) => number {
    const { snapshot } = this.scenario;
    const amountOn = (node: Host): number => Number(freeOn(node, snapshot.loadOf(node), resource));
    return getOrCreate(this.freeByResource, resource, () => memoized(amountOn));
  }

  /** Whether a group's affinity is about other new pods, so that their choices decide for it. */
  public followsOthers(group: PodGroup): boolean {
    return this.othersAmong(this.scenario.relations.partnersOf(group.pod), group) > 0;
  }

  public conflictsOf(group: PodGroup): Conflict[] {
    const { pod, footprint } = group;
    const { relations } = this.scenario;
    const byAntiAffinity = [...relations.repelling(pod)].map(([topologyKey, groups]) => ({
      topologyKey,
      pods: this.othersAmong(groups, group),
    }));
    const bySpread = pod.spread.map((spread) => ({
      spread,
      topologyKey: spread.topologyKey,
      pods: this.othersAmong(relations.countedBy(spread, pod), group),
    }));
    const sharesPort = (other: PodGroup): boolean =>
      footprint.hostPorts.some((port) => isPortTaken(port, other.footprint));
    const withPorts = footprint.hostPorts.length > 0 ? this.demandAround(group).withHostPorts : [];
    const byHostPort = { pods: this.othersAmong(withPorts.filter(sharesPort), group) };
    return [...byAntiAffinity, ...bySpread, byHostPort].filter(({ pods }) => pods > 0);
  }

  private othersAmong(groups: Iterable<PodGroup>, own: PodGroup): number {
    return sumBy(groups, (group) => this.scenario.othersIn(group, own));
  }

  private overlap(a: FeasibleNodes, b: FeasibleNodes): boolean {
    const others = this.bitsOf(b);
    return this.bitsOf(a).some((word, index) => (word & others[index]) !== 0);
  }
}
