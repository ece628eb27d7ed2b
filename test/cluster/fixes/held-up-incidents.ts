/** Pods that a tainted domain, a Terminating pod or a dead node holds up. */
import { deployment, GUARDED, Incident, node, pod, running, statefulSet, ZONE } from './parts';
import { asking } from '../../support/objects';
import { evenly } from '../../support/plan';

const WHOLE_NODE = asking({ cpu: 8 });
/** No kubelet ends a pod, so one with a grace period stays Terminating. */
const LINGERS = { terminationGracePeriodSeconds: 1 };
const UNREACHABLE = '{"status":{"conditions":[{"type":"Ready","status":"Unknown"}]}}';

export const HELD_UP_INCIDENTS: Incident[] = [
  {
    title: 'a spread that counts a tainted zone',
    cause: [
      node('a', { labels: { [ZONE]: 'a' } }),
      node('b', { taints: GUARDED.taints, labels: { [ZONE]: 'b' } }),
      statefulSet(evenly('app', ZONE), { replicas: 2 }),
    ],
    fixes: ['set nodeTaintsPolicy: Honor', 'a preference'],
  },
  {
    title: 'cpu without its m',
    cause: [node(), deployment(asking({ cpu: 500 }))],
    fixes: ['write 500m cpu'],
  },
  {
    title: 'a Terminating pod that holds the room',
    cause: [
      node(),
      pod({ ...WHOLE_NODE, ...LINGERS }, 'old'),
      running(1, 'old'),
      'delete pod old --wait=false',
      deployment(WHOLE_NODE),
    ],
    fixes: ['delete old by force'],
  },
  {
    title: "a StatefulSet's pod on a dead node",
    cause: [
      node('a'),
      statefulSet(LINGERS),
      running(1),
      node('b'),
      `patch node $-a --subresource=status -p '${UNREACHABLE}'`,
      'taint node $-a node.kubernetes.io/unreachable:NoSchedule',
      'delete pod app-0 --wait=false',
    ],
    pending: 0,
    runs: 1,
    fixes: ['declare $-a out of service', 'delete app-0 by force'],
  },
];
