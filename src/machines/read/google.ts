import { readCount, readSize, readTypeName, readWord } from './figures';
import { Field } from '../../model/read/field';
import { MachineType } from '../machine-type';
import { namedType } from '../names';

/** One item of `gcloud compute machine-types list --format=json`. */
export function readGoogleType(item: Field): MachineType {
  const named = namedType('google', readTypeName(item.get('name')));
  const isArm = item.get('architecture').string() === 'ARM64';
  return {
    ...named,
    cpu: readSize(item.get('guestCpus')),
    memoryMiB: readSize(item.get('memoryMb')),
    architecture: isArm ? 'arm64' : named.architecture,
    ...readDevices(item.get('accelerators')),
  };
}

/** Google's accelerators are NVIDIA's GPUs, or its own TPUs. */
function readDevices(list: Field): Pick<MachineType, 'gpu' | 'accelerator'> {
  const [device] = list.items();
  if (!device) return {};
  const name = readWord(device.get('guestAcceleratorType'));
  const count = readCount(device.get('guestAcceleratorCount'));
  if (name?.startsWith('nvidia')) return { gpu: { manufacturer: 'nvidia', name, count } };
  return { accelerator: { manufacturer: 'google', name, count } };
}
