/** What the next node of a pool will be like, going by those that it has. */
import { groupBy, minBy } from './collections';
import { Host, isControlPlane, isServerless } from './host';
import { Pool } from './pool';
import { ONE } from './quantity';
import { NO_RESOURCES, Resources, withDefaults } from './resources';
import { Labels } from './selector';
import { sameTaint, Taint, taintSlot } from './taint';
import { isTransientTaint, LABEL, looksLikeStartupTaint } from './well-known';

/** The name of a node that does not exist yet. No pod or volume can ask for it. */
const NEW_NODE = '(new)';

const GIBIBYTE = 2n ** 30n * ONE;

const NOTHING_DECLARED = { labels: new Map(), allocatable: NO_RESOURCES };

/** The taints that say what a host is for, and not what state it is in. */
export function lastingTaints(host: Host, startupTaints: readonly Taint[] = []): Taint[] {
  const startupSlots = startupTaints.map(taintSlot);
  const isStartup = (taint: Taint): boolean =>
    looksLikeStartupTaint(taint) || startupSlots.includes(taintSlot(taint));
  return host.taints.filter((taint) => !isTransientTaint(taint) && !isStartup(taint));
}

/** A node as it is when nothing is wrong with it, and nobody works on it. */
export function atRest(node: Host, { declared }: Pool): Host {
  return { ...node, unschedulable: false, taints: lastingTaints(node, declared?.startupTaints) };
}

/**
 * A check must not fail because a node is cordoned or starting at this moment. `where` and
 * `explain` tell of the moment.
 */
export function poolAtRest(pool: Pool): Pool {
  return { ...pool, hosts: pool.hosts.map((host) => (host.open ? host : atRest(host, pool))) };
}

/** Nothing says how real nodes that nobody declared are made, but someone could add more like them. */
export function withShapes(pool: Pool): Pool {
  const isPlain = (node: Host): boolean => !isControlPlane(node) && !isServerless(node);
  if (pool.declared || pool.guesses?.length || !pool.hosts.every(isPlain)) return pool;
  return { ...pool, shapes: shapesLike(pool.hosts, pool) };
}

/** A host like this one, with a name that no node has. */
export function unnamed(host: Host): Host {
  return {
    ...host,
    name: NEW_NODE,
    labels: new Map(host.labels).set(LABEL.hostname, NEW_NODE),
    open: host.open && { ...host.open, nodeNames: [NEW_NODE] },
  };
}

/**
 * The shapes of a pool that has nodes: one for each machine among them, in each of its
 * zones. The nodes know the size and the cloud's labels better than the declaration does. What was
 * done by hand to only some of them does not carry over.
 */
export function shapesLike(nodes: readonly Host[], pool: Pool): Host[] {
  const declared = pool.shapes[0] ?? NOTHING_DECLARED;
  const taints = taintsOfNewNodes(nodes, pool);
  const zones = pool.declared?.requirements.find(
    ({ key, operator }) => key === LABEL.zone && operator === 'In',
  )?.values;

  return [...groupBy(nodes, machineKey).values()].flatMap((alike) => {
    const labels = new Map([...declared.labels, ...sharedLabels(alike)]);
    const allocatable = sizeOf(alike, declared);
    // A node lists no driver until that has started.
    const { attachLimits } = minBy(alike, (node) => -(node.attachLimits?.size ?? 0))!;
    const { deviceSupplies, declaredFeatures } = alike[0];
    const like = { labels, taints, allocatable, attachLimits, deviceSupplies, declaredFeatures };
    const shape = unnamed({ ...like, name: NEW_NODE, unschedulable: false });
    return zones?.map((zone) => inZone(shape, zone)) ?? [shape];
  });
}

function taintsOfNewNodes(nodes: readonly Host[], { declared }: Pool): Taint[] {
  const own = declared?.taints ?? [];
  const isOnAll = (taint: Taint): boolean =>
    nodes.every(({ taints }) => taints.some((other) => sameTaint(taint, other)));
  const isDeclared = (taint: Taint): boolean =>
    own.some((other) => taintSlot(other) === taintSlot(taint));
  const shared = lastingTaints(nodes[0], declared?.startupTaints).filter(isOnAll);
  return [...own, ...shared.filter((taint) => !isDeclared(taint))];
}

// Nodes of one machine type differ by a few kilobytes of memory.
function machineKey({ labels, allocatable }: Host): string {
  const memory = (allocatable.get('memory') ?? 0n) / GIBIBYTE;
  const kind = [LABEL.instanceType, LABEL.zone, LABEL.arch, LABEL.os].map((key) => labels.get(key));
  return [...kind, allocatable.get('cpu'), memory].join();
}

export function sharedLabels([first, ...others]: readonly Host[]): Labels {
  const isShared = ([key, value]: [string, string]): boolean =>
    others.every(({ labels }) => labels.get(key) === value);
  return new Map([...first.labels].filter(isShared));
}

// A node reports no device until its plugin has started, so the others and the declaration fill in.
function sizeOf(nodes: readonly Host[], declared: Pick<Host, 'allocatable'>): Resources {
  const largest = minBy(nodes, ({ allocatable }) => -Number(allocatable.get('memory') ?? 0n))!;
  const reported = ({ allocatable }: Pick<Host, 'allocatable'>): Resources =>
    new Map([...allocatable].filter(([, amount]) => amount > 0n));
  return [largest, ...nodes, declared].map(reported).reduce(withDefaults);
}

// Storage drivers repeat the zone in labels of their own.
function inZone(shape: Host, zone: string): Host {
  const labels = new Map(shape.labels);
  const old = labels.get(LABEL.zone);
  for (const [key, value] of labels) {
    if (value === old && key.endsWith('/zone')) labels.set(key, zone);
  }
  return { ...shape, labels: labels.set(LABEL.zone, zone) };
}
