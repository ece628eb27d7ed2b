import * as fs from 'node:fs';
import * as path from 'node:path';
import { dumpCommand } from './dump-command';
import { resourceName, RESOURCES } from '../../src/input/resources';
import { AUDIT_RULES } from '../../src/operations/audit/audit';
import { cli } from '../support/cli';
import { ROOT } from '../support/scratch';

const EXAMPLE = /(```console\n\$ cdk8s-placement (.*)\n)[^]*?(?=```\n)/g;

const fileOf = (page) => path.join(ROOT, 'docs', `${page}.md`);
const read = (page) => fs.readFileSync(fileOf(page), 'utf8');
const run = (line) =>
  cli(
    line.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"|"$/g, '')),
    { cwd: path.join(ROOT, 'test/fixtures/shop') },
  ).stdout;

// With UPDATE_DOCS=1, the pages are rewritten to show what the commands print now.
test.each(['guides/pending-pods', 'cli/check', 'cli/where', 'cli/audit'])(
  '%s.md shows what the commands print',
  (name) => {
    const page = read(name);
    const fresh = page.replace(EXAMPLE, (_, start, line) => start + run(line));
    if (process.env.UPDATE_DOCS) fs.writeFileSync(fileOf(name), fresh);
    else expect(page).toBe(fresh);
    expect(page).toMatch(EXAMPLE);
  },
);

test('the command that saves a cluster asks for every kind that a command reads', () => {
  const pattern = new RegExp(
    `^(${dumpCommand()
      .match(/(?<=kinds=(?:'|"\$kinds\|))[^'"]+/g)
      .join('|')})$`,
  );
  const left = RESOURCES.map(resourceName).filter((name) => !pattern.test(name));
  expect(left).toEqual(['configmaps']);
});

test('import.md shows a part of the program that is written', () => {
  const [, shown] = /```ts\n([^]+?)```/.exec(read('cli/import'));
  expect(run('import -f cluster.yaml')).toContain(shown);
});

test('audit.md lists every rule, with its severity', () => {
  const rows = [...read('cli/audit').matchAll(/^\| `([a-z-]+)` \| (error|warning|info) \|/gm)];
  expect(rows.map(([, id, severity]) => [id, severity])).toEqual(
    AUDIT_RULES.map(({ id, severity }) => [id, severity]),
  );
});
