import { explain } from '../../../src/operations/explain/explain';
import { explainText } from '../../../src/report/explain-text';
import { NO_PAINT } from '../../../src/report/plain-text';
import { times } from '../../support/dice';
import { asking, nodeObject, workloadObject } from '../../support/objects';
import { runningPod, viewOf } from '../../support/plan';
import { askingAbout, member, pending, taint } from '../support';

const [EARLY, MIDDLE, LATE] = [1, 2, 3].map((hour) => `2026-01-01T0${hour}:00:00Z`);
const explained = (...objects) => explain(viewOf(objects), askingAbout());

const eventOn = (apiVersion, kind, name, reason, message) => ({
  apiVersion: 'v1',
  kind: 'Event',
  metadata: { name: `${name}.${reason}` },
  involvedObject: { apiVersion, kind, name },
  reason,
  message,
  lastTimestamp: MIDDLE,
});

describe('pods that would each get a node', () => {
  const siblings = (count, spec = {}) =>
    times(count, (index) =>
      pending(`web-${index}`, { ...asking({ cpu: '3' }), ...spec }, { owner: 'ReplicaSet/web' }),
    );
  const low = runningPod('low', 'n1', { ...asking({ cpu: '3' }), priority: 0 });
  const leaving = runningPod('old', 'n1', asking({ cpu: '3' }), { deletionTimestamp: LATE });
  const notReady = taint('node.kubernetes.io/not-ready');
  const starting = member('n2', 'general', { minutesOld: 1, taints: [notReady] });
  const whole = runningPod('low', 'n1', { ...asking({ cpu: '8' }), priority: 0 });

  test.each([
    ['two fit an empty node', siblings(2), 'fits', false],
    ['a third does not', siblings(3), 'fits', true],
    ['the second may preempt', [low, ...siblings(2, { priority: 9 })], 'fits', false],
    ['both preempt', [whole, ...siblings(2, { priority: 9 })], 'preempts', false],
    ['a third cannot', [whole, ...siblings(3, { priority: 9 })], 'preempts', true],
    ['the second waits for a pod that is leaving', [leaving, ...siblings(2)], 'fits', false],
    ['the third for a node that is starting', [starting, ...siblings(3)], 'fits', false],
  ])('are stuck unless all do: %s', (_, pods, state, stuck) => {
    const [answer] = explained(nodeObject('n1'), ...pods);
    expect(answer).toMatchObject({ state, stuck });
    expect(answer.summary.includes('room for only 2 of its 3 pods')).toBe(stuck);
  });
});

describe('a bound pod that does not start', () => {
  const attach = eventOn('v1', 'Pod', 'db', 'FailedAttachVolume', 'Multi-Attach error');
  const sandbox = { conditions: [{ type: 'PodReadyToStartContainers', status: 'True' }] };
  const attached = eventOn('v1', 'Pod', 'db', 'SuccessfulAttachVolume', 'attached');
  const initRetrying = (restartCount) => {
    const lastState = { terminated: { reason: 'Error', exitCode: 1 } };
    return {
      initContainerStatuses: [{ name: 'i', restartCount, state: { running: {} }, lastState }],
    };
  };
  const initEnded = (exitCode) => ({
    initContainerStatuses: [{ name: 'i', state: { terminated: { reason: 'Error', exitCode } } }],
  });

  test.each([
    ['an event since it came', { startTime: EARLY }, [attach], 'Multi-Attach error'],
    ["a namesake's event", { startTime: LATE }, [attach], undefined],
    ['an event that it has got past', { startTime: EARLY, ...sandbox }, [attach], undefined],
    ['a volume attached since', { startTime: EARLY }, [attach, attached], undefined],
    ['an init container caught in its 14th try', initRetrying(14), [], 'Error for the container i'],
    ['one in its second', initRetrying(1), [], undefined],
    ['an init container that failed', initEnded(1), [], 'Error for the container i'],
    ['one that succeeded', initEnded(0), [], undefined],
  ])('with %s', (_, status, events, words) => {
    const pod = pending('db', { nodeName: 'n1' }, { status });
    const [{ stuck, notes }] = explained(nodeObject('n1'), pod, ...events);
    expect([stuck, notes.join()]).toEqual([
      words !== undefined,
      expect.stringContaining(words ?? 'has yet to'),
    ]);
  });
});

