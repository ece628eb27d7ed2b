import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { DEDICATED, EVICTING, render, VALUELESS } from '../../provisioners/support/pools';
import { scratch } from '../../support/scratch';
import { tool } from '../../support/tools';
import { ControlPlane } from '../support/control-plane';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: false });
});
afterAll(() => plane?.stop());

const OTHER = { key: 'other', value: 'x', effect: 'NoSchedule' };

function write(options, fields = {}) {
  const file = path.join(scratch(), 'gpu.sh');
  fs.writeFileSync(
    file,
    render('kubectl', fields, { nodes: undefined, ...options }).files['gpu.sh'],
  );
  return file;
}

const run = (file, ...args) =>
  spawnSync('sh', [file, ...args], { env: plane.env, encoding: 'utf8' });
const succeeds = (file, ...args) =>
  expect(run(file, ...args)).toMatchObject({ status: 0, stderr: '' });
const get = (name) => plane.api.request('GET', `/api/v1/nodes/${name}`);

async function marks(name) {
  const {
    metadata: { labels = {}, annotations = {} },
    spec: { taints = [] },
  } = await get(name);
  return {
    labels,
    annotations,
    taints: taints.map(({ key, value, effect }) => `${key}=${value ?? ''}:${effect}`).sort(),
  };
}

async function node(name, labels = {}, taints = []) {
  await plane.api.create({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels },
    spec: { taints },
  });
  return marks(name);
}

test('it marks the named nodes, changes nothing the second time, and undoes all of it', async () => {
  const before = [await node('a1', { rack: '1' }, [OTHER]), await node('a2'), await node('a3')];
  const labels = { dedicated: 'gpu', 'node-role.kubernetes.io/gpu': '' };
  const script = write(
    { nodes: ['a1', 'a2'] },
    { labels, taints: [DEDICATED, VALUELESS, EVICTING] },
  );
  succeeds(script);
  const taints = [
    'batch=:PreferNoSchedule',
    'dedicated=gpu:NoSchedule',
    'example.com/drain=on:NoExecute',
  ];
  expect(await marks('a1')).toMatchObject({
    labels: { rack: '1', ...labels },
    taints: [...taints, 'other=x:NoSchedule'],
  });
  expect(await marks('a2')).toMatchObject({ labels, taints });
  expect(await marks('a3')).toEqual(before[2]);

  const once = await get('a1');
  succeeds(script);
  expect(await get('a1')).toEqual(once);

  succeeds(script, 'undo');
  succeeds(script, 'undo');
  expect([await marks('a1'), await marks('a2'), await marks('a3')]).toEqual(before);
});

test('undo keeps the label that it selects by, and whatever was there before', async () => {
  const before = await node('b1', { disk: 'ssd', dedicated: 'gpu' }, [DEDICATED]);
  const unselected = await node('b2', { disk: 'hdd' });
  const script = write(
    { nodeSelector: { disk: 'ssd' } },
    { labels: { disk: 'ssd', dedicated: 'gpu', team: 'ml' }, taints: [DEDICATED, VALUELESS] },
  );
  succeeds(script);
  expect(await marks('b1')).toMatchObject({
    labels: { team: 'ml' },
    taints: ['batch=:PreferNoSchedule', 'dedicated=gpu:NoSchedule'],
  });
  expect(await marks('b2')).toEqual(unselected);
  succeeds(script, 'undo');
  expect(await marks('b1')).toEqual(before);
});

test('undo keeps a label that an earlier script added and this one selects by', async () => {
  await node('c1');
  succeeds(write({ nodes: ['c1'] }, { labels: { pool: 'c' } }));
  succeeds(write({ nodeSelector: { pool: 'c' } }, { labels: { pool: 'c' } }), 'undo');
  expect(await marks('c1')).toEqual({ labels: { pool: 'c' }, annotations: {}, taints: [] });
});

test('after the pool changes, it replaces and removes what it added before', async () => {
  const before = await node('d1', {}, [OTHER]);
  succeeds(
    write(
      { nodes: ['d1'] },
      { labels: { dedicated: 'gpu', old: 'yes' }, taints: [DEDICATED, VALUELESS] },
    ),
  );
  const changed = write(
    { nodes: ['d1'] },
    { labels: { dedicated: 'ml' }, taints: [{ ...DEDICATED, value: 'ml' }] },
  );
  succeeds(changed);
  const { labels, taints } = await marks('d1');
  expect({ labels, taints }).toEqual({
    labels: { dedicated: 'ml' },
    taints: ['dedicated=ml:NoSchedule', 'other=x:NoSchedule'],
  });
  succeeds(changed, 'undo');
  expect(await marks('d1')).toEqual(before);
});

describe('it fails, and changes no node,', () => {
  beforeAll(async () => {
    await node('e1');
    await node('e2', { dedicated: 'billing' });
    await node('e3', {}, [{ ...DEDICATED, value: 'billing' }]);
  });

  test.each([
    [
      'when the selector matches nothing',
      { nodeSelector: { disk: 'tape' } },
      [],
      1,
      /no node has the labels disk=tape/,
    ],
    ['when a named node is missing', { nodes: ['e1', 'nowhere'] }, [], 1, /"nowhere" not found/],
    [
      "when a node has another pool's label",
      { nodes: ['e1', 'e2'] },
      [],
      1,
      /e2 already has dedicated with another value/,
    ],
    [
      "when a node has another pool's taint",
      { nodes: ['e1', 'e3'] },
      [],
      1,
      /e3 already has dedicated:NoSchedule with another value/,
    ],
    ['on an unknown argument', { nodes: ['e1'] }, ['--dry-run'], 2, /usage/],
  ])('%s', async (_, options, args, status, message) => {
    const before = await plane.api.list('/api/v1/nodes');
    expect(run(write(options), ...args)).toMatchObject({
      status,
      stderr: expect.stringMatching(message),
    });
    expect(await plane.api.list('/api/v1/nodes')).toEqual(before);
  });
});

test.each([
  [{ nodes: ['a', 'b'] }, {}],
  [{ nodes: ['find'] }, { labels: {}, taints: [] }],
  [{ nodeSelector: { disk: 'ssd', rack: '' } }, { labels: { a: 'b' }, taints: [] }],
])('shellcheck finds nothing in the script for %j', (options, fields) => {
  expect(
    spawnSync(tool('tools', 'shellcheck'), [write(options, fields)], { encoding: 'utf8' }),
  ).toMatchObject({ status: 0, stdout: '' });
});
