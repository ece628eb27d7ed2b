import { doubtsOn, Feasibility, FeasibleNodes, Judge } from './feasibility';
import { maySelect } from './new-node';
import { Headroom, NodeTemplate } from './node-template';
import { isOrderSensitive, PodGroup, podCount } from './pod-group';
import { Relations } from './relations';
import { Snapshot } from './snapshot';
import { memoized } from '../model/collections';
import { Host } from '../model/host';
import { Pod, Spread } from '../model/pod';
import { Pool } from '../model/pool';
import { Resources } from '../model/resources';
import { Labels } from '../model/selector';
import { eligibility } from '../scheduling/eligibility';
import { checkHost, decide } from '../scheduling/fit';
import { Doubt } from '../scheduling/reason';

export interface ScenarioOptions {
  /**
   * The groups are all of one app, and not the next pods of a cluster. They need nodes that they
   * can stay on, and a pod that they want to be near may belong to another app.
   */
  readonly isApp?: boolean;
  /** Pods that the snapshot no longer holds. Each goes in its own time, so a new pod may meet it. */
  readonly leaving?: readonly Pod[];
}

/** What all the variants of one scenario share. */
interface Setting {
  readonly snapshot: Snapshot;
  readonly isApp: boolean;
  readonly leaving: Relations<{ readonly pod: Pod }>;
  readonly feasibility: Pick<Feasibility, 'templates' | 'of'>;
}

/** Where a pod can get room: on a node that exists, or on those that a pool can add. */
export type Supplier = Host | Headroom;

const isBound: Judge = (admitted, node) => decide(checkHost(admitted, node));

/** A cluster, the pods that want room in it, and how far its pools may grow for them. */
export class Scenario {
  public static of(
    snapshot: Snapshot,
    groups: readonly PodGroup[],
    options: ScenarioOptions = {},
  ): Scenario {
    const { isApp = false, leaving = [] } = options;
    const setting = {
      snapshot,
      isApp,
      leaving: new Relations(
        leaving.map((pod) => ({ pod })),
        snapshot.namespaces,
      ),
      feasibility: new Feasibility(snapshot, groups, isApp ? eligibility : isBound),
    };
    return new Scenario(setting, groups, ({ nodes }) => nodes);
  }

  public readonly snapshot: Snapshot;
  public readonly relations: Relations;

  private constructor(
    private readonly setting: Setting,
    public readonly groups: readonly PodGroup[],
    /** How many nodes a pool may add here. */
    public readonly nodesLeft: (headroom: Headroom) => number,
    /** What some pools may add, in place of what their own limits leave. */
    private readonly budgets: ReadonlyMap<Pool, Resources | undefined> = new Map(),
  ) {
    this.snapshot = setting.snapshot;
    this.relations = new Relations(groups, this.snapshot.namespaces);
  }

  /** @param groups each with a pod that the first scenario had, in any number */
  public withGroups(groups: readonly PodGroup[]): Scenario {
    return new Scenario(this.setting, groups, this.nodesLeft, this.budgets);
  }

  /** Only today's nodes. */
  public withoutGrowth(): Scenario {
    return new Scenario(this.setting, this.groups, () => 0);
  }

  public withoutLimitOn(pool: Pool): Scenario {
    return this.withLimitOn(pool, Infinity);
  }

  /** As if a pool could add so many nodes, with so much capacity together. */
  public withLimitOn(pool: Pool, nodes: number, budget?: Resources): Scenario {
    const nodesLeft = (headroom: Headroom): number =>
      headroom.pool === pool ? nodes : this.nodesLeft(headroom);
    const budgets = new Map(this.budgets).set(pool, budget);
    return new Scenario(this.setting, this.groups, nodesLeft, budgets);
  }

  /** @param most how many nodes some pools may add, where that is fewer than here */
  public withAtMost(most: ReadonlyMap<Pool, number>): Scenario {
    const nodesLeft = (headroom: Headroom): number =>
      Math.min(this.nodesLeft(headroom), most.get(headroom.pool) ?? Infinity);
    return new Scenario(this.setting, this.groups, nodesLeft, this.budgets);
  }

  /** As if no pod could go to any node that exists but these. */
  public withOnlyNodes(open: ReadonlySet<Host>): Scenario {
    const { templates } = this.setting.feasibility;
    const isOpen = (node: Host): boolean => open.has(node);
    const narrowed = memoized((all: FeasibleNodes): FeasibleNodes => {
      const classes = all.classes.map((alike) => alike.filter(isOpen));
      return { ...all, nodes: classes.flat(), classes: classes.filter(({ length }) => length > 0) };
    });
    const feasibility = { templates, of: (group: PodGroup) => narrowed(this.feasibleNodes(group)) };
    return new Scenario(
      { ...this.setting, feasibility },
      this.groups,
      this.nodesLeft,
      this.budgets,
    );
  }

