import { Field } from './field';
import { keyFault, valueFault } from '../names';
import { Preference } from '../pod';
import {
  fieldRequirementFault,
  Operator,
  OPERATORS,
  Requirement,
  requirementFault,
  requirementValuesFault,
  Selector,
  Term,
} from '../selector';
import { didYouMean } from '../spelling';
import { list, quote } from '../text';

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

const SET_OPERATORS: readonly Operator[] = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

/** Reads a map of labels that must all match, such as `nodeSelector`. */
export function readLabelMap(field: Field): Selector {
  return field.keys().map((key) => {
    const label = field.get(key);
    const value = label.string() ?? '';
    label.report(keyFault('label key', key) ?? valueFault('label value', value));
    return { key, operator: 'In', values: [value] };
  });
}

/** Reads a `NodeSelector`: the required part of a pod's or a volume's node affinity. */
export function readTerms(field: Field): readonly Term[] | undefined {
  if (!field.isSet) return undefined;
  const terms = field.get('nodeSelectorTerms').list((term) => readTerm(term, true));
  if (terms.length === 0) {
    field.get('nodeSelectorTerms').report({
      message: 'required node affinity needs at least one term',
      fix: 'add a term, or remove the affinity',
    });
  }
  return terms;
}

export function readPreference(field: Field): Preference {
  return { weight: readWeight(field), term: readTerm(field.get('preference'), false) };
}

export function readWeight(preference: Field): number {
  const field = preference.get('weight');
  const weight = field.integer() ?? 0;
  if (weight < 1 || weight > 100) {
    field.report({ message: `the weight ${weight} is out of range`, fix: 'use 1 to 100' });
  }
  return weight;
}

/**
 * Reads a `LabelSelector`. Absent stays absent, as it selects nothing while an empty one selects
 * everything.
 */
export function readLabelSelector(field: Field): Selector | undefined {
  if (!field.isSet) return undefined;
  return [
    ...readLabelMap(field.get('matchLabels')),
    ...field.get('matchExpressions').list((item) => readExpression(item, SET_OPERATORS, true)),
  ];
}

export function readRequirement(field: Field): Requirement {
  return {
    key: field.get('key').string() ?? '',
    operator: (field.get('operator').string() ?? '') as Operator,
    values: field.get('values').strings(),
  };
}

/** Reads a string that must be one of a few. */
export function readChoice(field: Field, choices: readonly string[]): string | undefined {
  const choice = field.string();
  if (choice === undefined || !choices.includes(choice)) {
    field.report({
      message: `${quote(choice)} is not allowed here${didYouMean(choice, choices)}`,
      fix: `use ${list(choices, 'or')}`,
    });
  }
  return choice;
}

// The API server checks the values of required terms only.
function readTerm(field: Field, required: boolean): Term {
  const expressions = field.get('matchExpressions');
  return {
    matchExpressions: expressions.list((item) => readExpression(item, OPERATORS, required)),
    matchFields: field.get('matchFields').list(readFieldRequirement),
  };
}

function readFieldRequirement(field: Field): Requirement {
  const requirement = readRequirement(field);
  field.report(fieldRequirementFault(requirement));
  return requirement;
}

function readExpression(
  field: Field,
  operators: readonly Operator[],
  checkValues: boolean,
): Requirement {
  const requirement = readRequirement(field);
  const valuesFault = checkValues ? requirementValuesFault(requirement) : undefined;
  field.report(requirementFault(requirement, operators) ?? valuesFault);
  return requirement;
}
