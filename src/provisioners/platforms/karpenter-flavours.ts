import { SYSTEM_LABELS } from './aks';
import { CAPACITY_TYPE_LABEL, NODE_GROUP_LABEL } from './eks';
import { Fact, label, noLabel } from './known-facts';
import { AWS, AZURE, Cloud } from './machines';
import { Platform } from './platform';
import { RESERVED_DOMAINS } from '../../machines/platform-labels';
import { LABEL } from '../../model/well-known';

/** The labels that `instanceCategories`, `instanceFamilies` and `minInstanceGeneration` narrow. */
interface MachineKeys {
  readonly category: string;
  readonly family: string;
  readonly generation: string;
}

/** One of the products that serve Karpenter's `NodePool`. */
export interface Flavour {
  readonly name: string;
  readonly platform: Platform;
  readonly cloud: Cloud;
  readonly nodeClass: { readonly group: string; readonly kind: string };
  /** What the keys of the labels for a GPU's `count`, `manufacturer` and `name` begin with. */
  readonly gpuLabelPrefix: string;
  readonly machineKeys: MachineKeys;
  /** The names of the pools that the product makes itself. */
  readonly takenNames: readonly string[];
  readonly reservedDomains: readonly string[];
  readonly reservedKeys: readonly string[];
  /** The labels in the reserved domains that a pool may have all the same. */
  readonly allowedLabels: readonly string[];
  /** What is true of every node that it makes. */
  readonly facts: readonly Fact[];
}

const NOT_A_NODE_GROUP = [noLabel(NODE_GROUP_LABEL), noLabel(CAPACITY_TYPE_LABEL)];

/** As Azure's CRD lists them. */
const AZURE_LABELS = [
  ...[
    'mode',
    'scalesetpriority',
    'priority',
    'fips_enabled',
    'os-sku',
    'cluster',
    'sku-cpu',
    'sku-memory',
    'ebpf-dataplane',
    'ebpf-host-routing',
    'network-policy',
    'hostedvm',
  ].map((name) => `kubernetes.azure.com/${name}`),
  ...[
    'aksnodeclass',
    'placement-scope',
    'sku-name',
    'sku-family',
    'sku-series',
    'sku-version',
    'sku-cpu',
    'sku-memory',
    'sku-networking-accelerated',
    'sku-storage-premium-capable',
    'sku-storage-ultra-ssd',
    'sku-storage-ephemeralos-maxsize',
    'sku-gpu-name',
    'sku-gpu-manufacturer',
    'sku-gpu-count',
  ].map((name) => `karpenter.azure.com/${name}`),
];

export const AWS_KARPENTER: Flavour = {
  name: 'Karpenter',
  platform: Platform.EKS_KARPENTER,
  cloud: AWS,
  nodeClass: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass' },
  gpuLabelPrefix: 'karpenter.k8s.aws/instance-gpu-',
  machineKeys: ec2Keys('karpenter.k8s.aws'),
  takenNames: [],
  reservedDomains: RESERVED_DOMAINS['eks-karpenter']!,
  reservedKeys: [LABEL.hostname],
  allowedLabels: [],
  facts: NOT_A_NODE_GROUP,
};

export const AUTO_MODE: Flavour = {
  name: 'EKS Auto Mode',
  platform: Platform.EKS_AUTO_MODE,
  cloud: AWS,
  nodeClass: { group: 'eks.amazonaws.com', kind: 'NodeClass' },
  gpuLabelPrefix: 'eks.amazonaws.com/instance-gpu-',
  machineKeys: ec2Keys('eks.amazonaws.com'),
  takenNames: ['system', 'general-purpose'],
  reservedDomains: RESERVED_DOMAINS['eks-auto-mode']!,
  reservedKeys: [LABEL.hostname],
  allowedLabels: [],
  facts: [label('eks.amazonaws.com/compute-type', 'auto'), ...NOT_A_NODE_GROUP],
};

export const AKS_KARPENTER: Flavour = {
  name: 'AKS node auto-provisioning',
  platform: Platform.AKS_KARPENTER,
  cloud: AZURE,
  nodeClass: { group: 'karpenter.azure.com', kind: 'AKSNodeClass' },
  gpuLabelPrefix: 'karpenter.azure.com/sku-gpu-',
  machineKeys: {
    category: 'karpenter.azure.com/sku-family',
    family: 'karpenter.azure.com/sku-series',
    generation: 'karpenter.azure.com/sku-version',
  },
  takenNames: ['default', 'system-surge'],
  reservedDomains: RESERVED_DOMAINS['aks-karpenter']!,
  reservedKeys: [LABEL.hostname, ...SYSTEM_LABELS],
  allowedLabels: AZURE_LABELS,
  facts: [],
};

const FLAVOURS = [AWS_KARPENTER, AUTO_MODE, AKS_KARPENTER];

/** Undefined where Karpenter does not run. */
export function flavourOf(platform: Platform): Flavour | undefined {
  return FLAVOURS.find((flavour) => flavour.platform === platform);
}

function ec2Keys(domain: string): MachineKeys {
  return {
    category: `${domain}/instance-category`,
    family: `${domain}/instance-family`,
    generation: `${domain}/instance-generation`,
  };
}
