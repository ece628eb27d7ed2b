// What a pool, its node class and its Karpenter object say together about its machines.

import { MachineCatalog } from './catalog';
import { canonicalKey, TYPE_NAME_KEY, typeLabelKeys } from './labels';
import { MachineType } from './machine-type';
import { NodeSettings } from './node-settings';
import { cloudOf, inferPlatform, isKarpenter, PlatformName } from './platform';
import { PoolRequirement, RequirementProblem } from './requirements';
import { otherSystem } from './selection-problems';
import { AllowedTypes, typesMeeting } from './types-meeting';
import { memoized } from '../model/collections';
import { Inventory } from '../model/inventory';
import { KarpenterPool, NodeClass } from '../model/karpenter';
import { DeclaredPool, NodeClassRef } from '../model/pool';
import { gibibytesOf } from '../model/read/node-class';
import { isGpuResource } from '../model/resources';
import { selectorOf } from '../model/selector';
import { KARPENTER_POOL_LABEL, LABEL } from '../model/well-known';

export interface PoolChoice {
  readonly platform: PlatformName;
  /** The pool's `NodePool` object, if that is in the input. */
  readonly object?: KarpenterPool;
  readonly nodeClassRef?: NodeClassRef;
  readonly nodeClass?: NodeClass;
  readonly settings: NodeSettings;
  /** Those from which `allowed` follows. */
  readonly requirements: readonly PoolRequirement[];
  /** It names each of its types. */
  readonly isListed: boolean;
  /** Absent when the pool says nothing of its machines. */
  readonly allowed?: AllowedTypes;
  readonly problems: readonly RequirementProblem[];
}

/** Call it once the inventory is whole. */
export const catalogOf = memoized(({ machineTypes }: Inventory): MachineCatalog => {
  if (machineTypes.length === 0) return MachineCatalog.BUILT_IN;
  return new MachineCatalog(machineTypes as MachineType[]);
});

const choicesIn = memoized((inventory: Inventory) =>
  memoized((declared: DeclaredPool) => choose(declared, inventory)),
);

export function choiceOf(declared: DeclaredPool, inventory: Inventory): PoolChoice {
  return choicesIn(inventory)(declared);
}

function choose(declared: DeclaredPool, inventory: Inventory): PoolChoice {
  const catalog = catalogOf(inventory);
  const object = inventory.karpenterPools.get(declared.labels[KARPENTER_POOL_LABEL]);
  const platform =
    declared.platform ??
    object?.declared.platform ??
    inferPlatform(Object.entries(declared.labels), declared.requirements, catalog);
  const nodeClassRef = declared.nodeClass ?? object?.declared.nodeClass;
  const nodeClass = inventory.nodeClasses.get(`${nodeClassRef?.kind}/${nodeClassRef?.name}`);
  const settings = settingsOf(declared, platform, nodeClass);

  const requirements = requirementsOf(declared, platform);
  const isListed = requirements.some(
    ({ key, operator }) => operator === 'In' && TYPE_NAME_KEY.test(key),
  );
  const facts = { platform, object, nodeClassRef, nodeClass, settings, requirements, isListed };
  if (!isListed && !saysWhatItLaunches(declared, platform)) return { ...facts, problems: [] };

  const allowed = typesMeeting(requirements, platform, catalog);
  // Of a pool that is described, or runs on we know not what, a fault may be only ours.
  const isTrusted = !declared.external && cloudOf(platform) !== undefined;
  const problems = allowed.problems
    .filter(({ kind }) => kind !== 'wrong-key')
    .map((problem) => ({ ...problem, definite: problem.definite && isTrusted }));
  const isExplained = problems.some(({ key }) => key === LABEL.os);
  if (nodeClass && !isExplained) problems.push(...otherSystem(requirements, nodeClass, platform));
  const written = object?.requirements ?? declared.requirements;
  return { ...facts, allowed, problems: [...problems, ...wrongKeys(written, platform, catalog)] };
}

/** Karpenter launches whatever a pool does not rule out. A description may have left much out. */
function saysWhatItLaunches(declared: DeclaredPool, platform: PlatformName): boolean {
  if (!isKarpenter(platform)) return false;
  const keys = typeLabelKeys(platform).filter((key) => key !== LABEL.arch);
  return !declared.external || declared.requirements.some(({ key }) => keys.includes(key));
}

function requirementsOf(declared: DeclaredPool, platform: PlatformName): PoolRequirement[] {
  const all = [...selectorOf(Object.entries(declared.labels)), ...declared.requirements];
  const keyOf = ({ key }: PoolRequirement): string => canonicalKey(key, platform);
  const namesTypes = all.some((each) => keyOf(each) === LABEL.instanceType);
  if (isKarpenter(platform) && !(declared.external && namesTypes)) return all;
  // Here the labels follow from the type, and the architecture may be a mere default.
  const deciding: readonly string[] = [LABEL.instanceType, LABEL.os];
  return all.filter((each) => deciding.includes(keyOf(each)));
}

/** A label under such a key is the user's own, and so is a key that the nodes must lack. */
function wrongKeys(
  written: readonly PoolRequirement[],
  platform: PlatformName,
  catalog: MachineCatalog,
): RequirementProblem[] {
  const meant = written.filter(({ operator }) => operator !== 'DoesNotExist');
  const { problems } = typesMeeting(meant, platform, catalog);
  return problems.filter(({ kind }) => kind === 'wrong-key');
}

function settingsOf(
  declared: DeclaredPool,
  platform: PlatformName,
  nodeClass: NodeClass | undefined,
): NodeSettings {
  const ofClass: NodeSettings = nodeClass?.settings ?? declared.kubelet ?? {};
  const isWhole = !declared.external;
  const declaresGpus = Object.keys(declared.allocatable).some(isGpuResource);
  const usualPods = platform === 'gke' && isWhole ? 'default' : undefined;
  return {
    ...ofClass,
    os: ofClass.os ?? (declared.labels[LABEL.os] === 'windows' ? 'windows' : undefined),
    diskGiB: ofClass.diskGiB ?? gibibytesOf(declared.diskSize),
    maxPods: ofClass.maxPods ?? declared.maxPods ?? usualPods,
    attachedGpus: declaresGpus ? undefined : 0,
  };
}
