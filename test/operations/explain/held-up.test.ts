import { explain } from '../../../src/operations/explain/explain';
import { parseTarget } from '../../../src/operations/target';
import { asking, nodeObject, workloadObject } from '../../support/objects';
import { apart, evenly, runningPod, viewOf } from '../../support/plan';
import { askingAbout } from '../support';

const NOW = Date.parse('2026-01-01T12:00:00Z');
const SOON = '2026-01-01T12:00:20Z';
const LONG_AGO = '2026-01-01T11:00:00Z';
const TAINT = { key: 'dedicated', value: 'reports', effect: 'NoSchedule' };

function explained(objects, target = undefined) {
  return explain(viewOf(objects), { ...askingAbout(target), now: NOW });
}

function podOf(kind, name, node, spec, more = {}) {
  const app = name.split('-')[0];
  const status = node ? {} : { phase: 'Pending', conditions: [] };
  return runningPod(name, node, spec, {
    owner: `${kind}/${app}`,
    labels: { app },
    status,
    ...more,
  });
}

/** A ReplicaSet with a pod on each node, and a Pending one for each undefined. */
function web(nodes, spec) {
  return [
    workloadObject('ReplicaSet', 'web', spec, { replicas: nodes.length }),
    ...nodes.map((node, index) => podOf('ReplicaSet', `web-${index}`, node, spec)),
  ];
}

