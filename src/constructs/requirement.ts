import { checkOptions, listFrom, wholeNumberFault } from './arguments';
import { unquotedFault } from './pools/faults';
import { unique } from '../model/collections';
import { isJson } from '../model/json';
import { keyFault, valueFault } from '../model/names';
import { DeclaredRequirement } from '../model/pool';
import { Fault, refuse, UserError } from '../model/problem';
import { requirementFault } from '../model/selector';
import { count, quote } from '../model/text';
import { holdsToken, isToken } from '../model/tokens';
import { RequirementSpec } from '../provisioners/pool-spec';

/** Options of a `Requirement`. */
export interface RequirementOptions {
  /**
   * Karpenter launches a node only if the machines that it can choose from have at least this many
   * values of the label, from 1 to 50. It keeps a spot pool diverse.
   * @default - any number
   */
  readonly minValues?: number;
}

/** Karpenter's limit. */
const MOST_MIN_VALUES = 50;

/** A condition on one label of a pool's nodes. */
export class Requirement {
  /** The label has one of these values. */
  public static in(key: string, values: string[], options?: RequirementOptions): Requirement {
    return new Requirement('in', { key, operator: 'In', values }, options);
  }

  /** The label has none of these values, or is absent. */
  public static notIn(key: string, values: string[], options?: RequirementOptions): Requirement {
    return new Requirement('notIn', { key, operator: 'NotIn', values }, options);
  }

  /** The label is present. For a key of your own, a node takes the value that its pod asks for. */
  public static exists(key: string, options?: RequirementOptions): Requirement {
    return new Requirement('exists', { key, operator: 'Exists' }, options);
  }

  /** The label is absent. */
  public static doesNotExist(key: string, options?: RequirementOptions): Requirement {
    return new Requirement('doesNotExist', { key, operator: 'DoesNotExist' }, options);
  }

  /** The label is a whole number above this one. */
  public static gt(key: string, value: number, options?: RequirementOptions): Requirement {
    return new Requirement('gt', { key, operator: 'Gt', values: [String(value)] }, options);
  }

  /** The label is a whole number below this one. */
  public static lt(key: string, value: number, options?: RequirementOptions): Requirement {
    return new Requirement('lt', { key, operator: 'Lt', values: [String(value)] }, options);
  }

  /** The label's key. */
  public readonly key: string;

  /** `In`, `NotIn`, `Exists`, `DoesNotExist`, `Gt` or `Lt`. */
  public readonly operator: string;

  /** What the operator compares the label with, if it takes anything. */
  public readonly values?: string[];

  /** The fewest values that the machines to choose from must have, if that was given. */
  public readonly minValues?: number;

  private constructor(factory: string, given: RequirementSpec, options?: RequirementOptions) {
    const place = `Requirement.${factory}`;
    checkOptions(place, options, { minValues: 'value' });
    const checked = checkedRequirement(place, { ...given, minValues: options?.minValues });
    this.key = checked.key;
    this.operator = checked.operator;
    this.values = checked.values;
    this.minValues = checked.minValues;
  }
}

/** A valid requirement as plain data. It goes by shape, as the constructs' other checks do. */
export function checkedRequirement(place: string, given: RequirementSpec): RequirementSpec {
  if (!isJson(given) || given.operator === undefined) {
    throw UserError.at(place, {
      message: `requirements holds ${quote(given)}, which is not a Requirement`,
      fix: 'use Requirement.in(key, values), or another of its factories',
    });
  }
  const { key, operator, minValues } = given;
  const values = unique(listFrom(place, 'values', given.values));
  const requirement = { key, operator, values, minValues } as DeclaredRequirement;
  refuse(
    place,
    keyFault('key', key),
    requirementFault({
      ...requirement,
      values: values.map((each) => (isToken(each) ? '1' : each)),
    }),
    ...values.map((value) => operandFault(operator, value)),
    wholeNumberFault('minValues', minValues, 1, MOST_MIN_VALUES) ?? tooFewValuesFault(requirement),
  );
  return {
    key,
    operator,
    ...(values.length > 0 && { values }),
    ...(minValues !== undefined && { minValues }),
  };
}

function operandFault(operator: string, value: string): Fault | undefined {
  if (isToken(value)) return undefined;
  if ((operator === 'Gt' || operator === 'Lt') && !/^\d{1,18}$/.test(value)) {
    return { message: `the bound is ${value}`, fix: 'give a whole number, 0 or more' };
  }
  return valueFault('value', value) ?? unquotedFault(value);
}

function tooFewValuesFault(requirement: DeclaredRequirement): Fault | undefined {
  const { operator, values = [], minValues = 0 } = requirement;
  if (operator !== 'In' || minValues <= values.length || holdsToken(values)) return undefined;
  return {
    message: `minValues is ${minValues}, but the list has ${count(values.length, 'value')}`,
    fix: 'list more values, or lower minValues',
  };
}
