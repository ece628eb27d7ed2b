import { takesAttachedGpus } from './label-rules';
import { Device, MachineType } from './machine-type';
import { NodeSettings, Range } from './node-settings';
import { cloudOf, isKarpenter, PlatformName } from './platform';
import { NVIDIA_GPU } from '../model/well-known';

const AMD_GPU = 'amd.com/gpu';
const GAUDI = 'habana.ai/gaudi';
const NEURON = 'aws.amazon.com/neuron';
const NEURON_CORE = 'aws.amazon.com/neuroncore';
const EFA = 'vpc.amazonaws.com/efa';
const TPU = 'google.com/tpu';

export const GPU_RESOURCES = [
  ['nvidia', NVIDIA_GPU],
  ['amd', AMD_GPU],
  ['habana', GAUDI],
] as const;

const EC2_RESOURCES = [
  NVIDIA_GPU,
  AMD_GPU,
  GAUDI,
  NEURON,
  NEURON_CORE,
  EFA,
  'vpc.amazonaws.com/pod-eni',
  'vpc.amazonaws.com/PrivateIPv4Address',
];

const NONE: Range = [0, 0];
const ANY: Range = [0, Infinity];

/** The extended resources for which Karpenter launches a node without a NodeOverlay. */
export function karpenterResources(platform: PlatformName): readonly string[] {
  if (!isKarpenter(platform)) return [];
  return cloudOf(platform) === 'aws' ? EC2_RESOURCES : [NVIDIA_GPU, AMD_GPU];
}

/** How many of each kind of device a node offers, once its device plugin runs. */
export function deviceCounts(
  type: MachineType,
  platform: PlatformName,
  settings: NodeSettings,
): Map<string, Range> {
  const counts = new Map<string, Range>();
  const gpu = gpuOf(type, settings);
  const shares = settings.sharesPerGpu ?? 1;
  for (const [manufacturer, resource] of GPU_RESOURCES) {
    const [least, most] = countOf(gpu, manufacturer);
    // A node advertises a fraction of a GPU as one, but Karpenter counts none.
    const isFraction = gpu?.manufacturer === manufacturer && most === 0 && !isKarpenter(platform);
    counts.set(resource, [least * shares, (isFraction ? 1 : most) * shares]);
  }
  const neurons = countOf(type.accelerator, 'aws');
  counts.set(NEURON, neurons);
  counts.set(NEURON_CORE, coresOf(neurons, type.accelerator?.cores));
  counts.set(TPU, countOf(type.accelerator, 'google'));
  counts.set(EFA, efaInterfaces(type, platform));
  return counts;
}

function gpuOf(type: MachineType, { attachedGpus }: NodeSettings): Device | undefined {
  if (!takesAttachedGpus(type)) return type.gpu;
  return attachedGpus === 0 ? undefined : { manufacturer: 'nvidia', count: attachedGpus };
}

function countOf(device: Device | undefined, manufacturer: string): Range {
  if (!device) return NONE;
  if (device.manufacturer === undefined) return [0, device.count ?? Infinity];
  if (device.manufacturer !== manufacturer) return NONE;
  return device.count === undefined ? ANY : [device.count, device.count];
}

function coresOf([least, most]: Range, coresEach: number | undefined): Range {
  if (most === 0) return NONE;
  return coresEach ? [least * coresEach, most * coresEach] : ANY;
}

/** Karpenter attaches them for a pod that asks. Elsewhere the pool has to. */
function efaInterfaces({ cloud, ec2 }: MachineType, platform: PlatformName): Range {
  if (cloud !== 'aws') return NONE;
  const most = ec2?.efaInterfaces;
  if (most === undefined) return ANY;
  return [isKarpenter(platform) ? most : 0, most];
}
