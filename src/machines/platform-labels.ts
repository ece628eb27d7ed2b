// What a Karpenter product sets or rules out on every node, although no NodePool says so.

import { cloudOf, isKarpenter, PlatformName } from './platform';
import { isInDomain } from '../model/names';
import { DeclaredPool } from '../model/pool';
import { Requirement } from '../model/selector';

const COMPUTE_TYPE = 'eks.amazonaws.com/compute-type';
const NODE_GROUP_KEYS = ['eks.amazonaws.com/nodegroup', 'eks.amazonaws.com/capacityType'];

/** A NodePool may set no label under these, but for some that are well known. */
export const RESERVED_DOMAINS: Partial<Record<PlatformName, readonly string[]>> = {
  'eks-karpenter': ['karpenter.sh', 'karpenter.k8s.aws'],
  'eks-auto-mode': ['karpenter.sh', 'eks.amazonaws.com'],
  'aks-karpenter': ['karpenter.sh', 'karpenter.azure.com', 'kubernetes.azure.com'],
};
const AKS_RESERVED_KEYS = ['agentpool', 'storageprofile', 'storagetier', 'accelerator'];

/** Where the pool itself speaks of a key, its word stands. */
export function withPlatformLabels(declared: DeclaredPool, platform: PlatformName): DeclaredPool {
  if (!isKarpenter(platform)) return declared;
  const isAutoMode = platform === 'eks-auto-mode';
  const isSilentOn = (key: string): boolean =>
    !Object.hasOwn(declared.labels, key) && !declared.requirements.some((own) => own.key === key);

  const absentKeys = cloudOf(platform) === 'aws' ? NODE_GROUP_KEYS : [];
  const facts = absentKeys.map((key): Requirement => ({ key, operator: 'DoesNotExist' }));
  if (!isAutoMode) {
    facts.push({ key: COMPUTE_TYPE, operator: 'NotIn', values: ['fargate', 'hybrid', 'auto'] });
  }
  const isLabelled = isAutoMode && isSilentOn(COMPUTE_TYPE);
  return {
    ...declared,
    labels: isLabelled ? { ...declared.labels, [COMPUTE_TYPE]: 'auto' } : declared.labels,
    requirements: [...declared.requirements, ...facts.filter(({ key }) => isSilentOn(key))],
  };
}

/** Whether a requirement only says that the nodes are in no managed node group. */
export function isNoNodeGroup({ key, operator }: Requirement): boolean {
  return operator === 'DoesNotExist' && NODE_GROUP_KEYS.includes(key);
}

/** Whether the product would refuse a NodePool that set this key, which is not well known. */
export function isReservedKey(key: string, platform: PlatformName): boolean {
  if (platform === 'aks-karpenter' && AKS_RESERVED_KEYS.includes(key)) return true;
  return (RESERVED_DOMAINS[platform] ?? []).some((domain) => isInDomain(key, domain));
}
