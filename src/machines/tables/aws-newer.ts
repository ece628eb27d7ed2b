// The families that AWS's docs list and aws-table.ts lacks. Their clock speeds and bandwidths are
// left unknown. A type that the table gains takes the place of its entry here.

import { MachineType, MIB_PER_GIB } from '../machine-type';
import { namedType } from '../names';

type Size = readonly [
  name: string,
  cpu: number,
  interfaces: number,
  addressesPerInterface: number,
  localDiskGB: number | undefined,
  efaInterfaces: number,
  gpus?: number,
];

const INTEL_8: readonly Size[] = [
  ['large', 2, 4, 20, 118, 0],
  ['xlarge', 4, 4, 30, 237, 0],
  ['2xlarge', 8, 4, 30, 474, 0],
  ['4xlarge', 16, 8, 50, 950, 0],
  ['8xlarge', 32, 8, 50, 1900, 0],
  ['12xlarge', 48, 12, 50, 2850, 0],
  ['16xlarge', 64, 16, 64, 3800, 0],
  ['24xlarge', 96, 16, 64, 5700, 0],
  ['32xlarge', 128, 16, 64, 7600, 0],
  ['48xlarge', 192, 24, 64, 11400, 1],
  ['96xlarge', 384, 12, 64, 22800, 2],
  ['metal-48xl', 192, 24, 64, 11400, 1],
  ['metal-96xl', 384, 12, 64, 22800, 2],
];

const GRAVITON_5: readonly Size[] = [
  ['medium', 1, 2, 20, 59, 0],
  ['large', 2, 3, 20, 118, 0],
  ['xlarge', 4, 4, 30, 237, 0],
  ['2xlarge', 8, 4, 30, 474, 0],
  ['4xlarge', 16, 8, 50, 950, 0],
  ['8xlarge', 32, 10, 50, 1900, 0],
  ['12xlarge', 48, 12, 50, 2850, 0],
  ['16xlarge', 64, 16, 64, 3800, 0],
  ['24xlarge', 96, 24, 64, 5700, 0],
  ['48xlarge', 192, 24, 64, 11400, 1],
  ['metal-48xl', 192, 24, 64, 11400, 1],
];

// Sources differ on the disks of the smaller sizes.
const G7: readonly Size[] = [
  ['2xlarge', 8, 4, 64, undefined, 0, 1],
  ['4xlarge', 16, 8, 64, undefined, 0, 1],
  ['8xlarge', 32, 10, 64, undefined, 1, 1],
  ['12xlarge', 48, 12, 64, 1900, 1, 2],
  ['24xlarge', 96, 24, 64, 3800, 1, 4],
  ['48xlarge', 192, 12, 64, 7600, 2, 8],
];

const FAMILIES: readonly (readonly [names: string, sizes: readonly Size[]])[] = [
  ['c8ib c8in m8ib m8idb m8idn m8in r8ib r8idb r8idn r8in', INTEL_8],
  ['c8ine m8ine', INTEL_8.filter(([, cpu]) => cpu <= 48)],
  ['c9g c9gd m9g m9gd r9g r9gd', GRAVITON_5],
  ['g7', G7],
];

const GIB_PER_CPU: Readonly<Record<string, number>> = { c: 2, m: 4, r: 8, g: 4 };
const G7_GPU = { manufacturer: 'nvidia', name: 'rtx-pro-4500', memoryMiB: 32 * MIB_PER_GIB };

export function newerAwsTypes(): MachineType[] {
  return FAMILIES.flatMap(([names, sizes]) =>
    names.split(' ').flatMap((family) => sizes.map((size) => newerType(family, size))),
  );
}

function newerType(family: string, size: Size): MachineType {
  const [sizeName, cpu, interfaces, addressesPerInterface, diskGB, efaInterfaces, gpus] = size;
  const named = namedType('aws', `${family}.${sizeName}`);
  const hasDisk = family.includes('d') || gpus !== undefined;
  return {
    ...named,
    cpu,
    memoryMiB: cpu * GIB_PER_CPU[family[0]] * MIB_PER_GIB,
    gpu: gpus === undefined ? undefined : { ...G7_GPU, count: gpus },
    localDiskGB: hasDisk ? diskGB : 0,
    network: { interfaces, addressesPerInterface },
    ec2: {
      cpuManufacturer: named.architecture === 'arm64' ? 'aws' : 'intel',
      hypervisor: sizeName.startsWith('metal') ? '' : 'nitro',
      encryptsInTransit: true,
      nvme: hasDisk,
      efaInterfaces,
    },
  };
}
