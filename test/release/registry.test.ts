import * as fs from 'node:fs';
import * as path from 'node:path';
import { loadAll } from 'js-yaml';
import { editJson, pack, packInstalled, run, startRegistry } from './npm';
import { cdk8sSynth } from '../support/examples';
import { ROOT, scratch } from '../support/scratch';

const { version } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
const NEXT_VERSION = version.replace(/\d+$/, (patch) => Number(patch) + 1);

let registry;
let platform;
let team;
const npm = (cwd, ...args) => run(cwd, 'npm', args, registry.env);
const kindsIn = ({ manifests }) =>
  Object.values<string>(manifests)
    .flatMap((text) => loadAll(text))
    .map(({ kind }: any) => kind);

/**
 * Copies an example out of the repository and installs it. Its build tools come from our own
 * `node_modules`.
 */
function install(name, dependencies = {}) {
  const folder = scratch();
  fs.cpSync(path.join(ROOT, 'examples', 'internal-registry', name), folder, { recursive: true });
  editJson(path.join(folder, 'package.json'), (json) => ({
    ...json,
    devDependencies: {},
    dependencies: { ...json.dependencies, ...dependencies },
  }));
  npm(folder, 'install');
  return folder;
}

function synthEdited(folder, edit) {
  const source = fs.readFileSync(
    path.join(ROOT, 'examples/internal-registry/team-app/main.ts'),
    'utf8',
  );
  fs.writeFileSync(path.join(folder, 'main.ts'), edit(source));
  return cdk8sSynth(folder);
}

beforeAll(async () => {
  registry = await startRegistry();
  for (const tarball of [
    pack(ROOT),
    ...packInstalled('constructs', 'cdk8s', 'cdk8s-plus-28', 'cdk8s-plus-34'),
  ]) {
    npm(scratch(), 'publish', tarball);
  }
  // Pinned, so that a later version in the app makes a second copy.
  platform = install('platform', { 'cdk8s-placement': version });
  npm(platform, 'run', 'build');
  npm(platform, 'publish');
  team = cdk8sSynth(install('team-app'));
});
afterAll(() => registry?.stop());

test("the platform's own app emits the pools", () => {
  const synthesized = cdk8sSynth(platform);
  expect([synthesized.status, synthesized.stderr]).toEqual([0, '']);
  expect(kindsIn(synthesized).filter((kind) => kind === 'NodePool')).toHaveLength(3);
  expect(synthesized.manifests).toMatchSnapshot();
});

test("a team's app, beside cdk8s-plus-34, is placed on those pools and emits none", () => {
  expect([team.status, team.stderr]).toEqual([0, '']);
  expect(kindsIn(team)).toEqual(['Deployment', 'Service', 'Deployment', 'DaemonSet']);
  expect(team.manifests['search.k8s.yaml']).toContain('nvidia.com/gpu: "2"');
  expect(team.manifests).toMatchSnapshot();
});

test('the installed command line agrees with that synth', () => {
  const output = npm(
    team.folder,
    'exec',
    '--',
    'cdk8s-placement',
    'check',
    '--fail-on-warning',
    '-f',
    'dist',
    '-f',
    'dist-pools',
  );
  expect(output).toContain('Checked 3 workloads on 3 pools: 0 errors, 0 warnings');
});

describe.each([
  ['one copy', version, 1],
  ['two copies', NEXT_VERSION, 2],
])('with %s of the library', (_, appVersion, copies) => {
  let folder;
  beforeAll(() => {
    if (copies === 2) {
      const unpacked = scratch();
      run(unpacked, 'tar', ['xf', pack(ROOT), '--strip-components=1']);
      editJson(path.join(unpacked, 'package.json'), (json) => ({
        ...json,
        version: NEXT_VERSION,
        scripts: {},
      }));
      npm(unpacked, 'publish');
    }
    folder = install('team-app', { 'cdk8s-placement': appVersion });
    expect(
      npm(folder, 'ls', '--parseable', '--all', 'cdk8s-placement').trim().split('\n'),
    ).toHaveLength(copies);
  });

  test.each(['commonjs', 'module'])(
    'an app of type %s type-checks and gives the same YAML',
    (type) => {
      editJson(path.join(folder, 'package.json'), (json) => ({ ...json, type }));
      synthEdited(folder, (source) => source);
      // Compiled by tsc and run by Node alone, since tsx would paper over a missing named export.
      run(folder, 'tsc', ['--strict', '--module', 'node16', '--target', 'es2022', 'main.ts']);
      const { status, stderr, manifests } = cdk8sSynth(folder, '--app', 'node main.js');
      expect({ status, stderr, manifests }).toEqual({
        status: 0,
        stderr: '',
        manifests: team.manifests,
      });
    },
  );

  test('a mistake fails once, with our message', () => {
    const { status, stderr } = synthEdited(folder, (source) =>
      source.replace('gpus: 2', 'gpus: 8'),
    );
    expect(status).toBe(1);
    expect(stderr.match(/error unschedulable: search\/ranker would stay Pending/g)).toHaveLength(1);
    expect(stderr).toContain('fix: set gpus to 4 or fewer');
  });
});

test("the jest matchers work from the installed package, in a user's own jest", () => {
  fs.writeFileSync(
    path.join(team.folder, 'placement.test.js'),
    `
    require('cdk8s-placement/jest');
    const { AcmeCluster, ModelServer } = require('@acme/platform');
    const chart = require('cdk8s').Testing.chart();
    const cluster = new AcmeCluster(chart, 'acme');
    const model = new ModelServer(chart, 'model', { cluster, image: 'model' });
    test('holds', () => expect(model).toRunOnlyOn(cluster.inference));
    test('fails', () => expect(() => expect(model).toRunOnlyOn(cluster.general)).toThrow('lacks the label dedicated=inference'));
  `,
  );
  expect(JSON.parse(run(team.folder, 'jest', ['--json']))).toMatchObject({
    numPassedTests: 2,
    numFailedTests: 0,
  });
});
