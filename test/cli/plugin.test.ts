import { spawnSync } from 'node:child_process';
import * as path from 'node:path';
import { dump } from 'js-yaml';
import { folderWith } from '../support/cli';
import { dedicatedTo, placedOn } from '../support/input';
import { nodeObject, workloadObject } from '../support/objects';
import { ROOT } from '../support/scratch';

/** Runs the real `cdk8s synth` on an app that knows nothing of this library. */
function synth(spec, properties) {
  const validation = {
    package: path.join(ROOT, 'lib/cli/plugin.js'),
    class: 'PlacementValidation',
    version: '0.1.0',
    properties,
  };
  const cwd = folderWith({
    'cdk8s.yaml': dump({ app: 'node main.js', validations: [validation] }),
    'nodes.json': [nodeObject('w'), nodeObject('d', dedicatedTo('db'))],
    'main.js': `const { ApiObject, App, Chart } = require(${JSON.stringify(require.resolve('cdk8s'))});
      const app = new App();
      new ApiObject(new Chart(app, 'shop'), 'Api', ${JSON.stringify(workloadObject('Deployment', 'api', spec))});
      app.synth();`,
  });
  const cdk8s = path.join(ROOT, 'node_modules/cdk8s-cli/bin/cdk8s');
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [cdk8s, 'synth', '--no-check-upgrade'],
    { cwd, encoding: 'utf8' },
  );
  return { status, output: stdout + stderr };
}

test('a pod that would stay Pending fails cdk8s synth, with its construct and the taint', () => {
  const { status, output } = synth(
    { nodeSelector: { dedicated: 'db' } },
    { files: ['nodes.json'] },
  );
  expect(output).toMatch(
    /unschedulable \(error\)[^]*Construct Path: shop\/Api[^]*does not tolerate dedicated=db:NoSchedule/,
  );
  expect(status).toBe(2);
});

test('a warning is reported, and fails it only with failOnWarning', () => {
  const spec = { tolerations: placedOn('db').tolerations };
  expect(synth(spec, { files: ['nodes.json'] })).toEqual({
    status: 0,
    output: expect.stringContaining('toleration-without-affinity (warning)'),
  });
  expect(synth(spec, { files: ['nodes.json'], failOnWarning: true }).status).toBe(2);
});

test.each([
  [{}, 'found no nodes or pools'],
  [{ file: 'nodes.json' }, 'did you mean "files"?'],
])('the properties %j fail it', (properties, expected) => {
  expect(synth({}, properties)).toEqual({ status: 1, output: expect.stringContaining(expected) });
});
