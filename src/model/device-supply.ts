/**
 * Counts the devices of DRA as resources of their nodes, so that room is counted in one way whether
 * a device plugin or a ResourceSlice offers them. A count is the most that a pod could get: a no
 * is certain, and the supply says why a yes is not.
 */
import { isFinished } from './cluster-pod';
import { compareText, groupBy, maxOf, sumBy, unique } from './collections';
import {
  classNamedBy,
  classResource,
  Device,
  DeviceClass,
  DeviceSlice,
  DeviceSupply,
  maySelectDevice,
  surelySelectsDevice,
} from './devices';
import { kubeletMinor, Node } from './host';
import { Inventory } from './inventory';
import { Pod } from './pod';
import { ONE } from './quantity';
import { isExtendedResource } from './resources';

/** From this version on, DRA serves extended resources unless its gate is turned off. */
export const DRA_SERVES_RESOURCES_FROM = 36;

/** Before this version, a node that lists a resource with an amount of 0 is not served. */
const ZERO_IS_SERVED_FROM = 35;

type Supply = DeviceSupply & { readonly count?: number };
type SupplyOn = (node: Node) => Supply;

/** Call it once every object has been added. */
export function supplyDevices(inventory: Inventory): void {
  const supplies = suppliesByResource(inventory);
  if (supplies.size === 0) return;
  for (const node of inventory.nodes.values()) {
    if (!node.deviceSupplies) inventory.nodes.set(node.name, withSupplies(node, supplies));
  }
}

/** The class that serves each resource. Of two that name one, the scheduler takes the newer. */
export function classesByResource({ deviceClasses }: Inventory): Map<string, DeviceClass> {
  // A manifest has no time yet, and will be the newest.
  const timeOf = ({ createdAt }: DeviceClass): string => createdAt ?? '~';
  const oldestFirst = [...deviceClasses.values()].sort(
    (a, b) => compareText(timeOf(a), timeOf(b)) || compareText(b.name, a.name),
  );
  const classes = new Map<string, DeviceClass>();
  for (const each of oldestFirst) {
    classes.set(classResource(each.name), each);
    if (each.resource) classes.set(each.resource, each);
  }
  return classes;
}

/** The resources that these pods ask for, and that a DeviceClass could serve. */
export function servableResources(pods: readonly Pod[]): string[] {
  const containers = unique(pods.map((pod) => pod.containers)).flat();
  const names = unique(containers.flatMap(({ limits }) => [...limits.keys()]));
  return names.filter((name) => isExtendedResource(name) || classNamedBy(name) !== undefined);
}

export function isOfferedByNone(resource: string, { nodes }: Inventory): boolean {
  return ![...nodes.values()].some(({ allocatable }) => allocatable.get(resource));
}

function suppliesByResource(inventory: Inventory): Map<string, SupplyOn> {
  const supplies = new Map<string, SupplyOn>();
  for (const resource of mayHaveUnseenClass(inventory)) {
    supplies.set(resource, () => unseen('DeviceClasses'));
  }
  if (inventory.deviceClasses.size === 0) return supplies;

  const stock = inventory.completeKinds.has('ResourceSlice') && new DeviceStock(inventory);
  for (const [resource, deviceClass] of classesByResource(inventory)) {
    supplies.set(resource, (node) =>
      stock ? stock.supplyOn(node, resource, deviceClass) : unseen('ResourceSlices'),
    );
  }
  return supplies;
}

/** Where some node lists a resource, a device plugin is taken to be what serves it. */
function mayHaveUnseenClass(inventory: Inventory): string[] {
  const { nodes, workloads, pods, completeKinds } = inventory;
  if (completeKinds.has('DeviceClass')) return [];
  const isNewEnough = (node: Node): boolean => kubeletMinor(node) >= DRA_SERVES_RESOURCES_FROM;
  if (![...nodes.values()].some(isNewEnough)) return [];
  const asked = servableResources([...workloads, ...pods.values()].map(({ pod }) => pod));
  return asked.filter((resource) => isOfferedByNone(resource, inventory));
}

function unseen(kinds: string): Supply {
  return { isUncounted: true, doubt: `the ${kinds} were not seen` };
}

function withSupplies(node: Node, supplies: ReadonlyMap<string, SupplyOn>): Node {
  const allocatable = new Map(node.allocatable);
  const deviceSupplies = new Map<string, DeviceSupply>();
  for (const [resource, supplyOn] of supplies) {
    if (isLeftToPlugin(resource, node)) continue;
    const { count = 0, ...supply } = supplyOn(node);
    deviceSupplies.set(resource, supply);
    if (count > 0) allocatable.set(resource, BigInt(count) * ONE);
    else allocatable.delete(resource);
  }
  return { ...node, allocatable, deviceSupplies };
}

