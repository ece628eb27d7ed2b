/** Divides a class of hosts by whether they can attach a pod's volumes. */
import { HostClass } from './host-classes';
import { getOrCreate, groupBy, memoized } from '../model/collections';
import { modelText } from '../model/demands';
import { Host } from '../model/host';
import { volumeCount } from '../scheduling/attachments';
import { checkVolumeLimits } from '../scheduling/filters/node-volume-limits';
import { Load } from '../scheduling/load';
import { noObjections } from '../scheduling/reason';

/** So many are kept for each class, so that memory does not grow with pods times nodes. */
const MOST_DIVISIONS = 512;

export class VolumeIndex {
  private readonly divisions = memoized((_: readonly Host[]) => new Map<string, Host[][]>());
  private readonly handlesOn = memoized((hosts: readonly Host[]) => {
    const attached = hosts.flatMap((host) => [...(this.loadOf(host).volumes?.values() ?? [])]);
    return new Set(attached.flatMap(({ handles }) => handles));
  });

  /** @param loadOf must always give the same load for a host */
  constructor(private readonly loadOf: (host: Host) => Load) {}

  public split(hostClass: HostClass, footprint: Load): HostClass[] {
    const { group, except } = hostClass;
    if (group.length === 1) return [hostClass];
    // Of the volumes that no host holds, only the number matters, so most pods share a division.
    const attached = this.handlesOn(group);
    const wanted = [...footprint.volumes!].map(([driver, volumes]) => [
      driver,
      volumeCount(volumes),
      volumes.handles.filter((handle) => attached.has(handle)),
    ]);
    const known = this.divisions(group);
    if (known.size > MOST_DIVISIONS) known.clear();
    const parts = getOrCreate(known, modelText(wanted), () => [
      ...groupBy(group, (host) => this.answerOf(host, footprint)).values(),
    ]);
    return parts.length === 1 ? [hostClass] : HostClass.allOf(parts, except);
  }

  private answerOf(host: Host, footprint: Load): string {
    const found = noObjections();
    checkVolumeLimits(footprint, host, this.loadOf(host), found);
    return modelText(found.reasons);
  }
}
