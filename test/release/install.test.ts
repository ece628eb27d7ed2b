import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { serveLockFile } from './locked-registry';
import { pack, run } from './npm';
import { filesIn, synthExample } from '../support/examples';
import { ROOT, scratch } from '../support/scratch';

const readme = fs.readFileSync(path.join(ROOT, 'README.md'), 'utf8');
const blocksIn = (text) =>
  Array.from(text.matchAll(/^```\w+\n([^]*?)^```/gm), ([, code]) => code as string);
const [program] = blocksIn(readme.slice(readme.indexOf('```ts')));
const [install, config, synthesize, ...moreSteps] = blocksIn(
  /^## In your own app\n([^]*?)^## /m.exec(readme)[1],
);

let tarball;
let registry;
let expected;
beforeAll(async () => {
  tarball = pack(ROOT);
  expected = synthExample('quick-start');
  registry = await serveLockFile();
});
afterAll(() => registry?.stop());

test('the tarball holds only what users need', () => {
  const files = run(ROOT, 'tar', ['tf', tarball])
    .trim()
    .split('\n')
    .map((file) => file.replace(/^package\//, ''));
  const bundled = new Set(
    files.filter((file) => file.startsWith('node_modules/')).map((file) => file.split('/')[1]),
  );
  expect([...bundled].sort()).toEqual([
    'argparse',
    'commander',
    'csv-parse',
    'js-yaml',
    'jsonc-parser',
  ]);
  expect(
    files.filter((file) => !/^node_modules\/|^lib\/.*\.(js|d\.ts)$/.test(file)).sort(),
  ).toEqual([
    '.jsii',
    'API.md',
    'LICENSE',
    'README.md',
    'docs/rbac.yaml',
    ...['lib/cli/browser', 'lib/report/map/browser'].flatMap((folder) =>
      ['capacity', 'grid', 'map'].map((name) => `${folder}/${name}.css`),
    ),
    'package.json',
    'schemas/pools.schema.json',
  ]);
});

describe.each([
  ['the packed tarball', () => tarball],
  // npm builds the last commit, with our dev dependencies.
  ['a git URL', () => `git+${pathToFileURL(ROOT)}`],
])('from %s', (_, source) => {
  const app = scratch();
  const save = (name, text) => fs.writeFileSync(path.join(app, name), text);
  // It must not block, as the registry answers from this process.
  const shell = async (script) => {
    const options = { cwd: app, env: registry.env };
    return (await promisify(execFile)('sh', ['-ec', script], options)).stdout;
  };

  let output;
  beforeAll(async () => {
    await shell(install.replace('PACKAGE', `'${source()}'`));
    save('main.ts', program);
    save('cdk8s.yaml', config);
    output = await shell(synthesize);
  });

  test('the README\'s "In your own app" leads from an empty folder to the quick start', () => {
    expect(moreSteps).toEqual([]);
    expect(Object.keys(expected.manifests)).toEqual(['shop.k8s.yaml']);
    expect(filesIn(path.join(app, 'dist'))).toEqual(expected.manifests);
    expect(filesIn(path.join(app, 'dist-pools'))).toEqual(expected.poolFiles);
    expect(output).toMatch(/Deployment\/shop-api\S* +billing /);
  });

  test('the kubectl plugin runs', async () => {
    const json = await shell(
      'node_modules/.bin/kubectl-placement where -f dist -f dist-pools -o json',
    );
    expect(JSON.parse(json).workloads).toHaveLength(3);
  });

  test('the validation plugin runs', async () => {
    const validation = {
      package: './node_modules/cdk8s-placement',
      class: 'PlacementValidation',
      version: '0.1.0',
    };
    save('cdk8s.yaml', `${config}validations: ${JSON.stringify([validation])}\n`);
    expect(await shell('npx cdk8s synth --no-check-upgrade')).toContain(
      'Validations ended succesfully',
    );
  });
});
