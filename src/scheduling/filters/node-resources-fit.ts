import { Host } from '../../model/host';
import { freeOn, Load } from '../load';
import { Objections } from '../reason';

export function checkResources(footprint: Load, host: Host, load: Load, into: Objections): void {
  for (const [resource, requested] of footprint.used) {
    const free = freeOn(host, load, resource);
    if (free === undefined) {
      // Every node takes some pods, so a pool need not say how many.
      if (resource !== 'pods') into.doubts.push({ kind: 'resource', resource });
    } else if (requested > free) {
      const allocatable = host.allocatable.get(resource) ?? 0n;
      into.reasons.push({ kind: 'resource', resource, requested, allocatable, free });
    }
  }
}
