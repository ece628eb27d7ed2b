// A pool's props as the requirements of a Karpenter NodePool, in each product's own keys.

import { Flavour } from './karpenter-flavours';
import { wellKnownKeys } from '../../machines';
import { DeclaredRequirement } from '../../model/pool';
import { Fault } from '../../model/problem';
import { didYouMean } from '../../model/spelling';
import { quote } from '../../model/text';
import { KARPENTER_POOL_LABEL, LABEL } from '../../model/well-known';
import { PoolSpec } from '../pool-spec';
import { architecturesOf, capacityTypesOf, hasGpus } from '../settings';

export const CAPACITY_LABEL = 'karpenter.sh/capacity-type';

const MOST_REQUIREMENTS = 100;

/** The maker of the pool's GPUs, if its resource counts whole devices as instance types do. */
export function gpuMaker(pool: PoolSpec): string | undefined {
  return hasGpus(pool) ? /^(nvidia|amd)\.com\/gpu$/.exec(pool.gpuResource)?.[1] : undefined;
}

export function karpenterRequirements(flavour: Flavour, pool: PoolSpec): DeclaredRequirement[] {
  const own = (pool.requirements ?? []) as DeclaredRequirement[];
  const basics = [
    ...oneOf(LABEL.os, [pool.os]),
    ...oneOf(LABEL.arch, architecturesOf(pool)),
    ...oneOf(CAPACITY_LABEL, capacityTypesOf(pool)),
  ];
  return [
    ...basics.filter((basic) => !own.some((other) => restates(other, basic))),
    ...oneOf(LABEL.instanceType, pool.instanceTypes),
    ...oneOf(LABEL.zone, pool.zones),
    ...machineRequirements(flavour, pool),
    ...gpuRequirements(flavour, pool),
    ...own,
  ];
}

export function machineRequirements(
  { machineKeys }: Flavour,
  pool: PoolSpec,
): DeclaredRequirement[] {
  const requirements = [
    ...oneOf(machineKeys.category, pool.instanceCategories),
    ...oneOf(machineKeys.family, pool.instanceFamilies),
  ];
  if (pool.minInstanceGeneration !== undefined) {
    // Gte needs Karpenter 1.9.
    const values = [String(pool.minInstanceGeneration - 1)];
    requirements.push({ key: machineKeys.generation, operator: 'Gt', values });
  }
  return requirements;
}

export function gpuRequirements(
  { gpuLabelPrefix }: Flavour,
  pool: PoolSpec,
): DeclaredRequirement[] {
  // Named instance types settle the GPUs, and may offer more than they have, through time slicing.
  const maker = pool.instanceTypes.length === 0 ? gpuMaker(pool) : undefined;
  return [
    ...oneOf(`${gpuLabelPrefix}manufacturer`, maker ? [maker] : []),
    ...oneOf(`${gpuLabelPrefix}count`, maker && pool.gpus > 0 ? [String(pool.gpus)] : []),
    ...oneOf(`${gpuLabelPrefix}name`, pool.gpuType ? [pool.gpuType] : []),
  ];
}

/** An empty list leaves the choice to the platform, and so requires nothing. */
export function oneOf(key: string, values: readonly string[] = []): DeclaredRequirement[] {
  return values.length > 0 ? [{ key, operator: 'In', values }] : [];
}

function restates(own: DeclaredRequirement, basic: DeclaredRequirement): boolean {
  if (own.key !== basic.key || own.operator !== 'In') return false;
  return own.values!.every((value) => basic.values!.includes(value));
}

/** The reserved domain that a key is in. The CRD tests the end of the prefix, not whole DNS labels. */
export function reservedDomainOf(flavour: Flavour, key: string): string | undefined {
  const [prefix] = key.split('/');
  return flavour.reservedDomains.find((reserved) => prefix.endsWith(reserved));
}

/** What the product's CRD refuses. */
export function* requirementFaults(flavour: Flavour, pool: PoolSpec): Iterable<Fault> {
  if (!pool.requirements) return;
  const total = karpenterRequirements(flavour, pool).length;
  if (total > MOST_REQUIREMENTS) {
    yield {
      message: `${flavour.name} takes at most ${MOST_REQUIREMENTS} requirements, but the pool has ${total}`,
      fix: 'use fewer requirements',
    };
  }
  const known = [...wellKnownKeys(flavour.platform), ...flavour.allowedLabels];
  for (const { key } of pool.requirements) {
    if (key === KARPENTER_POOL_LABEL || flavour.reservedKeys.includes(key)) {
      yield {
        message: `${flavour.name} takes no requirement on ${key}, which it sets itself`,
        fix: 'remove the requirement',
      };
    } else if (reservedDomainOf(flavour, key) && !known.includes(key)) {
      yield {
        message: `${flavour.name} has no label ${quote(key)} to require${didYouMean(key, known)}`,
        fix: 'correct the key, or if it is newer than this library, add the requirement in overrides',
      };
    }
  }
}
