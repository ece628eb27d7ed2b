import { Subject } from './subjects';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { groupBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Pod } from '../../model/pod';
import { Pool } from '../../model/pool';
import { View } from '../../model/view';
import { Workload } from '../../model/workload';
import { AdmittedPod } from '../../scheduling/admission/admit';
import { Neighbours, Resident } from '../../scheduling/filters/inter-pod-affinity';
import { checkHost } from '../../scheduling/fit';
import { Load, totalLoad } from '../../scheduling/load';
import { neighbourFilter } from '../../scheduling/neighbour-filter';
import { Snapshot } from '../../simulation/snapshot';

export const NOT_ALL_SEEN = 'the pods that run on the nodes were not all seen';

/** The cluster as the scheduler sees it now, and as it would after a change to one node. */
export class Scene {
  public readonly state: Snapshot;
  private readonly pools = new Map<Host, Pool>();
  private readonly nominees: ClusterPod[];
  private agentsByNode?: Map<string | undefined, ClusterPod[]>;
  private podsByWorkload?: Map<Workload | undefined, ClusterPod[]>;

  /** @param now the time, against which a node counts as new */
  constructor(
    public readonly view: View,
    public readonly now: number,
  ) {
    // Pool by pool and then by name, so that a node is mostly refused as the one before it was.
    this.state = Snapshot.of(
      view.inventory,
      view.nodePools.flatMap(({ hosts }) => hosts),
    );
    for (const pool of view.nodePools) pool.hosts.forEach((host) => this.pools.set(host, pool));
    this.nominees = [...view.inventory.pods.values()].filter(
      (pod) => pod.nominatedNode && pod.node === undefined && !isFinished(pod),
    );
  }

  public poolOf(node: Host): Pool {
    return this.pools.get(node)!;
  }

  public podsOf(workload: Workload): readonly ClusterPod[] {
    const { inventory, ownership } = this.view;
    this.podsByWorkload ??= groupBy([...inventory.pods.values()], (pod) =>
      ownership.workloadOf.get(pod),
    );
    return this.podsByWorkload.get(workload) ?? [];
  }

  /** Why the nodes may have less room than they seem to, if they may. */
  public get unseenPods(): string | undefined {
    const { live, missing, inventory } = this.view;
    if (missing.some(({ resource }) => /^pods\b/.test(resource))) return NOT_ALL_SEEN;
    return !live && inventory.pods.size === 0 ? 'the input holds no pods' : undefined;
  }

  /**
   * Runs `work` with room kept for the pods that have been promised a node, unless the subject
   * outranks them.
   */
  public withNominees<T>({ actual, candidate }: Subject, work: () => T): T {
    const residents = this.nominees.flatMap((other) => {
      const node = this.view.inventory.nodes.get(other.nominatedNode!);
      return node && other !== actual && (other.pod.priority ?? 0) >= (candidate.pod.priority ?? 0)
        ? [this.state.bind(other.pod, node)]
        : [];
    });
    try {
      return work();
    } finally {
      residents.forEach((resident) => this.state.unbind(resident));
    }
  }

  /** Whether nothing keeps a pod off a node, once that node has become `changed`. */
  public accepts(candidate: AdmittedPod, node: Host, changed: Host = node): boolean {
    return passes(candidate, changed, this.state.loadOf(node), () =>
      changed === node ? this.state : this.replacing(node, changed),
    );
  }

  /** Whether a pod would fit the node of another, once that one has gone. */
  public acceptsInPlaceOf(candidate: AdmittedPod, other: ClusterPod): boolean {
    const resident = [...(this.state.byNamespace.get(other.namespace) ?? [])].find(
      ({ pod }) => pod === other.pod,
    );
    if (!resident) return false;
    this.state.unbind(resident);
    try {
      return this.accepts(candidate, resident.node);
    } finally {
      this.state.bind(resident.pod, resident.node, resident.terminating);
    }
  }

  /** Whether a pod would fit a new node, beside the agents that run on the node `like`. */
  public acceptsOnNew(candidate: AdmittedPod, fresh: Host, like: Host): boolean {
    this.agentsByNode ??= groupBy(
      [...this.view.inventory.pods.values()].filter(
        (pod) => pod.owner?.kind === 'DaemonSet' && !isFinished(pod),
      ),
      (pod) => pod.node,
    );
    const load = totalLoad(this.agentsByNode.get(like.name) ?? []);
    return passes(candidate, fresh, load, () => this.neighbours([...this.state.nodes, fresh]));
  }

  private replacing(node: Host, changed: Host): Neighbours {
    const move = (residents: ReadonlySet<Resident>): ReadonlySet<Resident> => {
      for (const resident of residents) {
        if (resident.node === node) {
          return new Set(
            Array.from(residents, (each) =>
              each.node === node ? { ...each, node: changed } : each,
            ),
          );
        }
      }
      return residents;
    };
    return {
      ...this.neighbours(this.state.nodes.map((other) => (other === node ? changed : other))),
      byNamespace: new Map(
        Array.from(this.state.byNamespace, ([namespace, residents]) => [
          namespace,
          move(residents),
        ]),
      ),
      withAntiAffinity: move(this.state.withAntiAffinity),
    };
  }

  private neighbours(nodes: readonly Host[]): Neighbours {
    const { byNamespace, withAntiAffinity, widensNamespaces } = this.state;
    return {
      nodes,
      byNamespace,
      withAntiAffinity,
      widensNamespaces,
      namespaceLabels: (namespace) => this.state.namespaceLabels(namespace),
    };
  }
}

/** The one node that a DaemonSet's pod is for. */
export function pinnedNode({ actual }: Subject): string | undefined {
  return actual?.owner?.kind === 'DaemonSet' ? nameIn(actual.pod) : undefined;
}

function nameIn({ requiredTerms }: Pod): string | undefined {
  return requiredTerms?.[0]?.matchFields.find(({ operator }) => operator === 'In')?.values?.[0];
}

function passes(candidate: AdmittedPod, node: Host, load: Load, around: () => Neighbours): boolean {
  return (
    checkHost(candidate, node, load).reasons.length === 0 &&
    neighbourFilter(candidate.pod, around())(node).length === 0
  );
}
