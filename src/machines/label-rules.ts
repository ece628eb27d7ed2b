// For each platform, the labels that a node's machine type decides, and how.

import { Device, MachineType } from './machine-type';
import { parseAzureName } from './names';
import { PlatformName } from './platform';
import { LABEL } from '../model/well-known';

/** The type decides the label, but we know neither its value nor whether it is set. */
export const UNKNOWN = Symbol('unknown');

/** Undefined when the node has no such label. */
export type LabelValue = string | undefined | typeof UNKNOWN;
export type LabelRule = (type: MachineType) => LabelValue;
type Rules = Readonly<Record<string, LabelRule>>;

/** Karpenter's own reading of a name. It takes the 1 of `u-6tb1` for the generation. */
const EC2_NAME = /^([a-z]+)(?:-\d+tb)?(\d+)/;

const unknown: LabelRule = () => UNKNOWN;

const KUBELET: Rules = {
  [LABEL.instanceType]: ({ name }) => name,
  [LABEL.arch]: ({ architecture }) => architecture,
};

/** What Karpenter and EKS Auto Mode both set. */
const EC2: Rules = {
  category: ({ family }) => EC2_NAME.exec(family)?.[1],
  generation: ({ family }) => EC2_NAME.exec(family)?.[2],
  family: ({ family }) => family,
  size: ({ name }) => name.split('.')[1],
  cpu: ({ cpu }) => String(cpu),
  memory: ({ memoryMiB }) => String(memoryMiB),
  'cpu-manufacturer': ({ ec2 }) => known(ec2?.cpuManufacturer),
  'cpu-sustained-clock-speed-mhz': ({ ec2 }) => known(ec2?.clockMhz),
  'capability-flex': ({ family }) => String(family.includes('-flex')),
  hypervisor: ({ ec2 }) => known(ec2?.hypervisor),
  'encryption-in-transit-supported': ({ ec2 }) => known(ec2?.encryptsInTransit),
  'ebs-bandwidth': ({ ec2 }) => (ec2?.ebsMbps === 0 ? undefined : known(ec2?.ebsMbps)),
  'network-bandwidth': networkBandwidth,
  'local-nvme': localNvme,
  'gpu-name': ofDevice('gpu', 'name'),
  'gpu-manufacturer': ofDevice('gpu', 'manufacturer'),
  'gpu-count': ofDevice('gpu', 'count'),
  'gpu-memory': ofDevice('gpu', 'memoryMiB'),
};

const EC2_ACCELERATOR: Rules = {
  'accelerator-name': ofDevice('accelerator', 'name'),
  'accelerator-manufacturer': ofDevice('accelerator', 'manufacturer'),
  'accelerator-count': ofDevice('accelerator', 'count'),
};

const AZURE_SIZE: Rules = {
  cpu: ({ cpu }) => String(cpu),
  memory: ({ memoryMiB }) => String(memoryMiB),
};

const AZURE_SKU: Rules = {
  ...AZURE_SIZE,
  name: ({ name }) => name,
  family: ({ family }) => family[0],
  series: ({ family }) => family,
  version: ({ name }) => parseAzureName(name)?.version ?? '1',
  'gpu-name': ofDevice('gpu', 'name'),
  'gpu-manufacturer': ofDevice('gpu', 'manufacturer'),
  'gpu-count': ({ gpu }) => (gpu ? known(gpu.count) : '0'),
  // An s among a size's features, or in the older DS and GS series, stands for premium storage.
  'storage-premium-capable': ({ family }) => String(/^[DG]S|s/.test(family)),
  'networking-accelerated': unknown,
  'storage-ephemeralos-maxsize': unknown,
  'storage-ultra-ssd': unknown,
};

const RULES: Readonly<Record<PlatformName, Rules>> = {
  'self-managed': {},
  eks: {},
  'eks-karpenter': {
    ...under('karpenter.k8s.aws/instance-', { ...EC2, ...EC2_ACCELERATOR }),
    // Only the latest releases know this one.
    'nvidia.com/gpu.present': unknownWithGpu,
  },
  'eks-auto-mode': under('eks.amazonaws.com/instance-', {
    ...EC2,
    ...undocumented(EC2_ACCELERATOR),
  }),
  aks: {
    ...under('kubernetes.azure.com/sku-', { cpu: AZURE_SIZE.cpu, memory: unknown }),
    'kubernetes.azure.com/accelerator': aksAccelerator,
  },
  'aks-karpenter': {
    ...under('karpenter.azure.com/sku-', AZURE_SKU),
    ...under('kubernetes.azure.com/sku-', AZURE_SIZE),
  },
  gke: under('cloud.google.com/', {
    'machine-family': ({ family }) => family,
    'gke-cpu-scaling-level': ({ cpu }) => String(cpu),
    'gke-memory-gb-scaling-level': ({ memoryMiB }) => String(Math.floor(memoryMiB / 1000)),
    'gke-accelerator': (type) =>
      takesAttachedGpus(type) ? UNKNOWN : ofDevice('gpu', 'name')(type),
  }),
  ack: under('aliyun.accelerator/nvidia_', {
    name: unknownWithGpu,
    count: unknownWithGpu,
    mem: unknownWithGpu,
  }),
};

const rulesByPlatform = new Map<PlatformName, ReadonlyMap<string, LabelRule>>();

export function labelRules(platform: PlatformName): ReadonlyMap<string, LabelRule> {
  if (!rulesByPlatform.has(platform)) {
    rulesByPlatform.set(platform, new Map(Object.entries({ ...KUBELET, ...RULES[platform] })));
  }
  return rulesByPlatform.get(platform)!;
}

/** Whether a pool may add GPUs that the type's name does not show. */
export function takesAttachedGpus({ cloud, family }: MachineType): boolean {
  return cloud === 'google' && family === 'n1';
}

function under(prefix: string, rules: Rules): Rules {
  return Object.fromEntries(Object.entries(rules).map(([name, rule]) => [prefix + name, rule]));
}

/** EKS Auto Mode may well set what Karpenter sets, but its docs do not say so. */
function undocumented(rules: Rules): Rules {
  const doubted = (rule: LabelRule): LabelRule => {
    return (type) => (rule(type) === undefined ? undefined : UNKNOWN);
  };
  return Object.fromEntries(Object.entries(rules).map(([name, rule]) => [name, doubted(rule)]));
}

function known(fact: string | number | boolean | undefined): LabelValue {
  return fact === undefined ? UNKNOWN : String(fact);
}

function ofDevice(kind: 'gpu' | 'accelerator', fact: keyof Device): LabelRule {
  return (type) => type[kind] && known(type[kind][fact]);
}

function unknownWithGpu({ gpu }: MachineType): LabelValue {
  return gpu && UNKNOWN;
}

/** Karpenter takes this from AWS's docs, which differ from the API for Xen and some families. */
function networkBandwidth({ family, ec2 }: MachineType): LabelValue {
  const isDisputed = ec2?.hypervisor === 'xen' || /^([cmr]8gb|i[47]i|i8ge?|vt1)$/.test(family);
  return isDisputed ? UNKNOWN : known(ec2?.networkMbps);
}

function localNvme({ localDiskGB, ec2 }: MachineType): LabelValue {
  if (localDiskGB === 0 || ec2?.nvme === false) return undefined;
  return ec2?.nvme ? known(localDiskGB) : UNKNOWN;
}

function aksAccelerator(type: MachineType): LabelValue {
  return type.gpu?.manufacturer === 'nvidia' ? 'nvidia' : unknownWithGpu(type);
}
