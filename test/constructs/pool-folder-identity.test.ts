import * as os from 'node:os';
import * as path from 'node:path';
import { isSameApp } from '../../src/constructs/pool-folder/owner';
import { runningApp } from '../../src/constructs/pool-folder/running-app';
import { sourceOf } from '../../src/constructs/pool-folder/script-source';
import { newProject } from '../support/project';

describe('the source of lib/main.js', () => {
  const outDir = 'lib';
  const UNKNOWN = 'lib/main.js';

  test.each([
    [{ compilerOptions: { outDir } }, ['main.ts'], 'main.ts'],
    [{ compilerOptions: { outDir } }, ['src/main.ts'], 'src/main.ts'],
    [{ compilerOptions: { outDir, rootDir: 'app' } }, ['main.ts', 'app/main.ts'], 'app/main.ts'],
    [{ compilerOptions: { outDir }, include: ['app'] }, ['app/main.ts'], 'app/main.ts'],
    [{ compilerOptions: { outDir }, include: ['app/**/*.ts'] }, ['app/main.ts'], 'app/main.ts'],
    [{ compilerOptions: { outDir }, files: ['app/main.ts'] }, ['app/main.ts'], 'app/main.ts'],
    [{ compilerOptions: { outDir } }, ['main.ts', 'src/main.ts'], UNKNOWN],
    [{ compilerOptions: { outDir } }, [], UNKNOWN],
    [{ compilerOptions: { outDir: 'build' } }, ['main.ts'], UNKNOWN],
    [{ compilerOptions: { outDir: 7 } }, ['main.ts'], UNKNOWN],
    [null, ['main.ts'], UNKNOWN],
  ])('with the tsconfig %j and the files %j is %s', (config, files, source) => {
    const project = newProject();
    project.write('tsconfig.json', JSON.stringify(config));
    for (const name of files) project.write(name, '');
    expect(sourceOf(project.at('lib/main.js'))).toBe(project.at(source));
  });
});

test('an outdir at a fixed place names the same app from checkouts at different depths', () => {
  const checkouts = ['one', 'deeper/two'].map((name) => path.join(os.tmpdir(), name, 'pools'));
  const [here, there] = checkouts.map((folder) => runningApp('/srv/manifests', folder));
  expect(isSameApp(here, there)).toBe(true);
  expect(isSameApp(here, runningApp('/srv/others', checkouts[0]))).toBe(false);
});
