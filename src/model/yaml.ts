/** What Go's YAML, and so kubectl and eksctl, makes of a scalar. Reading and writing share it. */
import { DEFAULT_SCHEMA, dump, Type } from 'js-yaml';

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
export function plainValue(text: string): boolean | number | null | undefined {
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

/** js-yaml quotes a string that any type of its schema would claim. */
const QUOTING_SCHEMA = DEFAULT_SCHEMA.extend({
  implicit: [
    new Type('!not-a-string-in-go', {
      kind: 'scalar',
      resolve: (text) => plainValue(text) !== undefined,
    }),
  ],
});

/** YAML in which every string is read back as that string. */
export function formatYaml(content: unknown): string {
  return dump(content, { schema: QUOTING_SCHEMA, lineWidth: -1, noRefs: true });
}
