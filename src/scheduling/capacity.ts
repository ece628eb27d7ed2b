import { termSelects } from './filters/inter-pod-affinity';
import { matchesNodeAffinity } from './filters/node-affinity';
import { isReachable } from './reason';
import { memoized, minBy } from '../model/collections';
import { Host } from '../model/host';
import { Inventory } from '../model/inventory';
import { Pod } from '../model/pod';
import { Pool } from '../model/pool';
import { ONE, Quantity } from '../model/quantity';
import { addResources, NO_RESOURCES, Resources } from '../model/resources';
import { NO_LABELS, selects } from '../model/selector';
import { LABEL } from '../model/well-known';
import { objectId, Workload } from '../model/workload';
import { HostClass, FittedWorkload } from '../simulation/fit-workloads';

/** What keeps the count of a workload's pods down. */
export type Limit =
  | { readonly kind: 'resource'; readonly resource: string }
  | { readonly kind: 'host-port'; readonly port: number }
  | { readonly kind: 'anti-affinity' | 'spread'; readonly topologyKey: string };

/** At most how many pods of one workload can run at once, with every pool grown to its limit. */
export interface Capacity {
  readonly pods: number;
  readonly limit: Limit;
}

/** How many pods of a workload must run at once, as its autoscaler or else its own spec says. */
export function wantedReplicas(
  { kind, namespace, name, replicas }: Workload,
  inventory: Inventory,
): number {
  return inventory.minReplicas.size === 0
    ? replicas
    : (inventory.minReplicas.get(objectId(kind, namespace, name)) ?? replicas);
}

/** By the list that twins share. */
const capacities = new WeakMap<FittedWorkload['reachable'], Capacity | undefined>();

/** Undefined when there is no known limit. */
export function capacityOf(fitted: FittedWorkload): Capacity | undefined {
  if (!capacities.has(fitted.reachable)) {
    capacities.set(fitted.reachable, findCapacity(fitted));
  }
  return capacities.get(fitted.reachable);
}

function findCapacity(fitted: FittedWorkload): Capacity | undefined {
  if (fitted.possible.length > fitted.reachable.length) return undefined;
  const { pod } = fitted;
  const classes = fitted.reachable.flatMap((fit) =>
    fit.classes.filter(isReachable).map(({ on }) => on),
  );
  const apart = pod.antiAffinity
    .filter((term) => termSelects(term, pod, pod, () => NO_LABELS))
    .map((term) => term.topologyKey);

  const bounds: Capacity[] = [];
  const perClass = classes.map((on) => ({
    nodes: mostNodes(on),
    room: roomOn(fitted, on, apart),
  }));
  if (perClass.length > 0 && perClass.every(({ room }) => room)) {
    bounds.push({
      pods: perClass.reduce((sum, { nodes, room }) => sum + nodes * room!.pods, 0),
      limit: perClass[0].room!.limit,
    });
  }
  for (const topologyKey of apart.filter((key) => key !== LABEL.hostname)) {
    bounds.push({
      pods: domainCount(pod, topologyKey, classes),
      limit: { kind: 'anti-affinity', topologyKey },
    });
  }
  // With fewer domains than minDomains, the scheduler measures the skew from zero.
  for (const { topologyKey, maxSkew, minDomains = 1, selector } of pod.spread) {
    if (
      minDomains === 1 ||
      topologyKey === LABEL.hostname ||
      !selector?.length ||
      !selects(selector, pod.labels)
    ) {
      continue;
    }
    // Pools that the pod cannot enter may still count as domains.
    const everywhere = fitted.fits().flatMap((fit) => fit.classes.map(({ on }) => on));
    if (
      domainCount(
        { ...pod, nodeSelector: [], requiredTerms: undefined },
        topologyKey,
        everywhere,
      ) >= minDomains
    ) {
      continue;
    }
    bounds.push({
      pods: domainCount(pod, topologyKey, classes) * maxSkew,
      limit: { kind: 'spread', topologyKey },
    });
  }
  return minBy(
    bounds.filter(({ pods }) => Number.isFinite(pods)),
    ({ pods }) => pods,
  );
}

/** The one pool that a workload can run on, if it has no other. */
export function onlyPool({ possible, reachable }: FittedWorkload): Pool | undefined {
  return possible.length === 1 ? reachable[0]?.pool : undefined;
}

