// Reads the props that say which machines a pool may have.

import { valueListFaults } from './faults';
import { NodePoolProps } from './props';
import { unique } from '../../model/collections';
import { Fault, refuse } from '../../model/problem';
import { Requirement, satisfies } from '../../model/selector';
import { unlessToken } from '../../model/tokens';
import { LABEL, LABEL_ALIASES } from '../../model/well-known';
import { unlessEmpty } from '../../provisioners/format';
import { CAPACITY_LABEL } from '../../provisioners/platforms/karpenter-requirements';
import {
  Architecture,
  CapacityType,
  OperatingSystem,
  PoolSpec,
  RequirementSpec,
} from '../../provisioners/pool-spec';
import { choiceFault, gibibytesOf, listFrom, optional, wholeNumberFault } from '../arguments';
import { checkedRequirement } from '../requirement';

type Machines = Pick<
  PoolSpec,
  | 'architecture'
  | 'architectures'
  | 'spot'
  | 'capacityTypes'
  | 'os'
  | 'instanceCategories'
  | 'instanceFamilies'
  | 'minInstanceGeneration'
  | 'requirements'
  | 'maxPods'
  | 'diskSizeGiB'
>;

const ARCHITECTURES = Object.values(Architecture);
const SYSTEMS = Object.values(OperatingSystem);

/**
 * A list of one choice becomes `architecture` or `spot`, which every provisioner knows.
 * @param observed labels that the nodes are known to have
 */
export function readMachines(
  place: string,
  props: NodePoolProps,
  observed: Record<string, string>,
): Machines {
  const { minInstanceGeneration, maxPods } = props;
  refuse(
    place,
    choiceFault('architecture', props.architecture, ARCHITECTURES),
    choiceFault('os', props.os, SYSTEMS),
    bothFault(props, 'architecture', 'architectures'),
    bothFault(props, 'spot', 'capacityTypes'),
    wholeNumberFault('minInstanceGeneration', minInstanceGeneration, 1),
    wholeNumberFault('maxPods', unlessToken(maxPods), 1),
  );
  const given = listFrom(place, 'requirements', props.requirements);
  const requirements = given.map((requirement) => checkedRequirement(place, requirement));

  const architectures = choices(place, 'architectures', props.architectures, ARCHITECTURES) ??
    optional(props.architecture, (architecture) => [architecture]) ??
    leftBy(requirements, LABEL.arch, ARCHITECTURES) ?? [
      (observed[LABEL.arch] as Architecture) || Architecture.AMD64,
    ];
  const capacityTypes = choices(
    place,
    'capacityTypes',
    props.capacityTypes,
    Object.values(CapacityType),
  ) ??
    optional(props.spot, (spot) => [spot ? CapacityType.SPOT : CapacityType.ON_DEMAND]) ??
    leftBy(
      requirements,
      CAPACITY_LABEL,
      [CapacityType.SPOT, CapacityType.ON_DEMAND],
      [CapacityType.RESERVED],
    ) ?? [CapacityType.ON_DEMAND];
  const os = props.os ?? leftBy(requirements, LABEL.os, SYSTEMS)?.[0];
  const isPlainCapacity = capacityTypes.length === 1 && capacityTypes[0] !== CapacityType.RESERVED;

  return {
    architecture: architectures.length === 1 ? architectures[0] : Architecture.AMD64,
    architectures: architectures.length === 1 ? undefined : architectures,
    spot: isPlainCapacity && capacityTypes[0] === CapacityType.SPOT,
    capacityTypes: isPlainCapacity ? undefined : capacityTypes,
    os: os ?? ((observed[LABEL.os] as OperatingSystem) || OperatingSystem.LINUX),
    instanceCategories: names(place, 'instanceCategories', props.instanceCategories),
    instanceFamilies: names(place, 'instanceFamilies', props.instanceFamilies),
    minInstanceGeneration,
    requirements: unlessEmpty(requirements),
    maxPods,
    diskSizeGiB: optional(props.diskSize, (size) => gibibytesOf(place, 'diskSize', size)),
  };
}

export function bothFault<T>(
  props: T,
  one: keyof T & string,
  other: keyof T & string,
): Fault | undefined {
  if (props[one] === undefined || props[other] === undefined) return undefined;
  return { message: `both ${one} and ${other} are set`, fix: 'keep one of them' };
}

function choices<T extends string>(
  place: string,
  prop: string,
  given: readonly T[] | undefined,
  allowed: readonly T[],
): T[] | undefined {
  if (given === undefined) return undefined;
  const values = unique(listFrom(place, prop, given));
  refuse(
    place,
    values.length > 0
      ? undefined
      : { message: `${prop} is empty`, fix: 'list at least one, or leave it out' },
    ...values.map((value) => choiceFault(`one of ${prop}`, String(value), allowed)),
  );
  return values;
}

function names(place: string, prop: string, given?: readonly string[]): string[] | undefined {
  const values = unique(listFrom(place, prop, given));
  refuse(place, ...valueListFaults(`name in ${prop}`, values));
  return unlessEmpty(values);
}

/**
 * The values that the pool's own requirements leave a label, so that no default contradicts them.
 * Undefined when they are silent on it, or leave none, which the check reports.
 * @param ifNamed values that count only when a requirement lists them
 */
function leftBy<T extends string>(
  requirements: readonly RequirementSpec[],
  key: string,
  values: readonly T[],
  ifNamed: readonly T[] = [],
): T[] | undefined {
  const onKey = requirements.filter((each) => (LABEL_ALIASES.get(each.key) ?? each.key) === key);
  if (onKey.length === 0) return undefined;
  const named = ifNamed.filter((value) => onKey.some((each) => each.values?.includes(value)));
  const isLeft = (value: T): boolean =>
    onKey.every((each) => satisfies(each as Requirement, value));
  return unlessEmpty([...values, ...named].filter(isLeft));
}
