import * as fs from 'node:fs';
import * as path from 'node:path';
import { loadAll } from 'js-yaml';
import { cli } from '../support/cli';
import { synthExample } from '../support/examples';
import { ROOT } from '../support/scratch';

const readme = fs.readFileSync(path.join(ROOT, 'README.md'), 'utf8');
const first = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(readme)[1];
const quickStart = synthExample('quick-start');

test("the README's program is the quick start", () => {
  expect(first('ts')).toBe(
    fs.readFileSync(path.join(ROOT, 'examples/quick-start/main.ts'), 'utf8'),
  );
});

test('its commands for the clone are scripts that exist, and read what the example writes', () => {
  const { tasks } = JSON.parse(fs.readFileSync(path.join(ROOT, '.projen/tasks.json'), 'utf8'));
  const [, script, line] = /^npm run (\S+).*\nnode lib\/cli\/main.js (.*)/m.exec(first('sh'));
  const args = line.split(' ').map((word) => word.replace(tasks[script].cwd, quickStart.folder));
  expect(cli(args).stdout).toMatch(/Deployment\/shop-api\S* +billing /);
});

test('its YAML is part of what that program writes', () => {
  const written = loadAll(quickStart.manifests['shop.k8s.yaml']) as any[];
  expect(written.filter(({ metadata }) => /^(billing|shop-api)/.test(metadata.name))).toMatchObject(
    loadAll(first('yaml')),
  );
});

test('its error is what the real cdk8s synth prints, which then writes nothing', () => {
  const { status, stderr, manifests, poolFiles } = synthExample('quick-start', (source) =>
    source.replace('gpus: 2', 'gpus: 16'),
  );
  expect(stderr).toContain(first('text'));
  expect(stderr).not.toMatch(/at .*lib\/constructs/);
  expect({ status, manifests, poolFiles }).toEqual({ status: 1, manifests: {}, poolFiles: {} });
});
