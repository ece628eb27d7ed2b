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
import { asking } from '../../support/objects';

const ONE_CPU = asking({ cpu: 1 });

function creationFails(scene) {
  return scene.until('a FailedCreate event', async () =>
    (await scene.list('events')).some(({ reason }) => reason === 'FailedCreate'),
  );
}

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
    title: 'an agent on a full node',
    cause: [...FULL_NODE, daemonSet(ONE_CPU)],
    fixes: ['give it the priority class system-node-critical.*evicts'],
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
