import { readCount, readSize, readTypeName } from './figures';
import { canonical } from '../../model/json';
import { Field } from '../../model/read/field';
import { list, quote } from '../../model/text';
import { CLOUDS, Device, Ec2Details, MachineType, Network } from '../machine-type';

/** A `MachineType` that was written out as JSON. The field collects what is wrong with it. */
export function readStoredType(field: Field): MachineType {
  return canonical({
    name: readTypeName(field.get('name')),
    cloud: readOneOf(field.get('cloud'), CLOUDS),
    family: readTypeName(field.get('family')),
    cpu: readSize(field.get('cpu')),
    memoryMiB: readSize(field.get('memoryMiB')),
    architecture: readOneOf(field.get('architecture'), ['amd64', 'arm64'] as const),
    gpu: ifSet(field.get('gpu'), readDevice),
    accelerator: ifSet(field.get('accelerator'), readDevice),
    localDiskGB: readCount(field.get('localDiskGB')),
    network: ifSet(field.get('network'), readNetwork),
    ec2: ifSet(field.get('ec2'), readDetails),
  });
}

function readDevice(field: Field): Device {
  return {
    manufacturer: field.get('manufacturer').string(),
    name: field.get('name').string(),
    count: readCount(field.get('count')),
    memoryMiB: readCount(field.get('memoryMiB')),
    cores: readCount(field.get('cores')),
  };
}

function readNetwork(field: Field): Network {
  return {
    interfaces: readSize(field.get('interfaces')),
    addressesPerInterface: readSize(field.get('addressesPerInterface')),
  };
}

function readDetails(field: Field): Ec2Details {
  return {
    cpuManufacturer: field.get('cpuManufacturer').string(),
    clockMhz: readCount(field.get('clockMhz')),
    hypervisor: field.get('hypervisor').string(),
    encryptsInTransit: field.get('encryptsInTransit').boolean(),
    nvme: field.get('nvme').boolean(),
    ebsMbps: readCount(field.get('ebsMbps')),
    networkMbps: readCount(field.get('networkMbps')),
    efaInterfaces: readCount(field.get('efaInterfaces')),
  };
}

function readOneOf<T extends string>(field: Field, allowed: readonly T[]): T {
  const found = allowed.find((value) => value === field.value);
  if (found === undefined) {
    field.report({
      message: field.isSet ? `${quote(field.value)} is not allowed` : 'is missing',
      fix: `use ${list(allowed, 'or')}`,
    });
  }
  return found ?? allowed[0];
}

function ifSet<T>(field: Field, read: (field: Field) => T): T | undefined {
  return field.isSet ? read(field) : undefined;
}
