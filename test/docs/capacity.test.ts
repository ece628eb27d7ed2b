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

test("the guide shows the example's prices, and what the command prints with them", () => {
  const guide = read('docs/guides/capacity.md');
  const [, line, shown] = /```console\n\$ cdk8s-placement (.*)\n([^]*?)```/.exec(guide);
  expect(run(line)).toBe(shown);
  expect(guide).toContain(read('examples/capacity/prices.csv'));
});
