import { BaseCluster, totalLoad } from './base-cluster';
import { DaemonSets } from './daemon-sets';
import { Distinctions } from './distinctions';
import { HostClass } from './host-classes';
import { needsNamespaceLabels } from './namespaces';
import { PodIndex } from './pod-index';
import { ClusterPod, isFinished, withOwnClaims } from '../model/cluster-pod';
import { Host } from '../model/host';
import { Inventory } from '../model/inventory';
import { Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { Labels, Selector } from '../model/selector';
import { View } from '../model/view';
import { isDaemonSet } from '../model/workload';
import { AdmittedPod } from '../scheduling/admission/admit';
import { QuotaUsage } from '../scheduling/admission/quota';
import { attachmentsOf } from '../scheduling/attachments';
import { admitWorkload } from '../scheduling/eligibility';
import { checkHost, decide } from '../scheduling/fit';
import { Load, withPods } from '../scheduling/load';
import { NeighbourFilters } from '../scheduling/neighbour-filters';
import { BoundPod, Namespaces, Neighbours } from '../scheduling/neighbours';
import { Doubt, Fit, Reason } from '../scheduling/reason';

/** One pod on a class of hosts. The reasons are those of the class's sample. */
export interface ClassFit extends Fit {
  readonly pool: Pool;
  readonly on: HostClass;
}

/** What to take in place of a view's own, to ask what a change would do. */
export interface Replacements {
  readonly pools?: readonly Pool[];
  readonly pods?: Iterable<ClusterPod>;
}

/**
 * Nodes, the pods on them and the pools that can add more, at one moment. It holds only what has
 * changed since its `base`, so a fork is cheap.
 */
export class Snapshot implements Neighbours {
  /** A cluster as the scheduler sees it now. */
  public static of(view: View, replaced: Replacements = {}): Snapshot {
    const { inventory, ownership, settings } = view;
    const { pools = view.pools, pods = inventory.pods.values() } = replaced;
    const agents = ownership.workloads
      .filter(isDaemonSet)
      .map((each) => admitWorkload(each, { inventory, ...settings }));
    const bound = [...pods]
      .filter((pod) => pod.node !== undefined && !isFinished(pod))
      .map((pod) => boundPod(pod, inventory));
    return new Snapshot(
      new BaseCluster(inventory, pools, new DaemonSets(agents, inventory), bound),
    );
  }

  /** A cluster with nothing on its nodes but these DaemonSets. */
  public static empty(
    inventory: Inventory,
    pools: readonly Pool[],
    daemonSets: DaemonSets,
  ): Snapshot {
    const agentsByNode = pools.flatMap((pool) => [...daemonSets.onNodes(pool)]);
    const bound = agentsByNode.flatMap(([node, { running }]) =>
      running.map(({ pod, workload, footprint }) => ({
        pod,
        name: workload.path,
        nodeName: node.name,
        count: 1,
        volumes: footprint.volumes,
      })),
    );
    return new Snapshot(new BaseCluster(inventory, pools, daemonSets, bound));
  }

  public readonly namespaces: Namespaces;
  /** Those that have joined or been edited, by name. */
  private readonly changedNodes: Map<string, Host>;
  private readonly changedLoads: Map<string, Load>;
  private readonly addedPods: PodIndex<BoundPod>;
  private readonly removedPods: Set<BoundPod>;
  private allNodes?: Host[];
  /** For the pod that was judged last, since its replicas tend to follow it. */
  private filters?: NeighbourFilters;

  private constructor(
    public readonly base: BaseCluster,
    parent?: Snapshot,
  ) {
    this.namespaces = base.namespaces;
    this.changedNodes = new Map(parent?.changedNodes);
    this.changedLoads = new Map(parent?.changedLoads);
    this.addedPods = new PodIndex(parent?.addedPods.all);
    this.removedPods = new Set(parent?.removedPods);
  }

  /** A copy to try a change on. Neither sees what happens to the other from now on. */
  public fork(): Snapshot {
    return new Snapshot(this.base, this);
  }

  public get nodes(): readonly Host[] {
    this.allNodes ??= this.listNodes();
    return this.allNodes;
  }

  public node(name: string): Host {
    return this.changedNodes.get(name) ?? this.base.nodesByName.get(name)!;
  }

  public loadOf({ name }: Host): Load {
    return this.changedLoads.get(name) ?? this.base.loadOf(name);
  }

  public podsOn({ name }: Host): BoundPod[] {
    const added = this.addedPods.all.filter(({ nodeName }) => nodeName === name);
    return this.stillBound(this.base.podsOn(name), added);
  }

  public podsMatching(selector: Selector | undefined): BoundPod[] {
    return this.stillBound(this.base.pods.matching(selector), this.addedPods.matching(selector));
  }

  public podsAvoiding(labels: Labels): BoundPod[] {
    return this.stillBound(this.base.pods.avoiding(labels), this.addedPods.avoiding(labels));
  }

  public addNode(node: Host): void {
    this.changedNodes.set(node.name, node);
    this.allNodes?.push(node);
  }

  /** Replaces the node of the same name. Its pods stay. */
  public editNode(node: Host): void {
    this.changedNodes.set(node.name, node);
    this.allNodes = undefined;
    this.filters = undefined;
  }

  /** Binds whether or not the pods fit, as the API server does. */
  public bind({ pod, footprint }: AdmittedPod, name: string, node: Host, count: number = 1): void {
    const bound = { pod, name, nodeName: node.name, count, volumes: footprint.volumes };
    this.changedLoads.set(node.name, withPods(this.loadOf(node), footprint, count));
    this.addedPods.add(bound);
    this.filters?.addPod(bound);
  }

  /** Removes those pods of a node for which `test` holds. */
  public evict(node: Host, test: (bound: BoundPod) => boolean): void {
    for (const bound of this.podsOn(node).filter(test)) this.removedPods.add(bound);
    this.changedLoads.set(node.name, totalLoad(this.podsOn(node)));
    this.filters = undefined;
  }

  /**
   * What the quotas have given out, with the pods that were bound and evicted here. It is the
   * caller's own: `remove` the Pending pods that would be deleted, then ask for its `excesses`.
   */
  public quotaUsage(): QuotaUsage {
    const { inventory } = this.base;
    const usage = QuotaUsage.of(inventory);
    for (const { pod, name, count } of this.addedPods.all) {
      // A Pending pod was charged when it was made.
      const existing = inventory.pods.get(`${pod.namespace}/${name}`);
      if (!existing || existing.node !== undefined) usage.add(pod, count);
    }
    for (const { pod, count } of this.removedPods) usage.remove(pod, count);
    return usage;
  }

  /** The scheduler's verdict on one node, with every reason in the order of its filters. */
  public fit(admitted: AdmittedPod, node: Host): Fit {
    return this.fitWith(this.namespaceDoubt(admitted), admitted, node);
  }

  /** The scheduler's verdict on every node of the base, or of `only` some pools, class by class. */
  public fits(admitted: AdmittedPod, only?: readonly Pool[]): ClassFit[] {
    const { pools, rooms } = this.base;
    const distinctions = Distinctions.of([admitted]);
    distinctions.addDomains(this.filtersFor(admitted.pod).notableDomains());
    // The indexes know only the base, so a node that differs from it is judged by itself.
    for (const name of [...this.changedNodes.keys(), ...this.changedLoads.keys()]) {
      distinctions.nodeNames.add(name);
    }
    const doubt = this.namespaceDoubt(admitted);
    return (only ?? pools.pools).flatMap((pool) =>
      pools
        .classesOf(pool, distinctions)
        .flatMap((alike) => rooms.split(alike, admitted.footprint))
        .map((on) => ({ pool, on, ...this.fitWith(doubt, admitted, this.node(on.sample.name)) })),
    );
  }

  /** What the pods of all the nodes have against one more on this one, room aside. */
  public neighbourReasons({ pod }: AdmittedPod, node: Host): Reason[] {
    return this.filtersFor(pod).reasonsAgainst(node);
  }

  /** A `namespaceSelector` that bears on the pod cannot be judged without the namespaces' labels. */
  public namespaceDoubt({ pod, refusals }: AdmittedPod): Doubt | undefined {
    const { inventory } = this.base;
    if (pod.nodeName !== undefined || refusals.length > 0) return undefined;
    if (inventory.completeKinds.has('Namespace')) return undefined;
    const isUnseen = (namespace: string): boolean => !inventory.namespaces.has(namespace);
    const doubtAbout = (namespaces: readonly string[]): Doubt | undefined => {
      const unseenNamespace = namespaces.find(isUnseen);
      return unseenNamespace === undefined ? undefined : { kind: 'pod-affinity', unseenNamespace };
    };
    if ([...pod.affinity, ...pod.antiAffinity].some(needsNamespaceLabels)) {
      return doubtAbout([...this.base.occupiedNamespaces, pod.namespace]);
    }
    const againstIt = this.podsAvoiding(pod.labels).flatMap((other) => other.pod.antiAffinity);
    return againstIt.some(needsNamespaceLabels) ? doubtAbout([pod.namespace]) : undefined;
  }

  private fitWith(doubt: Doubt | undefined, admitted: AdmittedPod, node: Host): Fit {
    const found = checkHost(admitted, node, this.loadOf(node));
    if (admitted.refusals.length === 0) {
      found.reasons.push(...this.neighbourReasons(admitted, node));
    }
    if (doubt) found.doubts.push(doubt);
    return decide(found);
  }

  private filtersFor(pod: Pod): NeighbourFilters {
    if (this.filters?.pod !== pod) this.filters = new NeighbourFilters(pod, this);
    return this.filters;
  }

  private stillBound(original: readonly BoundPod[], added: readonly BoundPod[]): BoundPod[] {
    return [...original, ...added].filter((bound) => !this.removedPods.has(bound));
  }

  private listNodes(): Host[] {
    const { nodes, nodesByName } = this.base;
    const changed = [...this.changedNodes.values()];
    const joined = changed.filter(({ name }) => !nodesByName.has(name));
    const isEdited = joined.length < changed.length;
    return (isEdited ? nodes.map(({ name }) => this.node(name)) : nodes).concat(joined);
  }
}

function boundPod(actual: ClusterPod, inventory: Inventory): BoundPod {
  const { pod, resized = pod, name, node, terminating } = actual;
  const volumes = attachmentsOf(withOwnClaims(actual), inventory);
  return { pod: resized, name, nodeName: node!, count: 1, terminating, volumes };
}
