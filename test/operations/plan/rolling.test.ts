import { formatPlanMarkdown } from '../../../src/report/plan-markdown';
import { formatPlanText } from '../../../src/report/plan-text';
import { quotaObject } from '../../support/admission';
import { asking, nodeObject, workloadObject } from '../../support/objects';
import { apart, budgetObject, changeFrom, planOn, running, runningPod } from '../../support/plan';
import { boundClaim, mounting } from '../../support/storage';

const cpu = (amount) => asking({ cpu: String(amount) });
const node = (name, size = 4, labels = {}) =>
  nodeObject(name, { allocatable: { cpu: String(size) }, labels });
const app = (name, nodes, spec = cpu(1)) => running('ReplicaSet', name, [...nodes], spec);
const NODES = [node('a'), node('b'), node('c')];
const HALF_FULL = [NODES, app('web', 'aabbcc')];
const FULL = [NODES, app('big', 'abc', cpu(3)), app('small', 'abc')];

const roll = (objects, flags, nodes = 'a b c') => planOn(objects, `drain ${nodes} ${flags}`);
const outcomes = ({ rolling }) => rolling.steps.map(({ outcome }) => outcome).join(' ');
const finding = ({ findings }, rule) => findings.find((each) => each.rule === rule);

/** A pod on `c`, with a volume that only nodes with this label can reach. */
function withVolumeOn(key, value) {
  const objects: any[] = boundClaim('data');
  const matchExpressions = [{ key, operator: 'In', values: [value] }];
  objects.find(({ kind }) => kind === 'PersistentVolume').spec.nodeAffinity = {
    required: { nodeSelectorTerms: [{ matchExpressions }] },
  };
  const nodes = [node('a'), node('b'), node('c', 4, { zone: 'z', 'lvm.example.com/node': 'c' })];
  return [nodes, objects, app('db', 'c', { ...cpu(1), ...mounting('data') })];
}

test('a step takes the surge and the unavailable nodes together, in the order given', () => {
  const { rolling, commands } = roll(HALF_FULL, '--surge 1 --max-unavailable 1', 'c a b');
  expect(rolling).toMatchObject({
    surge: 1,
    maxUnavailable: 1,
    failedStep: undefined,
    steps: [
      { nodes: ['c', 'a'], outcome: 'passes', commands: ['kubectl drain c a'] },
      { nodes: ['b'], outcome: 'passes', commands: ['kubectl drain b'] },
    ],
  });
  expect(commands.do).toEqual([]);
});

test.each([
  ['a half-full pool', HALF_FULL, '--max-unavailable 1', 'passes passes passes'],
  ['a half-full pool', HALF_FULL, '--max-unavailable 2', 'fails not-planned'],
  ['a full pool', FULL, '--max-unavailable 1', 'fails not-planned not-planned'],
  ['a full pool', FULL, '--surge 1', 'passes passes passes'],
  ['one replica a node', [NODES, app('x', 'abc', apart('x'))], '--surge 1', 'passes passes passes'],
  ['a zonal volume', withVolumeOn('zone', 'z'), '--max-unavailable 1', 'passes passes fails'],
  ['a zonal volume', withVolumeOn('zone', 'z'), '--surge 1', 'passes passes passes'],
  [
    'a local volume',
    withVolumeOn('kubernetes.io/hostname', 'c'),
    '--surge 1',
    'passes passes fails',
  ],
  [
    "a driver's local volume",
    withVolumeOn('lvm.example.com/node', 'c'),
    '--surge 1',
    'passes passes fails',
  ],
  [
    'another scheduler',
    [NODES, app('x', 'b', { schedulerName: 'x' })],
    '--surge 1',
    'passes unproved passes',
  ],
  ['a bare pod', [NODES, runningPod('debug', 'b')], '--surge 1 --force', 'passes loses passes'],
])('%s: case %#', (_, objects, flags, expected) => {
  expect(outcomes(roll(objects, flags))).toBe(expected);
});

test('a large pod is sure of the empty node, however many small ones have moved', () => {
  const names = [...'abcdefgh'];
  const objects = [
    names.map((name) => node(name)),
    app('big', names, cpu(2)),
    app('small', names.join('').repeat(15), cpu('100m')),
  ];
  expect(roll(objects, '--surge 1', names.join(' ')).findings).toEqual([]);
});

test('a pod that may have moved to a later node is evicted again', () => {
  // Only `b` and `c` take it, and `c` is full until its own step.
  const ssd = { ...cpu(2), nodeSelector: { disk: 'ssd' } };
  const nodes = [node('a', 2, { disk: 'ssd' }), node('b', 2, { disk: 'ssd' })];
  const objects = [nodes, node('c', 2), app('db', 'a', ssd), app('web', 'c', cpu(2))];
  const plan = roll(objects, '--max-unavailable 1', 'a c b');
  expect(outcomes(plan)).toBe('passes passes may-fail');
  expect(finding(plan, 'may-stay-pending').causes).toEqual([
    { subjects: ['ReplicaSet/default/db'], reason: expect.stringContaining('an earlier step') },
  ]);
});

test('a new node starts with a DaemonSet that the old one had no room for', () => {
  const agent = workloadObject('DaemonSet', 'logs', cpu(1));
  expect(outcomes(roll([node('a'), app('web', 'a', cpu(4))], '--surge 1', 'a'))).toBe('passes');
  expect(outcomes(roll([node('a'), app('web', 'a', cpu(4)), agent], '--surge 1', 'a'))).toBe(
    'fails',
  );
});

