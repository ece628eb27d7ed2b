// A node's allocatable is its capacity, less the kubelet's reservations and eviction threshold.
// Each of those is known only as a range. The least capacity less the most that is withheld is a
// lower bound, and the most capacity less the least that is withheld is an upper bound.

import { deviceCounts } from './devices';
import { MachineType, MIB_PER_GIB } from './machine-type';
import { NodeSettings, Range } from './node-settings';
import { PlatformName } from './platform';
import { addressLimitedPods, Machine, perPodMemory, SIZE_RULES, SizeRules } from './platform-sizes';
import { ONE, parseQuantity, Quantity } from '../model/quantity';
import { isGpuResource, Resources } from '../model/resources';
import { KUBELET_DEFAULT_PODS } from '../model/well-known';

export interface NodeSize {
  /** The CPU, memory and devices that the machine is sold with. */
  readonly advertised: Resources;
  /** A node offers at least this. Of a resource that is absent it may offer none. */
  readonly lower: Resources;
  /** A node offers at most this. Of a resource that is absent it may offer any amount. */
  readonly upper: Resources;
}

const MILLI: Quantity = 1n;
const MIB: Quantity = 1024n * 1024n * ONE;
const MIB_PER_GB = 1e9 / 2 ** 20;

/** The hypervisor and the kernel take at least 0.5% of the advertised memory. */
const MOST_MEMORY_SHARE = 0.995;
const KARPENTER_MEMORY_SHARE = 0.925;
const EVICTION_MIB = 100;
const EVICTION_DISK_SHARE = 0.1;
/** Windows itself takes more than Linux, by an amount that we only allow for. */
const WINDOWS_ALLOWANCE = { cpu: 500, memory: 2048 };

/** What a node of this type offers to pods, DaemonSets among them. */
export function nodeSize(
  type: MachineType,
  platform: PlatformName,
  settings: NodeSettings = {},
): NodeSize {
  const cpu = settings.threadsPerCore === 1 ? Math.ceil(type.cpu / 2) : type.cpu;
  const maxPods = certainPods(type, platform, settings, cpu);
  const machine: Machine = { type, platform, settings, cpu, maxPods };

  const advertised = new Map<string, Quantity>();
  const lower = new Map<string, Quantity>();
  const upper = new Map<string, Quantity>();
  const add = (resource: string, [least, most]: Range, unit: Quantity): void => {
    lower.set(resource, BigInt(Math.max(0, Math.floor(least))) * unit);
    if (most < Infinity) upper.set(resource, BigInt(Math.max(0, Math.ceil(most))) * unit);
  };
  advertised.set('cpu', BigInt(cpu) * ONE).set('memory', BigInt(type.memoryMiB) * MIB);
  add('cpu', milliCpu(machine), MILLI);
  add('memory', memoryMiB(machine), MIB);
  add('pods', pods(machine), ONE);
  add('ephemeral-storage', storageMiB(machine), MIB);
  for (const [resource, range] of deviceCounts(type, platform, settings)) {
    add(resource, range, ONE);
    if (range[0] > 0) advertised.set(resource, lower.get(resource)!);
  }
  return { advertised, lower, upper };
}

/** Whether an empty node of this size has so much of a resource. */
export function offers(
  size: NodeSize,
  resource: string,
  amount: Quantity,
): 'yes' | 'no' | 'unknown' {
  if (amount <= (size.lower.get(resource) ?? 0n)) return 'yes';
  const most = size.upper.get(resource);
  if (most !== undefined) return amount > most ? 'no' : 'unknown';
  // A partition or a time slice, such as nvidia.com/mig-1g.5gb, needs a GPU of that maker.
  const wholeGpu = `${resource.split('/')[0]}/gpu`;
  return isGpuResource(resource) && size.upper.get(wholeGpu) === 0n ? 'no' : 'unknown';
}

/**
 * The memory that Karpenter expects of an EKS node with the usual reservations. Real nodes offer up
 * to a twentieth more. Undefined on any other platform, or with other reservations.
 */
export function expectedMemory(
  type: MachineType,
  platform: PlatformName,
  { os = 'linux', maxPods, podsPerCore, kubeReserved }: NodeSettings,
): Quantity | undefined {
  const slots = addressLimitedPods(type);
  const isTuned = typeof maxPods === 'number' || podsPerCore || kubeReserved?.has('memory');
  const isAmazonLinux = (platform === 'eks' || platform === 'eks-karpenter') && os === 'linux';
  if (!isAmazonLinux || isTuned || slots === undefined) return undefined;
  const usable = KARPENTER_MEMORY_SHARE * type.memoryMiB - perPodMemory(slots) - EVICTION_MIB;
  return BigInt(Math.max(Math.floor(usable), 0)) * MIB;
}

function milliCpu(machine: Machine): Range {
  const [least, most] = reserved(machine, 'cpu', MILLI, rulesOf(machine).reservedCpu(machine));
  return [1000 * machine.cpu - most, 1000 * machine.cpu - least];
}

