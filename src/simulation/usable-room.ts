import { HostClass } from './host-classes';
import { Miss, nodeCount } from './misses';
import { Snapshot } from './snapshot';
import { Host } from '../model/host';
import { larger, Quantity } from '../model/quantity';
import { NO_RESOURCES } from '../model/resources';
import { AdmittedPod } from '../scheduling/admission/admit';
import { allocatableOf, freeOn } from '../scheduling/load';
import { isReachable, reasonsOfKind } from '../scheduling/reason';

/** What some nodes have of one resource. */
export interface UsableRoom {
  readonly nodes: number;
  readonly totalFree: Quantity;
  readonly mostFree: Quantity;
  readonly mostAllocatable: Quantity;
}

/** More is asked of a resource than there is, however it were divided among the nodes. */
export interface RoomShortfall {
  readonly pods: number;
  /** By all the pods together. */
  readonly asked: Quantity;
  readonly lacking: Quantity;
}

/** Undefined where there is enough in total, and it only lies in pieces that are too small. */
export function shortfallOf(
  pods: number,
  each: Quantity,
  { totalFree }: UsableRoom,
): RoomShortfall | undefined {
  const asked = each * BigInt(pods);
  return asked > totalFree ? { pods, asked, lacking: asked - totalFree } : undefined;
}

/** The shortfall of so many alike pods, in a resource for which alone a node refuses them. */
export function shortfallAt(
  { reasons }: Miss,
  pods: number,
  admitted: AdmittedPod,
  snapshot: Snapshot,
): RoomShortfall | undefined {
  const lacks = reasonsOfKind(reasons, 'resource');
  if (lacks.length < reasons.length) return undefined;
  const shortfalls = lacks.map(({ resource, requested }) =>
    shortfallOf(pods, requested, usableRoom(admitted, resource, snapshot)),
  );
  return shortfalls.find((shortfall) => shortfall !== undefined);
}

/** The room on the nodes that have nothing against a pod but its requests. There must be one. */
export function usableRoom(
  admitted: AdmittedPod,
  resource: string,
  snapshot: Snapshot,
): UsableRoom {
  const footprint = { ...admitted.footprint, used: NO_RESOURCES };
  const fits = snapshot.fits(
    { ...admitted, footprint },
    snapshot.base.pools.candidatesFor(admitted),
  );
  const classes = fits.filter(isReachable).map(({ on }) => on);
  const rooms = classes.map((each) => roomOn(each, resource, snapshot));
  return {
    nodes: nodeCount(classes),
    totalFree: rooms.map(({ totalFree }) => totalFree).reduce(sum),
    mostFree: rooms.map(({ mostFree }) => mostFree).reduce(larger),
    mostAllocatable: rooms.map(({ mostAllocatable }) => mostAllocatable).reduce(larger),
  };
}

function roomOn(
  { group, except, sample }: HostClass,
  resource: string,
  snapshot: Snapshot,
): Omit<UsableRoom, 'nodes'> {
  // The index knows only the base. A node that a fork has changed is in a class of its own.
  if (group.length === 1) {
    const free = freeOn(sample, snapshot.loadOf(sample), resource)!;
    return { totalFree: free, mostFree: free, mostAllocatable: allocatableOf(sample, resource)! };
  }
  const stock = snapshot.base.rooms.stockOf(group, resource);
  const isMember = (host: Host): boolean => !except.has(host);
  const leftOut = [...except].filter((host) => stock.has(host));
  return {
    totalFree: leftOut.reduce((total, host) => total - stock.on(host).free, stock.totalFree),
    mostFree: stock.on(stock.emptiestFirst.find(isMember)!).free,
    mostAllocatable: stock.on(stock.largestFirst.find(isMember)!).allocatable,
  };
}

function sum(a: Quantity, b: Quantity): Quantity {
  return a + b;
}
