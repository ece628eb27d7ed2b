import { readChoice } from './affinity';
import { Field } from './field';
import { readName, readNamespace } from './metadata';
import { Quota } from '../policies';
import { Operator, Requirement } from '../selector';

const SCOPE_OPERATORS: readonly Operator[] = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export function readQuota(root: Field): Quota {
  const metadata = root.get('metadata');
  const spec = root.get('spec');
  return {
    namespace: readNamespace(metadata),
    name: readName(metadata),
    hard: spec.get('hard').resources(),
    used: root.get('status').get('used').resources(),
    scopes: [
      ...spec.get('scopes').list(readScope),
      ...spec.get('scopeSelector').get('matchExpressions').list(readScopeExpression),
    ],
  };
}

function readScope(field: Field): Requirement {
  return { key: field.string() ?? '', operator: 'Exists' };
}

function readScopeExpression(field: Field): Requirement {
  return {
    key: field.get('scopeName').string() ?? '',
    operator: readChoice(field.get('operator'), SCOPE_OPERATORS) as Operator,
    values: field.get('values').strings(),
  };
}
