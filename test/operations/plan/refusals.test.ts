import { BUILT_IN_CLASSES, forClasses, quotaObject } from '../../support/admission';
import { asking, nodeObject, workloadObject } from '../../support/objects';
import { planOn, running, runningPod } from '../../support/plan';

const ONE_CPU = asking({ cpu: '1' });
const WEB = running('ReplicaSet', 'web', ['a', 'a', 'b'], ONE_CPU);

function drain(...objects) {
  return planOn([nodeObject('a'), nodeObject('b'), ...objects], ['drain', 'a']);
}

function outcomes(...objects) {
  return drain(...objects).pods.map(({ replacement }) => replacement.outcome);
}

it.each([
  ['just full', quotaObject({ cpu: '3' }), ['fits', 'fits']],
  ['overdrawn by one pod', quotaObject({ cpu: '2' }), ['fits', 'refused']],
  [
    'overdrawn by its status',
    quotaObject({ pods: '3' }, { used: { pods: '5' } }),
    ['refused', 'refused'],
  ],
  ['of another scope', quotaObject({ cpu: '0' }, forClasses('Exists')), ['fits', 'fits']],
  [
    'on an amount that is unset',
    quotaObject({ memory: '1Gi' }, { used: { memory: '0' } }),
    ['refused', 'refused'],
  ],
])('follows the replacements through a quota that is %s', (_, quota, expected) => {
  expect(outcomes(WEB, quota)).toEqual(expected);
});

it('says how far to raise the quota', () => {
  expect(drain(WEB, quotaObject({ cpu: '2' })).findings).toMatchObject([
    { rule: 'never-made', fix: 'first raise cpu to 3 in the ResourceQuota team' },
  ]);
});

it('proves the raise by planning again, and says what it leaves undone', () => {
  const [{ fixes }] = drain(WEB, quotaObject({ cpu: '2', pods: '1' })).findings;
  expect(fixes).toMatchObject([
    { commands: [expect.stringContaining('{"hard":{"pods":"3","cpu":"3"}}')], cautions: [] },
  ]);
  const small = nodeObject('b', { allocatable: { cpu: '1' } });
  const { findings } = planOn([nodeObject('a'), small, WEB, quotaObject({ cpu: '1' })], 'drain a');
  expect(findings[0].fixes![0].cautions).toEqual([
    'the quotas then admit them, but 2 new pods may stay Pending',
  ]);
});

it('knows that a pod which is missing already may take the freed share', () => {
  const starved = workloadObject('ReplicaSet', 'starved', ONE_CPU);
  const stored = {
    ...starved,
    metadata: { ...starved.metadata, uid: 'x' },
    status: { replicas: 0 },
  };
  expect(outcomes(WEB, stored, quotaObject({ cpu: '3' }))).toEqual(['fits', 'may-be-refused']);
});

it('refuses the replacement of a pod whose class has been deleted', () => {
  const [set, pod] = running('ReplicaSet', 'old', ['a'], { priorityClassName: 'gone' });
  expect(outcomes(set, pod, BUILT_IN_CLASSES)).toEqual(['refused']);
  expect(outcomes(pod, BUILT_IN_CLASSES)).toEqual(['refused']);
  expect(outcomes(set, pod)).toEqual(['fits']);
});

describe('a controller that is being refused pods', () => {
  const refused = (message) => {
    const [replicaSet, ...pods] = WEB;
    const conditions = [{ type: 'ReplicaFailure', status: 'True', message }];
    const metadata = { ...replicaSet.metadata, uid: 'x' };
    return [{ ...replicaSet, metadata, status: { replicas: 3, conditions } }, ...pods];
  };

  it('may be refused the replacements too, for a reason that we do not model', () => {
    expect(drain(refused('violates PodSecurity')).findings).toMatchObject([
      {
        rule: 'may-never-be-made',
        causes: [{ reason: expect.stringContaining('violates PodSecurity') }],
      },
    ]);
  });

  it("is known by a custom resource's event too", () => {
    const event = {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name: 'web.1' },
      involvedObject: { apiVersion: 'apps.kruise.io/v1alpha1', kind: 'CloneSet', name: 'web' },
      reason: 'FailedCreate',
      message: 'failed to create pod: denied',
      lastTimestamp: '2026-01-01T00:00:00Z',
    };
    const pod = runningPod('web-a', 'a', {}, { owner: 'CloneSet/web' });
    expect(outcomes(pod, event)).toEqual(['may-be-refused']);
  });

  it('is judged by its quota where that is seen, and by its own word where not', () => {
    const web = refused('exceeded quota: team');
    expect(outcomes(web, quotaObject({ cpu: '3' }))).toEqual(['fits', 'fits']);
    expect(outcomes(web)).toEqual(['may-be-refused', 'may-be-refused']);
  });
});

it.each([
  ['ReplicaSet', 'shared', ['data-lost', 'stays-pending']],
  ['StatefulSet', 'data-db-0', ['data-lost']],
])("a %s's pod takes its deleted claim %s with it", (kind, claimName, rules) => {
  const spec = { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] };
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: claimName, deletionTimestamp: '2026-01-01T00:00:00Z' },
  };
  const { findings } = drain(running(kind, 'db', ['a'], spec), claim);
  const errors = findings.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ rule }) => rule)).toEqual(rules);
});
