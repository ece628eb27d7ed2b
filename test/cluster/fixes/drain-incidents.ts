/** Drains of the node `$-a` that a budget or a quota holds up. */
import { deployment, Incident, node, object, pod, quota, running, statefulSet } from './parts';
import { CRASHES, STOPS } from './scene';
import { asking } from '../../support/objects';

const SCALE = 'add 1 replica';

/** Its pods are all on the node that is drained, as the other joins later. */
function onFirstNode(workload, pods, second = node('b')) {
  return [node('a'), workload, running(pods), second];
}

/** Steps that make a budget, and wait until its controller has counted so many healthy pods. */
function budget(spec, healthy) {
  const selector = { matchLabels: { app: 'app' } };
  const isCounted = async (scene) => {
    const [{ status }] = await scene.list('poddisruptionbudgets', '/apis/policy/v1');
    return status.observedGeneration === 1 && status.currentHealthy === healthy;
  };
  return [
    object('policy/v1', 'PodDisruptionBudget', 'app', { spec: { selector, ...spec } }),
    (scene) => scene.until('the budget', () => isCounted(scene)),
  ];
}

function labelled(labels, workload) {
  const { template } = workload.spec;
  const metadata = { labels: { ...template.metadata.labels, ...labels } };
  return { ...workload, spec: { ...workload.spec, template: { ...template, metadata } } };
}

/** `runs` counts the pods on other nodes once the drain has ended. */
export const DRAIN_INCIDENTS: Incident[] = [
  {
    title: 'a budget that needs the only replica',
    cause: [...onFirstNode(deployment(), 1), ...budget({ minAvailable: 1 }, 1)],
    fixes: [SCALE, 'set minAvailable to 0'],
    runs: 1,
  },
  {
    title: 'a percentage that rounds up to every pod of a StatefulSet',
    cause: [
      // If a pod went at once, the budget could take its namesake for it, and wait two minutes.
      ...onFirstNode(
        labelled(STOPS, statefulSet({ terminationGracePeriodSeconds: 3 }, { replicas: 2 })),
        2,
      ),
      ...budget({ minAvailable: '60%' }, 2),
    ],
    fixes: [SCALE, 'set minAvailable to 1'],
    runs: 2,
  },
  {
    title: 'a budget that allows no pod to be unavailable',
    cause: [
      ...onFirstNode(deployment({}, { replicas: 2 }), 2),
      ...budget({ maxUnavailable: 0 }, 2),
    ],
    fixes: ['set maxUnavailable to 1'],
    runs: 2,
  },
  {
    title: 'a budget that needs the only replica, and a quota with no room for another',
    cause: [
      quota({ pods: '1' }),
      ...onFirstNode(deployment(), 1),
      ...budget({ minAvailable: 1 }, 1),
    ],
    fixes: ['set minAvailable to 0'],
    runs: 1,
  },
  {
    title: 'a budget that a replica which was never made has used up',
    cause: [
      quota({ pods: '2' }),
      ...onFirstNode(deployment({}, { replicas: 3 }), 2),
      ...budget({ maxUnavailable: 1 }, 2),
    ],
    fixes: ['set maxUnavailable to \\d'],
    runs: 2,
  },
  {
    title: 'a quota that was set below what runs',
    cause: [...onFirstNode(deployment({}, { replicas: 3 }), 3), quota({ pods: '1' })],
    fixes: ['first raise pods to 3'],
    runs: 3,
  },
  {
    title: 'a budget that waits for replacements with no room',
    cause: [
      ...onFirstNode(
        deployment(asking({ cpu: 2 }), { replicas: 4 }),
        4,
        node('b', { allocatable: { cpu: '2' } }),
      ),
      ...budget({ maxUnavailable: 1 }, 4),
    ],
    fixes: ['set maxUnavailable to 4.*3 new pods may stay Pending'],
    runs: 1,
  },
  {
    title: 'a budget over pods that crash',
    cause: [...onFirstNode(labelled(CRASHES, deployment()), 1), ...budget({ minAvailable: 1 }, 0)],
    fixes: ['AlwaysAllow'],
    runs: 1,
  },
  {
    title: 'maxUnavailable over a pod with no controller',
    cause: [...onFirstNode(pod(), 1), ...budget({ maxUnavailable: 1 }, 1)],
    fixes: ['set minAvailable to 0'],
    runs: 0,
  },
];
