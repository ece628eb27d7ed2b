import { nodeObject } from '../../support/objects';
import { budgetObject, evenly, planOn, running, runningPod } from '../../support/plan';

const DELETED = { deletionTimestamp: '2026-01-01T11:00:00Z' };
const NODES = ['n1', 'n2', 'n3'].map((name) => nodeObject(name));

function rulesOf({ findings }) {
  return findings.map(({ rule }) => rule);
}

describe('with a Terminating pod on a dead node', () => {
  const node = nodeObject('dead', {
    taints: [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }],
  });
  const dead = {
    ...node,
    status: { ...node.status, conditions: [{ type: 'Ready', status: 'Unknown' }] },
  };
  const [db, pod] = running('StatefulSet', 'db', ['dead']);
  const objects = [dead, db, { ...pod, metadata: { ...pod.metadata, ...DELETED } }];

  test('a drain hangs, and never reaches the next node', () => {
    const plan = planOn(
      [...objects, ...NODES, running('ReplicaSet', 'web', ['n1'])],
      'drain dead n1',
    );
    expect(plan.findings.find(({ rule }) => rule === 'node-unreachable').message).toContain(
      'default/db-0',
    );
    expect(plan.pods[1]).toMatchObject({
      fate: 'blocked',
      reason: 'the drain does not get past dead',
    });
  });

  test('a drain that skips the wait ends', () => {
    expect(rulesOf(planOn(objects, 'drain dead --skip-wait-for-delete-timeout=1'))).toEqual([]);
  });

  test('the out-of-service taint brings a replacement, which needs a node', () => {
    const taint = 'taint node dead node.kubernetes.io/out-of-service=nodeshutdown:NoExecute';
    expect(planOn(objects, taint).pods[0].replacement.outcome).toBe('pending');
    expect(planOn([...objects, NODES[0]], taint).pods[0].replacement.outcome).toBe('fits');
  });
});

test("a drain waits for a Terminating pod's finalizer", () => {
  const held = (finalizers) =>
    runningPod('old', 'n1', {}, { owner: 'ReplicaSet/old', finalizers, ...DELETED });
  expect(rulesOf(planOn([...NODES, held(['example.com/a'])], 'drain n1'))).toEqual([
    'drain-waits-for-finalizer',
  ]);
  expect(rulesOf(planOn([...NODES, held([])], 'drain n1'))).toEqual([]);
});

describe('a budget with a crashing pod', () => {
  const [web, healthy, other] = running('ReplicaSet', 'web', ['n1', 'n2']);
  const containerStatuses = [{ name: 'main', state: { waiting: { reason: 'CrashLoopBackOff' } } }];
  const crashing = { ...other, status: { phase: 'Running', containerStatuses } };
  const drained = (node, spec) =>
    planOn([...NODES, web, healthy, crashing, budgetObject('web', spec)], `drain ${node}`).pods[0];

  test('names it as what uses the budget up', () => {
    expect(drained('n1', { maxUnavailable: 1 }).reason).toContain(
      'used up by web-1 (CrashLoopBackOff on n2)',
    );
  });

  test('does not blame it for a budget that never allows a disruption', () => {
    expect(drained('n1', { maxUnavailable: 0 }).reason).not.toContain('web-1');
  });

  test.each([
    ['AlwaysAllow', 'evicted'],
    ['IfHealthyBudget', 'blocked'],
  ])('and the policy %s leaves it %s', (unhealthyPodEvictionPolicy, fate) => {
    expect(drained('n2', { minAvailable: 2, unhealthyPodEvictionPolicy }).fate).toBe(fate);
  });
});

test("a drain evicts the pod of another group's DaemonSet, and needs no flag for it", () => {
  const pod = runningPod('agent', 'n1', {}, { owner: 'DaemonSet/agent' });
  pod.metadata.ownerReferences[0].apiVersion = 'apps.kruise.io/v1alpha1';
  const plan = planOn([...NODES, pod], 'drain n1');
  expect(plan.pods).toMatchObject([{ fate: 'evicted', comesBack: 'unknown' }]);
  expect(rulesOf(plan)).toEqual(['unknown-controller']);
});

describe('a spread over hosts', () => {
  const [constraint] = evenly('web', 'kubernetes.io/hostname').topologySpreadConstraints;
  const drained = (more) => {
    const spec = { topologySpreadConstraints: [{ ...constraint, ...more }] };
    const web = running('ReplicaSet', 'web', ['n1', 'n1', 'n2', 'n2', 'n3', 'n3'], spec);
    return planOn([...NODES, web], 'drain n1');
  };

  test('counts the drained node, so the replacements stay Pending in any order', () => {
    const { pods, findings } = drained({});
    expect(pods[0].replacement.reason).toContain('counts the node n1, which is cordoned');
    expect(findings).toMatchObject([
      { rule: 'stays-pending', fix: expect.stringContaining('nodeTaintsPolicy: Honor') },
    ]);
  });

  test('that honours taints does not', () => {
    expect(drained({ nodeTaintsPolicy: 'Honor' }).findings).toEqual([]);
  });
});