function deadNode(name, labels = {}) {
  const taints = [{ key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule' }];
  const node = nodeObject(name, { taints, labels });
  return {
    ...node,
    status: { ...node.status, conditions: [{ type: 'Ready', status: 'Unknown' }] },
  };
}

describe('room that a Terminating pod holds', () => {
  const whole = asking({ cpu: '8' });
  const heldBy = (metadata, pending = [undefined]) =>
    explained([
      nodeObject('n1'),
      runningPod('tiny', 'n1', {}, { deletionTimestamp: LONG_AGO }),
      runningPod('old', 'n1', whole, metadata),
      ...web(pending, whole),
    ])[0];

  test('is a wait within the grace period, and names only the pod in the way', () => {
    expect(heldBy({ deletionTimestamp: SOON })).toMatchObject({
      state: 'room-terminating',
      stuck: false,
      summary: 'fits n1 but for default/old, which is still Terminating',
      fixes: [],
    });
  });

  test('is stuck when there is not enough of it for all the pods', () => {
    const { stuck, notes } = heldBy({ deletionTimestamp: SOON }, [undefined, undefined]);
    expect(stuck).toBe(true);
    expect(notes.join()).toContain('1 of these pods');
  });

  test('is freed by force once the pod is overdue', () => {
    const { stuck, fixes } = heldBy({ deletionTimestamp: LONG_AGO });
    expect(stuck).toBe(true);
    expect(fixes[0].commands).toEqual([
      'kubectl -n default delete pod/old --force --grace-period=0',
    ]);
  });

  test('is not freed by force when a finalizer holds the pod', () => {
    const { notes, fixes } = heldBy({ deletionTimestamp: LONG_AGO, finalizers: ['example.com/a'] });
    expect(notes.join()).toContain('example.com/a');
    expect(fixes.map(({ summary }) => summary)).toEqual([expect.stringMatching(/^add a node/)]);
  });

  test('may be a zone, which a pod on a dead node keeps from its replacement', () => {
    const spec = apart('web', 'zone');
    const [{ summary, fixes }] = explained([
      deadNode('dead', { zone: 'a' }),
      nodeObject('n1', { labels: { zone: 'a' } }),
      podOf('ReplicaSet', 'web-old', 'dead', spec, { deletionTimestamp: SOON }),
      ...web([undefined], spec),
    ]);
    expect(summary).toContain('default/web-old');
    expect(fixes[0].commands[0]).toContain('taint nodes dead node.kubernetes.io/out-of-service');
  });
});

describe('a pod on a dead node', () => {
  const terminating = (kind) => [
    deadNode('dead'),
    podOf(kind, 'db-0', 'dead', {}, { deletionTimestamp: LONG_AGO }),
  ];

  test('is reported unasked when a StatefulSet waits for it', () => {
    const [answer] = explained([...terminating('StatefulSet'), nodeObject('n1')]);
    expect(answer).toMatchObject({ state: 'node-down', stuck: true, pods: ['db-0'] });
    expect(answer.summary).toBe('is stuck Terminating on dead, which is unreachable');
    expect(answer.fixes.map(({ cautions }) => cautions.length)).toEqual([1, 1]);
  });

  test('has a caution when its replacement would fit nowhere', () => {
    const [{ fixes }] = explained([
      ...terminating('StatefulSet'),
      nodeObject('n1', { taints: [TAINT] }),
    ]);
    expect(fixes[0].cautions[1]).toMatch(/fits no other node.*dedicated=reports/);
  });

  test('is reported only when named, if its controller has replaced it', () => {
    expect(explained(terminating('ReplicaSet'))).toEqual([]);
    expect(explained(terminating('ReplicaSet'), 'db-0')[0].state).toBe('node-down');
  });
});

test.each([
  ['ImagePullBackOff', true, 'Its kubelet reports ImagePullBackOff for the container main: why'],
  ['ContainerCreating', false, expect.stringContaining('has yet to pull')],
])('a bound pod that waits with %s is stuck: %s', (reason, stuck, note) => {
  const containerStatuses = [{ name: 'main', state: { waiting: { reason, message: 'why' } } }];
  const status = { phase: 'Pending', conditions: [], containerStatuses };
  const answers = explained([nodeObject('n1'), runningPod('api', 'n1', {}, { status })]);
  expect(answers).toMatchObject([{ state: 'bound', stuck, notes: [note] }]);
});

describe('a spread', () => {
  const spec = { ...evenly('web', 'zone'), ...asking({ cpu: '1' }) };
  const besides = (node) =>
    explained([
      nodeObject('n1', { labels: { zone: 'a' } }),
      node,
      ...web(['n1', undefined], spec),
    ])[0];

  test('that counts a tainted zone names it, and is offered nodeTaintsPolicy first', () => {
    const { notes, fixes } = besides(nodeObject('n2', { labels: { zone: 'b' }, taints: [TAINT] }));
    expect(notes.join()).toContain('counts zone=b, where n2 has the taint dedicated=reports');
    expect(fixes[0].podSpecPatch).toEqual({
      topologySpreadConstraints: [{ topologyKey: 'zone', nodeTaintsPolicy: 'Honor' }],
    });
  });

  test('that counts a full zone is not', () => {
    const answer = besides(nodeObject('n2', { labels: { zone: 'b' }, allocatable: { cpu: '0' } }));
    expect(JSON.stringify(answer)).not.toContain('nodeTaintsPolicy');
    expect(answer.fixes[0].summary).toBe('make the spread over zone a preference');
  });
});

test.each([
  [1, 'There is enough cpu in total'],
  [3, 'There is too little cpu: the 3 pods ask for 15 together, and there is 6 free'],
])('%d pods that fit no piece of what is free are told: %s', (pending, note) => {
  const nodes = ['n1', 'n2'];
  const pods = web([...nodes, ...Array(pending).fill(undefined)], asking({ cpu: '5' }));
  const [{ notes }] = explained([...nodes.map((name) => nodeObject(name)), ...pods]);
  expect(notes.filter((each) => each.startsWith('There is'))).toEqual([
    expect.stringContaining(note),
  ]);
});

test.each([
  ['500', 'write 500m cpu'],
  ['64', 'ask for 8 cpu'],
])('a request for %s cpu is told to %s', (cpu, fix) => {
  const [{ fixes }] = explained([nodeObject('n1'), ...web([undefined], asking({ cpu }))]);
  expect(fixes[0].summary).toContain(fix);
});

test('the name that an answer prints is a target', () => {
  expect(parseTarget('Deployment/shop/api')).toMatchObject({
    type: 'deployment',
    namespace: 'shop',
    name: 'api',
  });
});
