import { execFileSync } from 'node:child_process';
import { Yaml } from 'cdk8s';
import { dump } from 'js-yaml';
import { isLabelValue } from '../../../src/model/names';
import { formatYaml, isWrittenAsNumber } from '../../../src/model/yaml';
import { Dice, times } from '../../support/dice';
import { sampleSize } from '../../support/sample';
import { scratch } from '../../support/scratch';
import { tool } from '../../support/tools';

const WORDS = ['2024_01', '1_0.5', '0x_1F', '1e3', 'y', 'N', 'Off', 'null', '~', '<<', '=', '.inf'];
const DATES = ['2024-01-02', '2024-1-2', '2024-01-02T03:04:05Z', '1:30'];
const LONG = ['0X', '0x', '0B', '0O', '0', '1_'].map((start) => start + '1'.repeat(70));
const PIECES = [...'00011789__..--+eExXoObBaF:', '0x', '0b', '0o', 'inf', 'nan'];

const dice = new Dice(1);
const randomValue = () => dice.list(1, 6, () => dice.pick(PIECES)).join('');
const VALUES = [
  ...new Set([...WORDS, ...DATES, ...LONG, ...times(sampleSize(20_000, 200_000), randomValue)]),
];

/** What kubectl reads in a list that is written as the top-level field `values`. */
function readByKubectl(yaml) {
  const input = `apiVersion: example.com/v1\nkind: Values\nmetadata: {name: a}\n${yaml}`;
  const args = ['label', '--local', '-f', '-', 'a=b', '-o', 'json'];
  const options = { input, env: { HOME: scratch() }, maxBuffer: 2 ** 30 };
  return JSON.parse(String(execFileSync(tool('k8s-1.34', 'kubectl'), args, options))).values;
}

test('every string is read back as written, as a value and as a key', () => {
  const pairs = VALUES.map((value) => ({ [value]: value }));
  const read = readByKubectl(formatYaml({ values: pairs }));
  const misread = VALUES.filter((value, index) => read[index][value] !== value);
  expect(misread).toEqual([]);
});

test('quotes are added only where js-yaml by itself is misread', () => {
  const read = readByKubectl(dump({ values: VALUES }));
  const misread = VALUES.filter((value, index) => read[index] !== value);
  expect(misread).toContain('2024_01');
  expect(VALUES.filter((value) => formatYaml(value) !== dump(value))).toEqual(misread);
});

test('we refuse exactly the values that cdk8s would write as numbers', () => {
  const values = VALUES.filter(isLabelValue);
  const read = readByKubectl(Yaml.stringify({ values }));
  const misread = values.filter((value, index) => read[index] !== value);
  expect(misread).toContain('0o7');
  expect(values.filter(isWrittenAsNumber)).toEqual(misread);
});
