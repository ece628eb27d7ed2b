import { readCount, readFigure, readSize, readTypeName, readWord } from './figures';
import { Field } from '../../model/read/field';
import { Device, Ec2Details, MachineType, Network } from '../machine-type';
import { namedType } from '../names';

/** One item of `aws ec2 describe-instance-types`. */
export function readAwsType(item: Field): MachineType {
  const named = namedType('aws', readTypeName(item.get('InstanceType')));
  const architectures = item.at(['ProcessorInfo', 'SupportedArchitectures']).strings();
  const listed = architectures.some((name) => name.startsWith('arm64')) ? 'arm64' : 'amd64';
  const hasNoDisk = item.get('InstanceStorageSupported').boolean() === false;
  return {
    ...named,
    cpu: readSize(item.at(['VCpuInfo', 'DefaultVCpus'])),
    memoryMiB: readSize(item.at(['MemoryInfo', 'SizeInMiB'])),
    architecture: architectures.length > 0 ? listed : named.architecture,
    gpu: readDevice(item.at(['GpuInfo', 'Gpus'])),
    accelerator: readAccelerator(item),
    localDiskGB: hasNoDisk ? 0 : readCount(item.at(['InstanceStorageInfo', 'TotalSizeInGB'])),
    network: readNetwork(item.get('NetworkInfo')),
    ec2: readDetails(item),
  };
}

function readDevice(list: Field): Device | undefined {
  const [device] = list.items();
  if (!device) return undefined;
  return {
    manufacturer: readWord(device.get('Manufacturer')),
    name: readWord(device.get('Name')),
    count: readCount(device.get('Count')),
    memoryMiB: readCount(device.at(['MemoryInfo', 'SizeInMiB'])),
    cores: readCount(device.at(['CoreInfo', 'Count'])),
  };
}

/** Inferentia is listed under both headings, and only the first gives its cores. */
function readAccelerator(item: Field): Device | undefined {
  const neuron = readDevice(item.at(['NeuronInfo', 'NeuronDevices']));
  if (neuron) return { ...neuron, manufacturer: 'aws' };
  return readDevice(item.at(['InferenceAcceleratorInfo', 'Accelerators']));
}

function readNetwork(info: Field): Network | undefined {
  const defaultCard = readCount(info.get('DefaultNetworkCardIndex')) ?? 0;
  const card = info.get('NetworkCards').items()[defaultCard] ?? info;
  const interfaces = readCount(card.get('MaximumNetworkInterfaces'));
  const addressesPerInterface = readCount(info.get('Ipv4AddressesPerInterface'));
  return interfaces && addressesPerInterface ? { interfaces, addressesPerInterface } : undefined;
}

function readDetails(item: Field): Ec2Details {
  const processor = item.get('ProcessorInfo');
  const network = item.get('NetworkInfo');
  const cards = network.get('NetworkCards').items();
  const hypervisor = item.get('BareMetal').boolean() ? '' : readWord(item.get('Hypervisor'));
  const nvmeSupport = item.at(['InstanceStorageInfo', 'NvmeSupport']).string();
  const hasNoEfa = network.get('EfaSupported').boolean() === false;
  // With several cards, what the API says of bandwidth is not what Karpenter's labels say.
  const hasOneCard = cards.length === 1;
  const baselineGbps = hasOneCard ? readFigure(cards[0].get('BaselineBandwidthInGbps')) : undefined;
  return {
    cpuManufacturer: readWord(processor.get('Manufacturer')),
    clockMhz: thousandfold(readFigure(processor.get('SustainedClockSpeedInGhz'))),
    hypervisor,
    encryptsInTransit: network.get('EncryptionInTransitSupported').boolean(),
    nvme: nvmeSupport === undefined ? undefined : nvmeSupport !== 'unsupported',
    ebsMbps: hasOneCard ? readEbsMbps(item.get('EbsInfo')) : undefined,
    networkMbps: thousandfold(baselineGbps),
    efaInterfaces: hasNoEfa ? 0 : readCount(network.at(['EfaInfo', 'MaximumEfaInterfaces'])),
  };
}

function readEbsMbps(info: Field): number | undefined {
  const support = info.get('EbsOptimizedSupport').string();
  if (support === undefined) return undefined;
  if (support !== 'default') return 0;
  return readCount(info.at(['EbsOptimizedInfo', 'MaximumBandwidthInMbps']));
}

function thousandfold(figure: number | undefined): number | undefined {
  return figure === undefined ? undefined : Math.round(figure * 1000);
}
