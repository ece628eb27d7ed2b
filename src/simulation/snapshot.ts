import { ClusterPod, isFinished } from '../model/cluster-pod';
import { Host } from '../model/host';
import { Inventory } from '../model/inventory';
import { Pod, PodTerm } from '../model/pod';
import { Labels, selects } from '../model/selector';
import { AdmittedPod } from '../scheduling/admission/admit';
import { Neighbours, Resident } from '../scheduling/filters/inter-pod-affinity';
import { checkHost, decide } from '../scheduling/fit';
import { Load, totalLoad } from '../scheduling/load';
import { neighbourFilter } from '../scheduling/neighbour-filter';
import { Doubt, Fit } from '../scheduling/reason';

const NAME_LABEL = 'kubernetes.io/metadata.name';

export interface NodeFit extends Fit {
  readonly node: Host;
}

/** Real nodes with pods on them, as the scheduler sees them at one moment. */
export class Snapshot implements Neighbours {
  /**
   * @param nodes stand in for the inventory's, to ask what a change to them would do
   * @param pods those to count, where they are bound and have not ended
   */
  public static of(
    inventory: Inventory,
    nodes: Iterable<Host> = inventory.nodes.values(),
    pods: Iterable<ClusterPod> = inventory.pods.values(),
  ): Snapshot {
    const state = new Snapshot([...nodes], inventory.namespaces, !isBefore(34, inventory));
    const byName = new Map(state.nodes.map((node) => [node.name, node]));
    for (const pod of pods) {
      const node = pod.node === undefined ? undefined : byName.get(pod.node);
      if (node && !isFinished(pod)) state.bind(pod.pod, node, pod.terminating);
    }
    return state;
  }

  public readonly byNamespace = new Map<string, Set<Resident>>();
  public readonly withAntiAffinity = new Set<Resident>();
  private readonly byNode = new Map<Host, Set<Resident>>();
  private readonly loads = new Map<Host, Load>();

  private constructor(
    public readonly nodes: readonly Host[],
    private readonly namespaces: ReadonlyMap<string, Labels>,
    public readonly widensNamespaces: boolean,
  ) {}

  public namespaceLabels(namespace: string): Labels {
    return new Map(this.namespaces.get(namespace)).set(NAME_LABEL, namespace);
  }

  public bind(pod: Pod, node: Host, terminating: boolean = false): Resident {
    const resident = { pod, node, terminating };
    this.byNode.set(node, (this.byNode.get(node) ?? new Set()).add(resident));
    this.byNamespace.set(
      pod.namespace,
      (this.byNamespace.get(pod.namespace) ?? new Set()).add(resident),
    );
    if (pod.antiAffinity.length > 0) this.withAntiAffinity.add(resident);
    this.loads.delete(node);
    return resident;
  }

  public unbind(resident: Resident): void {
    this.byNode.get(resident.node)?.delete(resident);
    this.byNamespace.get(resident.pod.namespace)?.delete(resident);
    this.withAntiAffinity.delete(resident);
    this.loads.delete(resident.node);
  }

  public loadOf(node: Host): Load {
    let load = this.loads.get(node);
    if (!load) {
      load = totalLoad([...(this.byNode.get(node) ?? [])]);
      this.loads.set(node, load);
    }
    return load;
  }

  /** The scheduler's verdict on each node, with every reason in the order of its filters. */
  public fits(candidate: AdmittedPod): NodeFit[] {
    const filter = meetsScheduler(candidate) ? neighbourFilter(candidate.pod, this) : undefined;
    const unseen = this.namespaceDoubt(candidate);
    return this.nodes.map((node) => {
      const found = checkHost(candidate, node, this.loadOf(node));
      filter?.(node).forEach((reason) => found.reasons.push(reason));
      if (unseen) found.doubts.push(unseen);
      const { verdict, reasons, doubts } = decide(found);
      return { verdict, reasons, doubts, node };
    });
  }

  /**
   * A `namespaceSelector` that bears on the pod cannot be judged without the labels of the
   * namespaces.
   */
  public namespaceDoubt(candidate: AdmittedPod): Doubt | undefined {
    if (!meetsScheduler(candidate)) return undefined;
    const { pod } = candidate;
    const needsLabels = ({ namespaceSelector = [] }: PodTerm): boolean =>
      namespaceSelector.some(({ key }) => key !== NAME_LABEL);
    const repels = (term: PodTerm): boolean =>
      needsLabels(term) && term.selector !== undefined && selects(term.selector, pod.labels);
    const needed = [...pod.affinity, ...pod.antiAffinity].some(needsLabels)
      ? [...this.byNamespace.keys()]
      : [];
    if (
      needed.length > 0 ||
      [...this.withAntiAffinity].some((other) => other.pod.antiAffinity.some(repels))
    ) {
      needed.push(pod.namespace);
    }
    const unseenNamespace = needed.find((name) => !this.namespaces.has(name));
    return unseenNamespace === undefined ? undefined : { kind: 'pod-affinity', unseenNamespace };
  }
}

function meetsScheduler({ pod, refusals }: AdmittedPod): boolean {
  return pod.nodeName === undefined && refusals.length === 0;
}

/**
 * Whether the kubelets show a cluster older than `1.minor`. They are all that a dump tells of the
 * scheduler's version.
 */
function isBefore(minor: number, { nodes }: Inventory): boolean {
  const minors = [...nodes.values()].flatMap(
    ({ kubeletVersion = '' }) => /^v?1\.(\d+)/.exec(kubeletVersion)?.[1] ?? [],
  );
  return minors.length > 0 && minors.every((other) => Number(other) < minor);
}
