import { getOrCreate, maxOf, sumBy } from '../../model/collections';
import { PodGroup, podCount } from '../pod-group';

/** What some groups ask of one resource. */
interface Requests {
  total: number;
  /** By any one pod. */
  largest: number;
}

/** The groups that can take room on some set of nodes, and what they ask for together. */
export class Demand {
  public readonly pods: number;
  public readonly withHostPorts: readonly PodGroup[];
  private readonly requests = new Map<string, Requests>();
  private readonly totalShares = new Map<string, number>();

  constructor(private readonly groups: readonly PodGroup[]) {
    this.pods = podCount(groups);
    this.withHostPorts = groups.filter(({ footprint }) => footprint.hostPorts.length > 0);
    for (const { footprint, count } of groups) {
      for (const [resource, amount] of footprint.used) {
        const requests = getOrCreate(this.requests, resource, () => ({ total: 0, largest: 0 }));
        requests.total += Number(amount) * count;
        requests.largest = Math.max(requests.largest, Number(amount));
      }
    }
  }

  /** @param resource one that some group asks for */
  public of(resource: string): Readonly<Requests> {
    return this.requests.get(resource)!;
  }

  /** The largest part that one pod has in the total of any of these resources. */
  public shareOf({ footprint }: PodGroup, resources: readonly string[]): number {
    const partIn = (resource: string): number =>
      Number(footprint.used.get(resource) ?? 0n) / this.of(resource).total;
    return maxOf(resources, partIn);
  }

  /** The sum of every pod's `shareOf`. */
  public totalShare(resources: readonly string[]): number {
    return getOrCreate(this.totalShares, resources.join(), () =>
      sumBy(this.groups, (group) => group.count * this.shareOf(group, resources)),
    );
  }
}
