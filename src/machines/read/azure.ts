import { readFigure, readSize, readTypeName } from './figures';
import { Field } from '../../model/read/field';
import { Device, MachineType, MIB_PER_GIB } from '../machine-type';
import { namedType, parseAzureName } from '../names';

/** The N family has GPUs, but for NP, which has FPGAs. */
const GPU_SERIES = /^N[CDGV]/i;

/** One item of `az vm list-skus`, which also lists disks and hosts. */
export function readAzureSku(item: Field): MachineType | undefined {
  if (item.get('resourceType').string() !== 'virtualMachines') return undefined;
  const named = namedType('azure', readTypeName(item.get('name')));
  const list = item.get('capabilities');
  const values = new Map(list.list((entry) => [entry.get('name').string(), entry.get('value')]));
  // A constrained size has fewer vCPUs available than it has.
  const cpu = values.get('vCPUsAvailable') ?? values.get('vCPUs');
  const memory = values.get('MemoryGB');
  if (!cpu || !memory) {
    list.report({
      message: `lacks ${cpu ? 'MemoryGB' : 'vCPUs'}`,
      fix: "give the command's whole JSON output, with no field filtered out",
    });
    return undefined;
  }
  const gpus = values.get('GPUs');
  const isArm = values.get('CpuArchitectureType')?.string() === 'Arm64';
  return {
    ...named,
    cpu: readSize(cpu),
    memoryMiB: Math.ceil(readSize(memory, readFigure) * MIB_PER_GIB),
    architecture: isArm ? 'arm64' : named.architecture,
    gpu: gpuOf(named.name, gpus && readFigure(gpus)),
  };
}

/** One item of `az vm list-sizes`, whose versions spell the memory's key in two ways. */
export function readAzureSize(item: Field): MachineType {
  const named = namedType('azure', readTypeName(item.get('name')));
  const cores = readSize(item.get('numberOfCores'));
  const olderKey = item.get('memoryInMb');
  return {
    ...named,
    cpu: parseAzureName(named.name)?.activeCpu || cores,
    memoryMiB: readSize(olderKey.isSet ? olderKey : item.get('memoryInMB')),
    gpu: gpuOf(named.name, undefined),
  };
}

/** Azure lists no GPU's model, but the newer sizes have it in their names. */
function gpuOf(size: string, count: number | undefined): Device | undefined {
  const parts = parseAzureName(size);
  if (!parts || !GPU_SERIES.test(parts.letters)) return undefined;
  const name = parts.accelerator;
  // A part of a GPU is one device to its node.
  return { manufacturer: manufacturerOf(name), name, count: count && Math.ceil(count) };
}

function manufacturerOf(model: string | undefined): string | undefined {
  if (model === undefined) return undefined;
  return /^(MI\d|V[67]\d0$)/.test(model) ? 'amd' : 'nvidia';
}
