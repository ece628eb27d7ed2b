// Overrides may set a node's disk or pod limit where the pool's props do not. Synth judges the
// value as if it were the prop. Version 1 of pools.json has no field for a disk, so a warning asks
// for the prop wherever the command line could be wrong without it.

import { Guards, settingAt } from './overrides';
import { Platform } from './platforms/platform';
import { PoolSpec } from './pool-spec';
import { cloudOf } from '../machines';
import { SIZE_RULES } from '../machines/platform-sizes';
import { Json } from '../model/json';

/** Where a format keeps what these props set, as dotted paths. */
export interface SizePaths {
  readonly diskSize?: string;
  readonly maxPods?: string;
}

export interface OverriddenSize {
  readonly diskSizeGiB?: number;
  readonly maxPods?: number;
  readonly unsupported: readonly string[];
}

/** Fields of GKE, ACK, AKS and eksctl that can move the pods' storage off the boot disk. */
const OTHER_DISK =
  /"(ephemeral_?storage\w*|data_disks|kubelet_?disk_?type|\w+BootstrapCommands?)":/i;

/** The fields are guarded only beside their props, since without those an override may set them. */
export function sizeGuards(pool: PoolSpec, paths: SizePaths = {}): Guards {
  const guards: Record<string, string> = {};
  if (pool.diskSizeGiB !== undefined && paths.diskSize) guards[paths.diskSize] = 'diskSize';
  if (pool.maxPods !== undefined && paths.maxPods) guards[paths.maxPods] = 'maxPods';
  return guards;
}

/** @param config with the overrides in it */
export function overriddenSize(
  pool: PoolSpec,
  platform: Platform,
  config: Json,
  paths: SizePaths = {},
): OverriddenSize {
  const pods = pool.maxPods === undefined ? numberAt(config, paths.maxPods) : undefined;
  const disk = pool.diskSizeGiB === undefined ? numberAt(config, paths.diskSize) : undefined;
  const unsupported: string[] = [];
  if (Number.isNaN(pods)) unsupported.push(askForProp('maxPods', paths));
  // With no size, the check counts on the least disk and rules out no larger one.
  const isAmple = disk === undefined || disk >= leastDiskGiB(platform);
  if (!isAmple) unsupported.push(askForProp('diskSize', paths));
  const holdsPods = !OTHER_DISK.test(JSON.stringify(config));
  return { maxPods: pods || undefined, diskSizeGiB: (holdsPods && disk) || undefined, unsupported };
}

function leastDiskGiB(platform: Platform): number {
  const cloud = cloudOf(platform);
  return cloud ? SIZE_RULES[cloud].usualDiskGiB : Infinity;
}

/** NaN for a value that we cannot read, such as a Terraform reference. 0 asks for the default. */
function numberAt(config: Json, path?: string): number | undefined {
  const value = path === undefined ? undefined : settingAt(config, path);
  if (value === undefined) return undefined;
  const isPlain = typeof value === 'number' || typeof value === 'string';
  if (!isPlain || !/^\d{1,9}$/.test(String(value))) return NaN;
  return Number(value) || undefined;
}

function askForProp(prop: keyof SizePaths, paths: SizePaths): string {
  return `the overrides set ${paths[prop]}, which the command line may not see: use ${prop} instead`;
}
