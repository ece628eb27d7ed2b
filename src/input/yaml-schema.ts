import { FAILSAFE_SCHEMA, Type } from 'js-yaml';

const TRUE = 'y Y yes Yes YES true True TRUE on On ON'.split(' ');
const FALSE = 'n N no No NO false False FALSE off Off OFF'.split(' ');
const NULL = ['', '~', 'null', 'Null', 'NULL'];
const WORDS = new Map<string, boolean | null>([
  ...TRUE.map((word) => [word, true] as const),
  ...FALSE.map((word) => [word, false] as const),
  ...NULL.map((word) => [word, null] as const),
]);

const NUMERIC = /^[-+.\d][-+.\d_a-fox]*$/i;
const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** What kubectl makes of a scalar without quotes. Undefined when it stays a string. */
function plainValue(text: string): boolean | number | null | undefined {
  return NUMERIC.test(text) ? numberOf(text.replaceAll('_', '')) : WORDS.get(text);
}

function numberOf(text: string): number | undefined {
  const integer = INTEGER.exec(text);
  if (integer) {
    const [, sign, digits] = integer;
    // A leading zero means octal.
    const size = Number(digits.replace(/^0(?=\d)/, '0o'));
    return sign === '-' ? -size : size;
  }
  const number = Number(text);
  return DECIMAL.test(text) && Number.isFinite(number) ? number : undefined;
}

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
