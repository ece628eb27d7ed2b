import { getOrCreate, maxOf, memoized, sumBy } from '../../model/collections';
import { volumeCount } from '../../scheduling/attachments';
import { Load } from '../../scheduling/load';
import { PodGroup, podCount } from '../pod-group';

/** What some groups ask of one resource. */
interface Requests {
  total: number;
  /** By any one pod. */
  largest: number;
}

/** Stands for a driver's volumes among the resources, none of which has a space in its name. */
export function volumesResource(driver: string): string {
  return `volumes ${driver}`;
}

/** The most that one pod takes of a node, which is when none of its volumes is there yet. */
export const mostTakenBy = memoized(({ used, volumes }: Load): ReadonlyMap<string, number> => {
  const amounts = new Map([...used].map(([resource, amount]) => [resource, Number(amount)]));
  for (const [driver, own] of volumes ?? []) amounts.set(volumesResource(driver), volumeCount(own));
  return amounts;
});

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
      for (const [resource, amount] of mostTakenBy(footprint)) {
        const requests = getOrCreate(this.requests, resource, () => ({ total: 0, largest: 0 }));
        requests.total += amount * count;
        requests.largest = Math.max(requests.largest, amount);
      }
      // The pods of a group share the volumes that it names.
      for (const [driver, { handles }] of footprint.volumes ?? []) {
        this.requests.get(volumesResource(driver))!.total -=
          handles.length * Math.max(count - 1, 0);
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
      (mostTakenBy(footprint).get(resource) ?? 0) / this.of(resource).total;
    return maxOf(resources, partIn);
  }

  /** The sum of every pod's `shareOf`. */
  public totalShare(resources: readonly string[]): number {
    return getOrCreate(this.totalShares, resources.join(), () =>
      sumBy(this.groups, (group) => group.count * this.shareOf(group, resources)),
    );
  }
}
