import { readCount, readFigure, readSize, readTypeName } from './figures';
import { Field } from '../../model/read/field';
import { Device, MachineType, MIB_PER_GIB } from '../machine-type';
import { namedType } from '../names';

/** One item of `aliyun ecs DescribeInstanceTypes`. */
export function readAlibabaType(item: Field): MachineType {
  const named = namedType('alibaba', readTypeName(item.get('InstanceTypeId')));
  const isArm = item.get('CpuArchitecture').string() === 'ARM';
  const interfaces = readCount(item.get('EniQuantity'));
  const addressesPerInterface = readCount(item.get('EniPrivateIpAddressQuantity'));
  const hasNetwork = interfaces && addressesPerInterface;
  return {
    ...named,
    cpu: readSize(item.get('CpuCoreCount')),
    memoryMiB: Math.ceil(readSize(item.get('MemorySize'), readFigure) * MIB_PER_GIB),
    architecture: isArm ? 'arm64' : named.architecture,
    gpu: readGpu(item),
    network: hasNetwork ? { interfaces, addressesPerInterface } : undefined,
  };
}

function readGpu(item: Field): Device | undefined {
  const count = readCount(item.get('GPUAmount'));
  if (!count) return undefined;
  const model = item.get('GPUSpec').string() ?? '';
  return { manufacturer: /nvidia|amd/.exec(model.toLowerCase())?.[0], count };
}
