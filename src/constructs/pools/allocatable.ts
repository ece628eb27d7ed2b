import { gpuResourceFault } from './faults';
import { Allocatable } from './props';
import { isKey } from '../../model/names';
import { Fault, refuse } from '../../model/problem';
import { formatQuantity, ONE, parseQuantity } from '../../model/quantity';
import { isBasicResource, isExtendedResource, isHugePages } from '../../model/resources';
import { quote } from '../../model/text';
import { NVIDIA_GPU } from '../../model/well-known';
import { PoolSpec } from '../../provisioners/pool-spec';
import { bytesOf, checkOptions, gpuCountFault } from '../arguments';
import { ALLOCATABLE_OPTIONS } from '../option-names';

/** What a node offers, as quantities by resource name. */
export function readAllocatable(
  place: string,
  given: Allocatable = {},
): Pick<PoolSpec, 'allocatable' | 'gpus' | 'gpuResource'> {
  checkOptions(place, given, ALLOCATABLE_OPTIONS);
  const { cpu, memory, gpus, gpuResource = NVIDIA_GPU, resources = {} } = given;
  refuse(
    place,
    cpu === undefined || (Number.isFinite(cpu) && cpu > 0)
      ? undefined
      : {
          message: `allocatable.cpu is ${quote(cpu)}, but must be a number of cores above zero`,
          fix: 'write it like 4 or 3.92',
        },
    gpuCountFault('allocatable.gpus', gpus, 0),
    gpuResourceFault(gpuResource),
    given.gpuResource !== undefined && !gpus
      ? { message: 'allocatable.gpuResource is set, but not gpus', fix: 'say how many a node has' }
      : undefined,
    ...Object.entries(resources).map(([name, amount]) =>
      resourceFault(name, amount, { cpu: 'cpu', memory: 'memory', [gpuResource]: 'gpus' }),
    ),
  );

  return {
    gpus: gpus ?? 0,
    gpuResource,
    allocatable: {
      ...(cpu !== undefined && { cpu: formatQuantity('cpu', BigInt(Math.round(cpu * 1000))) }),
      ...(memory !== undefined && {
        memory: formatQuantity('memory', bytesOf(place, 'allocatable.memory', memory) * ONE),
      }),
      ...(gpus ? { [gpuResource]: String(gpus) } : {}),
      ...Object.fromEntries(
        Object.entries(resources).map(([name, amount]) => [name, String(amount).trim()]),
      ),
    },
  };
}

/** @param props the resources that have a prop of their own */
function resourceFault(
  name: string,
  amount: unknown,
  props: Record<string, string>,
): Fault | undefined {
  const subject = `allocatable.resources has ${quote(name)}`;
  if (Object.hasOwn(props, name)) {
    return {
      message: `${subject}, which has a prop of its own`,
      fix: `set allocatable.${props[name]}`,
    };
  }
  const isCounted = name === 'pods' || isExtendedResource(name);
  if (!isKey(name) || !(isCounted || isBasicResource(name) || isHugePages(name))) {
    return {
      message: `${subject}, which is not a resource name`,
      fix: 'use pods, ephemeral-storage, hugepages-<size>, or a name with a domain',
    };
  }
  const quantity = parseQuantity(amount);
  if (quantity !== undefined && quantity >= 0n && (!isCounted || quantity % ONE === 0n)) {
    return undefined;
  }
  return {
    message: `${subject} at ${quote(amount)}`,
    fix: isCounted ? 'give a whole number' : 'give a quantity such as 100Gi',
  };
}
