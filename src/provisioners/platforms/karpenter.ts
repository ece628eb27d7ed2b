import { SYSTEM_LABELS } from './aks';
import { CAPACITY_TYPE_LABEL, NODE_GROUP_LABEL } from './eks';
import { Fact, label, noLabel, PoolOrigin } from './known-facts';
import { KUBELET_OWN_LABELS, reservedLabel } from './kubelet';
import { AWS, AZURE, Cloud, machineFaults } from './machines';
import { nameFaults, NameRule } from './naming';
import { Platform } from './platform';
import { Fault } from '../../model/problem';
import { quote } from '../../model/text';
import { KARPENTER_POOL_LABEL, LABEL } from '../../model/well-known';
import { OperatingSystem, PoolSpec } from '../pool-spec';

export const CAPACITY_LABEL = 'karpenter.sh/capacity-type';

const MOST_LABELS = 100;
const NAME_RULE: NameRule = {
  pattern: /^(?=.{1,63}$)[a-z0-9]+((-+|\.)[a-z0-9]+)*$/,
  allowed: 'at most 63 lower-case letters, digits, "-" or "."',
};

/** One of the products that serve Karpenter's `NodePool`. */
export interface Flavour {
  readonly name: string;
  readonly platform: Platform;
  readonly cloud: Cloud;
  readonly nodeClass: { readonly group: string; readonly kind: string };
  /** What the keys of the labels for a GPU's `count`, `manufacturer` and `name` begin with. */
  readonly gpuLabelPrefix: string;
  /** The names of the pools that the product makes itself. */
  readonly takenNames: readonly string[];
  readonly reservedDomains: readonly string[];
  readonly reservedKeys: readonly string[];
  /** What is true of every node that it makes. */
  readonly facts: readonly Fact[];
}

const NOT_A_NODE_GROUP = [noLabel(NODE_GROUP_LABEL), noLabel(CAPACITY_TYPE_LABEL)];

export const AWS_KARPENTER: Flavour = {
  name: 'Karpenter',
  platform: Platform.EKS_KARPENTER,
  cloud: AWS,
  nodeClass: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass' },
  gpuLabelPrefix: 'karpenter.k8s.aws/instance-gpu-',
  takenNames: [],
  reservedDomains: ['karpenter.sh', 'karpenter.k8s.aws'],
  reservedKeys: [LABEL.hostname],
  facts: NOT_A_NODE_GROUP,
};

export const AUTO_MODE: Flavour = {
  name: 'EKS Auto Mode',
  platform: Platform.EKS_AUTO_MODE,
  cloud: AWS,
  nodeClass: { group: 'eks.amazonaws.com', kind: 'NodeClass' },
  gpuLabelPrefix: 'eks.amazonaws.com/instance-gpu-',
  takenNames: ['system', 'general-purpose'],
  reservedDomains: ['karpenter.sh', 'eks.amazonaws.com'],
  reservedKeys: [LABEL.hostname],
  facts: [label('eks.amazonaws.com/compute-type', 'auto'), ...NOT_A_NODE_GROUP],
};

export const AKS_KARPENTER: Flavour = {
  name: 'AKS node auto-provisioning',
  platform: Platform.AKS_KARPENTER,
  cloud: AZURE,
  nodeClass: { group: 'karpenter.azure.com', kind: 'AKSNodeClass' },
  gpuLabelPrefix: 'karpenter.azure.com/sku-gpu-',
  takenNames: ['default', 'system-surge'],
  reservedDomains: ['karpenter.sh', 'karpenter.azure.com', 'kubernetes.azure.com'],
  reservedKeys: [LABEL.hostname, ...SYSTEM_LABELS],
  facts: [],
};

/** A pool made elsewhere, with no name given, may be a managed pool beside Karpenter. */
export function* karpenterFacts(
  flavour: Flavour,
  pool: PoolSpec,
  { emitted, named }: PoolOrigin,
): Iterable<Fact> {
  if (!emitted && !named) return;
  yield label(KARPENTER_POOL_LABEL, pool.platformName);
  if (emitted || pool.spot) yield label(CAPACITY_LABEL, capacityType(pool));
  if (emitted) yield* flavour.facts;
}

export function capacityType(pool: PoolSpec): string {
  return pool.spot ? 'spot' : 'on-demand';
}

/** The maker of the pool's GPUs, if its resource counts whole devices as instance types do. */
export function gpuMaker(pool: PoolSpec): string | undefined {
  return pool.gpus > 0 ? /^(nvidia|amd)\.com\/gpu$/.exec(pool.gpuResource)?.[1] : undefined;
}

export function* karpenterFaults(
  flavour: Flavour,
  pool: PoolSpec,
  allowKubernetesLabels: boolean,
): Iterable<Fault> {
  const { name } = flavour;
  yield* nameFaults(name, pool, NAME_RULE);
  if (flavour.takenNames.includes(pool.platformName)) {
    yield {
      message: `${name} has a pool of its own named ${quote(pool.platformName)}`,
      fix: 'set platformName to another name',
    };
  }
  yield* machineFaults(flavour.cloud, pool);
  yield* labelFaults(flavour, Object.keys(pool.labels), allowKubernetesLabels);
  if (flavour === AUTO_MODE && pool.os === OperatingSystem.WINDOWS) {
    yield {
      message: `${name} has no Windows nodes`,
      fix: 'give this pool another provisioner, such as Provisioner.eksctl()',
    };
  }
  if (pool.gpus > 0 && !gpuMaker(pool) && pool.instanceTypes.length === 0) {
    yield {
      message: `${name} cannot tell which instance types offer ${pool.gpuResource}`,
      fix: 'set instanceTypes',
    };
  }
  if (pool.gpuType?.startsWith('nvidia-')) {
    yield {
      message:
        `the gpuType ${quote(pool.gpuType)} is in GKE's spelling, ` +
        `which no instance type of ${flavour.cloud.name} has`,
      fix: `give the value of the label ${flavour.gpuLabelPrefix}name, or leave gpuType out`,
    };
  }
}

function* labelFaults(
  flavour: Flavour,
  keys: string[],
  allowKubernetesLabels: boolean,
): Iterable<Fault> {
  if (keys.length > MOST_LABELS) {
    yield {
      message: `${flavour.name} takes at most ${MOST_LABELS} labels, but ${keys.length} are given`,
      fix: 'use fewer labels',
    };
  }
  for (const key of keys) {
    // The CRD tests the end of the prefix, not whole DNS labels.
    const [prefix] = key.split('/');
    const domain = flavour.reservedDomains.find((reserved) => prefix.endsWith(reserved));
    if (domain) {
      yield reservedLabel(key, `${flavour.name} sets the labels under ${domain} itself`);
    } else if (flavour.reservedKeys.includes(key)) {
      yield reservedLabel(key, `${flavour.name} sets it itself`);
    } else if (!allowKubernetesLabels && isRefusedByOldKarpenter(key)) {
      yield oldKarpenterFault(key);
    }
  }
}

function oldKarpenterFault(key: string): Fault {
  const rule = 'before 1.9 Karpenter refuses most labels under kubernetes.io and k8s.io';
  const { message, fix } = reservedLabel(key, rule);
  return {
    message,
    fix: `${fix}, or on a later Karpenter set the provisioner's allowKubernetesLabels`,
  };
}

function isRefusedByOldKarpenter(key: string): boolean {
  const prefix = key.split('/')[0];
  if (/(node|node-restriction)\.kubernetes\.io$|kops\.k8s\.io$/.test(prefix)) return false;
  return /(kubernetes|k8s)\.io$/.test(prefix) && !KUBELET_OWN_LABELS.has(key);
}
