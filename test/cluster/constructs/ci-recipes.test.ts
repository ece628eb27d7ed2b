import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { load } from 'js-yaml';
import { nodesFromConfig } from './nodes-from-config';
import { CLI, folderWith } from '../../support/cli';
import { synthExample } from '../../support/examples';
import { placedOn } from '../../support/input';
import { workloadObject } from '../../support/objects';
import { ROOT, scratch } from '../../support/scratch';
import { tool } from '../../support/tools';
import { ControlPlane } from '../support/control-plane';

const recipe = (name) => path.join(ROOT, 'examples', 'ci', name);
const read = (name) => load(fs.readFileSync(recipe(name), 'utf8')) as any;

let plane;
let app;
beforeAll(async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: false });
  app = synthExample('gpu-pool');
  for (const node of nodesFromConfig(app)) {
    await plane.api.create({
      ...node,
      status: { allocatable: { ...node.status.allocatable, cpu: '3900m', memory: '14Gi' } },
    });
  }
  // What `npm ci` would have linked.
  const bin = path.join(app.folder, 'node_modules', '.bin');
  fs.mkdirSync(bin, { recursive: true });
  fs.writeFileSync(path.join(bin, 'cdk8s-placement'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, {
    mode: 0o755,
  });
  for (const name of ['cdk8s', 'tsx']) {
    fs.symlinkSync(path.join(ROOT, 'node_modules', '.bin', name), path.join(bin, name));
  }
});
afterAll(() => plane?.stop());

/**
 * Runs a job's commands until one fails, as its runner would, and gives the exit status and the two
 * artifacts.
 */
function runJob(commands, variables) {
  const temp = scratch();
  const env = {
    ...plane.env,
    KUBECONFIG: path.join(temp, 'unset'),
    RUNNER_TEMP: temp,
    GITHUB_ENV: path.join(temp, 'env'),
    ...variables,
  };
  const artifact = (name) => path.join(app.folder, name);
  ['placement.html', 'placement.sarif'].forEach((name) =>
    fs.rmSync(artifact(name), { force: true }),
  );
  fs.writeFileSync(env.GITHUB_ENV, '');
  const script = commands
    .map((command) => `set -a; . "$GITHUB_ENV"; set +a\n${command}`)
    .join('\n');
  const { status, stdout, stderr } = spawnSync('bash', ['-e', '-c', script], {
    cwd: app.folder,
    env: { ...env, npm_config_offline: 'true' },
    encoding: 'utf8',
  });
  expect(stderr).toBe('');
  const { results } = JSON.parse(fs.readFileSync(artifact('placement.sarif'), 'utf8')).runs[0];
  return {
    status,
    stdout,
    rules: results.map(({ ruleId }) => ruleId),
    map: fs.readFileSync(artifact('placement.html'), 'utf8'),
  };
}

const JOBS = {
  'GitHub Actions': (variables = {}) =>
    runJob(
      read('github-actions.yml')
        .jobs.placement.steps.map(({ run }) => run)
        .filter((run) => run && run !== 'npm ci'),
      { CONTENT: fs.readFileSync(plane.kubeconfig, 'utf8'), ...variables },
    ),
  GitLab: (variables = {}) =>
    runJob(read('gitlab-ci.yml').placement.script, { KUBECONFIG: plane.kubeconfig, ...variables }),
};

test('actionlint accepts the GitHub recipe, and our own workflow', () => {
  const files = [recipe('github-actions.yml'), path.join(ROOT, '.github/workflows/build.yml')];
  const { status, stdout } = spawnSync(
    tool('tools', 'actionlint'),
    ['-shellcheck', tool('tools', 'shellcheck'), ...files],
    { encoding: 'utf8' },
  );
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

test.each(Object.keys(JOBS))(
  'the %s job passes, and fails with its artifacts kept once someone taints the live nodes',
  (name) => {
    expect(JOBS[name]()).toMatchObject({
      status: 0,
      rules: [],
      map: expect.stringContaining('ml-worker'),
    });
    plane.kubectl(['taint', 'node', '-l', 'dedicated=gpu', 'by-hand:NoSchedule']);
    try {
      expect(JOBS[name]()).toMatchObject({
        status: 1,
        rules: expect.arrayContaining(['unschedulable']),
        stdout: expect.stringContaining('by-hand'),
      });
    } finally {
      plane.kubectl(['taint', 'node', '-l', 'dedicated=gpu', 'by-hand-']);
    }
  },
);

test.each(Object.keys(JOBS))('the %s job fails when a dropped pool has a live workload', (name) => {
  const file = 'committed/pools.json';
  const [clusterFolder] = fs.readdirSync(path.join(app.folder, 'dist-pools'));
  const current = path.join(app.folder, 'dist-pools', clusterFolder, 'pools.json');
  const before = JSON.parse(fs.readFileSync(current, 'utf8'));
  before.pools.push({ name: 'old', selector: { dedicated: 'old' } });
  const origin = folderWith({ [file]: before });
  const git = (cwd, ...args) => execFileSync('git', args, { cwd, stdio: 'pipe' });
  git(origin, 'init', '-b', 'main');
  git(origin, 'add', '.');
  git(origin, '-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-m', 'Pools');
  git(app.folder, 'init');
  git(app.folder, 'config', 'remote.origin.url', origin);
  git(app.folder, 'fetch', 'origin', '+main:refs/remotes/origin/main');

  const variables = { POOLS_FILE: file, GITHUB_BASE_REF: 'main', CI_DEFAULT_BRANCH: 'main' };
  const tenant = workloadObject('Deployment', 'tenant', placedOn('old'), {
    namespace: 'kube-public',
  });
  plane.kubectl(['apply', '-f', path.join(folderWith({ tenant }), 'tenant')]);
  expect(JOBS[name](variables)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /stranded-workload: Deployment\/kube-public\/tenant .*old is removed/,
    ),
  });
});

test.each([
  [
    'GitHub Actions',
    () =>
      read('github-actions.yml')
        .jobs.capacity.steps.filter(({ name }) => /^Compare/.test(name))
        .map(({ run }) => run),
  ],
  ['GitLab', () => read('gitlab-ci.yml').capacity.script],
])('the %s capacity job writes a comment with the change in nodes and cost', (_, commands) => {
  const at = (...names) => path.join(app.folder, ...names);
  const example = (name) => fs.readFileSync(path.join(ROOT, 'examples/capacity', name), 'utf8');
  const change = at('change');
  for (const [folder, replicas] of [
    [change, 20],
    [path.join(change, '.base'), 12],
  ] as const) {
    fs.mkdirSync(folder, { recursive: true });
    for (const name of ['cdk8s.yaml', 'prices.csv', 'main.ts']) {
      fs.writeFileSync(
        path.join(folder, name),
        example(name).replace('minReplicas: 12', `minReplicas: ${replicas}`),
      );
    }
  }
  const env = { ...process.env, npm_config_offline: 'true' };
  execFileSync('bash', ['-e', '-c', commands().join('\n')], { cwd: change, env, stdio: 'pipe' });
  expect(fs.readFileSync(path.join(change, 'capacity.md'), 'utf8')).toContain(
    '**steady**: fits, nodes 6 to 8 (+2), monthly cost 788.40 to 1,036.60 (+248.20)',
  );
});
