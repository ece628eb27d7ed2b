import { append, groupBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Pod, PodTerm, Spread } from '../../model/pod';
import { ONE } from '../../model/quantity';
import { Labels, NO_LABELS, selects } from '../../model/selector';
import { AdmittedPod } from '../../scheduling/admission/admit';
import { termSelects } from '../../scheduling/filters/inter-pod-affinity';
import { checkHost, decide } from '../../scheduling/fit';
import { hostClassifier } from '../../scheduling/host-classes';
import { neighbourFilter } from '../../scheduling/neighbour-filter';
import { Reason } from '../../scheduling/reason';
import { Snapshot } from '../../simulation/snapshot';

/** Alike pods that want a node. */
export interface Batch {
  readonly candidate: AdmittedPod;
  readonly count: number;
  /** They may never be made, so others can count neither on their coming nor on their absence. */
  readonly optional?: boolean;
  /** The one node that a DaemonSet's pod is made for. */
  readonly only?: Host;
}

/** How many pods of a batch find no node, at the scheduler's best and at its worst. */
export interface Stranded {
  readonly least: number;
  readonly most: number;
}

/**
 * The nodes that would take a pod if they were empty. Batches with the same nodes share one object.
 */
export interface Reach {
  readonly nodes: readonly Host[];
  /** Indexes into `Floor.classes`. */
  readonly classes: ReadonlySet<number>;
}

/** The cluster once the leaving pods are gone, and the batches that compete for its room. */
export class Floor {
  /** Nodes that no batch can tell apart, but for their load. */
  public readonly classes: readonly Host[][];
  /** The batches of each reach. */
  public readonly byReach = new Map<Reach, Batch[]>();
  private readonly reaches = new Map<Batch, Reach>();
  private readonly classOf = new Map<Host, number>();
  private readonly freeByResource = new Map<string, Map<Host, number>>();
  private readonly leaving: ReadonlyMap<string, Pod[]>;

  /**
   * @param leaving the pods that `state` no longer holds. Each goes at its own moment, so a new pod
   * may still meet the others.
   */
  constructor(
    public readonly state: Snapshot,
    public readonly batches: readonly Batch[],
    leaving: readonly Pod[],
  ) {
    this.leaving = groupBy(leaving, ({ namespace }) => namespace);
    this.classes = hostClassifier([...new Set(batches.map(({ candidate }) => candidate))])(
      state.nodes,
    );
    this.classes.forEach((nodes, index) => nodes.forEach((node) => this.classOf.set(node, index)));
    const known = new Map<string, Reach>();
    for (const batch of batches) {
      const { candidate, only } = batch;
      const takes = (node: Host): boolean => decide(checkHost(candidate, node)).verdict !== 'no';
      const indexes = only
        ? [this.classOf.get(only)!].filter(() => takes(only))
        : [...this.classes.keys()].filter((i) => takes(this.classes[i][0]));
      const key = `${indexes} ${only?.name ?? ''}`;
      if (!known.has(key)) {
        known.set(key, {
          classes: new Set(indexes),
          nodes: indexes.flatMap((i) => only ?? this.classes[i]),
        });
      }
      this.reaches.set(batch, known.get(key)!);
      append(this.byReach, known.get(key)!, batch);
    }
  }

  public reachOf(batch: Batch): Reach {
    return this.reaches.get(batch)!;
  }

  /** What each node has left of a resource, in the units of `needsOf`. */
  public free(resource: string): ReadonlyMap<Host, number> {
    let free = this.freeByResource.get(resource);
    if (!free) {
      free = new Map(
        this.state.nodes.map((node) => {
          const load = this.state.loadOf(node);
          const used =
            resource === 'pods' ? BigInt(load.pods) * ONE : (load.requests.get(resource) ?? 0n);
          return [node, Number((node.allocatable.get(resource) ?? 0n) - used)];
        }),
      );
      this.freeByResource.set(resource, free);
    }
    return free;
  }

  /**
   * Returns what the pods now in `state` have against one more on a node, leaving resources aside.
   */
  public neighbourFilter({ candidate }: Batch): (node: Host) => readonly Reason[] {
    const { pod } = candidate;
    const filters = pod.nodeName === undefined ? [neighbourFilter(pod, this.state)] : [];
    if (pod.hostPorts.length > 0) {
      filters.push((node) =>
        checkHost(candidate, node, this.state.loadOf(node)).reasons.filter(
          ({ kind }) => kind === 'host-port',
        ),
      );
    }
    return filters.length === 1 ? filters[0] : (node) => filters.flatMap((filter) => filter(node));
  }

  public termSelects(term: PodTerm, owner: Pod, other: Pod): boolean {
    return (
      termSelects(term, owner, other, (namespace) => this.state.namespaceLabels(namespace)) ||
      (term.namespaceSelector !== undefined &&
        this.state.widensNamespaces &&
        termSelects(term, owner, other, () => NO_LABELS))
    );
  }

  /**
   * Whether a leaving pod, while it is still there, could let this batch past its spread or its pod
   * affinity.
   */
  public leansOnLeavers({ candidate: { pod } }: Batch): boolean {
    // The pod that it replaces is terminating by then. Affinity counts such a pod, and a spread
    // does not.
    const nearby = this.leaving.get(pod.namespace) ?? [];
    const peers = (constraint: Spread): number =>
      nearby.filter((other) => spreadSelects(constraint, pod, other)).length;
    const own = Number(nearby.some(({ labels }) => sameLabels(labels, pod.labels)));
    return (
      pod.spread.some(
        (constraint) => peers(constraint) > (spreadSelects(constraint, pod, pod) ? own : 0),
      ) ||
      pod.affinity.some((term) =>
        [...this.leaving.values()].some((pods) =>
          pods.some((other) => this.termSelects(term, pod, other)),
        ),
      )
    );
  }
}

/** What one pod takes from a node, its slot included. */
export function needsOf({ candidate }: Batch): [resource: string, amount: number][] {
  return [['pods', ONE] as const, ...candidate.requests]
    .filter(([, amount]) => amount > 0n)
    .map(([name, amount]) => [name, Number(amount)]);
}

export function spreadSelects({ selector }: Spread, owner: Pod, other: Pod): boolean {
  return (
    selector !== undefined && owner.namespace === other.namespace && selects(selector, other.labels)
  );
}

/** Whether another pod's coming or going can lift a reason. */
export function isLiftable(reason: Reason): boolean {
  return reason.kind === 'pod-affinity' || (reason.kind === 'spread' && !reason.missingLabel);
}

function sameLabels(a: Labels, b: Labels): boolean {
  return a.size === b.size && [...a].every(([key, value]) => b.get(key) === value);
}
