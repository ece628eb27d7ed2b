/** The volumes in a load. Unlike a request, one that several pods mount counts once on a node. */
import { getOrCreate, unique } from '../model/collections';
import { Host } from '../model/host';
import { Inventory } from '../model/inventory';
import { Pod } from '../model/pod';
import { Disk } from '../model/storage';

/** The volumes of one CSI driver. */
export interface DriverVolumes {
  /** Those that other pods can mount too, each once. */
  readonly handles: readonly string[];
  /** How many more are yet to be made, each for one pod alone. */
  readonly unnamed: number;
  /** A node that lacks the driver refuses the pod. */
  readonly needsDriver?: boolean;
}

/** By driver. */
export type Attachments = ReadonlyMap<string, DriverVolumes>;

const NO_VOLUMES: DriverVolumes = { handles: [], unnamed: 0 };

/** Those of a pod's volumes that some node could refuse. Undefined when there is none. */
export function attachmentsOf(pod: Pod, inventory: Inventory): Attachments | undefined {
  const { drivers } = inventory;
  if (drivers.limitsByNode.size === 0) return undefined;
  const found = new Map<string, { handles: string[]; unnamed: number; needsDriver: boolean }>();
  const volumesOf = (driver: string): { handles: string[]; unnamed: number } =>
    getOrCreate(found, driver, () => ({
      handles: [],
      unnamed: 0,
      needsDriver: drivers.required.has(driver),
    }));

  const claimed = pod.volumeClaims.flatMap(
    (name) => diskOfClaim(`${pod.namespace}/${name}`, inventory) ?? [],
  );
  for (const { driver, handle } of [...claimed, ...(pod.inlineDisks ?? [])]) {
    if (!drivers.restricts(driver)) continue;
    const { handles } = volumesOf(driver);
    if (!handles.includes(handle)) handles.push(handle);
  }
  for (const name of pod.claimTemplates) {
    const driver = drivers.byClass.get(pod.claimClasses?.get(name) ?? drivers.defaultClass ?? '');
    if (driver && drivers.restricts(driver)) volumesOf(driver).unnamed++;
  }
  return found.size > 0 ? found : undefined;
}

/** A claim with no volume yet counts as one of its class's provisioner. */
export function diskOfClaim(id: string, { claims, volumes, drivers }: Inventory): Disk | undefined {
  const claim = claims.get(id);
  if (!claim) return undefined;
  const volume = volumes.get(claim.volumeName ?? '');
  if (volume) return volume.disk;
  const driver = drivers.byClass.get(claim.storageClassName ?? '');
  return driver ? { driver, handle: `claim ${id}` } : undefined;
}

/** What is attached once so many more pods have come. */
export function withAttachments(
  attached: Attachments | undefined,
  added: Attachments | undefined,
  pods: number,
): Attachments | undefined {
  if (!added || pods === 0) return attached;
  const sum = new Map(attached);
  for (const [driver, { handles, unnamed, needsDriver }] of added) {
    const before = sum.get(driver) ?? NO_VOLUMES;
    sum.set(driver, {
      handles: unique([...before.handles, ...handles]),
      unnamed: before.unnamed + unnamed * pods,
      needsDriver,
    });
  }
  return sum;
}

export function volumeCount({ handles, unnamed }: DriverVolumes = NO_VOLUMES): number {
  return handles.length + unnamed;
}

/** How many of a pod's volumes are not among those attached. */
export function newVolumeCount(wanted: DriverVolumes, attached = NO_VOLUMES): number {
  const absent = wanted.handles.filter((handle) => !attached.handles.includes(handle));
  return absent.length + wanted.unnamed;
}

/** How many more volumes of a driver a host can attach. */
export function freeSlots(host: Host, driver: string, attached?: DriverVolumes): number {
  const limit = host.attachLimits?.get(driver) ?? Infinity;
  return Math.max(limit - volumeCount(attached), 0);
}

/** A pool's next node is taken to get the driver, unless it copies a node that lacks it. */
export function lacksDriver(host: Host, driver: string, { needsDriver }: DriverVolumes): boolean {
  if (!needsDriver) return false;
  return host.attachLimits ? !host.attachLimits.has(driver) : !host.open;
}

/** How many pods that each want these volumes a host takes. */
export function podsWithVolumes(
  host: Host,
  driver: string,
  wanted: DriverVolumes,
  attached?: DriverVolumes,
): number {
  const left = freeSlots(host, driver, attached) - newVolumeCount(wanted, attached);
  if (left < 0 || lacksDriver(host, driver, wanted)) return 0;
  return wanted.unnamed === 0 ? Infinity : 1 + Math.floor(left / wanted.unnamed);
}
