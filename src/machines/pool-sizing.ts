// What a cluster adds to the size of a Karpenter pool's machines: overlays, and nodes that exist.

import { canonicalKey, typeLabelKeys, wellKnownKeys } from './labels';
import { isKarpenter, PlatformName } from './platform';
import { catalogOf, PoolChoice } from './pool-choice';
import { Sizing } from './pool-machine';
import { canAllHold } from './requirements';
import { groupBy, memoized, sortBy } from '../model/collections';
import { Host } from '../model/host';
import { Inventory } from '../model/inventory';
import { NodeOverlay } from '../model/karpenter';
import { Bound } from '../model/machine';
import { DeclaredPool, PoolLimits } from '../model/pool';
import { larger, ONE, parseQuantity, Quantity, smaller } from '../model/quantity';
import { Resources } from '../model/resources';
import { Requirement, satisfies } from '../model/selector';
import { KARPENTER_POOL_LABEL, LABEL, NVIDIA_GPU } from '../model/well-known';

const MEBIBYTE = 2n ** 20n * ONE;

const PLUGIN_CONFIG_LABEL = 'nvidia.com/device-plugin.config';
/** Far above what any node is given. */
const MOST_TIME_SLICES = 1000;

const nodesByPool = memoized(({ nodes }: Inventory) =>
  groupBy(nodes.values(), ({ labels }) => labels.get(KARPENTER_POOL_LABEL)),
);

export function karpenterNodes({ labels }: DeclaredPool, inventory: Inventory): readonly Host[] {
  const name = labels[KARPENTER_POOL_LABEL];
  return (name !== undefined && nodesByPool(inventory).get(name)) || [];
}

export function sizingOf(declared: DeclaredPool, choice: PoolChoice, inventory: Inventory): Sizing {
  const { platform, settings, nodeClass } = choice;
  const overlays = isKarpenter(platform) ? sortBy(inventory.overlays, ({ weight }) => weight) : [];
  // The nodes may be older than their node class, which Karpenter goes by.
  const resources = nodeClass ? ['cpu', 'memory'] : ['cpu', 'memory', 'pods', 'ephemeral-storage'];
  const byType = groupBy(karpenterNodes(declared, inventory), typeOf);
  return {
    platform,
    settings,
    overlays: overlays.flatMap((overlay) => overlayOn(declared, platform, overlay) ?? []),
    hasAllOverlays: inventory.seesNodes && !inventory.hiddenKinds.has('NodeOverlay'),
    seen: new Map([...byType].map(([type, nodes]) => [type, rangeOf(nodes, resources)])),
    anyResource: declared.labels[KARPENTER_POOL_LABEL] !== undefined && !declared.external,
    mostGpuShares: declared === choice.object?.declared ? mostGpuShares(declared) : 0,
  };
}

/**
 * A NodePool with no declaration beside it can only hint at time slices: by the label that
 * configures NVIDIA's plugin, or by a limit on GPUs that is so many for each node.
 */
function mostGpuShares({ labels, limits, maxNodes }: DeclaredPool): number {
  const limit = parseQuantity(limits?.[NVIDIA_GPU]);
  const hasOneType = Object.hasOwn(labels, LABEL.instanceType);
  if (limit && maxNodes && hasOneType) return Math.floor(Number(limit / ONE) / maxNodes);
  return Object.hasOwn(labels, PLUGIN_CONFIG_LABEL) ? MOST_TIME_SLICES : 0;
}

/** Without the requirements that the pool meets. Undefined if it rules one out. */
function overlayOn(
  declared: DeclaredPool,
  platform: PlatformName,
  overlay: NodeOverlay,
): NodeOverlay | undefined {
  const open: Requirement[] = [];
  for (const written of overlay.requirements) {
    const key = canonicalKey(written.key, platform);
    const requirement = { ...written, key };
    const own = declared.requirements.filter((each) => each.key === key);
    const isOpen = own.length > 0 || wellKnownKeys(platform).includes(key);
    if (typeLabelKeys(platform).includes(key)) {
      open.push(requirement);
    } else if (Object.hasOwn(declared.labels, key) || !isOpen) {
      if (!satisfies(requirement, declared.labels[key])) return undefined;
    } else {
      if (!canAllHold([...own, requirement])) return undefined;
      open.push(requirement);
    }
  }
  return { ...overlay, requirements: open };
}

function rangeOf(nodes: readonly Host[], resources: readonly string[]): Record<Bound, Resources> {
  const lower = new Map<string, Quantity>();
  const upper = new Map<string, Quantity>();
  for (const resource of resources) {
    const amounts = nodes.flatMap(({ allocatable }) => allocatable.get(resource) || []);
    if (amounts.length === 0) continue;
    lower.set(resource, amounts.reduce(smaller));
    upper.set(resource, amounts.reduce(larger));
  }
  return { lower, upper };
}

/** Without the nodes in sight, the app is judged on the whole of each limit. */
export function limitsOf(
  declared: DeclaredPool,
  { object }: PoolChoice,
  inventory: Inventory,
): PoolLimits | undefined {
  const written = Object.entries(declared.limits ?? object?.declared.limits ?? {});
  if (written.length === 0 || declared.labels[KARPENTER_POOL_LABEL] === undefined) return undefined;
  const total = new Map(written.map(([resource, text]) => [resource, parseQuantity(text) ?? 0n]));
  const nodes = karpenterNodes(declared, inventory);
  const usedOf = (resource: string): Quantity => {
    if (!inventory.seesNodes) return 0n;
    const ofNodes = nodes.map((node) => capacityOf(node, resource, inventory));
    return object?.used.get(resource) ?? ofNodes.reduce((sum, amount) => sum + amount, 0n);
  };
  const left = [...total].map(([name, limit]) => [name, larger(limit - usedOf(name), 0n)] as const);
  return { total, left: new Map(left) };
}

function capacityOf(node: Host, resource: string, inventory: Inventory): Quantity {
  const allocatable = node.allocatable.get(resource) ?? 0n;
  const type = catalogOf(inventory).find(typeOf(node));
  if (type && resource === 'cpu') return BigInt(type.cpu) * ONE;
  return type && resource === 'memory' ? BigInt(type.memoryMiB) * MEBIBYTE : allocatable;
}

function typeOf({ labels }: Host): string {
  return labels.get(LABEL.instanceType) ?? '';
}