function memoryMiB(machine: Machine): Range {
  const rules = rulesOf(machine);
  const { type, settings } = machine;
  const [least, most] = reserved(machine, 'memory', MIB, rules.reservedMemory(machine));
  const usable = (capacity: number): number =>
    capacity - (threshold(settings, 'memory.available', capacity) ?? EVICTION_MIB);
  const mostShare = settings.os === 'windows' ? 1 : MOST_MEMORY_SHARE;
  const leastCapacity = rules.leastMemory(machine);
  return [usable(leastCapacity) - most, usable(mostShare * type.memoryMiB) - least];
}

function pods(machine: Machine): Range {
  const { maxPods, settings, cpu } = machine;
  if (maxPods !== undefined) return [maxPods, maxPods];
  const most = settings.podsPerCore ? settings.podsPerCore * cpu : Infinity;
  return [Math.min(rulesOf(machine).usualPods(machine), most), most];
}

function certainPods(
  type: MachineType,
  platform: PlatformName,
  { maxPods, podsPerCore, os }: NodeSettings,
  cpu: number,
): number | undefined {
  let limit = maxPods === 'default' ? undefined : maxPods;
  // Elsewhere the default depends on the cluster's network, which a pool does not show.
  if (maxPods === 'default' && platform === 'eks-karpenter') {
    limit = os === 'windows' ? KUBELET_DEFAULT_PODS : addressLimitedPods(type);
  }
  return limit !== undefined && podsPerCore ? Math.min(limit, podsPerCore * cpu) : limit;
}

function storageMiB(machine: Machine): Range {
  const rules = rulesOf(machine);
  const [leastDisk, mostDisk] = diskGiB(machine);
  const usable = (fileSystemGiB: number, disk: number, bound: 0 | 1): number => {
    const capacity = fileSystemGiB * MIB_PER_GIB;
    const usual = rules.reservedDiskGiB(disk) * MIB_PER_GIB;
    const withheld = reserved(machine, 'ephemeral-storage', MIB, [usual, usual])[bound];
    const evictsAt = threshold(machine.settings, 'nodefs.available', capacity);
    return capacity - withheld - (evictsAt ?? EVICTION_DISK_SHARE * capacity);
  };
  const least = usable(rules.leastFileSystemGiB(leastDisk), leastDisk, 1);
  return [least, mostDisk < Infinity ? usable(mostDisk, mostDisk, 0) : Infinity];
}

function diskGiB(machine: Machine): Range {
  const { type, platform, settings } = machine;
  const least = settings.diskGiB ?? rulesOf(machine).usualDiskGiB;
  const most = settings.diskGiB ?? Infinity;
  const local = type.localDiskGB && (type.localDiskGB * MIB_PER_GB) / MIB_PER_GIB;
  if (settings.usesLocalDisks && local !== 0) return local ? [local, local] : [least, Infinity];
  // These two platforms move ephemeral storage to a machine's local disks by themselves.
  if (platform === 'eks-auto-mode') return [least, Math.max(most, local ?? Infinity)];
  const hasLocalSsd = platform === 'gke' && /lssd|^(a2-ultra|a[3-9])/.test(type.name);
  return [least, hasLocalSsd ? Infinity : most];
}

/** What the kubelet reserves for Kubernetes and for the system, in so many of `unit`. */
function reserved(machine: Machine, resource: string, unit: Quantity, usual: Range): Range {
  const { kubeReserved, systemReserved, os } = machine.settings;
  const inUnits = (amount: Quantity): number => Number(amount) / Number(unit);
  const system = inUnits(systemReserved?.get(resource) ?? 0n);
  const given = kubeReserved?.get(resource);
  if (given !== undefined) return [system + inUnits(given), system + inUnits(given)];

  // A bare kubelet reserves nothing. We take it to reserve no more than its cloud's platform would.
  const isDocumented = machine.platform !== 'self-managed' && os !== 'windows';
  const allowances: Record<string, number> = os === 'windows' ? WINDOWS_ALLOWANCE : {};
  return [system + (isDocumented ? usual[0] : 0), system + usual[1] + (allowances[resource] ?? 0)];
}

/** A hard eviction threshold that the pool sets, in MiB. */
function threshold(
  settings: NodeSettings,
  signal: string,
  capacityMiB: number,
): number | undefined {
  const text = settings.evictionHard?.[signal];
  const percent = Number(/^([\d.]+)%$/.exec(text ?? '')?.[1]);
  // 100% turns the threshold off.
  if (percent <= 100) return ((percent % 100) / 100) * capacityMiB;
  const amount = parseQuantity(text);
  return amount === undefined ? undefined : Number(amount) / Number(MIB);
}

function rulesOf({ type }: Machine): SizeRules {
  return SIZE_RULES[type.cloud];
}
