import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { CLEAN_ENV, pack, packInstalled, run } from './npm';
import { cdk8sSynth, synthExample } from '../support/examples';
import { ROOT, scratch } from '../support/scratch';

test('the tarball holds only what users need', () => {
  const files = run(ROOT, 'tar', ['tf', pack(ROOT)])
    .trim()
    .split('\n')
    .map((file) => file.replace(/^package\//, ''));
  const bundled = new Set(
    files.filter((file) => file.startsWith('node_modules/')).map((file) => file.split('/')[1]),
  );
  expect([...bundled].sort()).toEqual(['argparse', 'commander', 'js-yaml', 'jsonc-parser']);
  expect(
    files.filter((file) => !/^node_modules\/|^lib\/.*\.(js|d\.ts)$/.test(file)).sort(),
  ).toEqual([
    '.jsii',
    'API.md',
    'LICENSE',
    'README.md',
    'docs/rbac.yaml',
    'lib/cli/browser/map.css',
    'lib/report/map/browser/map.css',
    'package.json',
    'schemas/pools.schema.json',
  ]);
});

test.each([
  ['the packed tarball', () => pack(ROOT)],
  // npm builds the last commit, from the packages that `npm ci` has left in its cache.
  ['a git URL', () => `git+${pathToFileURL(ROOT)}`],
])(
  'installed from %s, the library synthesizes, and both commands and the plugin run',
  (_, source) => {
    const app = scratch();
    fs.writeFileSync(path.join(app, 'package.json'), '{ "private": true }');
    run(
      app,
      'npm',
      ['install', source(), ...packInstalled('constructs', 'cdk8s', 'cdk8s-plus-28')],
      { ...CLEAN_ENV, npm_config_offline: 'true' },
    );

    fs.copyFileSync(path.join(ROOT, 'examples/quick-start/main.ts'), path.join(app, 'main.ts'));
    const validation = {
      package: './node_modules/cdk8s-placement',
      class: 'PlacementValidation',
      version: '0.1.0',
    };
    fs.writeFileSync(
      path.join(app, 'cdk8s.yaml'),
      JSON.stringify({ language: 'typescript', app: 'tsx main.ts', validations: [validation] }),
    );
    const { status, stdout, manifests, poolFiles } = cdk8sSynth(app);
    const expected = synthExample('quick-start');
    expect({ status, manifests, poolFiles }).toMatchObject({
      status: 0,
      manifests: expected.manifests,
      poolFiles: expected.poolFiles,
    });
    expect(stdout).toContain('Validations ended succesfully');

    for (const command of ['cdk8s-placement', 'kubectl-placement']) {
      const output = run(app, path.join(app, 'node_modules', '.bin', command), [
        'where',
        '-f',
        'dist',
        '-f',
        'dist-pools',
        '-o',
        'json',
      ]);
      expect(JSON.parse(output).workloads).toHaveLength(3);
    }
  },
);
