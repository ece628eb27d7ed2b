// What each platform keeps from pods. A range spans the rules of its versions and node images,
// since a pool does not say which it has. The reservations are the platforms' own. The shares in
// `leastMemory` allow for hypervisors and kernels, and are fitted to measured machines. With no pod
// limit, each bound takes the one that widens the range.

import { Cloud, MachineType, MIB_PER_GIB } from './machine-type';
import { NodeSettings, Range } from './node-settings';
import { PlatformName } from './platform';
import { KUBELET_DEFAULT_PODS } from '../model/well-known';

export interface Machine {
  readonly type: MachineType;
  readonly platform: PlatformName;
  readonly settings: NodeSettings;
  /** The vCPUs that the kubelet sees. */
  readonly cpu: number;
  /** The pod limit, where it is certain. */
  readonly maxPods?: number;
}

export interface SizeRules {
  /** The smallest disk that a pool gets without asking. */
  readonly usualDiskGiB: number;
  /** The least memory, in MiB, that the hypervisor and the kernel leave of what is advertised. */
  leastMemory(machine: Machine): number;
  /** In millicores. */
  reservedCpu(machine: Machine): Range;
  /** In MiB. */
  reservedMemory(machine: Machine): Range;
  /** The pods that a node takes at least, unless its pool lowers the limit. */
  usualPods(machine: Machine): number;
  /** The least that a file system leaves of a disk. */
  leastFileSystemGiB(diskGiB: number): number;
  reservedDiskGiB(diskGiB: number): number;
}

/** Each step has its upper end, and the share that is reserved of what lies within it. */
type Steps = readonly (readonly [upTo: number, share: number])[];

const CPU_STEPS: Steps = [
  [1, 60],
  [2, 10],
  [4, 5],
  [Infinity, 2.5],
];
const AKS_CPU_STEPS: Steps = [
  [1, 60],
  [2, 40],
  [4, 20],
  [Infinity, 10],
];
const MEMORY_STEPS: Steps = [
  [4, 0.25],
  [8, 0.2],
  [16, 0.1],
  [128, 0.06],
  [Infinity, 0.02],
];

const EKS: SizeRules = {
  leastMemory: ({ type }) => 0.915 * type.memoryMiB - 100,
  reservedCpu: ({ cpu }) => exactly(stepped(CPU_STEPS, cpu)),
  reservedMemory({ type, platform, settings, maxPods }) {
    // Amazon Linux reserves for the pods that its interfaces allow, Bottlerocket for its limit.
    const byAddresses = addressLimitedPods(type);
    const isRaised = settings.os === 'bottlerocket' && platform !== 'eks-karpenter';
    const mostPods = Math.max(byAddresses ?? 737, maxPods ?? (isRaised ? KUBELET_DEFAULT_PODS : 0));
    const leastPods = Math.min(byAddresses ?? 0, maxPods ?? 0);
    return [perPodMemory(leastPods), perPodMemory(mostPods)];
  },
  usualPods({ type, platform, settings, cpu }) {
    // A Windows node uses one interface. Two interfaces of two addresses are the least of any type.
    if (settings.os === 'windows') return (type.network?.addressesPerInterface ?? 2) - 1;
    const byAddresses = addressLimitedPods(type) ?? 4;
    if (platform === 'eks-karpenter') return byAddresses;
    return Math.min(byAddresses, platform === 'eks' && cpu >= 30 ? 250 : KUBELET_DEFAULT_PODS);
  },
  usualDiskGiB: 20,
  leastFileSystemGiB: (diskGiB) => 0.97 * diskGiB,
  reservedDiskGiB: () => 1,
};

