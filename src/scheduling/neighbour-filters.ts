import { InterPodAffinity } from './filters/inter-pod-affinity';
import { PodTopologySpread } from './filters/pod-topology-spread';
import { BoundPod, Domains, Neighbours } from './neighbours';
import { Reason } from './reason';
import { Host } from '../model/host';
import { Pod } from '../model/pod';

/**
 * The filters that look at the pods of other nodes too, for one pod. As in the scheduler, they
 * count those pods once, and are then told of each one that is bound.
 */
export class NeighbourFilters {
  private readonly filters: readonly (PodTopologySpread | InterPodAffinity)[] = [];

  constructor(
    public readonly pod: Pod,
    neighbours: Neighbours,
  ) {
    // A pod that names its node skips the scheduler.
    if (pod.nodeName !== undefined) return;
    const spreads = pod.spread.map((spread) => new PodTopologySpread(pod, spread, neighbours));
    this.filters = [...spreads, new InterPodAffinity(pod, neighbours)];
  }

  public addPod(other: BoundPod): void {
    for (const filter of this.filters) filter.addPod(other);
  }

  /** In the scheduler's order. */
  public reasonsAgainst(node: Host): Reason[] {
    const reasons: Reason[] = [];
    for (const filter of this.filters) filter.check(node, reasons);
    return reasons;
  }

  /** The domains that get an answer of their own. All others of a key get the same one. */
  public notableDomains(): Domains[] {
    return this.filters.flatMap((filter) => [...filter.notableDomains()]);
  }
}
