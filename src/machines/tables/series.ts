import { Cloud, Device, MachineType, MIB_PER_GIB } from '../machine-type';
import { namedType } from '../names';

const SIZE = /^(\d+)(?:-(\d+))?(?::(\d+))?(?:=([\d.]+))?(?:\*(\d+))?$/;

/**
 * Reads a table that has one series a line: `names | GiB for each vCPU | sizes | GPU`.
 *
 * - Each size takes the place of `#` in each name, and is its number of vCPUs.
 * - `8-2` has the memory of size 8, and 2 vCPUs.
 * - After a size, `:12` gives other vCPUs, `=85` other memory in GiB, and `*2` its GPUs if not one.
 * - The GPU is a manufacturer and a name.
 *
 * @param spell how the cloud writes a size in a name
 */
export function parseSeries(
  cloud: Cloud,
  table: string,
  spell: (size: string) => string = (size) => size,
): MachineType[] {
  const types: MachineType[] = [];
  for (const line of table.split('\n').filter(Boolean)) {
    const [names, [gibPerCpu], sizes, gpu] = line.split('|').map((cell) => cell.trim().split(/ +/));
    for (const pattern of names) {
      for (const size of sizes) {
        const [, number, active, cpu = number, gib, gpus = 1] = SIZE.exec(size)!;
        const name = pattern.replace('#', spell(active ? `${number}-${active}` : number));
        const memoryGiB = gib ? Number(gib) : Number(cpu) * Number(gibPerCpu);
        types.push({
          ...namedType(cloud, name),
          cpu: Number(active ?? cpu),
          memoryMiB: Math.round(memoryGiB * MIB_PER_GIB),
          ...(gpu && { gpu: device(gpu, Number(gpus)) }),
        });
      }
    }
  }
  return types;
}

function device([manufacturer, name]: string[], count: number): Device {
  return { manufacturer, name, count };
}