const GKE: SizeRules = {
  leastMemory: ({ type }) => 0.97 * type.memoryMiB - 100,
  reservedCpu({ type, cpu }) {
    if (/^e2-(custom-)?(micro|small|medium)/.test(type.name)) return exactly(1060);
    // Some series reserve by their cores, and pools made since 1.37 at most one CPU.
    const byCores = stepped(CPU_STEPS, Math.ceil(type.cpu / 2));
    return [Math.min(1000, byCores), stepped(CPU_STEPS, cpu)];
  },
  reservedMemory({ type, maxPods = 0 }) {
    const bySize = steppedMemory(type);
    // Image streaming takes 4% more.
    return [Math.min(bySize, 15 * maxPods + 500), Math.max(255, 1.04 * bySize)];
  },
  usualPods: ({ settings }) => (settings.maxPods === 'default' ? KUBELET_DEFAULT_PODS : 32),
  usualDiskGiB: 100,
  // The node image has partitions of its own.
  leastFileSystemGiB: (diskGiB) => 0.98 * diskGiB - 4.5,
  reservedDiskGiB: (diskGiB) => Math.min(0.5 * diskGiB, 0.35 * diskGiB + 6, 100),
};

const AKS: SizeRules = {
  leastMemory({ type: { memoryMiB }, platform }) {
    const measured = 0.96 * memoryMiB - 150;
    // Karpenter launches by its own estimate, from whole GiB.
    const estimate = 0.925 * Math.floor(memoryMiB / MIB_PER_GIB) * MIB_PER_GIB;
    return platform === 'aks-karpenter' ? Math.min(measured, estimate) : measured;
  },
  reservedCpu({ cpu }) {
    const documented = stepped(AKS_CPU_STEPS, cpu);
    // Large nodes reserve more than the docs say.
    return [documented, cpu > 64 ? 15 * cpu : documented];
  },
  reservedMemory({ type, maxPods }) {
    const since129 = (pods: number): number => Math.min(20 * pods + 50, type.memoryMiB / 4);
    // The older rule, which Karpenter keeps, also evicts 650 MiB sooner.
    const before129 = steppedMemory(type) + 650;
    const least = Math.min(since129(maxPods ?? 10), before129);
    return [least, Math.max(since129(maxPods ?? 250), before129)];
  },
  usualPods: () => 30,
  // An ephemeral OS disk is as large as the machine's temporary storage allows.
  usualDiskGiB: 30,
  leastFileSystemGiB: (diskGiB) => 0.95 * diskGiB,
  reservedDiskGiB: () => 0,
};

const ACK: SizeRules = {
  leastMemory: ({ type }) => 0.9 * type.memoryMiB - 700,
  reservedCpu: ({ cpu }) => [stepped(CPU_STEPS, cpu), stepped(CPU_STEPS, cpu) + 20],
  reservedMemory({ type, maxPods = 256 }) {
    const since128 = Math.min(perPodMemory(maxPods), type.memoryMiB / 4);
    // ACK evicts 200 MiB sooner than the kubelet would.
    return [Math.min(255, since128), Math.max(steppedMemory(type), since128) + 200];
  },
  usualPods({ type: { network, cpu } }) {
    // Terway keeps one interface for the node. These two are the least of the built-in types.
    if (!network) return cpu > 2 ? 23 : 9;
    return Math.min(64, (network.interfaces - 1) * network.addressesPerInterface + 3);
  },
  usualDiskGiB: 20,
  leastFileSystemGiB: (diskGiB) => 0.95 * diskGiB,
  reservedDiskGiB: () => 0,
};

/** The rules of each cloud's managed platforms. */
export const SIZE_RULES: Readonly<Record<Cloud, SizeRules>> = {
  aws: EKS,
  google: GKE,
  azure: AKS,
  alibaba: ACK,
};

/** The pods that get an address from AWS's network plugin, and its two that need none. */
export function addressLimitedPods({ network }: MachineType): number | undefined {
  return network && network.interfaces * (network.addressesPerInterface - 1) + 2;
}

export function perPodMemory(pods: number): number {
  return 255 + 11 * pods;
}

function steppedMemory({ memoryMiB }: MachineType): number {
  return stepped(MEMORY_STEPS, memoryMiB / MIB_PER_GIB) * MIB_PER_GIB;
}

function stepped(steps: Steps, amount: number): number {
  let total = 0;
  let from = 0;
  for (const [upTo, share] of steps) {
    total += Math.max(0, Math.min(amount, upTo) - from) * share;
    from = upTo;
  }
  return total;
}

function exactly(amount: number): Range {
  return [amount, amount];
}
