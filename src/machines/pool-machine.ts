// One machine type as a node of one pool: its labels, its size, and its cost against the limits.

import { karpenterResources } from './devices';
import { labelRules, LabelValue, UNKNOWN } from './label-rules';
import { MachineType } from './machine-type';
import { NodeSettings } from './node-settings';
import { NodeSize, nodeSize, offers } from './node-size';
import { PlatformName } from './platform';
import { NodeOverlay } from '../model/karpenter';
import { Bound, Machine } from '../model/machine';
import { larger, ONE, Quantity, smaller } from '../model/quantity';
import { isExtendedResource, isHugePages, Resources } from '../model/resources';
import { Requirement, satisfies } from '../model/selector';
import { KUBELET_DEFAULT_PODS, NVIDIA_GPU } from '../model/well-known';

/** All that decides the size of a pool's nodes, beside their type. This is plain data. */
export interface Sizing {
  readonly platform: PlatformName;
  readonly settings: NodeSettings;
  /** The lightest first. A requirement that the type does not decide may or may not hold. */
  readonly overlays: readonly NodeOverlay[];
  /** No overlay exists but these. */
  readonly hasAllOverlays: boolean;
  /** What the pool's real nodes offer, by their type. */
  readonly seen: ReadonlyMap<string, Readonly<Record<Bound, Resources>>>;
  /** A device that we do not know of may be there. */
  readonly anyResource: boolean;
  /** The most NVIDIA GPUs that a node may come to offer as time slices. 0 if it shares none. */
  readonly mostGpuShares?: number;
}

export interface PoolMachine extends Machine {
  /** @param key one that the type decides, and no alias */
  label(key: string): LabelValue;
}

/** The least share of the advertised memory that a node reports as its capacity, in hundredths. */
const LEAST_MEMORY_PERCENT = 90n;
/** A node's disk is at most so much of what it offers, in hundredths. */
const MOST_DISK_PERCENT = 125n;

export class KnownMachine implements PoolMachine {
  public readonly name: string;
  public readonly family: string;
  public readonly cloud: string;
  public readonly hasGpu: boolean;
  private knownSize?: NodeSize;

  constructor(
    private readonly type: MachineType,
    private readonly sizing: Sizing,
  ) {
    this.name = type.name;
    this.family = type.family;
    this.cloud = type.cloud;
    this.hasGpu = type.gpu !== undefined;
  }

  public label(key: string): LabelValue {
    return labelRules(this.sizing.platform).get(key)!(this.type);
  }

  public advertised(resource: string): Quantity | undefined {
    return this.size.advertised.get(resource);
  }

  public offers(resource: string, bound: Bound): Quantity | undefined {
    const { size } = this;
    const amount = size[bound].get(resource);
    const { mostGpuShares } = this.sizing;
    if (amount && mostGpuShares && resource === NVIDIA_GPU && bound === 'upper') {
      return larger(amount, BigInt(mostGpuShares) * ONE);
    }
    if (amount !== undefined) return amount;
    return bound === 'upper' && this.mayHave(resource) ? undefined : 0n;
  }

  public cost(resource: string, bound: Bound): Quantity {
    const { advertised, lower, upper } = this.size;
    const least = advertised.get(resource) ?? lower.get(resource) ?? 0n;
    if (bound === 'upper') {
      return resource === 'memory' ? (least * LEAST_MEMORY_PERCENT) / 100n : least;
    }
    const most = advertised.get(resource) ?? upper.get(resource) ?? least;
    return resource === 'ephemeral-storage' ? (most * MOST_DISK_PERCENT) / 100n : most;
  }

  private get size(): NodeSize {
    this.knownSize ??= this.measure();
    return this.knownSize;
  }

  private mayHave(resource: string): boolean {
    const { platform, overlays, hasAllOverlays, anyResource } = this.sizing;
    if (this.size.lower.has(resource) || karpenterResources(platform).includes(resource)) {
      return true;
    }
    if (hasAllOverlays && overlays.some(({ capacity }) => capacity.has(resource))) return false;
    if (!isExtendedResource(resource)) return true;
    return anyResource && offers(this.size, resource, ONE) !== 'no';
  }

  private measure(): NodeSize {
    const { platform, settings, overlays, seen } = this.sizing;
    const size = nodeSize(this.type, platform, settings);
    const real = seen.get(this.name);
    if (!real && overlays.length === 0) return size;

    const lower = new Map([...size.lower, ...(real?.lower ?? [])]);
    const upper = new Map([...size.upper, ...(real?.upper ?? [])]);
    for (const { requirements, capacity } of overlays) {
      const answers = requirements.map((requirement) => this.meets(requirement));
      if (answers.includes(false)) continue;
      for (const [resource, amount] of capacity) {
        const range = [amount, ...(answers.includes(undefined) ? [lower.get(resource) ?? 0n] : [])];
        lower.set(resource, range.reduce(smaller));
        upper.set(resource, range.reduce(larger));
        // Huge pages come out of the memory, which a real node has already shown.
        if (isHugePages(resource) && !real) lower.set('memory', less(lower.get('memory')!, amount));
      }
    }
    return { advertised: size.advertised, lower, upper };
  }

  /** Undefined when the type does not tell. */
  private meets(requirement: Requirement): boolean | undefined {
    if (!labelRules(this.sizing.platform).has(requirement.key)) return undefined;
    const value = this.label(requirement.key);
    return value === UNKNOWN ? undefined : satisfies(requirement, value);
  }
}

/** Stands for the types that we lack. It may have any size, so that it rules out every no. */
export function unknownMachine(key?: string, value?: string): PoolMachine {
  return {
    name: value ?? 'machine that we do not know',
    hasGpu: false,
    label: (asked) => (asked === key && value !== undefined ? value : UNKNOWN),
    advertised: () => undefined,
    offers(resource, bound) {
      if (bound === 'upper') return undefined;
      return resource === 'pods' ? BigInt(KUBELET_DEFAULT_PODS) * ONE : 0n;
    },
    cost: () => 0n,
  };
}

function less(amount: Quantity, taken: Quantity): Quantity {
  return larger(amount - taken, 0n);
}
