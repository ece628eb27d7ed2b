import * as fs from 'node:fs';
import * as path from 'node:path';
import { CLEAN_ENV, run } from './npm';
import { filesIn } from '../support/examples';
import { ROOT, scratch } from '../support/scratch';
import { tool } from '../support/tools';

const out = scratch();
beforeAll(() => {
  const flags = ['--code-only', '--no-npmignore', '--targets', 'python,go,java,dotnet'];
  // It runs `npm pack`, whose `prepare` would compile again, and take lib from under other tests.
  const env = { ...CLEAN_ENV, npm_config_ignore_scripts: 'true' };
  run(ROOT, 'jsii-pacmak', [...flags, '--outdir', out], env);
});

test.each([
  ['python', '.py', 'class DedicatedNodePool('],
  ['go', '.go', 'func NewDedicatedNodePool('],
  ['java', '.java', 'public class DedicatedNodePool '],
  ['dotnet', '.cs', 'public class DedicatedNodePool '],
])('the %s bindings are generated', (language, extension, declaration) => {
  const sources = Object.entries<string>(filesIn(path.join(out, language))).filter(([name]) =>
    name.endsWith(extension),
  );
  expect(sources.filter(([, text]) => text.includes(declaration))).toHaveLength(1);
});

test('the Python bindings compile, and their wheel builds and passes twine', () => {
  const folder = path.join(out, 'python');
  run(folder, tool('python', 'python'), ['-m', 'compileall', '-q', 'src']);
  run(folder, tool('python', 'python'), [
    '-m',
    'build',
    '--wheel',
    '--no-isolation',
    '--skip-dependency-check',
  ]);
  const [wheel] = fs.readdirSync(path.join(folder, 'dist'));
  expect(wheel).toMatch(/^cdk8s_placement-.*\.whl$/);
  expect(run(folder, tool('python', 'twine'), ['check', path.join('dist', wheel)])).toContain(
    'PASSED',
  );
});
