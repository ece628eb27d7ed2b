import { checkView } from '../../src/cli/check-view';
import { sharedPool } from '../support/capacity';
import { dedicatedTo, poolsFile, viewOf } from '../support/input';
import { nodeObject, workloadObject } from '../support/objects';

const NEW = 'node-role.kubernetes.io/control-plane';
const OLD = 'node-role.kubernetes.io/master';
const WORKER = nodeObject('worker', { labels: { disk: 'ssd' } });

const controlPlane = (key) =>
  nodeObject('cp', { labels: { [key]: '' }, taints: [{ key, effect: 'NoSchedule' }] });
const tolerating = (...keys) => ({ tolerations: keys.map((key) => ({ key, operator: 'Exists' })) });

function findings(nodes, kind, spec) {
  const view = viewOf({ 'in.json': [WORKER, ...nodes, workloadObject(kind, 'app', spec)] });
  return checkView(view).findings;
}

test('a DaemonSet that misses the control plane is an info, and any other pool a warning', () => {
  const nodes = [controlPlane(NEW), nodeObject('d', dedicatedTo('db'))];
  expect(findings(nodes, 'DaemonSet', {})).toMatchObject([
    { pool: 'db', severity: 'warning' },
    { pool: 'control-plane', severity: 'info' },
  ]);
});

test('a DaemonSet that selects the control plane and misses it is a warning', () => {
  expect(findings([controlPlane(NEW)], 'DaemonSet', { nodeSelector: { [NEW]: '' } })).toMatchObject(
    [{ rule: 'daemonset-misses-pool', severity: 'warning' }],
  );
});

test.each([NEW, OLD])('the warning names the key that lets the pod in: %s', (key) => {
  expect(findings([controlPlane(key)], 'Deployment', tolerating(OLD, NEW))).toMatchObject([
    { rule: 'control-plane-toleration', message: expect.stringContaining(`tolerates ${key},`) },
  ]);
});

test('the old key alone does not reach the control plane, and is reported as old', () => {
  expect(findings([controlPlane(NEW)], 'Deployment', tolerating(OLD))).toMatchObject([
    { rule: 'old-master-toleration' },
  ]);
});

test.each([
  ['the control plane is hosted', [], tolerating(NEW)],
  ['the old key meets a hosted control plane', [], tolerating(OLD)],
  [
    'a selector holds the pod elsewhere',
    [controlPlane(NEW)],
    { ...tolerating(NEW), nodeSelector: { disk: 'ssd' } },
  ],
  [
    'the pod is a critical add-on',
    [controlPlane(NEW)],
    { ...tolerating(NEW), priorityClassName: 'system-cluster-critical' },
  ],
  [
    'the values match no taint',
    [controlPlane(NEW)],
    { tolerations: [OLD, NEW].map((key) => ({ key, value: 'true' })) },
  ],
])('nothing is reported where %s', (_, nodes, spec) => {
  expect(findings(nodes, 'Deployment', spec)).toEqual([]);
});

test('a pod that selects a hosted control plane is not told to label a worker as one', () => {
  expect(findings([], 'Deployment', { nodeSelector: { [NEW]: '' } })).toMatchObject([
    { rule: 'unschedulable', fix: expect.stringMatching(/^stop requiring [^ ]+$/) },
  ]);
});

test.each([
  [{}, ['control-plane-toleration']],
  [{ 'eks.amazonaws.com/nodegroup': 'general' }, []],
])('on a declared pool with the labels %j, the toleration gets %j', (labels, rules) => {
  const pools = poolsFile([sharedPool('general', { labels })]);
  const view = viewOf({ pools, app: workloadObject('Deployment', 'app', tolerating(NEW)) });
  expect(checkView(view).findings.map(({ rule }) => rule)).toEqual(rules);
});
