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
