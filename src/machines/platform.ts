import { MachineCatalog } from './catalog';
import { Cloud, MachineType, MIB_PER_GIB } from './machine-type';
import { parseAzureName } from './names';
import { NODE_CLASS_KINDS } from '../model/karpenter';
import { Selector, selectorOf } from '../model/selector';
import { KARPENTER_POOL_LABEL, LABEL } from '../model/well-known';

/**
 * What runs a pool's nodes. These are the values of the public enum `Platform`. `self-managed` also
 * stands for a platform that we cannot tell: a kubelet on a machine.
 */
export type PlatformName =
  | 'eks'
  | 'eks-karpenter'
  | 'eks-auto-mode'
  | 'aks'
  | 'aks-karpenter'
  | 'gke'
  | 'ack'
  | 'self-managed';

const CLOUD_OF: Readonly<Record<PlatformName, Cloud | undefined>> = {
  eks: 'aws',
  'eks-karpenter': 'aws',
  'eks-auto-mode': 'aws',
  aks: 'azure',
  'aks-karpenter': 'azure',
  gke: 'google',
  ack: 'alibaba',
  'self-managed': undefined,
};

export const PLATFORM_NAMES = Object.keys(CLOUD_OF) as readonly PlatformName[];

/** Keys that give a platform away. The first that matches counts. */
const TELLING_KEYS: readonly (readonly [RegExp, PlatformName])[] = [
  [/^karpenter\.k8s\.aws\//, 'eks-karpenter'],
  [/^eks\.amazonaws\.com\/(instance-|nodeclass$)/, 'eks-auto-mode'],
  [/^karpenter\.azure\.com\//, 'aks-karpenter'],
];

const MANAGED_POOL_KEYS: readonly (readonly [RegExp, PlatformName])[] = [
  [/^(eks\.amazonaws\.com|alpha\.eksctl\.io)\//, 'eks'],
  [/^cloud\.google\.com\/gke-/, 'gke'],
  [/^kubernetes\.azure\.com\//, 'aks'],
  [/^alibabacloud\.com\//, 'ack'],
];

export function cloudOf(platform: PlatformName): Cloud | undefined {
  return CLOUD_OF[platform];
}

/** Whether Karpenter chooses the platform's machines. */
export function isKarpenter(platform: PlatformName): boolean {
  return platform.endsWith('-karpenter') || platform === 'eks-auto-mode';
}

/** The platform of a Karpenter NodePool, from the group of its `nodeClassRef`. */
export function platformOfNodeClass(group: string): PlatformName | undefined {
  return NODE_CLASS_KINDS.get(group)?.platform;
}

/** The platform of a pool or node that does not name its own. */
export function inferPlatform(
  labels: Iterable<readonly [string, string]>,
  requirements: Selector = [],
  catalog: MachineCatalog = MachineCatalog.BUILT_IN,
): PlatformName {
  const facts = [...selectorOf(labels), ...requirements];
  const present = facts.filter(({ operator }) => !['NotIn', 'DoesNotExist'].includes(operator));
  const valuesOf = (key: string): string[] =>
    present.flatMap((fact) => (fact.key === key ? (fact.values ?? []) : []));
  const byKey = (table: typeof TELLING_KEYS): PlatformName | undefined =>
    table.find(([pattern]) => present.some(({ key }) => pattern.test(key)))?.[1];

  if (valuesOf('eks.amazonaws.com/compute-type').includes('auto')) return 'eks-auto-mode';
  const managed = byKey(MANAGED_POOL_KEYS);
  if (!present.some(({ key }) => key === KARPENTER_POOL_LABEL)) return managed ?? 'self-managed';

  const told = byKey(TELLING_KEYS);
  if (told) return told;
  const clouds = valuesOf(LABEL.instanceType).map((name) => catalog.find(name)?.cloud);
  if (clouds.includes('azure') || managed === 'aks') return 'aks-karpenter';
  // A pool on AWS says that it is no managed node group.
  const namesEks = facts.some(({ key }) => key === 'eks.amazonaws.com/nodegroup');
  return clouds.includes('aws') || namesEks ? 'eks-karpenter' : 'self-managed';
}

/** Why a platform launches no node of one of its cloud's types, if it does not. */
export function whyNotOffered(type: MachineType, platform: PlatformName): string | undefined {
  if (type.cloud === 'aws' && type.family.startsWith('mac')) return 'it runs only macOS';
  if (platform === 'eks-auto-mode' && (type.cpu < 2 || /\.(nano|micro|small)$/.test(type.name))) {
    return 'EKS Auto Mode needs 2 vCPUs, and a size above small';
  }
  if (platform !== 'aks-karpenter') return undefined;
  if (type.cpu < 2 || type.memoryMiB < 3.5 * MIB_PER_GIB) {
    return 'Karpenter on AKS needs 2 vCPUs and 3.5 GiB of memory';
  }
  if (parseAzureName(type.name)?.activeCpu) return 'Karpenter on AKS takes no constrained size';
  return /^[DE]C/.test(type.family) ? 'Karpenter on AKS takes no confidential size' : undefined;
}
