import * as fs from 'node:fs';
import * as path from 'node:path';
import { DedicatedNodePool, NodePool, Platform, Provisioner } from '../../src';
import { deployment, newApp, stderrOf } from '../support/app';
import { filesIn } from '../support/examples';
import { scratch } from '../support/scratch';

// The same app at each call, since an outdir in code is part of what names an app.
const appProps = { outdir: path.join(scratch(), 'dist') };
beforeEach(() => fs.rmSync(appProps.outdir, { recursive: true, force: true }));

function appWith(poolsOutdir, ...names) {
  const world = newApp({ poolsOutdir }, appProps);
  names.forEach(
    (name) =>
      new DedicatedNodePool(world.chart, name, {
        cluster: world.cluster,
        provisioner: Provisioner.kubectl({ nodes: [name] }),
      }),
  );
  return world;
}

test('synth writes what renderFiles returns, outside the manifests', () => {
  const folder = path.join(scratch(), 'deep', 'pools');
  const { app, cluster, outdir } = appWith(folder, 'a');
  app.synth();
  expect(filesIn(folder)).toEqual(cluster.renderFiles());
  expect(Object.keys(filesIn(folder))).toEqual(['a.sh', 'pools.json']);
  expect(Object.keys(filesIn(outdir))).toHaveLength(1);
  expect(JSON.parse(filesIn(folder)['pools.json'])).toMatchObject({
    kind: 'PlacementPools',
    formatVersion: 1,
    cluster: 'prod',
  });
});

test('synthYaml writes no file', () => {
  const folder = scratch();
  appWith(folder, 'a').app.synthYaml();
  expect(fs.readdirSync(folder)).toEqual([]);
});

test('our stale files are removed, and no others, not even one of ours that the user has edited', () => {
  const folder = scratch();
  appWith(folder, 'a', 'b', 'c').app.synth();
  fs.writeFileSync(path.join(folder, 'notes.sh'), 'mine');
  fs.appendFileSync(path.join(folder, 'c.sh'), '# mine now');
  const stderr = stderrOf(() => appWith(folder, 'a').app.synth());
  expect(stderr).toMatch(/removed .*b\.sh, /);
  expect(stderr).toMatch(/c\.sh: .* was kept, since it was edited by hand/);
  expect(Object.keys(filesIn(folder))).toEqual(['a.sh', 'c.sh', 'notes.sh', 'pools.json']);
});

test("a file of the user's is never replaced, and then nothing is written", () => {
  const folder = scratch();
  fs.writeFileSync(path.join(folder, 'a.sh'), 'mine');
  const { app, outdir } = appWith(folder, 'a');
  expect(() => app.synth()).toThrow(/a\.sh: would be replaced.*\n.*fix: move or delete/);
  expect([filesIn(folder), filesIn(outdir)]).toEqual([{ 'a.sh': 'mine' }, {}]);
});

test.each([
  ['our check', ({ chart }) => deployment(chart), /unschedulable/],
  [
    'another validation',
    ({ chart }) => chart.node.addValidation({ validate: () => ['no good'] }),
    /no good/,
  ],
])('a synth that fails in %s leaves the earlier pool files as they were', (_, spoil, message) => {
  const folder = scratch();
  appWith(folder, 'a').app.synth();
  const before = filesIn(folder);
  const world = appWith(folder, 'b');
  spoil(world);
  expect(() => world.app.synth()).toThrow(message);
  expect(filesIn(folder)).toEqual(before);
  expect(fs.readdirSync(folder)).toHaveLength(3);
});

test('a poolsOutdir that is a file is a clear error', () => {
  const file = path.join(scratch(), 'file');
  fs.writeFileSync(file, '');
  const { app, outdir } = appWith(file, 'a');
  expect(() => app.synth()).toThrow(/cannot take the pool files.*\n.*fix: make it a folder/);
  expect(filesIn(outdir)).toEqual({});
});

test.each(['../escape.sh', 'sub/file', 'pools.json', '.hidden'])(
  'a provisioner may not write %s',
  (name) => {
    const { chart, cluster } = newApp({
      provisioner: {
        platform: Platform.SELF_MANAGED,
        validate: () => [],
        render: () => ({ files: { [name]: '' } }),
      },
    });
    expect(() => new NodePool(chart, 'a', { cluster })).toThrow(
      'its provisioner cannot write the file',
    );
  },
);
