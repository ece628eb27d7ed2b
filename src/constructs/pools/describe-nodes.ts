import { PoolKind, ReadSpec } from './read-spec';
import { uniqueBy } from '../../model/collections';
import { DeclaredPool, DeclaredRequirement } from '../../model/pool';
import { Taint, taintSlot } from '../../model/taint';
import { LABEL } from '../../model/well-known';
import { platformFacts } from '../../provisioners/platforms/facts';
import { flavourOf } from '../../provisioners/platforms/karpenter-flavours';
import {
  CAPACITY_LABEL,
  gpuRequirements,
  machineRequirements,
  oneOf,
} from '../../provisioners/platforms/karpenter-requirements';
import { Platform } from '../../provisioners/platforms/platform';
import { PoolSpec } from '../../provisioners/pool-spec';
import { PlatformAdditions } from '../records';

type NodeDescription = Omit<DeclaredPool, 'name' | 'path' | 'unsupported' | 'acknowledgements'>;

/**
 * What the pool's nodes will have: what was declared, and what the platform adds.
 * @param named whether the user gave its `platformName`
 */
export function describeNodes(
  { spec, selector }: ReadSpec,
  platform: Platform,
  kind: PoolKind,
  named: boolean,
  additions: PlatformAdditions,
): NodeDescription {
  const added = platformFacts(platform, spec, { emitted: kind !== 'described', named });
  const classKind = flavourOf(platform)?.nodeClass.kind;
  return {
    selector,
    labels: {
      [LABEL.os]: spec.os,
      ...(!spec.architectures && { [LABEL.arch]: spec.architecture }),
      ...added.labels,
      ...additions.labels,
      ...spec.labels,
    },
    requirements: [
      ...oneOf(LABEL.zone, spec.zones),
      ...oneOf(LABEL.instanceType, spec.instanceTypes),
      ...oneOf(LABEL.arch, spec.architectures),
      ...karpentersChoices(spec, platform),
      ...((spec.requirements ?? []) as DeclaredRequirement[]),
      ...added.requirements.filter(({ key }) => !Object.hasOwn(additions.labels, key)),
    ],
    taints: uniqueBy(
      [...(spec.taints as Taint[]), ...additions.taints, ...added.taints],
      taintSlot,
    ),
    startupTaints: spec.startupTaints as Taint[],
    allocatable: spec.allocatable,
    limits: spec.limits,
    weight: spec.weight,
    maxPods: spec.maxPods,
    diskSize: spec.diskSizeGiB === undefined ? undefined : `${spec.diskSizeGiB}Gi`,
    nodeClass: classKind && spec.nodeClass ? { kind: classKind, name: spec.nodeClass } : undefined,
  };
}

function karpentersChoices(spec: PoolSpec, platform: Platform): DeclaredRequirement[] {
  const flavour = flavourOf(platform);
  if (!flavour) return [];
  return [
    ...oneOf(CAPACITY_LABEL, spec.capacityTypes),
    ...machineRequirements(flavour, spec),
    ...(spec.gpusFromMachines ? gpuRequirements(flavour, spec) : []),
  ];
}