/**
 * What a pool at its largest offers beside its agents. A resource that is not listed has no known
 * limit.
 */
export function poolSupply(classes: readonly HostClass[]): Resources {
  if (!classes.every((on) => Number.isFinite(mostNodes(on)))) return NO_RESOURCES;
  const known = (name: string): boolean =>
    classes.every(({ hosts }) => !hosts[0].open || hosts[0].allocatable.has(name));
  return classes.reduce((sum, on) => {
    const free = [...freeOn(on)].filter(([name]) => known(name));
    return addResources(
      sum,
      new Map(free.map(([name, amount]) => [name, amount * BigInt(mostNodes(on))])),
    );
  }, NO_RESOURCES);
}

/** How many pods that each ask for this much of a resource a pool at its largest can hold. */
export function poolSlots(classes: readonly HostClass[], resource: string, each: Quantity): number {
  return classes.reduce(
    (sum, on) => sum + mostNodes(on) * Number((freeOn(on).get(resource) ?? 0n) / each),
    0,
  );
}

// Nodes that a pool has yet to add may be of any of its classes.
function mostNodes({ pool, hosts }: HostClass): number {
  if (pool.maxNodes === undefined) return Infinity;
  return hosts[0].open
    ? pool.maxNodes
    : hosts.length + Math.max(pool.maxNodes - pool.hosts.length, 0);
}

const freeOn = memoized(({ hosts, agents }: HostClass): Resources => {
  const used = (name: string): bigint =>
    name === 'pods' ? BigInt(agents.pods) * ONE : (agents.requests.get(name) ?? 0n);
  return new Map([...hosts[0].allocatable].map(([name, amount]) => [name, amount - used(name)]));
});

function roomOn(
  { pod, requests }: FittedWorkload,
  on: HostClass,
  apart: readonly string[],
): Capacity | undefined {
  if (apart.includes(LABEL.hostname)) {
    return { pods: 1, limit: { kind: 'anti-affinity', topologyKey: LABEL.hostname } };
  }
  if (pod.hostPorts.length > 0) {
    return { pods: 1, limit: { kind: 'host-port', port: pod.hostPorts[0].port } };
  }
  const rooms: Capacity[] = [];
  freeOn(on).forEach((free, resource) => {
    const each = resource === 'pods' ? ONE : requests.get(resource);
    if (each) rooms.push({ pods: Number(free / each), limit: { kind: 'resource', resource } });
  });
  return minBy(rooms, ({ pods }) => pods);
}

// A node without the label is in no domain, and so takes any number of pods.
function domainCount(pod: Pod, key: string, classes: readonly HostClass[]): number {
  const domains = new Set<string>();
  const byPool = new Map<Pool, Set<string>>();
  for (const { pool, hosts } of classes) {
    const canGrow = !hosts[0].open && (pool.maxNodes ?? Infinity) > pool.hosts.length;
    const offered = (hosts[0].open ?? pool.declared)?.requirements.find(
      (r) => r.key === key && r.operator === 'In',
    )?.values;
    if (canGrow && !offered) return Infinity;
    for (const host of hosts) {
      const values = offered && (host.open || canGrow) ? offered : [host.labels.get(key)];
      for (const value of values) {
        if (value === undefined) return Infinity;
        if (!mayBeIn(pod, host, key, value)) continue;
        domains.add(value);
        byPool.set(pool, (byPool.get(pool) ?? new Set()).add(value));
      }
    }
  }
  const byNodes = [...byPool].reduce(
    (sum, [pool, values]) =>
      sum + Math.min(values.size, Math.max(pool.maxNodes ?? Infinity, pool.hosts.length)),
    0,
  );
  return classes.length === 0 ? Infinity : Math.min(domains.size, byNodes);
}

// Only the pod's requirements on this key count here, since the others have been judged already.
function mayBeIn(pod: Pod, host: Host, key: string, value: string): boolean {
  const onKey = (requirement: { key: string }): boolean => requirement.key === key;
  const terms = pod.requiredTerms?.map((term) => ({
    matchExpressions: [
      { key, operator: 'Exists' as const },
      ...term.matchExpressions.filter(onKey),
    ],
    matchFields: [],
  }));
  return matchesNodeAffinity(
    { nodeSelector: pod.nodeSelector.filter(onKey), requiredTerms: terms },
    { ...host, labels: new Map([[key, value]]) },
  );
}