test('a pod that is Pending now may take the surge node', () => {
  const waiting = { ...runningPod('waits', undefined, cpu(4)), status: { phase: 'Pending' } };
  expect(outcomes(roll([...FULL, waiting], '--surge 1'))).toMatch(/^may-fail/);
});

test('a budget recovers between steps', () => {
  const objects = [NODES, app('web', 'abc'), budgetObject('web', { maxUnavailable: 1 })];
  expect(roll(objects, '--max-unavailable 1 --disable-eviction').findings).toEqual([]);
  expect(outcomes(roll(objects, '--surge 2 --disable-eviction'))).toBe('loses passes');
});

test('a budget that blocks a later step gets fixes that see the upgrade through', () => {
  const plan = roll(
    [NODES, app('web', 'b'), budgetObject('web', { minAvailable: 1 })],
    '--surge 1',
  );
  expect(plan.rolling!.failedStep).toBe(2);
  expect(finding(plan, 'drain-blocked').fixes.map(({ summary }) => summary)).toEqual([
    'add 1 replica to ReplicaSet/default/web',
    'set minAvailable to 0 in the budget default/web',
  ]);
});

test('a quota is charged for the larger pods that earlier steps made', () => {
  const [, ...pods] = app('web', 'abc');
  const [larger] = app('web', 'abc', cpu(2));
  const plan = roll([NODES, larger, pods, quotaObject({ cpu: '4' })], '--surge 1');
  expect(outcomes(plan)).toBe('passes fails not-planned');
  expect(finding(plan, 'never-made').fix).toBe('first raise cpu to 6 in the ResourceQuota team');
});

test('it warns when only this order passes', () => {
  const objects = [
    node('a'),
    node('b'),
    app('web', 'a'),
    app('db', 'b', cpu(3)),
    app('x', 'a', cpu(0.5)),
  ];
  objects.push(node('c', 1));
  expect(roll(objects, '--max-unavailable 1', 'a b').findings).toMatchObject([
    { rule: 'order-matters', subjects: ['b'], fix: expect.stringContaining('with --surge 1') },
  ]);
});

test.each([
  ['--max-unavailable 1', HALF_FULL, ''],
  ['--surge 1', FULL, ''],
  ['--surge 1', FULL, '--max-unavailable 1'],
])('a drain without room points to %s', (flag, objects, flags) => {
  const plan = planOn(objects, `drain a b c ${flags}`.trim());
  expect(finding(plan, 'stays-pending').fix).toContain(`with ${flag}, in which no step fails`);
});

test('the lack of room comes before the stall that it causes', () => {
  const { findings } = planOn(
    [...HALF_FULL, budgetObject('web', { maxUnavailable: 1 })],
    'drain a b',
  );
  expect(findings.map(({ rule }) => rule)).toEqual(['may-stay-pending', 'drain-may-stall']);
});

test('workloads with one cause share a line, which comes before the fix and the tables', () => {
  const apps = [...'vwxyz'].map((name) => app(name, 'a', cpu('100m')));
  expect(formatPlanText(planOn([node('a'), ...apps], 'drain a'), false).slice(0, 6)).toEqual([
    expect.stringMatching(/^Not safe as it is/),
    'drain 1 node (a): 5 pods, 5 evicted',
    '',
    'error stays-pending: 5 new pods will stay Pending',
    expect.stringMatching(/^ {2}ReplicaSet\/default\/v, .* and 1 more: a: is cordoned$/),
    '  fix: first add 1 node like a',
  ]);
});

test('no pace is offered where none helps', () => {
  const plan = planOn(withVolumeOn('kubernetes.io/hostname', 'c'), 'drain a c');
  expect(finding(plan, 'stays-pending').fix).not.toContain('--');
});

test('a flag that a later step needs is asked for at once', () => {
  expect(() => roll([...FULL, runningPod('debug', 'c')], '--max-unavailable 1')).toThrow('--force');
});

test('text and Markdown open with the step, and say what is assumed', () => {
  const plan = roll(
    [...withVolumeOn('zone', 'z'), runningPod('debug', 'a')],
    '--max-unavailable 1 --force',
  );
  const verdict =
    'Not safe as it is: step 1 of 3 (a) would do harm, and step 3 of 3 (c) would fail.';
  const text = formatPlanText(plan, false);
  expect(text[0]).toBe(verdict);
  expect(text).toContain('This assumes that:');
  expect(text.join()).not.toContain('kubectl drain');
  expect(formatPlanText(plan, true)).toContain('    kubectl drain c --force');
  const markdown = formatPlanMarkdown(plan);
  expect(markdown[0].replace(/\\/g, '')).toBe(`## ${verdict}`);
  expect(markdown).toContain('### This assumes that');
});

test.each([
  ['drain a --surge -1', '"-1" is not allowed'],
  ['drain a --surge 1.5', 'a whole number of nodes'],
  ['drain a --max-unavailable 25%', 'a whole number of nodes'],
  ['drain a --max-unavailable=', 'a whole number of nodes'],
  ['drain a --max-unavailable 0', 'a value of at least 1'],
  ['drain a --max-unavailable 0 --surge 0', 'no node can be replaced'],
  ['drain a --surge 1 --pod-selector app=web', 'keeps no pod'],
  ['cordon a --surge 1', 'is a flag of drain'],
])('refuses %s', (args, message) => {
  expect(() => changeFrom(args)).toThrow(message);
});
