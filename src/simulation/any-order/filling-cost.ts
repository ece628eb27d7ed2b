/**
 * What it takes to leave a node without room for one more pod of a group.
 *
 * The other pods must use up the node's slack in some resource: what is free, less the pod's own
 * request. That takes more pods than the slack holds of the largest request. It also takes more
 * than the slack's part of all that is asked of the resource, and a pod's share is never less than
 * its part of any one resource. So both are lower bounds, and since a pod sits on one node only,
 * both add up over nodes.
 */
import { Conflict, Contention } from './contention';
import { mostTakenBy, volumesResource } from './demand';
import { groupBy, sumBy } from '../../model/collections';
import { Host } from '../../model/host';
import { freeSlots, newVolumeCount, volumeCount } from '../../scheduling/attachments';
import { PodGroup } from '../pod-group';

/** So many of the other new pods, with so large a `Demand.shareOf` between them. */
export interface Cost {
  readonly pods: number;
  readonly share: number;
}

export interface NodeCost extends Cost {
  readonly node: Host;
}

/** Shares are sums of fractions, and a tie must not pass for a proof. */
const ROUNDING = 1e-9;

/** One resource that the group asks for. */
interface Need {
  readonly request: number;
  readonly free: (node: Host) => number;
  readonly total: number;
  readonly largest: number;
}

export class FillingCosts {
  /** All the new pods that can come to the group's nodes, but for the one that is to be left out. */
  private readonly others: Cost;
  private readonly needs: readonly Need[];

  constructor(group: PodGroup, contention: Contention) {
    const demand = contention.demandAround(group);
    const resources = [...mostTakenBy(group.footprint).keys()];
    this.others = {
      pods: demand.pods - 1,
      share: demand.totalShare(resources) - demand.shareOf(group, resources),
    };
    const ofResources = [...group.footprint.used].map(([resource, amount]) => ({
      request: Number(amount),
      free: contention.freeOf(resource),
      ...demand.of(resource),
    }));
    const ofVolumes = [...(group.footprint.volumes ?? [])].map(([driver, wanted]) => {
      const request = volumeCount(wanted);
      // A volume of its own that is attached already is as good as a free slot.
      const free = (node: Host): number => {
        const attached = contention.scenario.snapshot.loadOf(node).volumes?.get(driver);
        return freeSlots(node, driver, attached) + request - newVolumeCount(wanted, attached);
      };
      return { request, free, ...demand.of(volumesResource(driver)) };
    });
    this.needs = [...ofResources, ...ofVolumes];
  }

  /** Undefined for a node that has no room to begin with. */
  public of(node: Host): NodeCost | undefined {
    // More than there is, for a node that could hold them all.
    let pods = this.others.pods + 1;
    let share = this.others.share + 1;
    for (const { request, free, total, largest } of this.needs) {
      const slack = free(node) - request;
      if (slack < 0) return undefined;
      if (slack >= total - request) continue;
      pods = Math.min(pods, Math.floor(slack / largest) + 1);
      share = Math.min(share, slack / total);
    }
    return { node, pods, share };
  }

  /** Whether the other pods are too few or too small to close all these nodes to the group. */
  public leaveOneOpen(costs: readonly NodeCost[], conflicts: readonly Conflict[]): boolean {
    if (leastTotal(costs, conflicts, 'pods') > this.others.pods) return true;
    return leastTotal(costs, conflicts, 'share') > this.others.share + ROUNDING;
  }
}

// Each conflicting pod closes a whole domain at no cost. At worst they close the dearest.
function leastTotal(
  costs: readonly NodeCost[],
  conflicts: readonly Conflict[],
  unit: keyof Cost,
): number {
  const total = (some: readonly NodeCost[]): number => sumBy(some, (cost) => cost[unit]);
  const savedBy = ({ topologyKey, pods }: Conflict): number => {
    const domains = groupBy(costs, ({ node }) => domainOf(node, topologyKey));
    // A node without the label is in no domain.
    domains.delete(undefined);
    const dearestFirst = [...domains.values()].map(total).sort((a, b) => b - a);
    return sumBy(dearestFirst.slice(0, pods), (cost) => cost);
  };
  return total(costs) - sumBy(conflicts, savedBy);
}

function domainOf(node: Host, topologyKey: string | undefined): string | undefined {
  return topologyKey === undefined ? node.name : node.labels.get(topologyKey);
}
