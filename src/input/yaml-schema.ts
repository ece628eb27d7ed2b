import { FAILSAFE_SCHEMA, Type } from 'js-yaml';
import { plainValue } from '../model/yaml';

function plain(tag: string): Type {
  return new Type(`tag:yaml.org,2002:${tag}`, {
    kind: 'scalar',
    resolve: (text) => plainValue(text ?? '') !== undefined,
    construct: (text) => plainValue(text ?? ''),
  });
}

const MERGE_KEY = new Type('tag:yaml.org,2002:merge', {
  kind: 'scalar',
  resolve: (text) => text === '<<',
});

const ANY_TAG = (['scalar', 'sequence', 'mapping'] as const).map(
  (kind) => new Type('', { kind, multi: true }),
);

/**
 * YAML as kubectl reads it, which is neither 1.1 nor 1.2: `yes` and `on` are true and `010` is 8,
 * but `1:30` and dates are strings, and an unknown tag is passed over.
 */
export const KUBECTL_SCHEMA = FAILSAFE_SCHEMA.extend({
  // One implicit type resolves every plain scalar, whatever its tag says.
  implicit: [plain('null'), MERGE_KEY],
  explicit: [plain('bool'), plain('int'), plain('float'), ...ANY_TAG],
});
