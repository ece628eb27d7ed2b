import * as fs from 'node:fs';
import * as path from 'node:path';
import { dumpCommand } from './dump-command';
import { resourceName, RESOURCES } from '../../src/input/resources';
import { AUDIT_RULES } from '../../src/operations/audit/audit';
import { cli } from '../support/cli';
import { ROOT } from '../support/scratch';

const read = (page) => fs.readFileSync(path.join(ROOT, 'docs', `${page}.md`), 'utf8');
const run = (line) =>
  cli(
    line.match(/"[^"]*"|\S+/g).map((word) => word.replace(/^"|"$/g, '')),
    { cwd: path.join(ROOT, 'test/fixtures/shop') },
  ).stdout;

test.each(['pending-pods', 'explain', 'audit'])('%s.md shows what the commands print', (page) => {
  const examples = [...read(page).matchAll(/```console\n\$ cdk8s-placement (.*)\n([^]*?)```/g)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, line, output] of examples) expect(output).toBe(run(line));
});

test('the dump in pending-pods.md holds every kind that a command reads', () => {
  const pattern = new RegExp(
    `^(${dumpCommand()
      .match(/(?<=kinds=(?:'|"\$kinds\|))[^'"]+/g)
      .join('|')})$`,
  );
  const left = RESOURCES.map(resourceName).filter((name) => !pattern.test(name));
  expect(left).toEqual(['configmaps']);
});

test('import.md shows the program that is written', () => {
  expect(/```ts\n([^]*?)```/.exec(read('import'))[1]).toBe(run('import -f cluster.yaml'));
});

test('audit.md lists every rule, with its severity', () => {
  const rows = [...read('audit').matchAll(/^\| `([a-z-]+)` \| (error|warning|info) \|/gm)];
  expect(rows.map(([, id, severity]) => [id, severity])).toEqual(
    AUDIT_RULES.map(({ id, severity }) => [id, severity]),
  );
});
