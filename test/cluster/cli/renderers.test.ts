import { execFileSync } from 'node:child_process';
import * as path from 'node:path';
import { dump } from 'js-yaml';
import { cli, folderWith } from '../../support/cli';
import { dedicatedTo, placedOn } from '../../support/input';
import { nodeObject, workloadObject } from '../../support/objects';
import { scratch } from '../../support/scratch';
import { tool } from '../../support/tools';

const NODES = folderWith({ 'nodes.json': [nodeObject('d', dedicatedTo('db'))] });
const check = (input) => cli(['check', '-f', NODES, '-f', '-'], { input });
const render = (name, ...args) =>
  execFileSync(tool('tools', name), args, { env: { HOME: scratch() } });

test("Helm's own starter chart fails without a toleration, passes with one, and is refused unrendered", () => {
  const chart = path.join(scratch(), 'web');
  render('helm', 'create', chart);
  const template = (...flags) =>
    render('helm', 'template', 'shop', chart, '--skip-tests', ...flags);
  expect(check(template())).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Deployment/default/shop-web would stay Pending'),
  });
  expect(
    check(template('-f', path.join(folderWith({ values: dump(placedOn('db')) }), 'values'))).status,
  ).toBe(0);
  expect(cli(['check', '-f', NODES, '-f', chart])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/deployment.yaml:4: is a template/),
  });
});

test("Kustomize's base fails, and the overlay that places it passes", () => {
  const patch = dump([
    { op: 'add', path: '/spec/template/spec/tolerations', value: placedOn('db').tolerations },
  ]);
  const folder = folderWith({
    'base/api.yaml': dump(workloadObject('Deployment', 'api')),
    'base/kustomization.yaml': dump({ resources: ['api.yaml'] }),
    'prod/kustomization.yaml': dump({
      resources: ['../base'],
      namespace: 'shop',
      patches: [{ target: { kind: 'Deployment' }, patch }],
    }),
  });
  expect(
    ['base', 'prod'].map(
      (name) => check(render('kustomize', 'build', path.join(folder, name))).status,
    ),
  ).toEqual([1, 0]);
});

describe('a kustomize folder is built by kubectl', () => {
  const patch = dump([{ op: 'add', path: '/spec/template/spec/nodeSelector', value: { a: 'b' } }]);
  const cwd = folderWith({
    'base/api.yaml': dump(workloadObject('Deployment', 'api', placedOn('db'))),
    'base/kustomization.yaml': dump({ resources: ['api.yaml'] }),
    '-prod/kustomization.yaml': dump({
      resources: ['../base'],
      patches: [{ target: { kind: 'Deployment' }, patch }],
    }),
    'broken/kustomization.yaml': dump({ resources: ['missing.yaml'] }),
    'none/kustomization.yaml': dump({ resources: [], namespace: 'shop' }),
  });
  const env = { PATH: path.dirname(tool('k8s-1.34', 'kubectl')), HOME: scratch() };
  const run = (...args) => cli([...args, '-f', NODES], { cwd, env });

  test.each(['-k', '-f'])(
    '%s judges what the patches make, and names the kustomization',
    (flag) => {
      expect(run('check', flag, 'base')).toMatchObject({ status: 0, stderr: '' });
      expect(run('check', `${flag}=-prod`)).toMatchObject({
        status: 1,
        stdout: expect.stringMatching(/lacks the label a=b[^]*in -prod\/kustomization.yaml\n/),
      });
    },
  );

  test('the map names the kustomization, with no line', () => {
    expect(run('where', '-k', 'base', '-o', 'html').stdout).toContain('"base/kustomization.yaml"');
  });

  test('--base is built too', () => {
    expect(run('where', '-k=-prod', '--base', 'base').stdout).toContain('1 placement changed');
  });

  test.each([
    ['broken', /"kubectl kustomize" failed: .*missing.yaml/],
    ['none', /builds no objects|is empty/],
  ])('the build of %s is refused', (folder, message) => {
    expect(run('check', '-k', folder)).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});
