/** The one place where room on a node is counted. */
import { Attachments, podsWithVolumes, withAttachments } from './attachments';
import { isPortTaken } from './host-ports';
import { podRequests } from './requests';
import { minBy } from '../model/collections';
import { classNamedBy } from '../model/devices';
import { Host } from '../model/host';
import { Bound, Machine } from '../model/machine';
import { HostPort, Pod } from '../model/pod';
import { larger, ONE, Quantity, roundUp, smaller } from '../model/quantity';
import { isExtendedResource, NO_RESOURCES, Resources } from '../model/resources';

/** What the pods on a host hold. */
export interface Load {
  readonly used: Resources;
  readonly hostPorts: readonly HostPort[];
  /** Only those of drivers that set a limit, or that a node must have. */
  readonly volumes?: Attachments;
  /** Where the load is that of DaemonSets alone, what each of them holds, by its path. */
  readonly agents?: ReadonlyMap<string, Resources>;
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
  const volumes = withAttachments(load.volumes, footprint.volumes, count);
  return { used, hostPorts: [...load.hostPorts, ...footprint.hostPorts], volumes };
}

/** A pod's footprint, with the volumes that it needs attached. */
export function withVolumes(footprint: Load, volumes: Attachments | undefined): Load {
  return volumes ? { ...footprint, volumes } : footprint;
}

/** How large a new node may be taken to be. */
export interface Allowance {
  readonly bound: Bound;
  /** What its pool's limits leave for it. */
  readonly budget?: Resources;
}

export const AT_MOST: Allowance = { bound: 'upper' };
export const AT_LEAST: Allowance = { bound: 'lower' };

/** A host as one of its machines, or by itself if it has none. */
export interface Sized extends Allowance {
  readonly host: Host;
  readonly machine?: Machine;
}

/** More devices than any pods ask for. A real node has an amount of every resource. */
const UNCOUNTED = 1_000_000n * ONE;

/** Undefined when nothing says how much a node has. A declared amount replaces the machine's. */
export function offerOf({ host, machine, bound }: Sized, resource: string): Quantity | undefined {
  const amount = host.allocatable.get(resource);
  if (amount !== undefined) return resource === 'cpu' ? amount : roundUp(amount);
  if (host.deviceSupplies?.get(resource)?.isUncounted) return UNCOUNTED;
  if (host.open && classNamedBy(resource) !== undefined) return undefined;
  if (machine) return machine.offers(resource, bound);
  const isUndeclared = host.open && (host.open.anyResource || !isExtendedResource(resource));
  return isUndeclared ? undefined : 0n;
}

/** What a load leaves of a resource. Undefined when the size is not known. */
export function freeIn(sized: Sized, load: Load, resource: string): Quantity | undefined {
  const offer = offerOf(sized, resource);
  const mayExceedBudget = sized.budget && sized.bound === 'upper' && isShared(sized, resource);
  const budget = mayExceedBudget ? undefined : sized.budget?.get(resource);
  const most =
    offer !== undefined && budget !== undefined ? smaller(offer, budget) : (offer ?? budget);
  return most === undefined ? undefined : larger(most - (load.used.get(resource) ?? 0n), 0n);
}

/** The most that a node of the host offers. Undefined when a pool does not say. */
export function allocatableOf(host: Host, resource: string): Quantity | undefined {
  return offerOf(largestIn(host, resource), resource);
}

/** The most that a load leaves of a resource. Undefined when the host's size is not known. */
export function freeOn(host: Host, load: Load, resource: string): Quantity | undefined {
  return freeIn(largestIn(host, resource), load, resource);
}

function largestIn(host: Host, resource: string): Sized {
  return { host, bound: 'upper', machine: host.open?.machines?.decisive([resource], 'upper')[0] };
}

/** Whether a pool declares more of a device than the machine has, as with time slices. */
function isShared({ host, machine }: Pick<Sized, 'host' | 'machine'>, resource: string): boolean {
  const declared = host.allocatable.get(resource);
  if (!machine || declared === undefined || !isExtendedResource(resource)) return false;
  return declared > (machine.offers(resource, 'lower') ?? 0n);
}

/** Whether a node of the host may offer more of a resource than it uses of its pool's limit. */
export function mayShare(host: Host, resource: string): boolean {
  if (!host.allocatable.has(resource)) return false;
  return host.open?.machines?.all.some((machine) => isShared({ host, machine }, resource)) ?? false;
}

/**
 * What a node uses of its pool's limit. It has at least what it declares, and what it holds. But
 * shares of a device count only once the node reports them, so a proof counts the machine's own.
 */
export function costOf(sized: Sized, load: Load, resource: string): Quantity {
  const { host, machine, bound } = sized;
  if (bound === 'upper' && isShared(sized, resource)) return machine!.cost(resource, bound);
  const known = larger(host.allocatable.get(resource) ?? 0n, load.used.get(resource) ?? 0n);
  return larger(machine?.cost(resource, bound) ?? 0n, known);
}

