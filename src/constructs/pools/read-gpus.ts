// Reads what a node offers, which for a GpuNodePool includes GPUs that nobody counted.

import { readAllocatable } from './allocatable';
import { gpuResourceFault } from './faults';
import { GpuNodePoolProps } from './props';
import { MachineCatalog, MachineType } from '../../machines';
import { Fault, refuse } from '../../model/problem';
import { Taint, taintSlot } from '../../model/taint';
import { quote } from '../../model/text';
import { Platform } from '../../provisioners/platforms/platform';
import { PoolSpec } from '../../provisioners/pool-spec';
import { ClusterRecord } from '../records';

type NodeSize = Pick<
  PoolSpec,
  'allocatable' | 'gpus' | 'gpuResource' | 'gpuType' | 'gpusFromMachines'
>;

export function readGpuPoolSize(
  place: string,
  props: GpuNodePoolProps,
  cluster: ClusterRecord,
): NodeSize {
  const { allocatable, gpuType } = props;
  const gpuResource = props.gpuResource ?? allocatable?.gpuResource;
  refuse(place, gpuResourceFault(gpuResource), ...gpuPoolFaults(props));
  if (allocatable?.gpus !== undefined) {
    return { ...readAllocatable(place, { ...allocatable, gpuResource }), gpuType };
  }

  const others = readAllocatable(place, allocatable);
  const size = { ...others, gpuResource: gpuResource ?? others.gpuResource, gpuType };
  // GKE's formats restate the GPUs that come with a machine type.
  const isOnGke = (props.provisioner ?? cluster.provisioner)?.platform === Platform.GKE;
  const [type] = props.instanceTypes ?? [];
  const gpu = isOnGke && typeof type === 'string' ? catalogOf(cluster).find(type)?.gpu : undefined;
  if (!gpu?.count) return { ...size, gpusFromMachines: true };
  return { ...size, gpus: gpu.count, gpuType: gpuType ?? gpu.name };
}

function* gpuPoolFaults({ allocatable, gpuResource }: GpuNodePoolProps): Iterable<Fault> {
  if (allocatable?.gpus === 0) {
    yield { message: 'a GPU pool has GPUs, but allocatable.gpus is 0', fix: 'leave it out' };
  }
  const other = allocatable?.gpuResource;
  if (gpuResource !== undefined && other !== undefined && gpuResource !== other) {
    yield {
      message: `gpuResource is ${quote(gpuResource)}, but allocatable.gpuResource is ${quote(other)}`,
      fix: 'keep one of them',
    };
  }
}

export function gpuTaint(gpuResource: string): Taint {
  return { key: gpuResource, value: 'present', effect: 'NoSchedule' };
}

/** The user's own taint of that key and effect stands for it, whatever its value. */
export function withGpuTaint(taints: Taint[], gpuResource: string): Taint[] {
  const standard = gpuTaint(gpuResource);
  const hasOwn = taints.some((taint) => taintSlot(taint) === taintSlot(standard));
  return hasOwn ? taints : [standard, ...taints];
}

export function catalogOf({ machineTypes = [] }: ClusterRecord): MachineCatalog {
  if (machineTypes.length === 0) return MachineCatalog.BUILT_IN;
  return new MachineCatalog(machineTypes as MachineType[]);
}
