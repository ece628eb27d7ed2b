// GKE refuses a pool whose accelerator its machine type cannot have. These are warnings, since
// Google adds GPUs faster than we release.

import { MachineCatalog } from '../../machines';
import { takesAttachedGpus } from '../../machines/label-rules';
import { Json } from '../../model/json';
import { didYouMean } from '../../model/spelling';
import { list, quote } from '../../model/text';
import { settingAt } from '../overrides';
import { PoolSpec } from '../pool-spec';

/** The numbers in which each model comes. */
type Models = ReadonlyMap<string, readonly number[]>;

const N1_MODELS: Models = new Map([
  ['nvidia-tesla-t4', [1, 2, 4]],
  ['nvidia-tesla-p4', [1, 2, 4]],
  ['nvidia-tesla-p100', [1, 2, 4]],
  ['nvidia-tesla-v100', [1, 2, 4, 8]],
]);

/** The same GPU, licensed as a virtual workstation. */
const WORKSTATION = /-vws$/;
const SHARING_FIELD = /"gpu_?(sharing_?config|partition_?size)":/i;

/**
 * @param config with the overrides in it, which may restate the accelerator to share it
 * @param path that of the list of accelerators
 */
export function acceleratorDoubts(pool: PoolSpec, config: Json, path: string): string[] {
  if (pool.gpus === 0 || !pool.gpuType) return [];
  const [machine] = pool.instanceTypes;
  const models = modelsOf(machine);
  if (!models) return [];

  const counts = models.get(pool.gpuType.replace(WORKSTATION, ''));
  if (!counts) {
    const names = [...models.keys()];
    const hint = names.length > 1 ? didYouMean(pool.gpuType, names) : '';
    return [`gpuType ${quote(pool.gpuType)}${hint}, since ${machine} takes ${list(names, 'or')}`];
  }
  const count = settingAt(config, `${path}.count`);
  if (typeof count !== 'number') return [];
  const howToShare = `to share GPUs, restate ${path} in overrides`;
  if (!counts.includes(count)) {
    const possible = list(counts.map(String), 'or');
    return [`${count} of ${pool.gpuType}, since ${machine} takes ${possible}: ${howToShare}`];
  }
  const isShared = SHARING_FIELD.test(JSON.stringify(settingAt(config, path)));
  if (isShared || pool.gpus <= count) return [];
  return [`allocatable.gpus ${pool.gpus}, since ${path} has ${count} and does not share them`];
}

/** Undefined for a type that we do not know, or that has no GPU: other rules report those. */
function modelsOf(machine: string): Models | undefined {
  const type = MachineCatalog.BUILT_IN.find(machine);
  if (type && takesAttachedGpus(type)) return N1_MODELS;
  const { name, count } = type?.gpu ?? {};
  return name && count ? new Map([[name, [count]]]) : undefined;
}
