import { FAILSAFE_SCHEMA, Type } from 'js-yaml';

const WORDS = new Map<string, boolean | null>([
  ...'y Y yes Yes YES true True TRUE on On ON'.split(' ').map((word) => [word, true] as const),
  ...'n N no No NO false False FALSE off Off OFF'.split(' ').map((word) => [word, false] as const),
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
]);
const NUMERIC = /^[-+.\d][-+.\d_a-fox]*$/i;
const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** What kubectl makes of a scalar without quotes. Undefined when it stays a string. */
function plainValue(text: string): boolean | number | null | undefined {
  if (text.charCodeAt(0) > 0x39 /* 9 */ || text === '') {
    return text.length > 5 ? undefined : WORDS.get(text);
  }
  if (!NUMERIC.test(text)) return undefined;
  const digits = text.replaceAll('_', '');
  const integer = INTEGER.exec(digits);
  if (integer) return Number(integer[2].replace(/^0(?=\d)/, '0o')) * (integer[1] === '-' ? -1 : 1);
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

const plain = (tag: string): Type =>
  new Type(`tag:yaml.org,2002:${tag}`, {
    kind: 'scalar',
    resolve: (text) => plainValue(text ?? '') !== undefined,
    construct: (text) => plainValue(text ?? ''),
  });

/**
 * YAML as kubectl reads it, which is neither 1.1 nor 1.2: `yes` and `on` are true and `010` is 8,
 * but `1:30` and dates are strings, and an unknown tag is passed over.
 */
export const KUBECTL_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    plain('null'),
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' }),
  ],
  explicit: [
    ...['bool', 'int', 'float'].map(plain),
    ...(['scalar', 'sequence', 'mapping'] as const).map(
      (kind) => new Type('', { kind, multi: true }),
    ),
  ],
});
