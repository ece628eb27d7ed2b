/** Pods that are never made, and agents that find their node full. */
import {
  daemonSet,
  deployment,
  GPU,
  Incident,
  job,
  node,
  object,
  pod,
  quota,
  running,
  statefulSet,
} from './parts';
import { asking, workloadObject } from '../../support/objects';

const ONE_CPU = asking({ cpu: 1 });

function creationFails(scene) {
  return scene.until('a FailedCreate event', async () =>
    (await scene.list('events')).some(({ reason }) => reason === 'FailedCreate'),
  );
}

/** A step that waits until a Deployment reports that its pods are refused. */
function reported(name) {
  return (scene) =>
    scene.until(`a ReplicaFailure of ${name}`, async () => {
      const { status } = await scene.get(
        `/apis/apps/v1/namespaces/${scene.name}/deployments/${name}`,
      );
      return status.conditions?.some(({ type }) => type === 'ReplicaFailure');
    });
}

const OF_BATCH_CLASS = { scopeName: 'PriorityClass', operator: 'In', values: ['$-batch'] };

const priorityClass = (name, value, more = {}) =>
  object('scheduling.k8s.io/v1', 'PriorityClass', `$-${name}`, { value, ...more });

const FULL_NODE = [node(), pod(asking({ cpu: 8 }), 'batch'), running(1, 'batch')];

export const ADMISSION_INCIDENTS: Incident[] = [
  {
    title: 'a quota on cpu that admits one replica of three',
    cause: [
      node(),
      quota({ 'requests.cpu': '1' }),
      deployment(ONE_CPU, { replicas: 3 }),
      running(1),
      creationFails,
    ],
    pending: 0,
    fixes: ['raise requests.cpu to 3'],
    runs: 3,
  },
  {
    title: 'a quota on pods and on limits that stops a StatefulSet',
    cause: [
      node(),
      quota({ pods: '1', 'limits.cpu': '1' }),
      statefulSet(ONE_CPU, { replicas: 3 }),
      running(1),
      creationFails,
    ],
    pending: 0,
    fixes: ['raise \\S+ to 3.* and raise \\S+ to 3'],
    runs: 3,
  },
  {
    title: 'a quota that leaves one node without its agent',
    cause: [node('a'), node('b'), quota({ pods: '1' }), daemonSet(), running(1), creationFails],
    pending: 0,
    fixes: ['raise pods to 2'],
    runs: 2,
  },
  {
    title: 'a quota on GPUs that refuses a Job',
    cause: [
      node('a', { allocatable: { [GPU]: '4' } }),
      quota({ [`requests.${GPU}`]: '1' }),
      job(asking({ [GPU]: 2 })),
      creationFails,
    ],
    pending: 0,
    fixes: [`raise requests.${GPU} to 2`],
    runs: 1,
  },
  {
    title: 'a quota with no room for the surge of a rollout',
    cause: [
      node(),
      quota({ pods: '1' }),
      deployment(),
      running(1),
      'set image deploy/app main=example.com/app:2',
      creationFails,
    ],
    pending: 0,
    fixes: ['raise pods to 2'],
    runs: 1,
    replaces: 1,
  },
  {
    title: 'a quota that stops the rollout of larger pods in a StatefulSet',
    cause: [
      node(),
      quota({ 'requests.cpu': '3' }),
      statefulSet(ONE_CPU, { replicas: 3 }),
      running(3),
      'set resources statefulset/app --requests=cpu=2 --limits=cpu=2',
      creationFails,
    ],
    pending: 0,
    fixes: ['raise requests.cpu to 6.*the rest of their rollouts'],
    runs: 3,
    replaces: 2,
  },
  {
    title: 'a quota for which two workloads wait',
    cause: [
      node(),
      quota({ pods: '0' }),
      workloadObject('Deployment', 'other', {}, { replicas: 3 }),
      deployment({}, { replicas: 2 }),
      reported('other'),
      reported('app'),
    ],
    pending: 0,
    fixes: ['raise pods to 5.*all the pods that wait'],
    runs: 2,
  },
  {
    title: 'a quota that is scoped to a priority class',
    cause: [
      node(),
      priorityClass('batch', 1),
      quota({ pods: '0' }, { scopeSelector: { matchExpressions: [OF_BATCH_CLASS] } }),
      deployment({ priorityClassName: '$-batch' }),
      reported('app'),
    ],
    pending: 0,
    fixes: ['raise pods to 1'],
    runs: 1,
  },
  ...[deployment, statefulSet, daemonSet].map((workload) => ({
    title: `a misspelt priority class in a ${workload().kind}`,
    cause: [
      node(),
      priorityClass('urgent', 1),
      workload({ priorityClassName: '$-urgnet' }),
      creationFails,
    ],
    pending: 0,
    fixes: ['name the priority class $-urgent'],
    runs: 1,
  })),
  {
    title: 'a Deployment that was paused from the start',
    cause: [node(), deployment({}, { paused: true })],
    pending: 0,
    fixes: ['resume the rollout'],
    runs: 1,
  },
  {
    title: 'an agent on a full node',
    cause: [...FULL_NODE, daemonSet(ONE_CPU)],
    fixes: ['give it the priority class system-node-critical.*evicts.*no other node has room'],
  },
  {
    title: 'an agent on a full node, whose class never preempts',
    cause: [
      priorityClass('polite', 10, { preemptionPolicy: 'Never' }),
      priorityClass('agents', 100),
      ...FULL_NODE,
      daemonSet({ ...ONE_CPU, priorityClassName: '$-polite' }),
    ],
    fixes: ['give it the priority class $-agents'],
  },
];