test.each([
  [{ operator: 'Exists' }, [{ state: 'node-down', stuck: true }]],
  [{ operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 }, []],
])('a pod on a dead node that tolerates %j gives %j', (toleration, answers) => {
  const taints = [{ key: 'node.kubernetes.io/unreachable', effect: 'NoExecute' }];
  const node = nodeObject('n1', { taints });
  const conditions = [{ type: 'Ready', status: 'Unknown' }];
  const pod = runningPod('web-0', 'n1', { tolerations: [toleration] }, { owner: 'ReplicaSet/web' });
  expect(explained({ ...node, status: { ...node.status, conditions } }, pod)).toMatchObject(
    answers,
  );
});

test("a DaemonSet's pod that stays Terminating keeps its node from a new one", () => {
  const pod = runningPod('logs-a', 'n1', {}, { owner: 'DaemonSet/logs', deletionTimestamp: EARLY });
  expect(explained(nodeObject('n1'), workloadObject('DaemonSet', 'logs'), pod)).toMatchObject([
    { state: 'terminating', stuck: true },
  ]);
  expect(explained(nodeObject('n1'), pod)).toEqual([]);
});

test('a Pending pod whose claim is being deleted is told so', () => {
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data', deletionTimestamp: EARLY },
    spec: { volumeName: 'pv' },
  };
  const pod = pending('db', {
    volumes: [{ name: 'a', persistentVolumeClaim: { claimName: 'data' } }],
  });
  expect(explained(nodeObject('n1'), claim, pod)).toMatchObject([
    { state: 'claim', summary: 'waits for storage: the claim data is being deleted' },
  ]);
});

test.each([
  [
    EARLY,
    [
      {
        state: 'refused',
        workload: { kind: 'CloneSet' },
        notes: [expect.stringContaining('denied')],
      },
    ],
  ],
  [LATE, []],
])("a custom resource's FailedCreate holds unless a pod came later: %s", (startTime, answers) => {
  const event = eventOn('apps.kruise.io/v1alpha1', 'CloneSet', 'web', 'FailedCreate', 'pod denied');
  const status = { phase: 'Running', startTime };
  const pod = runningPod('web-a', 'n1', {}, { owner: 'CloneSet/web', status });
  expect(explained(nodeObject('n1'), event, pod)).toMatchObject(answers);
});

test("a custom resource's refusal is found by its name, and only if it is about a pod", () => {
  const refused = (message, name = undefined) => {
    const event = eventOn('apps.kruise.io/v1alpha1', 'CloneSet', 'web', 'FailedCreate', message);
    return explain(viewOf([nodeObject('n1'), event]), askingAbout(name)).map(({ state }) => state);
  };
  expect(refused('failed to create pod: denied', 'cloneset/web')).toEqual(['refused']);
  expect(refused('Failed to create machine')).toEqual([]);
});

test('workloads that one policy refuses share an answer, though each event names its own pod', () => {
  const refused = times(30, (index) => {
    const name = `w${index}`;
    const replicaSet = workloadObject('ReplicaSet', name, {}, { replicas: 1 });
    const message = `pods "${name}-x7" is forbidden: violates PodSecurity`;
    return [
      { ...replicaSet, metadata: { name, uid: name }, status: { replicas: 0 } },
      eventOn('apps/v1', 'ReplicaSet', name, 'FailedCreate', message),
    ];
  });
  const style = { paint: NO_PAINT, wide: false, wholeIn: '-o wide' };
  const text = explainText(explained(nodeObject('n1'), ...refused.flat()), undefined, style);
  expect(text.filter((line) => line.includes('PodSecurity'))).toHaveLength(1);
  expect(text.join()).toContain('the same for 29 others');
});
