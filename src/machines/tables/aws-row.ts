// One AWS type as one line of words, in the order of `formatAwsRow`. A fact that is absent is "-",
// and a device is its facts joined by "/".

import { Device, MachineType } from '../machine-type';
import { familyOf } from '../names';

const ABSENT = '-';
const BARE_METAL = 'metal';

export function formatAwsRow(type: MachineType): string {
  const { ec2 = {}, network } = type;
  const cells = [
    type.name,
    type.cpu,
    type.memoryMiB,
    type.architecture,
    type.localDiskGB,
    network?.interfaces,
    network?.addressesPerInterface,
    ec2.cpuManufacturer,
    ec2.clockMhz,
    ec2.hypervisor === '' ? BARE_METAL : ec2.hypervisor,
    formatFlag(ec2.encryptsInTransit),
    formatFlag(ec2.nvme),
    ec2.ebsMbps,
    ec2.networkMbps,
    ec2.efaInterfaces,
    formatDevice(type.gpu),
    formatDevice(type.accelerator),
  ];
  return joinCells(cells, ' ');
}

export function parseAwsRow(row: string): MachineType {
  const cells = splitCells(row, ' ');
  const [name, cpu, memoryMiB, architecture, localDiskGB, interfaces, addresses] = cells;
  const [manufacturer, clockMhz, hypervisor, encrypts, nvme, ebs, bandwidth, efa] = cells.slice(7);
  const [gpu, accelerator] = cells.slice(15);
  const network = { interfaces: Number(interfaces), addressesPerInterface: Number(addresses) };
  return {
    name: name!,
    cloud: 'aws',
    family: familyOf('aws', name!),
    cpu: Number(cpu),
    memoryMiB: Number(memoryMiB),
    architecture: architecture as MachineType['architecture'],
    gpu: parseDevice(gpu),
    accelerator: parseDevice(accelerator),
    localDiskGB: parseNumber(localDiskGB),
    network: interfaces ? network : undefined,
    ec2: {
      cpuManufacturer: manufacturer,
      clockMhz: parseNumber(clockMhz),
      hypervisor: hypervisor === BARE_METAL ? '' : hypervisor,
      encryptsInTransit: parseFlag(encrypts),
      nvme: parseFlag(nvme),
      ebsMbps: parseNumber(ebs),
      networkMbps: parseNumber(bandwidth),
      efaInterfaces: parseNumber(efa),
    },
  };
}

function formatDevice(device: Device | undefined): string | undefined {
  if (!device) return undefined;
  const { manufacturer, name, count, memoryMiB, cores } = device;
  return joinCells([manufacturer, name, count, memoryMiB, cores], '/');
}

function parseDevice(cell: string | undefined): Device | undefined {
  if (cell === undefined) return undefined;
  const [manufacturer, name, count, memoryMiB, cores] = splitCells(cell, '/');
  return {
    manufacturer,
    name,
    count: parseNumber(count),
    memoryMiB: parseNumber(memoryMiB),
    cores: parseNumber(cores),
  };
}

function joinCells(cells: readonly (string | number | undefined)[], separator: string): string {
  return cells.map((cell) => cell ?? ABSENT).join(separator);
}

function splitCells(text: string, separator: string): (string | undefined)[] {
  return text.split(separator).map((cell) => (cell === ABSENT ? undefined : cell));
}

function formatFlag(flag: boolean | undefined): number | undefined {
  return flag === undefined ? undefined : Number(flag);
}

function parseFlag(cell: string | undefined): boolean | undefined {
  return cell === undefined ? undefined : cell === '1';
}

function parseNumber(cell: string | undefined): number | undefined {
  return cell === undefined ? undefined : Number(cell);
}
