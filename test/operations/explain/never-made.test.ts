import { explain } from '../../../src/operations/explain/explain';
import { BUILT_IN_CLASSES, quotaObject } from '../../support/admission';
import { asking, workloadObject } from '../../support/objects';
import { askingAbout, member, pending, running, viewOf } from '../support';

const FORBIDDEN = 'Error creating: violates PodSecurity "restricted:latest"';

function stored(kind, status, spec = {}, { pod = {}, name = 'app', owner = undefined } = {}) {
  const object: any = workloadObject(kind, name, pod, spec);
  const [ownerKind, ownerName] = owner?.split('/') ?? [];
  const ownerReferences = owner && [{ kind: ownerKind, name: ownerName, controller: true }];
  const apiVersion = { Job: 'batch/v1', CronJob: 'batch/v1', ReplicationController: 'v1' }[kind];
  return {
    ...object,
    apiVersion: apiVersion ?? 'apps/v1',
    metadata: { ...object.metadata, uid: `uid-${name}`, ownerReferences },
    spec: kind === 'CronJob' ? { ...spec, jobTemplate: { spec: object.spec } } : object.spec,
    status,
  };
}

function event(
  kind,
  { name = 'app', uid = `uid-${name}`, at = '11:00', message = FORBIDDEN }: any = {},
) {
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: `${name}.${at}`, namespace: 'default' },
    reason: 'FailedCreate',
    involvedObject: { kind, name, uid },
    lastTimestamp: `2026-03-02T${at}:00Z`,
    message,
  };
}

function explained(objects, target = undefined) {
  return explain(viewOf([member('node', 'general'), ...objects]), askingAbout(target));
}

it.each([
  ['Deployment', { replicas: 1 }, { replicas: 3 }],
  ['ReplicaSet', { replicas: 1 }, { replicas: 3 }],
  ['ReplicationController', { replicas: 1 }, { replicas: 3 }],
  ['StatefulSet', { replicas: 1, readyReplicas: 1 }, { replicas: 3 }],
  ['DaemonSet', { currentNumberScheduled: 1, desiredNumberScheduled: 3 }, {}],
  ['Job', { active: 1, succeeded: 7 }, { parallelism: 5, completions: 10 }],
])('reports a %s that lacks some pods, and quotes its event', (kind, status, spec) => {
  const workload = stored(kind, status, spec);
  expect(explained([workload])).toMatchObject([
    { state: 'unknown', stuck: true, missingPods: 2, codes: ['not-made'] },
  ]);

  const [answer] = explained([workload, event(kind)], `${kind}/app`);
  expect(answer).toMatchObject({ state: 'refused', stuck: true });
  expect(answer.summary).toContain('lacks 2 of the 3 pods');
  expect(answer.notes.join()).toContain(FORBIDDEN);
});

it.each([
  ['a whole workload', [stored('StatefulSet', { replicas: 1 }), event('StatefulSet')]],
  ['a suspended Job', [stored('Job', {}, { suspend: true })]],
  ['a Job that waits to retry', [stored('Job', { failed: 1 })]],
  ['a work queue that has succeeded', [stored('Job', { succeeded: 1 }, { parallelism: 3 })]],
  [
    'a Job that is failing',
    [stored('Job', { conditions: [{ type: 'FailureTarget', status: 'True' }] })],
  ],
  [
    'a CronJob that has run since',
    [stored('CronJob', { lastScheduleTime: '2026-03-02T11:30:00Z' }), event('CronJob')],
  ],
])('says nothing of %s', (_, objects) => {
  expect(explained(objects)).toEqual([]);
});

it('quotes the latest event of either form, and none of an earlier object', () => {
  const { involvedObject, metadata, reason } = event('Job');
  const series = { lastObservedTime: '2026-03-02T11:30:00.000000Z' };
  const newer = {
    apiVersion: 'events.k8s.io/v1',
    kind: 'Event',
    metadata,
    reason,
    series,
    regarding: involvedObject,
    note: 'the latest',
  };
  const others = [event('Job', { at: '11:10' }), event('Job', { at: '11:50', uid: 'earlier' })];
  expect(explained([stored('Job', {}), newer, ...others])[0].notes).toEqual([
    'The last FailedCreate event of job/app says: the latest',
  ]);
});

it('follows a CronJob to its Job, and to a Job that it could not make', () => {
  const job = stored('Job', {}, {}, { name: 'app-1', owner: 'CronJob/app' });
  const cronJob = stored('CronJob', { lastScheduleTime: '2026-03-02T10:00:00Z' });
  const refused = [{ state: 'refused', workload: { kind: 'CronJob' } }];
  expect(explained([cronJob, job, event('Job', { name: 'app-1' })])).toMatchObject(refused);
  expect(explained([cronJob, job, event('Job', { name: 'app-1' })], 'job/app-1')).toMatchObject(
    refused,
  );
  expect(explained([cronJob, event('CronJob')])).toMatchObject(refused);
});