function isLeftToPlugin(resource: string, node: Node): boolean {
  const amount = node.allocatable.get(resource);
  if (amount === undefined) return false;
  return amount > 0n || kubeletMinor(node) < ZERO_IS_SERVED_FROM;
}

/** The devices that drivers have published, and who holds them. */
class DeviceStock {
  /** Those that several nodes can reach are under `undefined`. */
  private readonly byNode: ReadonlyMap<string | undefined, Device[]>;
  private readonly ofUnfinishedPools = new Set<Device>();
  private readonly held: ReadonlySet<string>;
  private readonly podsByNode: ReadonlyMap<string | undefined, { readonly pod: Pod }[]>;

  constructor(private readonly inventory: Inventory) {
    const { deviceSlices, deviceClaims, pods } = inventory;
    const pools = [...groupBy(deviceSlices.values(), ({ pool }) => pool).values()].map(latest);
    this.byNode = groupBy(pools.flatMap(devicesIn), ({ node }) => node);
    const unfinished = pools.filter((slices) => slices.length !== slices[0].sliceCount);
    for (const device of unfinished.flatMap(devicesIn)) this.ofUnfinishedPools.add(device);
    this.held = new Set([...deviceClaims.values()].flatMap(({ held }) => held));
    const active = [...pods.values()].filter((pod) => !isFinished(pod));
    this.podsByNode = groupBy(active, ({ node }) => node);
  }

  public supplyOn(node: Node, resource: string, deviceClass: DeviceClass): Supply {
    const inReach = [node.name, undefined].flatMap((key) => this.byNode.get(key) ?? []);
    const devices = inReach.filter((device) => maySelectDevice(deviceClass.selector, device));
    if (devices.length === 0) return {};
    if (devices.some((device) => device.isShared || device.node === undefined)) {
      return { isUncounted: true, doubt: 'its devices are shared, and are not counted' };
    }
    const doubt =
      gateDoubt(node, resource, deviceClass) ??
      this.deviceDoubt(devices, deviceClass) ??
      this.holderDoubt(devices, node, resource);
    return { count: devices.length, doubt };
  }

  private deviceDoubt(devices: Device[], { name, selector }: DeviceClass): string | undefined {
    if (!devices.every((device) => surelySelectsDevice(selector, device))) {
      return `the DeviceClass ${name} selects devices with CEL, which is not evaluated`;
    }
    if (devices.some(({ isConditional }) => isConditional)) {
      return 'some of its devices are tainted, or overlap';
    }
    const isUnfinished = devices.some((device) => this.ofUnfinishedPools.has(device));
    return isUnfinished ? 'its driver has not published all of its ResourceSlices' : undefined;
  }

  /** A node's load counts what pods ask for by this name, and not what they hold in other ways. */
  private holderDoubt(devices: Device[], node: Node, resource: string): string | undefined {
    if (!this.inventory.completeKinds.has('ResourceClaim')) {
      return 'the ResourceClaims that may hold its devices were not seen';
    }
    const containers = (this.podsByNode.get(node.name) ?? []).flatMap(({ pod }) => pod.containers);
    const running = containers.filter(({ role }) => role !== 'init');
    const counted = sumBy(running, ({ limits }) => Number((limits.get(resource) ?? 0n) / ONE));
    const held = devices.filter(({ id }) => this.held.has(id)).length;
    return held > counted ? 'resource claims hold some of its devices' : undefined;
  }
}

function gateDoubt(node: Node, resource: string, deviceClass: DeviceClass): string | undefined {
  // With the gate off, the API server would have dropped the name.
  const isProved = deviceClass.resource === resource && deviceClass.createdAt !== undefined;
  if (isProved || kubeletMinor(node) >= DRA_SERVES_RESOURCES_FROM) return undefined;
  return 'that needs the feature gate DRAExtendedResource before Kubernetes 1.36';
}

function latest(slices: readonly DeviceSlice[]): DeviceSlice[] {
  const newest = maxOf(slices, ({ generation }) => generation);
  return slices.filter(({ generation }) => generation === newest);
}

function devicesIn(slices: readonly DeviceSlice[]): Device[] {
  return slices.flatMap(({ devices }) => devices);
}
