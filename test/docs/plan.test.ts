import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { CLUSTERS } from './plan-cluster';
import { ruleIds } from '../compatibility/surface';
import { cliOn } from '../support/cli';
import { ROOT } from '../support/scratch';

const GUIDE = path.join(ROOT, 'docs/guides/maintenance.md');
const REFERENCE = path.join(ROOT, 'docs/cli/plan.md');
const EXAMPLE = /(```console\n\$ cdk8s-placement (.*)\n)[^]*?(?=```\n)/g;

function run(line) {
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' });
  return cliOn(CLUSTERS.usual, words.trimEnd().split('\n'));
}

// With UPDATE_DOCS=1, the guide is rewritten to show what the command prints now.
test('the guide shows what the command prints', () => {
  const page = fs.readFileSync(GUIDE, 'utf8');
  const fresh = page.replace(EXAMPLE, (_, start, line) => start + run(line).stdout);
  if (process.env.UPDATE_DOCS) fs.writeFileSync(GUIDE, fresh);
  else expect(page).toBe(fresh);
  expect(page).toMatch(EXAMPLE);
});

test('the commands that it shows with no output give a plan too', () => {
  const lines = fs.readFileSync(GUIDE, 'utf8').match(/(?<=^cdk8s-placement ).*/gm);
  expect(lines.length).toBeGreaterThan(0);
  for (const line of lines) expect(run(line).stdout).toContain('To undo it:');
});

test('the reference lists exactly the findings that there are', () => {
  const lists = fs.readFileSync(REFERENCE, 'utf8').match(/^- \*\*(Errors|Warnings|Info).*/gm);
  const listed = lists.flatMap((list) => list.match(/(?<=`)[a-z-]+(?=`)/g));
  expect(new Set(listed)).toEqual(new Set(ruleIds().plan));
});