it("finds a rollout's refused surge pod, and raises the quota just enough", () => {
  const pod = asking({ cpu: '1' });
  const [answer] = explained([
    stored('Deployment', { replicas: 2 }, { replicas: 2 }, { pod }),
    stored('ReplicaSet', { replicas: 0 }, {}, { pod, name: 'app-new', owner: 'Deployment/app' }),
    quotaObject({ 'requests.cpu': '2' }, { used: { 'requests.cpu': '2' } }),
  ]);
  expect(answer.summary).toContain('lacks the one pod of replicaset/app-new');
  expect(answer.fixes[0].commands).toEqual([
    `kubectl -n default patch resourcequota/team -p '{"spec":{"hard":{"requests.cpu":"3"}}}'`,
  ]);
});

it('offers no larger quota for a pod that would then fit no node', () => {
  const job = stored('Job', {}, {}, { pod: asking({ cpu: '99' }) });
  const [answer] = explained([job, quotaObject({ cpu: '2' })]);
  expect(answer).toMatchObject({ state: 'refused', fixes: [] });
  expect(answer.notes.join()).toContain('fits no node');
});

it('names a missing PriorityClass only where the classes were listed', () => {
  const job = stored('Job', {}, {}, { pod: { priorityClassName: 'batch' } });
  expect(explained([job])[0].state).toBe('unknown');
  expect(explained([job, ...BUILT_IN_CLASSES])[0].notes[0]).toContain('"batch" does not exist');
});

it('blames the pod that an ordered StatefulSet waits for', () => {
  const set = stored('StatefulSet', { replicas: 1 }, { replicas: 3 });
  const owner = { owner: 'StatefulSet/app' };
  const [waiting] = explained([set, running('app-0', 'node', {}, owner)]);
  expect(waiting.notes[0]).toContain('waits for app-0 to be ready');
  expect(explained([set, pending('app-0', {}, owner)])).toMatchObject([{ pods: ['app-0'] }]);
});

it('quotes why a rollout gets no ReplicaSet, while the old pods all run', () => {
  const message = 'exceeded quota: team, requested: count/replicasets.apps=1';
  const conditions = [
    { type: 'Progressing', status: 'False', reason: 'ReplicaSetCreateError', message },
  ];
  expect(explained([stored('Deployment', { replicas: 1, conditions })])).toMatchObject([
    { state: 'refused', stuck: true, notes: [`Its Progressing condition says: ${message}`] },
  ]);
});

it('gives the workloads that wait for one quota the same command, which is enough for all', () => {
  const lacking = (name, replicas) => stored('Deployment', { replicas: 0 }, { replicas }, { name });
  const answers = explained([lacking('web', 3), lacking('api', 1), quotaObject({ pods: '0' })]);
  const raise = [expect.stringContaining('{"pods":"4"}')];
  expect(answers.map(({ fixes }) => fixes[0].commands)).toEqual([raise, raise]);
});

it.each([
  [{}, '6'],
  [{ updateStrategy: { type: 'OnDelete' } }, '4'],
])('raises a quota for the pods that a StatefulSet with %j has yet to replace', (spec, cpu) => {
  const status = { replicas: 2, readyReplicas: 2 };
  const old = (name) => running(name, 'node', asking({ cpu: '1' }), { owner: 'StatefulSet/app' });
  const [{ fixes }] = explained([
    stored('StatefulSet', status, { replicas: 3, ...spec }, { pod: asking({ cpu: '2' }) }),
    old('app-0'),
    old('app-1'),
    quotaObject({ cpu: '3' }),
  ]);
  expect(fixes[0].commands).toEqual([expect.stringContaining(`{"cpu":"${cpu}"}`)]);
});

it.each([
  ['2026-01-01T00:00:00Z', [{ state: 'terminating', stuck: true, fixes: [] }]],
  ['2099-01-01T00:00:00Z', []],
])("judges a StatefulSet's pod that a finalizer keeps, due to go at %s", (due, answers) => {
  const pod = running('app-0', 'node', {}, { owner: 'StatefulSet/app' });
  const metadata = { ...pod.metadata, deletionTimestamp: due, finalizers: ['example.com/backup'] };
  const set = stored('StatefulSet', { replicas: 1 });
  expect(explained([set, { ...pod, metadata }])).toMatchObject(answers);
});
