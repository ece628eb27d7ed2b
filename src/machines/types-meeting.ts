import { MachineCatalog } from './catalog';
import { canonicalKey } from './labels';
import { CLOUDS, MachineType } from './machine-type';
import { cloudOf, isKarpenter, PlatformName, whyNotOffered } from './platform';
import { PoolRequirement, RequirementProblem } from './requirements';
import { noSuchMachine, noWindows, noWindowsOnArm, tooFewValues } from './selection-problems';
import { Selection, TypeIndex } from './type-index';
import { keyProblems } from './value-problems';
import { groupBy, memoized } from '../model/collections';
import { Requirement, satisfiesAll, Selector } from '../model/selector';
import { LABEL } from '../model/well-known';

export interface AllowedTypes extends Selection {
  /**
   * Never empty when `types` is. If none is `definite`, the pool may launch a type that we do not
   * know; and beside an `unknown-name` it may launch more than `types`.
   */
  readonly problems: readonly RequirementProblem[];
}

const AMD64: Requirement = { key: LABEL.arch, operator: 'In', values: ['amd64'] };
const NOTHING: Selection = { types: [], uncertain: new Set() };

const indexesOf = memoized((_: MachineCatalog) => new Map<PlatformName, TypeIndex>());
const answersOf = memoized((_: MachineCatalog) => new Map<string, AllowedTypes>());

/**
 * The machine types that a platform may launch under some requirements: a pool's, and then perhaps a
 * pod's. Give a pool's labels as `In` requirements. Equal questions get the same object.
 */
export function typesMeeting(
  requirements: readonly PoolRequirement[],
  platform: PlatformName,
  catalog: MachineCatalog = MachineCatalog.BUILT_IN,
): AllowedTypes {
  const answers = answersOf(catalog);
  const question = platform + JSON.stringify(requirements);
  if (!answers.has(question)) {
    const normal = requirements.map((requirement) => normalized(requirement, platform, catalog));
    answers.set(question, allowedTypes(normal, indexFor(normal, platform, catalog), catalog));
  }
  return answers.get(question)!;
}

function allowedTypes(
  requirements: readonly PoolRequirement[],
  index: TypeIndex,
  catalog: MachineCatalog,
): AllowedTypes {
  const byKey = groupBy(requirements, ({ key }) => key);
  const problems = [...byKey].flatMap(([key, onKey]) => keyProblems(key, onKey, index, catalog));
  const onOs = byKey.get(LABEL.os) ?? [];
  const isWindows = satisfiesAll(onOs, 'windows') && !satisfiesAll(onOs, 'linux');
  const windowsProblem = isWindows && noWindows(index.platform);
  if (windowsProblem) problems.push(windowsProblem);
  if (problems.some(({ definite }) => definite)) return { ...NOTHING, problems };

  const onTypes = requirements.filter(({ key }) => index.decides(key));
  const selection = index.select(isWindows ? [...onTypes, AMD64] : onTypes);
  const namesUnknown = problems.some(({ kind }) => kind === 'unknown-name');
  if (selection.types.length === 0) {
    // An unknown name already says why nothing is left, and may stand for a type that would do.
    if (namesUnknown) return { ...selection, problems };
    const leavesArm = isWindows && index.select(onTypes).types.length > 0;
    problems.push(leavesArm ? noWindowsOnArm() : noSuchMachine(onTypes, index));
    return { ...selection, problems };
  }
  for (const requirement of requirements.filter(({ minValues }) => minValues)) {
    const problem = tooFewValues(requirement, requirements, selection, index);
    if (problem) problems.push(problem);
  }
  return { ...selection, problems };
}

function normalized(
  requirement: PoolRequirement,
  platform: PlatformName,
  catalog: MachineCatalog,
): PoolRequirement {
  const key = canonicalKey(requirement.key, platform);
  if (key !== LABEL.instanceType || isKarpenter(platform)) return { ...requirement, key };
  // Azure takes a size in any case. Karpenter compares it as it would any label.
  const values = requirement.values?.map((name) => catalog.find(name)?.name ?? name);
  return { ...requirement, key, values };
}

function indexFor(
  requirements: Selector,
  platform: PlatformName,
  catalog: MachineCatalog,
): TypeIndex {
  const cloud = cloudOf(platform);
  const isOffered = (type: MachineType): boolean =>
    (!cloud || type.cloud === cloud) && !whyNotOffered(type, platform);
  const indexes = indexesOf(catalog);
  if (!indexes.has(platform)) {
    const types = (cloud ? [cloud] : CLOUDS).flatMap((each) => catalog.all(each));
    indexes.set(platform, new TypeIndex(types.filter(isOffered), platform));
  }
  const index = indexes.get(platform)!;

  // Google's custom types exist only once they are named.
  const names = requirements
    .filter(({ key, operator }) => key === LABEL.instanceType && operator === 'In')
    .flatMap(({ values = [] }) => values);
  const custom = [...new Set(names)]
    .filter((name) => name.includes('custom-') && !index.has(LABEL.instanceType, name))
    .flatMap((name) => catalog.find(name) ?? [])
    .filter(isOffered);
  return custom.length > 0 ? new TypeIndex([...index.types, ...custom], platform) : index;
}
