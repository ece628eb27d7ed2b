// The settings of a pool that not every provisioner knows, and what to say of one that is dropped.

import { PoolOutput } from './contract';
import { Architecture, CapacityType, PoolSpec } from './pool-spec';
import { formatRequirement, Requirement } from '../model/selector';
import { quote } from '../model/text';

/** What narrows the machines of a pool that does not list them. */
export const MACHINE_CHOICES = [
  'instanceCategories',
  'instanceFamilies',
  'minInstanceGeneration',
  'requirements',
] as const;

export const KARPENTER_SETTINGS = [
  'architectures',
  'capacityTypes',
  ...MACHINE_CHOICES,
  'limits',
  'weight',
  'disruption',
  'expireAfter',
  'terminationGracePeriod',
  'nodeClass',
] as const;

const SETTINGS = [...KARPENTER_SETTINGS, 'gpusFromMachines', 'maxPods', 'diskSizeGiB'] as const;
export type OptionalSetting = (typeof SETTINGS)[number];

/** Why a format does not write a setting, for each that it does not. */
export type Reasons = Partial<Record<OptionalSetting, string>>;

export function optionalSettingsOf(pool: PoolSpec): OptionalSetting[] {
  return SETTINGS.filter((setting) => pool[setting] !== undefined);
}

export function architecturesOf(pool: PoolSpec): Architecture[] {
  return pool.architectures ?? [pool.architecture];
}

export function capacityTypesOf(pool: PoolSpec): CapacityType[] {
  return pool.capacityTypes ?? [pool.spot ? CapacityType.SPOT : CapacityType.ON_DEMAND];
}

export function hasGpus(pool: PoolSpec): boolean {
  return pool.gpus > 0 || pool.gpusFromMachines === true;
}

export function because(reason: string, settings: readonly OptionalSetting[]): Reasons {
  return Object.fromEntries(settings.map((setting) => [setting, reason]));
}

export const NOT_KARPENTER = because('only Karpenter has such a setting', KARPENTER_SETTINGS);

/** Adds to a built-in format's output what became of the pool's optional settings. */
export function withSettings(output: PoolOutput, pool: PoolSpec, reasons: Reasons): PoolOutput {
  const given = optionalSettingsOf(pool);
  if (given.length === 0) return output;
  const dropped = given
    .filter((setting) => reasons[setting] !== undefined)
    .map((setting) => `${describeSetting(pool, setting)}, since ${reasons[setting]}`);
  return {
    ...output,
    unsupported: [...(output.unsupported ?? []), ...dropped],
    handledSettings: given,
  };
}

/** A sentence for each setting that a provisioner of the user's own may never have heard of. */
export function unhandledSettings(pool: PoolSpec, { handledSettings = [] }: PoolOutput): string[] {
  const reason = 'its provisioner does not list it in handledSettings';
  return optionalSettingsOf(pool)
    .filter((setting) => !handledSettings.includes(setting))
    .map((setting) => `${describeSetting(pool, setting)}, since ${reason}`);
}

/** As the user wrote it. */
function describeSetting(pool: PoolSpec, setting: OptionalSetting): string {
  if (setting === 'diskSizeGiB') return `diskSize ${pool.diskSizeGiB}Gi`;
  if (setting === 'gpusFromMachines') return "GpuNodePool's machines with GPUs";
  if (setting !== 'requirements') return `${setting} ${quote(pool[setting])}`;
  return `requirements ${quote((pool.requirements as Requirement[]).map(formatRequirement))}`;
}
