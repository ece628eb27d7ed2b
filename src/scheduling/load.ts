/** The one place where room on a node is counted. */
import { podRequests } from './requests';
import { Host } from '../model/host';
import { HostPort, Pod } from '../model/pod';
import { ONE, Quantity, roundUp } from '../model/quantity';
import { isExtendedResource, NO_RESOURCES, Resources } from '../model/resources';

/** What the pods on a host hold. */
export interface Load {
  readonly used: Resources;
  readonly hostPorts: readonly HostPort[];
}

export const NO_LOAD: Load = { used: NO_RESOURCES, hostPorts: [] };

/** What one pod takes from its node: one of the node's `pods`, and each request above zero. */
export function footprintOf(pod: Pod, requests: Resources = podRequests(pod)): Load {
  const used = new Map([['pods', ONE]]);
  for (const [resource, amount] of requests) {
    if (amount > 0n) used.set(resource, amount);
  }
  return { used, hostPorts: pod.hostPorts };
}

/** A load, with so many more pods of this footprint. */
export function withPods(load: Load, footprint: Load, count: number = 1): Load {
  const used = new Map(load.used);
  for (const [resource, amount] of footprint.used) {
    used.set(resource, (used.get(resource) ?? 0n) + amount * BigInt(count));
  }
  return { used, hostPorts: [...load.hostPorts, ...footprint.hostPorts] };
}

/** Undefined when a pool does not say how much its nodes have. */
export function allocatableOf(host: Host, resource: string): Quantity | undefined {
  const amount = host.allocatable.get(resource);
  if (amount !== undefined) return resource === 'cpu' ? amount : roundUp(amount);
  const isUndeclared = host.open && (host.open.anyResource || !isExtendedResource(resource));
  return isUndeclared ? undefined : 0n;
}

/** What a load leaves of a resource. Undefined when the host's size is not known. */
export function freeOn(host: Host, load: Load, resource: string): Quantity | undefined {
  const allocatable = allocatableOf(host, resource);
  if (allocatable === undefined) return undefined;
  const used = load.used.get(resource) ?? 0n;
  return allocatable > used ? allocatable - used : 0n;
}

/** What sets the number of alike pods on one node. */
export type NodeLimit =
  | { readonly kind: 'resource'; readonly resource: string }
  | { readonly kind: 'host-port'; readonly port: HostPort };

export interface Room {
  readonly pods: number;
  /** Absent when no limit is known. */
  readonly limit?: NodeLimit;
}

/** How many pods of one footprint a host takes on top of its load. */
export function roomFor(footprint: Load, host: Host, load: Load): Room {
  let room: Room = { pods: Infinity };
  for (const port of footprint.hostPorts) {
    const limit = { kind: 'host-port', port } as const;
    if (isPortTaken(port, load)) return { pods: 0, limit };
    room = { pods: 1, limit };
  }
  for (const [resource, amount] of footprint.used) {
    const free = freeOn(host, load, resource);
    const pods = free === undefined ? Infinity : Number(free / amount);
    if (pods < room.pods) room = { pods, limit: { kind: 'resource', resource } };
    if (pods === 0) break;
  }
  return room;
}

const ANY_ADDRESS = '0.0.0.0';

export function isPortTaken(wanted: HostPort, { hostPorts }: Load): boolean {
  return hostPorts.some((taken) => portsCollide(wanted, taken));
}

export function portsCollide(a: HostPort, b: HostPort): boolean {
  if (a.port !== b.port || a.protocol !== b.protocol) return false;
  return a.ip === b.ip || a.ip === ANY_ADDRESS || b.ip === ANY_ADDRESS;
}
