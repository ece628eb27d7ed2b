import { parseSeries } from './series';
import { MachineType } from '../machine-type';
import { namedType } from '../names';

// Google's docs write GB, and mean GiB.
const SERIES = `
f1-micro | - | 1=0.6
g1-small | - | 1=1.7
e2-micro | - | 2=1
e2-small | - | 2=2
e2-medium | - | 2=4
e2-standard-# | 4 | 2 4 8 16 32
e2-highmem-# | 8 | 2 4 8 16
e2-highcpu-# | 1 | 2 4 8 16 32

n1-standard-# | 3.75 | 1 2 4 8 16 32 64 96
n1-highmem-# | 6.5 | 2 4 8 16 32 64 96
n1-highcpu-# | 0.9 | 2 4 8 16 32 64 96
n2-standard-# | 4 | 2 4 8 16 32 48 64 80 96 128
n2-highmem-# | 8 | 2 4 8 16 32 48 64 80 96 128=864
n2-highcpu-# | 1 | 2 4 8 16 32 48 64 80 96
n2d-standard-# | 4 | 2 4 8 16 32 48 64 80 96 128 224
n2d-highmem-# | 8 | 2 4 8 16 32 48 64 80 96
n2d-highcpu-# | 1 | 2 4 8 16 32 48 64 80 96 128 224
n4-standard-# | 4 | 2 4 8 16 32 48 64 80
n4-highmem-# | 8 | 2 4 8 16 32 48 64 80
n4-highcpu-# | 2 | 2 4 8 16 32 48 64 80
n4a-standard-# | 4 | 1 2 4 8 16 32 48 64
n4a-highmem-# | 8 | 1 2 4 8 16 32 48 64
n4a-highcpu-# | 2 | 1 2 4 8 16 32 48 64
n4d-standard-# | 4 | 2 4 8 16 32 48 64 80 96
n4d-highmem-# | 8 | 2 4 8 16 32 48 64 80 96
n4d-highcpu-# | 2 | 2 4 8 16 32 48 64 80 96
t2a-standard-# | 4 | 1 2 4 8 16 32 48
t2d-standard-# | 4 | 1 2 4 8 16 32 48 60

c2-standard-# | 4 | 4 8 16 30 60
c2d-standard-# | 4 | 2 4 8 16 32 56 112
c2d-highmem-# | 8 | 2 4 8 16 32 56 112
c2d-highcpu-# | 2 | 2 4 8 16 32 56 112
c3-standard-# c3-standard-#-lssd | 4 | 4 8 22 44 88 176
c3-highmem-# | 8 | 4 8 22 44 88 176
c3-highcpu-# | 2 | 4 8 22 44 88 176
c3-standard-#-metal | 4 | 192
c3-highmem-#-metal | 8 | 192
c3-highcpu-#-metal | - | 192=512
c3d-standard-# | 4 | 4 8 16 30 60 90 180 360
c3d-standard-#-lssd | 4 | 8 16 30 60 90 180 360
c3d-highmem-# | 8 | 4 8 16 30 60 90 180 360
c3d-highmem-#-lssd | 8 | 8 16 30 60 90 180 360
c3d-highcpu-# | 2 | 4 8 16 30=59 60=118 90=177 180=354 360=708
c4-standard-# | 3.75 | 2=7 4 8 16 24 32 48 96 144 192 288
c4-standard-#-lssd | 3.75 | 4 8 16 24 32 48 96 144 192 288
c4-standard-#-metal c4-standard-#-lssd-metal | 3.75 | 288
c4-highmem-# | 7.75 | 2=15 4 8 16 24 32 48 96 144 192 288
c4-highmem-#-lssd | 7.75 | 4 8 16 24 32 48 96 144 192 288
c4-highmem-#-metal c4-highmem-#-lssd-metal | 7.75 | 288
c4-highcpu-# | 2 | 2 4 8 16 24 32 48 96 144 192 288
c4a-standard-# | 4 | 1 2 4 8 16 32 48 64 72
c4a-standard-#-lssd | 4 | 4 8 16 32 48 64 72
c4a-highmem-# | 8 | 1 2 4 8 16 32 48 64 72
c4a-highmem-#-lssd | 8 | 4 8 16 32 48 64 72
c4a-highmem-#-metal | 8 | 96
c4a-highcpu-# | 2 | 1 2 4 8 16 32 48 64 72
c4d-standard-# | 3.875 | 2=7 4=15 8 16 32 48 64 96 192 384
c4d-standard-#-lssd | 3.875 | 8 16 32 48 64 96 192 384
c4d-highmem-# | 7.875 | 2=15 4=31 8 16 32 48 64 96 192 384
c4d-highmem-#-lssd | 7.875 | 8 16 32 48 64 96 192 384
c4d-highcpu-# | 1.875 | 2=3 4=7 8 16 32 48 64 96 192 384
c4d-standard-#-metal | 4 | 384
c4d-highmem-#-metal | 8 | 384
c4d-highcpu-#-metal | 2 | 384
c4n-standard-# | 3.75 | 2=7 4 8 16 24 48 96 192
c4n-standard-#-lssd | 3.75 | 4 8 16 24 48 96 192
c4n-highmem-# | 7.75 | 2=15 4 8 16 24 48 96 192
c4n-highmem-#-lssd | 7.75 | 4 8 16 24 48 96 192
c4n-highcpu-# | 2 | 2 4 8 16 24 48 96 192

h3-standard-# | 4 | 88
h4d-standard-# | 3.75 | 192
h4d-highmem-# h4d-highmem-#-lssd | 7.75 | 192

m1-megamem-# n1-megamem-# | - | 96=1433.6
m1-ultramem-# n1-ultramem-# | 24.025 | 40 80 160
m2-megamem-# | - | 416=5888
m2-hypermem-# | - | 416=8832
m2-ultramem-# | - | 208=5888 416=11776
m3-megamem-# | 15.25 | 64 128
m3-ultramem-# | 30.5 | 32 64 128
m4-hypermem-# | 15.5 | 16 32 64
m4-megamem-# | - | 28=372 56=744 112=1488 224=2976
m4-ultramem-# | - | 56=1488 112=2976 224=5952

a2-highgpu-#g | - | 1:12=85 2:24=170*2 4:48=340*4 8:96=680*8 | nvidia nvidia-tesla-a100
a2-megagpu-#g | - | 16:96=1360*16 | nvidia nvidia-tesla-a100
a2-ultragpu-#g | - | 1:12=170 2:24=340*2 4:48=680*4 8:96=1360*8 | nvidia nvidia-a100-80gb
a3-highgpu-#g | 9 | 1:26 2:52*2 4:104*4 8:208*8 | nvidia nvidia-h100-80gb
a3-edgegpu-#g | 9 | 8:208*8 | nvidia nvidia-h100-80gb
a3-megagpu-#g | 9 | 8:208*8 | nvidia nvidia-h100-mega-80gb
a3-ultragpu-#g | - | 8:224=2952*8 | nvidia nvidia-h200-141gb
a4-highgpu-#g | - | 8:224=3968*8 | nvidia nvidia-b200
a4x-highgpu-#g | - | 4:140=884*4 | nvidia nvidia-gb200
a4x-maxgpu-#g-metal | - | 4:144=960*4 | nvidia nvidia-gb300
g2-standard-# | 4 | 4 8 12 16 24*2 32 48*4 96*8 | nvidia nvidia-l4
g4-standard-# | 3.75 | 6=22 12 24 48 96*2 192*4 384*8 | nvidia nvidia-rtx-pro-6000
`;

/** `[series-]custom-<vCPUs>-<MiB>[-ext]`. A shared core has a word in place of its vCPUs. */
const CUSTOM_NAME =
  /^(?:(?:(?:n1|n2d?|n4[ad]?|e2)-)?custom-([1-9]\d{0,2})|e2-custom-(?:micro|small|medium))-([1-9]\d{2,7})(?:-ext)?$/;
const SHARED_E2_CPU = 2;

export function googleTypes(): MachineType[] {
  return parseSeries('google', SERIES);
}

/** A custom machine type, whose name states its size. */
export function googleCustomType(name: string): MachineType | undefined {
  const match = CUSTOM_NAME.exec(name);
  if (!match) return undefined;
  const [, cpu = SHARED_E2_CPU, memoryMiB] = match;
  return { ...namedType('google', name), cpu: Number(cpu), memoryMiB: Number(memoryMiB) };
}
