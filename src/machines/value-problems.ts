// What is wrong with the requirements on one key, whatever the other keys say.

import { MachineCatalog } from './catalog';
import { CAPACITY_TYPE_LABEL, isOtherProductsKey, matchingKey, TYPE_NAME_KEY } from './labels';
import { cloudOf, isKarpenter, PlatformName, whyNotOffered } from './platform';
import { canAllHold, RequirementProblem } from './requirements';
import { TypeIndex } from './type-index';
import { formatRequirement, listedValues, Selector } from '../model/selector';
import { nearestWord } from '../model/spelling';
import { list, quote } from '../model/text';
import { LABEL } from '../model/well-known';

/** Keys that gain values whenever a cloud adds machines. */
const OPEN_ENDED_KEY = /[-/](type|name|family|series|category|size|manufacturer)$/;

const FIXED_VALUES: ReadonlyMap<string, readonly string[]> = new Map([
  [LABEL.arch, ['amd64', 'arm64']],
  [LABEL.os, ['linux', 'windows']],
  [CAPACITY_TYPE_LABEL, ['on-demand', 'spot', 'reserved']],
]);

/** Other tools' words for a value, which are no typos of it. */
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ['x86_64', 'amd64'],
  ['x86-64', 'amd64'],
  ['x86', 'amd64'],
  ['x64', 'amd64'],
  ['aarch64', 'arm64'],
  ['arm', 'arm64'],
]);

export function keyProblems(
  key: string,
  requirements: Selector,
  index: TypeIndex,
  catalog: MachineCatalog,
): RequirementProblem[] {
  if (!canAllHold(requirements)) {
    return misspelt(key, requirements, index, catalog) ?? [contradiction(key, requirements)];
  }
  const misplaced = wrongKey(key, index.platform);
  if (misplaced) return [misplaced];

  const values = listedValues(requirements, key) ?? [];
  const problems = values.flatMap((value) => valueProblem(key, value, index, catalog) ?? []);
  // One good value is enough to launch, and one that we merely do not know may be good.
  const isFatal = problems.length === values.length && problems.every(({ definite }) => definite);
  return problems.map((problem) => ({ ...problem, definite: isFatal }));
}

/** A requirement with no value that exists contradicts any other, even a construct's default. */
function misspelt(
  key: string,
  requirements: Selector,
  index: TypeIndex,
  catalog: MachineCatalog,
): RequirementProblem[] | undefined {
  for (const { operator, values = [] } of requirements) {
    if (operator !== 'In' || values.length === 0) continue;
    const problems = values.flatMap((value) => valueProblem(key, value, index, catalog) ?? []);
    const slips = problems.filter(({ kind }) => kind === 'no-such-value');
    if (slips.length === values.length) return slips;
  }
  return undefined;
}

function contradiction(key: string, requirements: Selector): RequirementProblem {
  return {
    kind: 'contradiction',
    definite: true,
    key,
    message: `no node can have ${list(requirements.map(formatRequirement))}`,
    fix: `keep one requirement on ${key}, or make them overlap`,
  };
}

function wrongKey(key: string, platform: PlatformName): RequirementProblem | undefined {
  if (!isKarpenter(platform)) return undefined;
  const suggestion = matchingKey(key, platform);
  if (!suggestion && !isOtherProductsKey(key, platform)) return undefined;
  return {
    kind: 'wrong-key',
    definite: false,
    key,
    suggestion,
    message: `${key} is not a key that this Karpenter knows, so it does not narrow the machines`,
    fix: suggestion ? `use ${suggestion}` : 'remove the requirement',
  };
}

function valueProblem(
  key: string,
  value: string,
  index: TypeIndex,
  catalog: MachineCatalog,
): RequirementProblem | undefined {
  // A kubelet of the user's own also runs on other architectures.
  const fixed = cloudOf(index.platform) && FIXED_VALUES.get(key);
  if (fixed) {
    if (fixed.includes(value)) return undefined;
    const meant = SYNONYMS.get(value.toLowerCase()) ?? nearestWord(value, fixed);
    return noSuchValue(key, value, meant, list(fixed, 'or'));
  }
  if (!index.decides(key) || index.has(key, value)) return undefined;

  const known = index.valuesOf(key);
  const inRightCase = known.find((other) => other.toLowerCase() === value.toLowerCase());
  if (inRightCase) return noSuchValue(key, value, inRightCase);
  if (!OPEN_ENDED_KEY.test(key) || known.length === 0) return undefined;
  if (!TYPE_NAME_KEY.test(key)) return unknownName(key, value, nearestWord(value, known));

  const type = catalog.find(value);
  const reason = type && whyNotOffered(type, index.platform);
  if (reason) return notOffered(key, value, reason);
  return unknownName(key, value, catalog.nearestType(value, cloudOf(index.platform)));
}

function noSuchValue(
  key: string,
  value: string,
  suggestion: string | undefined,
  allowed?: string,
): RequirementProblem {
  return {
    kind: 'no-such-value',
    definite: true,
    key,
    value,
    suggestion,
    message: `no node has ${key}=${value}`,
    fix: suggestion ? `write ${quote(suggestion)}` : `use ${allowed}`,
  };
}

function notOffered(key: string, value: string, reason: string): RequirementProblem {
  return {
    kind: 'not-offered',
    definite: true,
    key,
    value,
    message: `no node can be a ${value}: ${reason}`,
    fix: 'choose another machine type',
  };
}

function unknownName(key: string, value: string, suggestion?: string): RequirementProblem {
  const hint = suggestion ? ` (did you mean ${quote(suggestion)}?)` : '';
  return {
    kind: 'unknown-name',
    definite: false,
    key,
    value,
    suggestion,
    message: `no known machine type has ${key}=${value}${hint}`,
    fix: "correct it, or add the type from your cloud's own listing",
  };
}
