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
const SIGN_AFTER_BASE = /^0b(?<sign>[-+])(?=[01]+$)/;
const STRAY_UNDERSCORE = /(?<!\d)_|_(?!\d)/;
const MOST_IN_64_BITS = 2n ** 64n - 1n;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

/** What kubectl makes of a scalar without quotes. Undefined when it stays a string. */
export function plainValue(text: string): boolean | number | null | undefined {
  if (!NUMERIC.test(text)) return WORDS.get(text);
  // Go drops every underscore, but in a number that starts with a dot only those between digits.
  if (text.startsWith('.') && STRAY_UNDERSCORE.test(text)) return undefined;
  return numberOf(text.replaceAll('_', '').replace(SIGN_AFTER_BASE, '$<sign>0b'));
}

function numberOf(text: string): number | undefined {
  const integer = INTEGER.exec(text);
  if (integer) {
    const [, sign, digits] = integer;
    // A leading zero means octal.
    const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
    if (size <= MOST_IN_64_BITS) return Number(sign === '-' ? -size : size);
  }
  const number = Number(text);
  return DECIMAL.test(text) && Number.isFinite(number) ? number : undefined;
}

/** The forms that YAML 1.1 takes for numbers. cdk8s quotes those, and Go knows a few more. */
const QUOTED_BY_CDK8S = /^[-+]?(0b[01_]+|0x[\da-fA-F_]+|(\d[\d_]*)?(\.[\d_]*)?([eE][-+]?\d+)?)$/;

/** Whether cdk8s writes this text without quotes, so that Kubernetes reads it as a number. */
export function isWrittenAsNumber(text: string): boolean {
  return typeof plainValue(text) === 'number' && !QUOTED_BY_CDK8S.test(text);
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
