// Why requirements that are each sound leave no machine type, or too few.

import { GPU_RESOURCES } from './devices';
import { canonicalKey, TYPE_NAME_KEY } from './labels';
import { cloudOf, PlatformName } from './platform';
import { PoolRequirement, RequirementProblem } from './requirements';
import { Selection, TypeIndex } from './type-index';
import { NodeClass } from '../model/karpenter';
import {
  formatRequirement,
  listedValues,
  Requirement,
  satisfiesAll,
  Selector,
} from '../model/selector';
import { count, list, quote, someOf } from '../model/text';
import { LABEL } from '../model/well-known';

/**
 * Names requirements that no type meets together, and of which none can be left out. Dropping each
 * one whose absence still leaves no type gives such a set, since fewer requirements allow more.
 */
export function noSuchMachine(requirements: Selector, index: TypeIndex): RequirementProblem {
  let conflict = requirements;
  for (const requirement of requirements) {
    const others = conflict.filter((other) => other !== requirement);
    if (index.select(others).types.length === 0) conflict = others;
  }
  // A number is more often the slip than the name beside it.
  const blamed = conflict.find(({ key }) => /-(count|cpu|memory)$/.test(key)) ?? conflict.at(-1)!;
  const { key } = blamed;
  const rest = conflict.filter((other) => other !== blamed);
  const offered = index.valuesOf(key, index.select(rest).types);
  const definite = isCertain(conflict, index);
  const machine = definite ? 'machine type' : 'known machine type';
  const those = rest.length > 0 ? `with ${list(rest.map(formatRequirement))}` : 'that exist';
  return {
    kind: 'no-such-machine',
    definite,
    key,
    message: `no ${machine} has ${list(conflict.map(formatRequirement))}`,
    fix:
      changeOfDefault(conflict, index) ??
      `change the requirement on ${key}: the types ${those} have ${someValues(offered)}`,
  };
}

/** A construct requires amd64 and NVIDIA unasked, so its author may never have seen the cause. */
function changeOfDefault(conflict: Selector, index: TypeIndex): string | undefined {
  for (const requirement of conflict) {
    const { key, operator, values = [] } = requirement;
    const rest = conflict.filter((other) => other !== requirement);
    if (operator !== 'In' || values.length !== 1 || rest.length === 0) continue;
    const offered = index.valuesOf(key, index.select(rest).types);
    const change = offered.length === 1 && propChange(key, values[0], offered[0]);
    if (!change) continue;
    const those = `the types with ${list(rest.map(formatRequirement))}`;
    return `${change}, or in a NodePool require ${key}=${offered[0]}, which ${those} have`;
  }
  return undefined;
}

function propChange(key: string, required: string, offered: string): string | undefined {
  if (key === LABEL.arch && required === 'amd64') {
    return 'set architecture or architectures to Architecture.ARM64 (the default is amd64)';
  }
  if (!key.endsWith('-gpu-manufacturer') || required !== 'nvidia') return undefined;
  const resource = GPU_RESOURCES.find(([maker]) => maker === offered)?.[1];
  return resource && `set gpuResource to ${quote(resource)} (the default is NVIDIA's)`;
}

/** Karpenter gives every machine the system of its node class's image. */
export function otherSystem(
  requirements: Selector,
  { kind, name, settings }: NodeClass,
  platform: PlatformName,
): RequirementProblem[] {
  if (settings.os === undefined) return [];
  const os = settings.os === 'windows' ? 'windows' : 'linux';
  const onOs = requirements.filter(({ key }) => canonicalKey(key, platform) === LABEL.os);
  if (satisfiesAll(onOs, os)) return [];
  return [
    {
      kind: 'other-os',
      definite: false,
      key: LABEL.os,
      message: `it rules out ${LABEL.os}=${os}, but its ${kind} ${quote(name)} has a ${os} image`,
      fix: `give it a node class with another image, or set its os to ${os}`,
    },
  ];
}

export function tooFewValues(
  { key, minValues = 0 }: PoolRequirement,
  requirements: Selector,
  { types, uncertain }: Selection,
  index: TypeIndex,
): RequirementProblem | undefined {
  const listed = listedValues(requirements, key);
  const isListTooShort = listed !== undefined && listed.length < minValues;
  const values = index.decides(key) ? index.valuesOf(key, types) : listed;
  if (!values || values.length >= minValues) return undefined;
  // Each type with a label that we do not know may bring a value of its own.
  if (!isListTooShort && values.length + uncertain.size >= minValues) return undefined;
  const onTypes = requirements.filter((other) => index.decides(other.key));
  const left = values.length > 0 ? `${count(values.length, 'value')} (${someOf(values)})` : 'none';
  return {
    kind: 'too-few-values',
    definite: isListTooShort || isCertain(onTypes, index),
    key,
    message: `minValues of ${key} is ${minValues}, but the requirements leave ${left}`,
    fix: 'lower minValues, or allow more',
  };
}

export function noWindows(platform: PlatformName): RequirementProblem | undefined {
  const problem = { kind: 'no-windows', key: LABEL.os, value: 'windows' } as const;
  const fix = 'run Windows in a managed node pool';
  if (platform === 'eks-auto-mode') {
    return { ...problem, definite: true, message: 'EKS Auto Mode has no Windows nodes', fix };
  }
  if (platform !== 'aks-karpenter') return undefined;
  const message = 'Karpenter on AKS launches only Linux, unless it has a Windows image family';
  return { ...problem, definite: false, message, fix };
}

export function noWindowsOnArm(): RequirementProblem {
  return {
    kind: 'no-windows',
    definite: true,
    key: LABEL.os,
    value: 'windows',
    message: 'Windows nodes are amd64, but the requirements leave only arm64 machines',
    fix: 'allow amd64 machines, or use Linux',
  };
}

/**
 * Whether no type that we lack could meet the requirements. That holds when they list only types
 * that we know. On AWS our table is whole, so it also holds when they list known families or GPUs,
 * or when none of them reaches for something newer than the table.
 */
function isCertain(requirements: Selector, index: TypeIndex): boolean {
  const listsKnown = ({ key, operator, values = [] }: Requirement): boolean =>
    operator === 'In' && values.every((value) => index.has(key, value));
  const lists = (pattern: RegExp): boolean =>
    requirements.some((requirement) => pattern.test(requirement.key) && listsKnown(requirement));
  const reachesFurther = (requirement: Requirement): boolean => {
    if (requirement.operator === 'In') return !listsKnown(requirement);
    if (requirement.operator === 'Gt' && requirement.key.endsWith('-generation')) return true;
    return index.select([requirement]).types.length === 0;
  };

  if (lists(TYPE_NAME_KEY)) return true;
  if (cloudOf(index.platform) !== 'aws') return false;
  return lists(/-(family|name)$/) || !requirements.some(reachesFurther);
}

function someValues(values: readonly string[]): string {
  if (values.length === 0) return 'no such label';
  return values.length > 8 ? someOf(values) : list(values, 'or');
}
