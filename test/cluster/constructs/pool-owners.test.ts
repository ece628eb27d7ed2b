import * as fs from 'node:fs';
import * as path from 'node:path';
import { appSource, newProject } from '../../support/project';

// These need no cluster, but the real `cdk8s synth` is too slow for a suite that runs on each Node.

const BOTH = { a: 1, b: 1 };
const QUIET = { status: 0, stderr: '' };
const REMOVED_B = {
  status: 0,
  stderr: 'removed dist-pools/prod/b.tf.json, which this app wrote and no longer emits\n',
};

const synthesized = newProject();
beforeAll(() => expect(synthesized.synth('main.js', BOTH)).toMatchObject(QUIET));

/** Another checkout of a project whose `main.js` has written the pools `a` and `b`. */
function checkout() {
  const project = newProject();
  fs.cpSync(synthesized.folder, project.folder, { recursive: true });
  return project;
}

describe('the app that wrote the files', () => {
  test.each<[string, (project) => unknown]>([
    ['tsx, as TypeScript', ({ cdk8s }) => cdk8s('tsx main.ts')],
    ['--stdout', ({ cdk8s }) => cdk8s('node main.js', '--stdout')],
    ['--output', ({ cdk8s }) => cdk8s('node main.js', '--output', 'elsewhere')],
    [
      '--format helm',
      ({ cdk8s }) => cdk8s('node main.js', '--format=helm', '--chart-version=1.0.0'),
    ],
  ])('replaces and removes them in another checkout, run through %s', (_, run) => {
    const project = checkout();
    project.write('main.js', appSource({ a: 7 }));
    project.write('main.ts', appSource({ a: 7 }));
    expect(run(project)).toMatchObject(REMOVED_B);
    expect(project.names()).toEqual(['a.tf.json', 'pools.json']);
    expect(project.files()['a.tf.json']).toContain('"max_size": 7');
    const owners = JSON.parse(project.ledger()).apps;
    expect(owners).toMatchObject([{ script: '../../main.js', outdir: '../../dist' }]);
  });

  test('is the same when compiled into another folder', () => {
    const project = newProject();
    project.write('tsconfig.json', '{ "compilerOptions": { "outDir": "lib" /* by tsc */ } }');
    project.write('src/main.ts', appSource(BOTH));
    expect(project.cdk8s('tsx src/main.ts')).toMatchObject(QUIET);
    expect(project.synth('lib/main.js', { a: 2 })).toMatchObject(REMOVED_B);
  });

  test('is the same whether or not the command line repeats the outdir in its code', () => {
    const project = newProject();
    const outdir = path.relative(project.folder, newProject().at('out'));
    const options = { app: `new App({ outdir: ${JSON.stringify(outdir)} })` };
    project.write('main.js', appSource({ ...BOTH, c: 1 }, options));
    expect(project.cdk8s('node main.js', '--output', outdir)).toMatchObject(QUIET);
    expect(project.synth('main.js', BOTH, options).stderr).toMatch(/^removed .*c\.tf\.json/);
    project.write('main.js', appSource({ a: 1 }, options));
    expect(project.cdk8s('node main.js', '--output', outdir)).toMatchObject(REMOVED_B);
  });
});
