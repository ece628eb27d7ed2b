import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { run } from './npm';
import { cli } from '../support/cli';
import { filesIn } from '../support/examples';
import { newProject } from '../support/project';
import { ROOT, scratch } from '../support/scratch';

const FIRST_RELEASE = 'd7ee49c';

// Inside the repository, so that both versions have the same cdk8s.
const insideRepository = () => scratch(path.join(ROOT, '.scratch'));
const RELEASE = insideRepository();

/** Compiles each TypeScript file under a folder by itself, without checking its types. */
function transpile(source, destination) {
  const names = fs.readdirSync(source, { recursive: true }).map(String);
  const files = names.filter((name) => name.endsWith('.ts'));
  const flags = ['--format=cjs', '--platform=node', '--outbase=.', `--outdir=${destination}`];
  run(source, 'esbuild', [...files, ...flags, '--log-level=error']);
}

const node = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });

/** Runs an app as `cdk8s synth` would, which itself takes longer to start than the app to run. */
function synth(folder, ...args) {
  const { status, stderr } = node(folder, ...args);
  const manifests = filesIn(path.join(folder, 'dist'));
  const poolFiles = filesIn(path.join(folder, 'dist-pools'));
  return { folder, status, stderr, manifests, poolFiles };
}

beforeAll(() => {
  run(ROOT, 'git', ['archive', '--output', path.join(RELEASE, 'source.tar'), FIRST_RELEASE]);
  run(RELEASE, 'tar', ['xf', 'source.tar']);
  transpile(path.join(RELEASE, 'src'), path.join(RELEASE, 'lib'));
  // As one file, the command line starts sooner.
  const flags = ['--bundle', '--platform=node', '--packages=external', '--log-level=error'];
  run(RELEASE, 'esbuild', ['src/cli/main.ts', '--outfile=lib/cli/main.js', ...flags]);
});

describe("the release's examples", () => {
  const TOPICS = ['agents-and-failover', 'gpu-pool', 'production-pools', 'quick-start'];
  const PLATFORMS =
    'ack aks cloudformation cluster-api eksctl gke karpenter kubeadm kubectl terraform';
  const EXAMPLES = [
    ...TOPICS.map((name) => [name, 'main.js']),
    ...PLATFORMS.split(' ').map((name) => [`platforms/${name}`, 'main.js']),
    ['internal-registry/platform', 'lib/pools-app.js'],
    ['internal-registry/team-app', 'main.js'],
  ];
  const MANIFESTS = path.join(RELEASE, 'test/compatibility/v1/input/manifests.yaml');
  const installs = new Map();

  /** A copy of them in which `cdk8s-placement` is this library. */
  function install(library) {
    const folder = insideRepository();
    fs.cpSync(path.join(RELEASE, 'examples'), folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'package.json'), '{}');
    const platform = path.join(folder, 'internal-registry/platform');
    transpile(path.join(RELEASE, 'examples'), folder);
    fs.renameSync(path.join(platform, 'src'), path.join(platform, 'lib'));
    fs.mkdirSync(path.join(folder, 'node_modules/@acme'), { recursive: true });
    fs.symlinkSync(library, path.join(folder, 'node_modules/cdk8s-placement'));
    fs.symlinkSync(platform, path.join(folder, 'node_modules/@acme/platform'));
    return folder;
  }

  /** What `check` and `where` decide, without their wording. */
  function answers(command, inputs) {
    const ask = (name) => command([name, ...inputs.flatMap((file) => ['-f', file]), '-o', 'json']);
    const check = ask('check');
    const findings = JSON.parse(check.stdout).findings.map(
      (finding) => `${finding.severity} ${finding.rule} ${finding.path} ${poolOf(finding)}`,
    );
    const where = JSON.parse(ask('where').stdout).workloads.map(
      ({ name, eligible, unknown, pools }) => ({ name, eligible, unknown, pools }),
    );
    return { status: check.status, findings: findings.sort(), where };
  }

  const releasedCli = (args) => node(RELEASE, 'lib/cli/main.js', ...args);

  beforeAll(() => {
    for (const library of [RELEASE, ROOT]) installs.set(library, install(library));
  });

  describe.each(EXAMPLES)('%s', (name, script) => {
    const synthWith = (library) => synth(path.join(installs.get(library), name), script);
    let released;
    beforeAll(() => {
      released = synthWith(RELEASE);
    });

    test("gives the same bytes with today's library", () => {
      const { folder, status, stderr, manifests, poolFiles } = synthWith(ROOT);
      expect(status).toBe(0);
      // These declare 180Gi on a g5.12xlarge, which offers less.
      const isOverstated = name.startsWith('internal-registry/');
      const findings = stderr.match(/^(error|warning) \S+/gm);
      expect(findings).toEqual(isOverstated ? ['warning allocatable-too-large:'] : null);
      expect(stderr === '').toBe(!isOverstated);
      expect(Object.keys(manifests)).not.toEqual([]);
      expect(manifests).toEqual(released.manifests);
      expect(poolFiles).toEqual(released.poolFiles);
      expect([released.folder, folder].map(ledgerFormatIn)).toEqual([1, 2]);
    });

    test("has a pools.json that gives the same answers from today's command line", () => {
      const pools = path.join(released.folder, 'dist-pools');
      // Its own workloads fit, and those of another app mostly do not.
      const own = name === 'internal-registry/platform' ? [] : [path.join(released.folder, 'dist')];
      for (const manifests of [...own, MANIFESTS]) {
        const before = answers(releasedCli, [pools, manifests]);
        expect(asReleased(answers(cli, [pools, manifests]), before)).toEqual(before);
      }
    });
  });
});