  public poolOf(supplier: Supplier): Pool {
    return isHeadroom(supplier) ? supplier.pool : this.snapshot.base.poolOf(supplier);
  }

  /** The capacity that a pool may add here. Undefined when only the number of its nodes counts. */
  public budgetOf(headroom: Headroom): Resources | undefined {
    return this.budgets.has(headroom.pool) ? this.budgets.get(headroom.pool) : headroom.budget;
  }

  public feasibleNodes(group: PodGroup): FeasibleNodes {
    return this.setting.feasibility.of(group);
  }

  /** The nodes that pools could still add: for one group, or without one, for any pod at all. */
  public templates(group?: PodGroup): NodeTemplate[] {
    const { templates } = group ? this.feasibleNodes(group) : this.setting.feasibility;
    return templates.filter(({ headroom }) => this.nodesLeft(headroom) > 0);
  }

  public suppliersOf({ nodes, templates }: FeasibleNodes): Supplier[] {
    const headrooms = new Set(templates.map(({ headroom }) => headroom));
    return [...nodes, ...[...headrooms].filter((headroom) => this.nodesLeft(headroom) > 0)];
  }

  /** What is left open about a group on a new node. */
  public doubtsOn(template: NodeTemplate, group: PodGroup): Doubt[] {
    const unknown = template.unknownKeys.filter((key) => this.isKeptApartBy(key, group));
    return [...doubtsOn(template, group), ...unknown.map((key): Doubt => ({ kind: 'label', key }))];
  }

  /** Whether any pod that is not in the snapshot could get a group past its spread or affinity. */
  public mayBeLifted(group: PodGroup): boolean {
    const { pod } = group;
    if (!isOrderSensitive(pod)) return false;
    const others = [...this.relations.partnersOf(pod), ...this.relations.peersOf(pod)];
    return this.leansOnOutsiders(group) || others.some((other) => this.othersIn(other, group) > 0);
  }

  /** Whether pods that are neither in the snapshot nor in a group could do so. */
  public leansOnOutsiders(group: PodGroup): boolean {
    return isOrderSensitive(group.pod) && (this.leansOnUnseen(group) || this.leansOnLeavers(group));
  }

  /** Whether another app's pods, or the agents of new nodes, could do so. */
  public leansOnUnseen({ pod }: PodGroup): boolean {
    if (this.setting.isApp && pod.affinity.length > 0) return true;
    const newAgents = this.templates().flatMap(({ agents }) => agents.running);
    return newAgents.some((agent) => maySelect(pod, agent.pod));
  }

  /** Whether a leaving pod, while it is still there, could get a group past its spread or affinity. */
  public leansOnLeavers({ pod }: PodGroup): boolean {
    const { leaving } = this.setting;
    if (leaving.partnersOf(pod).length > 0) return true;
    return pod.spread.some((constraint) => this.lingeringPeers(pod, constraint) > 0);
  }

  /** How many leaving pods a new pod's spread may still count. */
  public lingeringPeers(pod: Pod, constraint: Spread): number {
    const peers = this.setting.leaving.countedBy(constraint, pod);
    // The pod that it replaces is terminating by then, and a spread does not count such a pod.
    const includesItsOwn = peers.some((peer) => sameLabels(peer.pod.labels, pod.labels));
    return peers.length - Number(includesItsOwn);
  }

  /** How many pods of a group are others to one pod of `own`. */
  public othersIn(group: PodGroup, own: PodGroup): number {
    return group === own ? group.count - 1 : group.count;
  }

  private isKeptApartBy(key: string, group: PodGroup): boolean {
    const { pod } = group;
    const repelling = this.relations.repelling(pod).get(key) ?? new Set();
    if (podCount(repelling) > Number(repelling.has(group))) return true;
    const terms = pod.antiAffinity.filter(({ topologyKey }) => topologyKey === key);
    return terms.some(({ selector }) => this.snapshot.podsMatching(selector).length > 0);
  }
}

export function isHeadroom(supplier: Supplier): supplier is Headroom {
  return 'shapes' in supplier;
}

function sameLabels(a: Labels, b: Labels): boolean {
  return a.size === b.size && [...a].every(([key, value]) => b.get(key) === value);
}
