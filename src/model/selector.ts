import { isDnsSubdomain, isLabelValue, keyFault, valueFault } from './names';
import { Fault } from './problem';
import { didYouMean } from './spelling';
import { list, quote } from './text';

export type Labels = ReadonlyMap<string, string>;

export const NO_LABELS: Labels = new Map();

export const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'] as const;
export type Operator = (typeof OPERATORS)[number];

export interface Requirement {
  readonly key: string;
  readonly operator: Operator;
  readonly values?: readonly string[];
}

/** Requirements that must all hold. Empty selects everything. */
export type Selector = readonly Requirement[];

/** One alternative of a node affinity. With no requirement at all it matches no node. */
export interface Term {
  readonly matchExpressions: Selector;
  /** Only ever on `metadata.name`. */
  readonly matchFields: Selector;
}

export function selectorOf(labels: Iterable<readonly [string, string]>): Selector {
  return Array.from(labels, ([key, value]) => ({ key, operator: 'In', values: [value] }));
}

/** The alternatives of a node that meets one of `a` and one of `b`. */
export function intersectTerms(a: readonly Term[], b: readonly Term[]): Term[] {
  // An empty term matches no node, so nothing that is joined to it does either.
  const left = a.filter((term) => !isEmptyTerm(term));
  const right = b.filter((term) => !isEmptyTerm(term));
  return left.flatMap((x) => right.map((y) => joinTerms(x, y)));
}

function joinTerms(a: Term, b: Term): Term {
  return {
    matchExpressions: [...a.matchExpressions, ...b.matchExpressions],
    matchFields: [...a.matchFields, ...b.matchFields],
  };
}

export function isEmptyTerm({ matchExpressions, matchFields }: Term): boolean {
  return matchExpressions.length + matchFields.length === 0;
}

/** @param value the label's value, undefined when there is no such label */
export function satisfies(
  { operator, values = [] }: Requirement,
  value: string | undefined,
): boolean {
  switch (operator) {
    case 'In':
      return value !== undefined && values.includes(value);
    case 'NotIn':
      return value === undefined || !values.includes(value);
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    default: {
      const actual = parseInt64(value);
      const bound = parseInt64(values[0]);
      if (actual === undefined || bound === undefined) return false;
      return operator === 'Gt' ? actual > bound : actual < bound;
    }
  }
}

export function satisfiesAll(onOneKey: Selector, value: string | undefined): boolean {
  return onOneKey.every((requirement) => satisfies(requirement, value));
}

/** The values that the requirements on a key list and leave. Undefined when they list none. */
export function listedValues(requirements: Selector, key: string): string[] | undefined {
  const onKey = requirements.filter((requirement) => requirement.key === key);
  const listed = onKey.find(({ operator }) => operator === 'In');
  return listed && [...new Set(listed.values)].filter((value) => satisfiesAll(onKey, value));
}

export function selects(selector: Selector, labels: Labels): boolean {
  return selector.every((requirement) => satisfies(requirement, labels.get(requirement.key)));
}

export function parseInt64(text: string | undefined): bigint | undefined {
  if (text === undefined || !/^[+-]?\d+$/.test(text)) return undefined;
  const value = BigInt(text);
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

/**
 * Whether the scheduler can read a requirement. The API server lets some through that it cannot.
 */
export function isParsable({ operator, values = [] }: Requirement): boolean {
  const comparesNumbers = operator === 'Gt' || operator === 'Lt';
  if (comparesNumbers && parseInt64(values[0]) === undefined) return false;
  return values.every(isLabelValue);
}

/** In the syntax of `kubectl -l`. */
export function formatRequirement({ key, operator, values = [] }: Requirement): string {
  switch (operator) {
    case 'In':
      return values.length === 1 ? `${key}=${values[0]}` : `${key} in (${values.join(',')})`;
    case 'NotIn':
      return values.length === 1 ? `${key}!=${values[0]}` : `${key} notin (${values.join(',')})`;
    case 'Exists':
      return key;
    case 'DoesNotExist':
      return `!${key}`;
    default:
      return `${key}${operator === 'Gt' ? '>' : '<'}${values[0]}`;
  }
}

export function formatSelector(selector: Selector): string {
  return selector.map(formatRequirement).join(',');
}

/** Why the API server would refuse a requirement, leaving aside the form of its values. */
export function requirementFault(
  { key, operator, values = [] }: Requirement,
  allowed: readonly Operator[] = OPERATORS,
): Fault | undefined {
  if (!allowed.includes(operator)) {
    const hint = didYouMean(operator, allowed);
    return {
      message: `the operator ${quote(operator)} is not allowed here${hint}`,
      fix: `use ${list(allowed, 'or')}`,
    };
  }
  if ((operator === 'In' || operator === 'NotIn') && values.length === 0) {
    return {
      message: `${operator} needs at least one value`,
      fix: 'list the values, or use Exists or DoesNotExist',
    };
  }
  if ((operator === 'Exists' || operator === 'DoesNotExist') && values.length > 0) {
    return {
      message: `${operator} takes no values, but has ${quote(values)}`,
      fix: 'remove the values, or use In or NotIn',
    };
  }
  if ((operator === 'Gt' || operator === 'Lt') && values.length !== 1) {
    return {
      message: `${operator} takes exactly one value, but has ${quote(values)}`,
      fix: 'give one whole number',
    };
  }
  return keyFault('label key', key);
}

export function requirementValuesFault({ values = [] }: Requirement): Fault | undefined {
  const bad = values.find((value) => !isLabelValue(value));
  return bad === undefined ? undefined : valueFault('label value', bad);
}

export function fieldRequirementFault(requirement: Requirement): Fault | undefined {
  const { key, operator, values = [] } = requirement;
  const hasAllowedOperator = operator === 'In' || operator === 'NotIn';
  const hasOneName = values.length === 1 && isDnsSubdomain(values[0]);
  if (key === 'metadata.name' && hasAllowedOperator && hasOneName) return undefined;
  return {
    message:
      'matchFields takes metadata.name, In or NotIn, and exactly one node name, ' +
      `but has ${quote(key)} ${operator} ${quote(values)}`,
    fix: 'write one term for each node, or select kubernetes.io/hostname in matchExpressions',
  };
}
