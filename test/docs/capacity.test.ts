import * as fs from 'node:fs';
import * as path from 'node:path';
import { cli } from '../support/cli';
import { synthExample } from '../support/examples';
import { ROOT } from '../support/scratch';

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const { folder } = synthExample('capacity');
const run = (line) => cli(line.split(' '), { cwd: folder }).stdout;

test("the README's capacity table is what the command prints", () => {
  const [, shown] = /```text\n(steady: [^]*?)```/.exec(read('README.md'));
  expect(run('capacity -f dist -f dist-pools').slice(0, shown.length)).toBe(shown);
});

test('the guide shows what the command prints with prices', () => {
  const guide = read('docs/guides/capacity.md');
  const [, line, shown] = /```console\n\$ cdk8s-placement (.*)\n([^]*?)```/.exec(guide);
  expect(run(line).slice(0, shown.length)).toBe(shown);
});

test("the command's page shows the example's prices, and fields that the JSON has", () => {
  const page = read('docs/cli/capacity.md');
  expect(page).toContain(read('examples/capacity/prices.csv'));

  const fieldsOf = (place) => {
    const row = page.split('\n').find((line) => line.startsWith(`| \`${place}\` |`));
    return row
      .split('|')[2]
      .replace(/\(.*\)/, '')
      .match(/\w+/g);
  };
  const json = run('capacity -f dist -f dist-pools --prices prices.csv -o json');
  const [steady] = JSON.parse(json).scenarios;
  expect(Object.keys(steady)).toEqual(expect.arrayContaining(fieldsOf('scenarios[]')));
  expect(Object.keys(steady.pools[0])).toEqual(
    expect.arrayContaining(fieldsOf('scenarios[].pools[]')),
  );
});
