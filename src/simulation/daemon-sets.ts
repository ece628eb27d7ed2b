import { Distinctions } from './distinctions';
import { hostClassifier } from './host-classes';
import { splitShape } from './split-shape';
import { compareText, groupBy, memoized, unique } from '../model/collections';
import { Host, isServerless } from '../model/host';
import { Inventory } from '../model/inventory';
import { nodesOf, Pool } from '../model/pool';
import { priorityOf } from '../scheduling/admission/priority';
import { isTargeted } from '../scheduling/daemon-set';
import { AdmittedWorkload, eligibility } from '../scheduling/eligibility';
import { allocatableOf, Load, NO_LOAD, withPods } from '../scheduling/load';
import { isReachable } from '../scheduling/reason';

/** The DaemonSets that certainly get a pod on one host. */
export interface Agents {
  readonly running: readonly AdmittedWorkload[];
  /** What those take from the host. */
  readonly load: Load;
  /** The agents that find no room there, each with what those before it have taken. */
  readonly crowdedOut: ReadonlyMap<AdmittedWorkload, Load>;
  /** Those that select a label which the host leaves open. No proof may count them. */
  readonly doubtful: readonly AdmittedWorkload[];
}

/** A host, and what runs on it before any other pod comes. */
export interface Occupied {
  readonly host: Host;
  readonly agents: Agents;
}

/** Which DaemonSets run on a node, whether or not it exists yet. */
export class DaemonSets {
  public readonly all: readonly AdmittedWorkload[];
  private readonly distinctions: Distinctions;
  /** The names of the nodes that each DaemonSet has a pod on, by `namespace/name`. */
  private seenOn?: ReadonlyMap<string, ReadonlySet<string | undefined>>;

  /** The agents of each real node of a pool. */
  public readonly onNodes = memoized((pool: Pool): ReadonlyMap<Host, Agents> => {
    const total = this.all.reduce((sum, { footprint }) => withPods(sum, footprint), NO_LOAD);
    const byNode = new Map<Host, Agents>();
    for (const alike of hostClassifier(this.all)(nodesOf(pool))) {
      for (const nodes of groupBy(alike, (node) => decisiveSize(node, total)).values()) {
        const agents = this.on(nodes[0], pool);
        for (const node of nodes) byNode.set(node, agents);
      }
    }
    return byNode;
  });

  /** `variantsOf` each of a pool's shapes. */
  public readonly onShapes = memoized((pool: Pool): Occupied[] =>
    pool.shapes.flatMap((shape) => this.variantsOf(shape, pool)),
  );

  private readonly ofPool = memoized((pool: Pool) =>
    this.all.filter((agent) => this.mayRunIn(pool, agent)),
  );

  constructor(
    workloads: readonly AdmittedWorkload[],
    private readonly inventory: Inventory,
  ) {
    this.all = workloads
      .filter(({ daemon, refusals }) => daemon && refusals.length === 0)
      .sort(byClaimToRoom);
    this.distinctions = Distinctions.of(this.all);
  }

  /** A shape with its agents. It is split where they differ, as for an agent of one zone. */
  public variantsOf(shape: Host, pool: Pool): Occupied[] {
    const variants = splitShape(shape, this.distinctions).map((host) => ({
      host,
      agents: this.on(host, pool),
    }));
    const areAlike = unique(variants.map(({ agents }) => agentsKey(agents))).length === 1;
    return areAlike ? [{ host: shape, agents: variants[0].agents }] : variants;
  }

  private on(host: Host, pool: Pool): Agents {
    const running: AdmittedWorkload[] = [];
    const crowdedOut = new Map<AdmittedWorkload, Load>();
    let load = NO_LOAD;
    // A serverless node runs no agent, although the controller may make a pod for it.
    for (const agent of isServerless(host) ? [] : this.ofPool(pool)) {
      if (!isTargeted(agent.daemon!, host)) continue;
      if (isReachable(eligibility(agent, host, load))) {
        running.push(agent);
        load = withPods(load, agent.footprint);
      } else {
        crowdedOut.set(agent, load);
      }
    }
    const mayRun = (agent: AdmittedWorkload): boolean =>
      !running.includes(agent) && isReachable(eligibility(agent, host, load));
    const doubtful = host.open && !isServerless(host) ? this.ofPool(pool).filter(mayRun) : [];
    const agents = new Map(
      running.map(({ workload, footprint }) => [workload.path, footprint.used]),
    );
    return { running, load: { ...load, agents }, crowdedOut, doubtful };
  }

  // A DaemonSet that is known only by its pods has lost its node affinity. Where they run tells.
  private mayRunIn(pool: Pool, { workload }: AdmittedWorkload): boolean {
    const nodes = nodesOf(pool);
    if (!workload.admitted || nodes.length === 0) return true;
    this.seenOn ??= nodesByDaemonSet(this.inventory);
    const names = this.seenOn.get(`${workload.namespace}/${workload.name}`);
    return nodes.some(({ name }) => names?.has(name));
  }
}

/** A higher priority preempts a lower. Among equals the name decides, never the input's order. */
function byClaimToRoom(a: AdmittedWorkload, b: AdmittedWorkload): number {
  const byPriority = priorityOf(b) - priorityOf(a);
  return byPriority || compareText(a.workload.path, b.workload.path);
}

/** Equal for hosts on which the agents fare alike. */
export function agentsKey({ running, crowdedOut, doubtful }: Agents): string {
  const paths = (agents: Iterable<AdmittedWorkload>): string[] =>
    [...agents].map(({ workload }) => workload.path);
  return JSON.stringify([paths(running), paths(crowdedOut.keys()), paths(doubtful)]);
}

// Past what all the agents ask for together, a node's size makes no difference to them.
function decisiveSize(node: Host, total: Load): string {
  const sizes = [...total.used].map(([resource, enough]) => {
    const amount = allocatableOf(node, resource)!;
    return amount < enough ? amount : enough;
  });
  return `${isServerless(node)} ${sizes}`;
}

function nodesByDaemonSet({ pods }: Inventory): Map<string, Set<string | undefined>> {
  const agents = [...pods.values()].filter(({ owner }) => owner?.kind === 'DaemonSet');
  const byOwner = groupBy(agents, ({ namespace, owner }) => `${namespace}/${owner!.name}`);
  return new Map([...byOwner].map(([id, own]) => [id, new Set(own.map(({ node }) => node))]));
}
