import { parseSeries } from './series';
import { MachineType, MIB_PER_GIB } from '../machine-type';
import { namedType } from '../names';

// Every name begins with "ecs.". A size is written here as its vCPUs.
const SERIES = `
c5.# | 2 | 2 4 8 12 16 24 32 64
g5.# | 4 | 2 4 8 12 16 24 32 64
r5.# | 8 | 2 4 8 12 16 24 32 64

c6.# | 2 | 2 4 8 12 16 24 32 52=96 104=192
g6.# | 4 | 2 4 8 12 16 24 32 52=192 104=384
r6.# | 8 | 2 4 8 12 16 24 32 52=384 104=768
c6e.# | 2 | 2 4 8 16 32 52=96 104=192
g6e.# | 4 | 2 4 8 16 32 52=192 104=384
r6e.# | 8 | 2 4 8 16 32 52=384 104=768
c6a.# c6r.# | 2 | 2 4 8 16 32 64
g6a.# g6r.# | 4 | 2 4 8 16 32 64
r6a.# | 8 | 2 4 8 16 32 64

c7.# | 2 | 2 4 8 12 16 24 32 64 128
g7.# | 4 | 2 4 8 12 16 24 32 64 128
r7.# | 8 | 2 4 8 12 16 24 32 64 128
c7a.# | 2 | 2 4 8 16 32 64 128
g7a.# | 4 | 2 4 8 16 32 64 128
r7a.# | 8 | 2 4 8 16 32 64 128

c8i.# | 2 | 2 4 8 12 16 24 32 48 64 96
g8i.# | 4 | 2 4 8 12 16 24 32 48 64 96 192=1024
r8i.# | 8 | 2 4 8 12 16 24 32 48 64
c8a.# | 2 | 2 4 8 16 32 48 64 96 128 192
g8a.# | 4 | 2 4 8 16 32 48 64 96 128 192
r8a.# | 8 | 2 4 8 16 32 48 64 96 128 192
c8ae.# | 2 | 2 4 8 16 32 64 128
g8ae.# | 4 | 2 4 8 16 32 64 128
r8ae.# | 8 | 2 4 8 16 32 64 128
c8ine.# | 2 | 2 4 8 16 32
g8ine.# | 4 | 2 4 8 16 32
c8y.# | 2 | 1 2 4 8 16 32 64
g8y.# | 4 | 1 2 4 8 16 32 64
r8y.# | 8 | 1 2 4 8 16 32 64

c9i.# | 2 | 2 4 8 12 16 24 32 48 64 96 128 192
g9i.# | 4 | 2 4 8 12 16 24 32 48 64 96 128 192
r9i.# | 8 | 2 4 8 12 16 24 32 48 64 96 128 192
c9a.# | 2 | 2 4 8 16 32 64 96 128 192
g9a.# | 4 | 2 4 8 16 32 64 96 128 192
r9a.# | 8 | 2 4 8 16 32 64 96 128 192
c9ae.# | 2 | 2 4 8 16 32 48 64 96 128 192
g9ae.# | 4 | 2 4 8 16 32 48 64 96 128 192
r9ae.# | 8 | 2 4 8 16 32 48 64 96 128 192
ebmg9ae.# | 4 | 192
`;

/** The size of each gn7i, with its vCPUs, its GiB and its A10 GPUs. */
const GN7I = [
  ['c8g1.2xlarge', 8, 30, 1],
  ['c16g1.4xlarge', 16, 60, 1],
  ['c32g1.8xlarge', 32, 188, 1],
  ['c48g1.12xlarge', 48, 310, 1],
  ['c56g1.14xlarge', 56, 346, 1],
  ['c32g1.16xlarge', 64, 376, 2],
  ['c32g1.32xlarge', 128, 752, 4],
] as const;

const SMALL_SIZES: Readonly<Record<string, string>> = { 1: 'small', 2: 'large', 4: 'xlarge' };

export function alibabaTypes(): MachineType[] {
  const sizeName = (cpu: string): string => SMALL_SIZES[cpu] ?? `${Number(cpu) / 4}xlarge`;
  const withGpus = GN7I.map(([size, cpu, memoryGiB, count]) => ({
    ...namedType('alibaba', `ecs.gn7i-${size}`),
    cpu,
    memoryMiB: memoryGiB * MIB_PER_GIB,
    gpu: { manufacturer: 'nvidia', count },
  }));
  return [...parseSeries('alibaba', SERIES.replace(/\w+\.#/g, 'ecs.$&'), sizeName), ...withGpus];
}