/**
 * The sizes of a host that decide whether some resources fit.
 * @param limited also gives the smaller ones, which cost less of these
 */
export function sizesOf(
  host: Host,
  resources: readonly string[],
  { bound, budget }: Allowance,
  limited?: readonly string[],
): Sized[] {
  const machines = host.open?.machines?.decisive(resources, bound, limited);
  return (machines ?? [undefined]).map((machine) => ({ host, machine, bound, budget }));
}

export function resourcesOf(footprint: Load, load: Load): string[] {
  const resources = [...footprint.used.keys()];
  for (const resource of load.used.keys()) {
    if (!footprint.used.has(resource)) resources.push(resource);
  }
  return resources;
}

/** Whether all of a host's machines must have room, since the pods do not choose among them. */
export function needsEveryMachine({ open }: Host, bound: Bound): boolean {
  return bound === 'lower' && open?.machines?.isChosen === false;
}

/** The resources of which a size has too little for one more pod. */
export function lackedIn(sized: Sized, footprint: Load, load: Load): string[] {
  const isLacked = ([resource, amount]: [string, Quantity]): boolean =>
    amount > (freeIn(sized, load, resource) ?? amount);
  const ofPod = [...footprint.used].filter(isLacked).map(([resource]) => resource);
  return [...ofPod, ...overloadedIn(sized, load).filter((name) => !footprint.used.has(name))];
}

/** A machine that is yet to be chosen must hold what is on the node already, too. */
function overloadedIn(sized: Sized, load: Load): string[] {
  const { host, machine, bound } = sized;
  const overloaded: string[] = [];
  if (!machine || (bound === 'upper' && !host.open!.machines!.isChosen)) return overloaded;
  for (const [resource, used] of load.used) {
    if (used > (offerOf(sized, resource) ?? used)) overloaded.push(resource);
  }
  return overloaded;
}

/** The limit that a node of this size would exceed. */
export function exceededLimit(sized: Sized, load: Load): string | undefined {
  for (const [resource, left] of sized.budget ?? NO_RESOURCES) {
    if (costAtLaunch(sized, load, resource) > left) return resource;
  }
  return undefined;
}

/** What a limit must leave for Karpenter to launch the node. */
function costAtLaunch(sized: Sized, load: Load, resource: string): Quantity {
  const isSure = sized.bound === 'lower' && isShared(sized, resource);
  const own = isSure ? sized.machine!.offers(resource, 'upper') : undefined;
  if (own === undefined) return costOf(sized, load, resource);
  return larger(own, load.used.get(resource) ?? 0n);
}

/** What sets the number of alike pods on one node. */
export type NodeLimit =
  | { readonly kind: 'resource'; readonly resource: string }
  | { readonly kind: 'host-port'; readonly port: HostPort }
  | { readonly kind: 'volumes'; readonly driver: string };

export interface Room {
  readonly pods: number;
  /** Absent when no limit is known. */
  readonly limit?: NodeLimit;
}

/** How many pods of one footprint a host takes on top of its load. */
export function roomFor(footprint: Load, host: Host, load: Load, allowance = AT_MOST): Room {
  const { bound, budget } = allowance;
  if (!host.open?.machines) return roomIn({ host, bound, budget }, footprint, load);

  const resources = resourcesOf(footprint, load);
  let sizes = sizesOf(host, resources, allowance);
  if (budget && sizes.some((sized) => exceededLimit(sized, load))) {
    sizes = sizesOf(host, resources, allowance, [...budget.keys()]);
  }
  const rooms = sizes.map((sized) => roomIn(sized, footprint, load));
  const direction = needsEveryMachine(host, bound) ? 1 : -1;
  return minBy(rooms, ({ pods }) => direction * pods) ?? { pods: 0 };
}

/** The same, for one of the host's sizes. */
export function roomIn(sized: Sized, footprint: Load, load: Load): Room {
  const spent = exceededLimit(sized, load) ?? overloadedIn(sized, load)[0];
  if (spent) return { pods: 0, limit: { kind: 'resource', resource: spent } };

  let room: Room = { pods: Infinity };
  for (const port of footprint.hostPorts) {
    const limit = { kind: 'host-port', port } as const;
    if (isPortTaken(port, load)) return { pods: 0, limit };
    room = { pods: 1, limit };
  }
  for (const [resource, amount] of footprint.used) {
    const free = freeIn(sized, load, resource);
    const pods = free === undefined ? Infinity : Number(free / amount);
    if (pods < room.pods) room = { pods, limit: { kind: 'resource', resource } };
    if (pods === 0) break;
  }
  if (!footprint.volumes) return room;
  for (const [driver, wanted] of footprint.volumes) {
    const pods = podsWithVolumes(sized.host, driver, wanted, load.volumes?.get(driver));
    if (pods < room.pods) room = { pods, limit: { kind: 'volumes', driver } };
  }
  return room;
}
