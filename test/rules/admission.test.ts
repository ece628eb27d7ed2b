import { checkView } from '../../src/cli/check-view';
import { BUILT_IN_CLASSES, forClasses, priorityClass, quotaObject } from '../support/admission';
import { asking, nodeObject, workloadObject } from '../support/objects';
import { running, viewOf } from '../support/plan';
import { limitRangeObject } from '../support/random-objects';

const NODES = [nodeObject('a'), nodeObject('b')];
const GKE = [nodeObject('a', { labels: { 'cloud.google.com/gke-nodepool': 'main' } })];
const CRITICAL = { priorityClassName: 'system-node-critical' };
const FOR_CRITICAL = forClasses('In', ['system-node-critical']);
const GKE_OWN = quotaObject(
  { pods: '1G' },
  { ...FOR_CRITICAL, namespace: 'kube-system', used: { pods: '9' } },
);
const CLASSES = [
  priorityClass('low', 1),
  priorityClass('high', 2),
  priorityClass('patient', 3, { preemptionPolicy: 'Never' }),
];

const app = (kind, replicas, spec = {}) =>
  workloadObject(kind, 'app', { ...asking({ cpu: '1' }), ...spec }, { replicas });
const agent = (spec = {}, rest = {}) => workloadObject('DaemonSet', 'agent', spec, rest);
const job = (name, spec = {}) => ({
  ...workloadObject('Job', name, { ...asking({ cpu: '1' }), ...spec }),
  apiVersion: 'batch/v1',
});
const filling = (priorityClassName) => app('StatefulSet', 16, { priorityClassName });

it.each([
  ['replicas fill a quota exactly', [app('StatefulSet', 2), quotaObject({ cpu: '2' })], []],
  [
    'replicas overrun a quota',
    [app('StatefulSet', 3), quotaObject({ cpu: '2' })],
    ['error quota-exceeded'],
  ],
  [
    'the quota is of another namespace',
    [app('StatefulSet', 3), quotaObject({ cpu: '2' }, { namespace: 'other' })],
    [],
  ],
  [
    'a quota has no room for a surge',
    [app('Deployment', 2), quotaObject({ cpu: '2' })],
    ['warning rollout-would-stick'],
  ],
  ['a rollout may take a pod down first', [app('Deployment', 4), quotaObject({ cpu: '4' })], []],
  ['Jobs can take turns in a quota', [job('a'), job('b'), quotaObject({ cpu: '1' })], []],
  [
    'an agent has more nodes than its quota has pods',
    [agent(), quotaObject({ 'count/pods': '1' })],
    ['error quota-exceeded'],
  ],
  [
    'other pods fill the quota for now',
    [app('StatefulSet', 1), quotaObject({ cpu: '2' }, { used: { cpu: '2' } })],
    ['warning quota-exceeded'],
  ],
  [
    'a manifest replaces its own pods',
    [
      ...running('StatefulSet', 'app', ['a', 'b']),
      quotaObject({ pods: '2' }, { used: { pods: '2' } }),
    ],
    [],
  ],
  [
    'an amount is unset, and defaults may exist',
    [agent(), quotaObject({ cpu: '2' })],
    ['warning quota-needs-amounts'],
  ],
  [
    'an amount is unset in a cluster',
    [agent(), quotaObject({ cpu: '2' }, { used: { cpu: '0' } })],
    ['error invalid-placement'],
  ],
  [
    'a LimitRange sets the amount',
    [
      agent(),
      quotaObject({ cpu: '2' }),
      limitRangeObject('default', { type: 'Container', default: { cpu: '1' } }),
    ],
    [],
  ],
  ['a class may exist elsewhere', [agent({ priorityClassName: 'other' }), ...CLASSES], []],
  [
    'a class is not among all',
    [agent({ priorityClassName: 'other' }), ...BUILT_IN_CLASSES],
    ['error invalid-placement'],
  ],
  [
    'a class cannot exist',
    [agent({ priorityClassName: 'system-mine' })],
    ['error invalid-placement'],
  ],
  ['a critical pod is not on GKE', [agent(CRITICAL)], []],
  [
    'a Job outranks the pods that fill the nodes',
    [filling('low'), job('j', { priorityClassName: 'high' }), ...CLASSES],
    [],
  ],
  [
    'a Job is outranked',
    [filling('high'), job('j', { priorityClassName: 'low' }), ...CLASSES],
    ['error pool-too-small'],
  ],
  [
    'a Job never preempts',
    [filling('low'), job('j', { priorityClassName: 'patient' }), ...CLASSES],
    ['error pool-too-small'],
  ],
  [
    "a Job's class was not seen",
    [filling('low'), job('j', { priorityClassName: 'high' })],
    ['warning fit-unproved'],
  ],
])('when %s', (_, objects, expected) => {
  expect(findings([...NODES, ...objects])).toEqual(expected);
});

it.each([
  ['has no quota in the manifests', [agent(CRITICAL)], ['warning critical-class-needs-quota']],
  ['has no quota in the cluster', [agent(CRITICAL), GKE_OWN], ['error invalid-placement']],
  [
    'has a quota with no scope',
    [agent(CRITICAL), GKE_OWN, quotaObject({ pods: '9' })],
    ['error invalid-placement'],
  ],
  [
    'has a quota for its class',
    [agent(CRITICAL), GKE_OWN, quotaObject({ pods: '9' }, FOR_CRITICAL)],
    [],
  ],
  ['is in kube-system', [agent(CRITICAL, { namespace: 'kube-system' })], []],
])('when a critical pod on GKE %s', (_, objects, expected) => {
  expect(findings([...GKE, ...objects])).toEqual(expected);
});

function findings(objects) {
  return checkView(viewOf(objects)).findings.map(({ severity, rule }) => `${severity} ${rule}`);
}
