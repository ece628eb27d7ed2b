import { gpuResourceFault, resourceNameFault } from './faults';
import { Allocatable } from './props';
import { Fault, refuse } from '../../model/problem';
import { formatQuantity, ONE, parseQuantity } from '../../model/quantity';
import { isExtendedResource } from '../../model/resources';
import { quote } from '../../model/text';
import { NVIDIA_GPU } from '../../model/well-known';
import { PoolSpec } from '../../provisioners/pool-spec';
import { bytesOf, checkOptions, gpuCountFault, OptionKinds } from '../arguments';

const ALLOCATABLE_OPTIONS: OptionKinds<Allocatable> = {
  cpu: 'value',
  memory: 'value',
  gpus: 'value',
  gpuResource: 'value',
  resources: 'value',
};

/** What a node offers, as quantities by resource name. */
export function readAllocatable(
  place: string,
  given: Allocatable = {},
): Pick<PoolSpec, 'allocatable' | 'gpus' | 'gpuResource'> {
  checkOptions(place, given, ALLOCATABLE_OPTIONS);
  const { cpu, memory, gpus, gpuResource = NVIDIA_GPU, resources = {} } = given;
  const ownProps = {
    cpu: 'allocatable.cpu',
    memory: 'allocatable.memory',
    [gpuResource]: 'allocatable.gpus',
  };
  const others = Object.entries(resources);
  refuse(
    place,
    cpuFault(cpu),
    gpuCountFault('allocatable.gpus', gpus, 0),
    gpuResourceFault(gpuResource),
    missingGpusFault(given),
    ...others.map(([name, amount]) => resourceFault(name, amount, ownProps)),
  );

  const allocatable: Record<string, string> = {};
  if (cpu !== undefined) {
    const millicores = BigInt(Math.round(cpu * 1000));
    allocatable.cpu = formatQuantity('cpu', millicores);
  }
  if (memory !== undefined) {
    const bytes = bytesOf(place, 'allocatable.memory', memory);
    allocatable.memory = formatQuantity('memory', bytes * ONE);
  }
  if (gpus) allocatable[gpuResource] = String(gpus);
  for (const [name, amount] of others) allocatable[name] = String(amount).trim();
  return { gpus: gpus ?? 0, gpuResource, allocatable };
}

function cpuFault(cpu: number | undefined): Fault | undefined {
  if (cpu === undefined || (Number.isFinite(cpu) && cpu > 0)) return undefined;
  return {
    message: `allocatable.cpu is ${quote(cpu)}, but must be a number of cores above zero`,
    fix: 'write it like 4 or 3.92',
  };
}

function missingGpusFault({ gpus, gpuResource }: Allocatable): Fault | undefined {
  if (gpuResource === undefined || gpus) return undefined;
  return {
    message: 'allocatable.gpuResource is set, but not gpus',
    fix: 'say how many a node has',
  };
}

/** @param props the resources that have a prop of their own */
function resourceFault(
  name: string,
  amount: unknown,
  props: Record<string, string>,
): Fault | undefined {
  const subject = `allocatable.resources has ${quote(name)}`;
  const ofName = resourceNameFault(subject, name, props);
  if (ofName) return ofName;
  const isCounted = name === 'pods' || isExtendedResource(name);
  const quantity = parseQuantity(amount);
  if (quantity !== undefined && quantity >= 0n && (!isCounted || quantity % ONE === 0n)) {
    return undefined;
  }
  return {
    message: `${subject} at ${quote(amount)}`,
    fix: isCounted ? 'give a whole number' : 'give a quantity such as 100Gi',
  };
}
