import {
  canonicalKey,
  inferPlatform,
  MachineCatalog,
  machineLabels,
  matchingKey,
  PLATFORM_NAMES,
  platformOfNodeClass,
  typeLabelKeys,
  wellKnownKeys,
} from '../../src/machines';
import { Platform } from '../../src/provisioners/platforms/platform';

const TYPE = 'node.kubernetes.io/instance-type';
const POOL = { 'karpenter.sh/nodepool': 'a' };

test.each([
  ['g5.xlarge', 'eks-karpenter', 'karpenter.k8s.aws/instance-gpu-name', 'a10g'],
  ['m5.large', 'eks-karpenter', 'karpenter.k8s.aws/instance-gpu-name', 'absent'],
  ['m9g.large', 'eks-karpenter', 'karpenter.k8s.aws/instance-ebs-bandwidth', 'unknown'],
  ['m5.large', 'eks-karpenter', 'eks.amazonaws.com/instance-cpu', 'not decided'],
  ['m5.large', 'eks', 'karpenter.k8s.aws/instance-cpu', 'not decided'],
  ['m6g.large', 'self-managed', 'beta.kubernetes.io/arch', 'arm64'],
  ['c7i-flex.large', 'eks-auto-mode', 'eks.amazonaws.com/instance-generation', '7'],
  ['inf2.xlarge', 'eks-auto-mode', 'eks.amazonaws.com/instance-accelerator-name', 'unknown'],
  ['Standard_NC24ads_A100_v4', 'aks-karpenter', 'karpenter.azure.com/sku-gpu-name', 'A100'],
  ['Standard_NC24ads_A100_v4', 'aks-karpenter', 'karpenter.azure.com/sku-family', 'N'],
  ['Standard_NC24ads_A100_v4', 'aks', 'kubernetes.azure.com/accelerator', 'nvidia'],
  ['Standard_D4s_v5', 'aks-karpenter', 'karpenter.azure.com/sku-gpu-count', '0'],
  ['Standard_B2ms', 'aks-karpenter', 'karpenter.azure.com/sku-version', '1'],
  ['Standard_D4_v5', 'aks-karpenter', 'karpenter.azure.com/sku-storage-premium-capable', 'false'],
  ['c2d-standard-112', 'gke', 'cloud.google.com/gke-memory-gb-scaling-level', '458'],
  ['g2-standard-4', 'gke', 'cloud.google.com/gke-accelerator', 'nvidia-l4'],
  ['n1-standard-4', 'gke', 'cloud.google.com/gke-accelerator', 'unknown'],
  ['n2-standard-4', 'gke', 'cloud.google.com/gke-accelerator', 'absent'],
  ['ecs.g7.large', 'ack', 'aliyun.accelerator/nvidia_name', 'absent'],
] as const)('for a %s on %s, %s is %s', (name, platform, key, expected) => {
  const { labels, unknownKeys } = machineLabels(MachineCatalog.BUILT_IN.find(name), platform);
  const otherwise = typeLabelKeys(platform).includes(key) ? 'absent' : 'not decided';
  expect(unknownKeys.has(key) ? 'unknown' : (labels.get(key) ?? otherwise)).toBe(expected);
});

test.each([
  ['topology.ebs.csi.aws.com/zone', 'eks-karpenter', true],
  ['topology.ebs.csi.aws.com/zone', 'aks-karpenter', false],
  ['topology.disk.csi.azure.com/zone', 'aks-karpenter', true],
  ['failure-domain.beta.kubernetes.io/region', 'eks-auto-mode', true],
  ['eks.amazonaws.com/compute-type', 'eks-auto-mode', true],
  ['eks.amazonaws.com/nodegroup', 'eks-karpenter', false],
  ['nvidia.com/gpu.product', 'eks-karpenter', false],
  ['kubernetes.io/arch', 'gke', false],
] as const)('%s is well known to %s: %s', (key, platform, expected) => {
  expect(wellKnownKeys(platform).includes(canonicalKey(key, platform))).toBe(expected);
});

test.each([
  ['eks.amazonaws.com/instance-family', 'eks-karpenter', 'karpenter.k8s.aws/instance-family'],
  ['node.kubernetes.io/instance-family', 'eks-karpenter', 'karpenter.k8s.aws/instance-family'],
  ['karpenter.k8s.aws/instance-type', 'eks-karpenter', TYPE],
  ['eks.amazonaws.com/capacityType', 'eks-karpenter', 'karpenter.sh/capacity-type'],
  ['karpenter.k8s.aws/instance-cpu', 'eks-auto-mode', 'eks.amazonaws.com/instance-cpu'],
  ['karpenter.k8s.aws/instance-category', 'aks-karpenter', 'karpenter.azure.com/sku-family'],
  ['karpenter.azure.com/sku-gpu-name', 'eks-karpenter', 'karpenter.k8s.aws/instance-gpu-name'],
  ['karpenter.k8s.aws/instance-family', 'gke', 'cloud.google.com/machine-family'],
  ['karpenter.k8s.aws/instance-family', 'eks-karpenter', undefined],
  ['beta.kubernetes.io/arch', 'eks-karpenter', undefined],
  ['example.com/instance-family', 'eks-karpenter', undefined],
] as const)('in place of %s, %s has %s', (key, platform, expected) => {
  expect(matchingKey(key, platform)).toBe(expected);
});

test.each([
  [{ ...POOL, [TYPE]: 'm5.large' }, [], 'eks-karpenter'],
  [POOL, [{ key: 'eks.amazonaws.com/nodegroup', operator: 'DoesNotExist' }], 'eks-karpenter'],
  [POOL, [{ key: 'karpenter.k8s.aws/instance-gpu-count', operator: 'Exists' }], 'eks-karpenter'],
  [{ ...POOL, 'eks.amazonaws.com/compute-type': 'auto' }, [], 'eks-auto-mode'],
  [POOL, [{ key: TYPE, operator: 'In', values: ['Standard_D4s_v5'] }], 'aks-karpenter'],
  [POOL, [], 'self-managed'],
  [{ 'eks.amazonaws.com/nodegroup': 'a' }, [], 'eks'],
  [{ 'cloud.google.com/gke-nodepool': 'a' }, [], 'gke'],
  [{ 'kubernetes.azure.com/agentpool': 'a' }, [], 'aks'],
  [{}, [{ key: 'alibabacloud.com/nodepool-id', operator: 'Exists' }], 'ack'],
  [
    {},
    [{ key: 'eks.amazonaws.com/compute-type', operator: 'NotIn', values: ['fargate'] }],
    'self-managed',
  ],
  [{ [TYPE]: 'm5.large' }, [], 'self-managed'],
] as const)('a pool with %j and %j is on %s', (labels, requirements, platform) => {
  expect(inferPlatform(Object.entries(labels), requirements)).toBe(platform);
});

test('a node class tells its platform', () => {
  expect(platformOfNodeClass('eks.amazonaws.com')).toBe('eks-auto-mode');
  expect(platformOfNodeClass('karpenter.kwok.sh')).toBeUndefined();
});

test('the names of the platforms are the values of the public enum', () => {
  expect([...PLATFORM_NAMES].sort()).toEqual(Object.values(Platform).sort());
});
