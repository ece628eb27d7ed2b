/** Pods that something besides their own spec holds up. */
import {
  deployment,
  GUARDED,
  Incident,
  job,
  node,
  OF_TEAM,
  pod,
  running,
  statefulSet,
  ZONE,
} from './parts';
import { asking } from '../../support/objects';
import { apart, evenly } from '../../support/plan';
import { boundClaim, csiNodeObject, DRIVER, mounting } from '../../support/storage';

const OUT_OF_SERVICE = 'declare $-a out of service';
const BY_FORCE = 'by force';
/** Such a pod stays Terminating, as no kubelet reports that it has stopped. */
const SLOW_TO_STOP = { terminationGracePeriodSeconds: 30 };

const inZone = (name, more = {}) => node(name, { labels: { [ZONE]: name }, ...more });

/** What the node lifecycle controller makes of a kubelet that has stopped answering. */
const FIRST_NODE_DIES = [
  `patch node $-a --subresource=status -p '{"status":{"conditions":[{"type":"Ready","status":"Unknown"}]}}'`,
  'taint node $-a node.kubernetes.io/unreachable:NoSchedule',
];

/** The node lifecycle controller takes the cordon's taint off a node that has been uncordoned. */
async function dropsCordonTaint(scene) {
  const { spec } = await scene.get(scene.named('/api/v1/nodes/$-b'));
  if (spec.unschedulable || !spec.taints) return;
  await scene.kubectl('taint node $-b node.kubernetes.io/unschedulable-');
}

const RECREATED = deployment(SLOW_TO_STOP, { strategy: { type: 'Recreate' } });

const ROLLOUT_BEGINS = [
  'set image deploy/app main=example.com/app:2',
  (scene) =>
    scene.until('the old pod to be given up', async () => {
      const [{ status }] = await scene.list('deployments', '/apis/apps/v1');
      return !status.replicas;
    }),
];

export const HELD_UP_INCIDENTS: Incident[] = [
  {
    title: "a StatefulSet's pod that is stuck Terminating on a dead node",
    cause: [
      node('a'),
      statefulSet(SLOW_TO_STOP),
      running(1),
      node('b'),
      ...FIRST_NODE_DIES,
      'delete pod/app-0 --wait=false',
    ],
    pending: 0,
    fixes: [OUT_OF_SERVICE, BY_FORCE],
    runs: 1,
  },
  {
    title: "a StatefulSet's pod that was last seen on a dead node",
    cause: [node('a'), statefulSet(SLOW_TO_STOP), running(1), node('b'), ...FIRST_NODE_DIES],
    pending: 0,
    fixes: [OUT_OF_SERVICE, BY_FORCE],
    runs: 1,
    replaces: 1,
  },
  {
    title: 'a Recreate rollout whose old pod is on a dead node',
    cause: [node('a'), RECREATED, running(1), node('b'), ...FIRST_NODE_DIES, ...ROLLOUT_BEGINS],
    pending: 0,
    fixes: [OUT_OF_SERVICE, BY_FORCE],
    runs: 1,
  },
  {
    title: 'a Job that waits for its pod on a dead node to end',
    cause: [
      node('a'),
      job(SLOW_TO_STOP, { podReplacementPolicy: 'Failed' }),
      running(1),
      node('b'),
      ...FIRST_NODE_DIES,
      'delete pods --all --wait=false',
      `wait job/app --for=jsonpath='{.status.terminating}'=1`,
    ],
    pending: 0,
    fixes: [OUT_OF_SERVICE],
    runs: 1,
  },
  {
    title: 'a Recreate rollout whose old pod does not stop',
    cause: [node(), RECREATED, running(1), ...ROLLOUT_BEGINS],
    pending: 0,
    fixes: [BY_FORCE],
    runs: 1,
  },
  {
    title: "a StatefulSet's pod that does not stop",
    cause: [node(), statefulSet(SLOW_TO_STOP), running(1), 'delete pod/app-0 --wait=false'],
    pending: 0,
    fixes: [BY_FORCE],
    runs: 1,
  },
  {
    title: 'anti-affinity to a pod that is Terminating on a dead node of the zone',
    cause: [
      inZone('a'),
      pod(SLOW_TO_STOP, 'cache'),
      running(1, 'cache'),
      node('b', { labels: { [ZONE]: 'a' } }),
      ...FIRST_NODE_DIES,
      'delete pod/cache --wait=false',
      deployment(apart('cache', ZONE)),
    ],
    fixes: [OUT_OF_SERVICE, BY_FORCE],
  },
  {
    title: 'a Terminating pod that holds the room',
    cause: [
      node(),
      pod({ ...SLOW_TO_STOP, ...asking({ cpu: 8 }) }, 'old'),
      running(1, 'old'),
      'delete pod/old --wait=false',
      deployment(asking({ cpu: 8 })),
    ],
    fixes: ['delete old by force'],
  },
  {
    title: 'a spread that counts a cordoned zone',
    cause: [
      inZone('a'),
      inZone('b', {
        unschedulable: true,
        taints: [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }],
      }),
      deployment(evenly('app', ZONE), { replicas: 3 }),
      running(1),
    ],
    pending: 2,
    fixes: ['nodeTaintsPolicy: Honor', 'uncordon $-b'],
    meanwhile: dropsCordonTaint,
  },
  {
    title: 'a spread that counts a tainted node',
    cause: [
      node('a'),
      node('b', GUARDED),
      statefulSet(evenly('app', 'kubernetes.io/hostname'), { replicas: 2 }),
      running(1),
    ],
    fixes: ['nodeTaintsPolicy: Honor', 'make the spread over .* a preference'],
  },
  {
    title: 'a node that attaches no more volumes, beside a tainted one',
    cause: [
      node('a', { labels: GUARDED.labels }),
      node('b', GUARDED),
      csiNodeObject('$-a', { [DRIVER]: 1 }),
      ...boundClaim('first', { namespace: '$' }),
      ...boundClaim('second', { namespace: '$' }),
      pod({ ...OF_TEAM, ...mounting('first') }, 'other'),
      running(1, 'other'),
      deployment({ ...OF_TEAM, ...mounting('second') }),
    ],
    fixes: ['tolerate team=search'],
  },
  {
    title: '500 cores, where 500m was meant',
    cause: [node(), deployment(asking({ cpu: 500 }))],
    fixes: ['write 500m cpu'],
  },
];