/** For a pod that fits no pool, the one named is only the nearest, which machines can change. */
function poolOf({ rule, message, pool }) {
  return rule === 'unschedulable' && message.startsWith('would stay Pending:') ? 'any' : pool;
}

/** Today's answers, less what may differ: an unknown that is settled, and the new size warning. */
function asReleased({ status, findings, where }, before) {
  const rows = where.map((row, index) => {
    const { unknown, pools } = before.where[index];
    const settled = unknown.filter((pool) => !row.unknown.includes(pool));
    return {
      ...row,
      eligible: row.eligible.filter((pool) => !settled.includes(pool)),
      unknown: [...row.unknown, ...settled].sort(),
      pools: { ...row.pools, ...Object.fromEntries(settled.map((pool) => [pool, pools[pool]])) },
    };
  });
  const isReleased = (finding) => !finding.startsWith('warning allocatable-too-large ');
  return { status, findings: findings.filter(isReleased), where: rows };
}

/** Shows which version wrote an app's pool folder. */
function ledgerFormatIn(folder) {
  const [cluster] = fs.readdirSync(path.join(folder, 'dist-pools'));
  const ledger = path.join(folder, 'dist-pools', cluster, '.cdk8s-placement');
  return JSON.parse(fs.readFileSync(ledger, 'utf8')).formatVersion;
}

describe('an app that holds both versions', () => {
  const LIBRARIES = { released: RELEASE, today: ROOT };

  /** Runs `two-versions.js`, with a version for each of its roles. */
  function synthMixed(...versions) {
    const project = newProject();
    fs.copyFileSync(path.join(__dirname, 'two-versions.js'), project.at('main.js'));
    const libraries = versions.map((version) => path.join(LIBRARIES[version], 'lib'));
    const { status, stderr, manifests, poolFiles } = synth(project.folder, 'main.js', ...libraries);
    expect({ status, stderr }).toMatchObject({ status: 0 });
    const seen = JSON.parse(fs.readFileSync(project.at('seen.json'), 'utf8'));
    return { folder: project.folder, stderr, outcome: { manifests, poolFiles, seen } };
  }

  let alone;
  beforeAll(() => {
    alone = synthMixed('released', 'released', 'released').outcome;
  });

  test('is compared with a run in which the rules have something to see', () => {
    expect(alone.seen.findings).toEqual([
      'acme-first shop/api billing',
      'acme-second shop/api billing',
    ]);
    expect(alone.seen.acknowledged).toEqual(['acme-first shop/batch billing']);
    expect(alone.seen.subjects['acme-first shop/api']).toMatchObject({
      manifest: { kind: 'Deployment' },
      pools: [
        { pool: 'general', verdict: 'no', hasReasons: true },
        { pool: 'billing', score: 300 },
        { pool: 'gpu', verdict: 'no' },
      ],
    });
    expect(Object.keys(alone.poolFiles)).toContain('prod/billing.tf.json');
  });

  test.each([
    ['released', 'released', 'today'],
    ['released', 'today', 'released'],
    ['released', 'today', 'today'],
    ['today', 'released', 'released'],
    ['today', 'released', 'today'],
    ['today', 'today', 'released'],
    ['today', 'today', 'today'],
  ])('works when %s hooks in first, %s has the cluster and %s the rest', (...versions) => {
    const { folder, stderr, outcome } = synthMixed(...versions);
    expect(outcome).toEqual(alone);
    // Once for `Testing.synth`, and once for the synth.
    expect(stderr.match(/warning acme-first: shop\/api/g)).toHaveLength(2);
    expect(stderr.match(/warning acme-second: shop\/api/g)).toHaveLength(2);
    expect(ledgerFormatIn(folder)).toBe(2);
  });
});

describe('a pool folder that both versions write to', () => {
  const ALL_FILES = ['a.tf.json', 'b.tf.json', 'c.tf.json', 'pools.json'];

  test("loses no file to the release, and opens again after the release's ledger", () => {
    const project = newProject();
    project.synth('main.js', { a: 1, b: 1 });
    expect(project.synth('old.js', { c: 1 }, { library: RELEASE }).status).toBe(0);
    expect(ledgerFormatIn(project.folder)).toBe(1);
    expect(project.names()).toEqual(ALL_FILES);

    expect(project.node('main.js').status).toBe(0);
    expect(project.synth('main.js', { a: 2 }).stderr).toMatch(/^removed \S+b\.tf\.json/);
    expect(project.names()).toEqual(['a.tf.json', 'c.tf.json', 'pools.json']);
  });

  test('can be taken back to the release, which changes its pools and removes none', () => {
    const project = newProject();
    project.synth('main.js', { a: 1, b: 1, c: 1 });
    const rolledBack = project.synth('main.js', { a: 2 }, { library: RELEASE });
    expect(rolledBack).toMatchObject({ status: 0, stderr: '' });
    expect(project.files()['a.tf.json']).toContain('"max_size": 2');
    expect(project.names()).toEqual(ALL_FILES);
  });

  test('gets from the release the ledger that the unit tests keep as a fixture', () => {
    const project = newProject();
    project.synth('main.js', { a: 1, b: 1 }, { library: RELEASE });
    const fixture = path.join(ROOT, 'test/fixtures/released-pool-folder/.cdk8s-placement');
    expect(project.ledger()).toBe(fs.readFileSync(fixture, 'utf8'));
  });
});
