import { labelRules, UNKNOWN } from './label-rules';
import { MachineType } from './machine-type';
import { cloudOf, isKarpenter, PlatformName } from './platform';
import { Labels } from '../model/selector';
import { AZURE_DISK_ZONE, KARPENTER_POOL_LABEL, LABEL, LABEL_ALIASES } from '../model/well-known';

export const CAPACITY_TYPE_LABEL = 'karpenter.sh/capacity-type';

/** The keys whose value is a machine type's name. */
export const TYPE_NAME_KEY = /\/(instance-type|sku-name)$/;

/** What a machine type says of a node's labels. A key of `typeLabelKeys` in neither is absent. */
export interface MachineLabels {
  readonly labels: Labels;
  /** The keys that may have any value, or none. */
  readonly unknownKeys: ReadonlySet<string>;
}

const KARPENTER_KEYS = [
  KARPENTER_POOL_LABEL,
  CAPACITY_TYPE_LABEL,
  LABEL.os,
  LABEL.zone,
  LABEL.region,
  'node.kubernetes.io/windows-build',
];

const EC2_LAUNCH_NAMES = [
  'instance-tenancy',
  'capacity-reservation-id',
  'capacity-reservation-type',
  'capacity-reservation-interruptible',
  'placement-group-id',
  'placement-group-partition',
];

const AKS_NAMES = ['cluster', 'mode', 'scalesetpriority', 'priority', 'os-sku', 'fips_enabled'];

/** Each product's well-known keys that the machine type does not decide. */
const LAUNCH_KEYS: Partial<Record<PlatformName, readonly string[]>> = {
  'eks-karpenter': [
    'topology.k8s.aws/zone-id',
    ...prefixed('karpenter.k8s.aws/', [...EC2_LAUNCH_NAMES, 'ec2nodeclass', 'nitro-sandbox']),
  ],
  'eks-auto-mode': [
    'topology.k8s.aws/zone-id',
    ...prefixed('eks.amazonaws.com/', [...EC2_LAUNCH_NAMES, 'nodeclass', 'compute-type']),
  ],
  'aks-karpenter': [
    ...prefixed('karpenter.azure.com/', ['aksnodeclass', 'placement-scope']),
    ...prefixed('kubernetes.azure.com/', AKS_NAMES),
  ],
};

const ALIASES = new Map([
  ...LABEL_ALIASES,
  ['failure-domain.beta.kubernetes.io/region', LABEL.region],
]);

/** The zone labels of the disk drivers, which repeat a node's zone. Karpenter reads them as that. */
const ZONE_ALIASES: Partial<Record<PlatformName, readonly string[]>> = {
  eks: ['topology.ebs.csi.aws.com/zone'],
  aks: [AZURE_DISK_ZONE],
  gke: ['topology.gke.io/zone'],
  ack: ['topology.diskplugin.csi.alibabacloud.com/zone'],
  'eks-karpenter': ['topology.ebs.csi.aws.com/zone'],
  'eks-auto-mode': ['topology.ebs.csi.aws.com/zone', 'topology.ebs.csi.eks.amazonaws.com/zone'],
  'aks-karpenter': [AZURE_DISK_ZONE],
};

/** Where a key that looks like a product's is meant as one, and not as the user's own label. */
const PRODUCT_DOMAIN =
  /^(karpenter\.(sh|k8s\.[a-z]+|azure\.com)|eks\.amazonaws\.com|kubernetes\.azure\.com|cloud\.google\.com|((node|beta)\.)?kubernetes\.io)\//;

/** The names that AWS and Azure have for one fact, where more than the first word differs. */
const AZURE_NAME_OF: ReadonlyMap<string, string> = new Map([
  ['instance-category', 'sku-family'],
  ['instance-family', 'sku-series'],
  ['instance-generation', 'sku-version'],
  ['instance-type', 'sku-name'],
]);

const OTHER_SPELLINGS: ReadonlyMap<string, string> = new Map([
  ['capacityType', 'capacity-type'],
  ['machine-family', 'instance-family'],
  ['gke-accelerator', 'instance-gpu-name'],
]);

/** The labels that follow from a node's machine type, with the aliases that the kubelet sets. */
export function machineLabels(type: MachineType, platform: PlatformName): MachineLabels {
  const labels = new Map<string, string>();
  const unknownKeys = new Set<string>();
  for (const [key, rule] of labelRules(platform)) {
    const value = rule(type);
    if (value === UNKNOWN) unknownKeys.add(key);
    else if (value !== undefined) labels.set(key, value);
  }
  for (const [alias, key] of LABEL_ALIASES) {
    if (labels.has(key)) labels.set(alias, labels.get(key)!);
  }
  return { labels, unknownKeys };
}

/** The keys that a node's machine type decides, without their aliases. */
export function typeLabelKeys(platform: PlatformName): string[] {
  return [...labelRules(platform).keys()];
}

/**
 * The keys that a pod may ask Karpenter for although the pool is silent on them, without their
 * aliases. Empty where Karpenter does not run.
 */
export function wellKnownKeys(platform: PlatformName): string[] {
  if (!isKarpenter(platform)) return [];
  return [...typeLabelKeys(platform), ...KARPENTER_KEYS, ...LAUNCH_KEYS[platform]!];
}

/** The key that an alias stands for, or else the key itself. */
export function canonicalKey(key: string, platform: PlatformName): string {
  if (ZONE_ALIASES[platform]?.includes(key)) return LABEL.zone;
  return ALIASES.get(key) ?? key;
}

/** Every alias that a platform reads, and the key that it stands for. */
export function aliasesOf(platform: PlatformName): ReadonlyMap<string, string> {
  const ofZone = (ZONE_ALIASES[platform] ?? []).map((alias) => [alias, LABEL.zone] as const);
  return new Map([...ALIASES, ...ofZone]);
}

/** For a key of another product, or under the wrong domain, this platform's key for that fact. */
export function matchingKey(key: string, platform: PlatformName): string | undefined {
  if (!PRODUCT_DOMAIN.test(key)) return undefined;
  const own = isKarpenter(platform) ? wellKnownKeys(platform) : typeLabelKeys(platform);
  if (own.includes(canonicalKey(key, platform))) return undefined;
  return own.find(
    (candidate) => PRODUCT_DOMAIN.test(candidate) && factOf(candidate) === factOf(key),
  );
}

/** Whether a key is one of another Karpenter product's, which means nothing to this one. */
export function isOtherProductsKey(key: string, platform: PlatformName): boolean {
  if (!isKarpenter(platform) || wellKnownKeys(platform).includes(key)) return false;
  const isAzures = key.startsWith('karpenter.azure.com/');
  if (isAzures) return cloudOf(platform) !== 'azure';
  if (key.startsWith('karpenter.k8s.aws/')) return platform !== 'eks-karpenter';
  return key.startsWith('eks.amazonaws.com/instance-') && platform !== 'eks-auto-mode';
}

/** What a key tells of a node, under the name that AWS has for it. */
function factOf(key: string): string {
  const name = key.slice(key.indexOf('/') + 1);
  for (const [awsName, azureName] of AZURE_NAME_OF) {
    if (name === azureName) return awsName;
  }
  return OTHER_SPELLINGS.get(name) ?? name.replace(/^sku-/, 'instance-');
}

function prefixed(prefix: string, names: readonly string[]): string[] {
  return names.map((name) => prefix + name);
}
