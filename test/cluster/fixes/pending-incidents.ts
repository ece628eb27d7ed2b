/** Pods that exist, and that the scheduler refuses. */
import {
  cronJob,
  daemonSet,
  deployment,
  GPU,
  GUARDED,
  Incident,
  job,
  node,
  object,
  OF_TEAM,
  pod,
  quota,
  refused,
  replicaSet,
  replicationController,
  running,
  statefulSet,
  ZONE,
} from './parts';
import { asking, requiring } from '../../support/objects';
import { apart, near } from '../../support/plan';

const TOLERATE = 'tolerate team=search:NoSchedule';
const guarded = node('a', GUARDED);
const open = node('b', { labels: GUARDED.labels });
const rolling = (rollingUpdate) => ({ strategy: { rollingUpdate } });
/** The open node has room for two such pods. */
const HALF_A_NODE = { ...OF_TEAM, ...asking({ cpu: 4 }) };
const SMALL = { ...OF_TEAM, ...asking({ cpu: 1 }) };

const OF_EACH_REASON: Incident[] = [
  {
    title: 'a toleration with the wrong value',
    cause: [guarded, deployment({ tolerations: [{ key: 'team', value: 'serach' }] })],
    fixes: [TOLERATE],
  },
  {
    title: 'a NoExecute taint',
    cause: [node('a', { taints: [{ key: 'spot', effect: 'NoExecute' }] }), deployment()],
    fixes: ['tolerate spot:NoExecute'],
  },
  {
    title: 'only the control plane is left',
    cause: [
      node('a', {
        labels: { 'node-role.kubernetes.io/control-plane': '' },
        taints: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }],
      }),
      deployment(),
    ],
    fixes: ['beside the API server'],
  },
  {
    title: 'a cordon',
    cause: [node('a', { unschedulable: true }), deployment()],
    fixes: ['uncordon $-a'],
  },
  {
    title: 'a leftover startup taint',
    cause: [
      node('a', { taints: [{ key: 'node.cilium.io/agent-not-ready', effect: 'NoSchedule' }] }),
      deployment(),
    ],
    fixes: ['remove the leftover startup taint'],
  },
  {
    title: 'a misspelt node selector',
    cause: [open, deployment({ nodeSelector: { team: 'serach' } })],
    fixes: ['select team=search instead'],
  },
  {
    title: 'a misspelt key in node affinity',
    cause: [open, deployment(requiring([{ key: 'taem', operator: 'In', values: ['search'] }]))],
    fixes: ['select team=search instead'],
  },
  {
    title: 'a label that no node has',
    cause: [node(), deployment({ nodeSelector: { disk: 'nvme' } })],
    fixes: ['label $-a with disk=nvme', 'stop requiring disk=nvme'],
  },
  {
    title: 'a zone that has gone',
    cause: [node(), deployment({ nodeSelector: { [ZONE]: 'gone' } })],
    fixes: [`stop requiring ${ZONE}`],
  },
  {
    title: 'an empty affinity term',
    cause: [node(), deployment(requiring([]))],
    fixes: ['remove the empty affinity term'],
  },
  {
    title: 'too much memory in one of two containers',
    cause: [
      node(),
      deployment({
        containers: [
          { name: 'proxy', image: 'p', resources: { requests: { memory: '1Gi' } } },
          { name: 'main', image: 'a', resources: { limits: { memory: '32Gi' } } },
        ],
      }),
    ],
    fixes: ['ask for 31Gi memory instead of 32Gi in the container main'],
  },
  {
    title: 'too much cpu in an init container',
    cause: [
      node(),
      deployment({
        initContainers: [{ name: 'migrate', image: 'm', resources: { requests: { cpu: 9 } } }],
      }),
    ],
    fixes: ['ask for 8 cpu instead of 9 in the container migrate'],
  },
  {
    title: 'too much cpu for the whole pod',
    cause: [node(), deployment({ resources: { requests: { cpu: 10 } } })],
    fixes: ['ask for 8 cpu instead of 10'],
  },
  {
    title: 'too much cpu from the default of a LimitRange',
    cause: [
      node(),
      object('v1', 'LimitRange', 'defaults', {
        spec: { limits: [{ type: 'Container', default: { cpu: 12 } }] },
      }),
      deployment(),
    ],
    fixes: ['ask for 8 cpu instead of 12'],
  },
  {
    title: 'a taint, and a GPU too many',
    cause: [
      node('a', { ...GUARDED, allocatable: { [GPU]: '4' } }),
      statefulSet(asking({ [GPU]: 5 })),
    ],
    fixes: [`${TOLERATE} and ask for 4 ${GPU}`],
  },
  {
    title: 'a cordon, and a taint',
    cause: [node('a', { ...GUARDED, unschedulable: true }), deployment(OF_TEAM)],
    fixes: [`uncordon $-a and ${TOLERATE}`],
  },
  {
    title: 'a spread over a label that no node has',
    cause: [
      node(),
      deployment({
        topologySpreadConstraints: [
          { topologyKey: 'rack', maxSkew: 1, minDomains: 2, whenUnsatisfiable: 'DoNotSchedule' },
        ],
      }),
    ],
    fixes: ['make the spread over rack a preference'],
  },
  {
    title: 'affinity to a pod that is not there',
    cause: [node(), deployment(near('cache', 'kubernetes.io/hostname'))],
    fixes: ['remove the required pod affinity'],
  },
  {
    title: 'anti-affinity to a pod on the only node',
    cause: [node(), pod({}, 'cache'), running(1, 'cache'), deployment(apart('cache'))],
    fixes: ['remove the required pod anti-affinity'],
  },
];

const OF_EACH_KIND: Incident[] = [
  { title: 'a Deployment', cause: [guarded, deployment(OF_TEAM)], fixes: [TOLERATE] },
  { title: 'a StatefulSet', cause: [guarded, statefulSet(OF_TEAM)], fixes: [TOLERATE] },
  {
    title: 'a ReplicaSet of three',
    cause: [guarded, replicaSet(OF_TEAM, { replicas: 3 })],
    pending: 3,
    fixes: [TOLERATE],
  },
  {
    title: 'a ReplicationController',
    cause: [guarded, replicationController(OF_TEAM)],
    fixes: [TOLERATE],
  },
  { title: 'a Job', cause: [guarded, job(OF_TEAM)], fixes: ['frees only the pods that exist'] },
  {
    title: 'a CronJob',
    cause: [guarded, cronJob(OF_TEAM), 'create job run --from=cronjob/app'],
    fixes: [TOLERATE],
  },
  {
    title: 'a bare pod with tolerations of its own',
    cause: [guarded, pod({ tolerations: [{ key: 'own', operator: 'Exists' }] })],
    fixes: [TOLERATE],
  },
  {
    title: 'a DaemonSet on unequal nodes',
    cause: [
      node('a', { allocatable: { memory: '16Gi' } }),
      node('b', { labels: { agentpool: 'a' }, allocatable: { memory: '12Gi' } }),
      node('c'),
      daemonSet(asking({ memory: '20Gi' })),
      running(1),
    ],
    pending: 2,
    fixes: ['ask for 12Gi memory instead of 20Gi.*restarts 1 running pod'],
  },
  {
    title: "an operator's StatefulSet",
    cause: [guarded, ownedBy('Prometheus', statefulSet(OF_TEAM))],
    fixes: ['make this change in the Prometheus main'],
  },
];

const OF_ROLLOUTS: Incident[] = [
  {
    title: 'a partition',
    cause: [
      guarded,
      statefulSet(OF_TEAM, { replicas: 2, updateStrategy: { rollingUpdate: { partition: 1 } } }),
    ],
    fixes: ['lowers it to 0'],
    runs: 2,
  },
  {
    title: 'a partition, with ordinals from five and two pods that run',
    cause: [
      guarded,
      open,
      statefulSet(HALF_A_NODE, {
        replicas: 3,
        ordinals: { start: 5 },
        updateStrategy: { rollingUpdate: { partition: 3 } },
      }),
      running(2),
    ],
    fixes: ['lowers it to 2'],
  },
  {
    title: 'a partition, behind which the template has been mended',
    cause: [
      guarded,
      statefulSet(OF_TEAM, { updateStrategy: { rollingUpdate: { partition: 1 } } }),
      refused(1),
      `patch sts/app -p '{"spec":{"template":{"spec":{"tolerations":[{"key":"team","operator":"Exists"}]}}}}'`,
    ],
    fixes: ['make the pod again from the template.*lowers it to 0'],
  },
  {
    title: 'a StatefulSet whose RollingUpdate has no partition',
    cause: [guarded, statefulSet(OF_TEAM, { updateStrategy: { type: 'RollingUpdate' } })],
    fixes: ['with no partition'],
  },
  {
    title: 'the last pod of a StatefulSet',
    cause: [guarded, open, statefulSet(HALF_A_NODE, { replicas: 3 }), running(2)],
    fixes: ['restarts 2 running pods'],
  },
  {
    title: 'a StatefulSet with OnDelete',
    cause: [
      guarded,
      open,
      statefulSet(HALF_A_NODE, { replicas: 3, updateStrategy: { type: 'OnDelete' } }),
      running(2),
    ],
    fixes: [TOLERATE],
  },
  {
    title: 'a DaemonSet with OnDelete',
    cause: [node(), daemonSet(asking({ cpu: 9 }), { updateStrategy: { type: 'OnDelete' } })],
    fixes: ['ask for 8 cpu'],
  },
  {
    title: 'a paused Deployment',
    cause: [guarded, deployment(OF_TEAM), refused(1), 'rollout pause deploy/app'],
    fixes: [TOLERATE],
  },
  {
    title: 'the last pod of a Deployment',
    cause: [guarded, open, deployment(HALF_A_NODE, { replicas: 3 }), running(2)],
    fixes: ['restarts 2 running pods'],
  },
  {
    title: 'a Deployment that is recreated',
    cause: [
      guarded,
      open,
      deployment(HALF_A_NODE, { replicas: 3, strategy: { type: 'Recreate' } }),
      running(2),
    ],
    fixes: ['restarts 2 running pods.*stops them all first'],
  },
  {
    title: 'room for one more pod, and none for the surge',
    cause: [
      node('a', { ...GUARDED, allocatable: { cpu: '4' } }),
      open,
      deployment(HALF_A_NODE, { replicas: 3 }),
      running(2),
    ],
    fixes: ['leaves 2 running pods on the old template'],
  },
  {
    title: 'room for two pods of five',
    cause: [guarded, deployment(HALF_A_NODE, { replicas: 5 })],
    pending: 5,
    fixes: ['frees only 2 of the 5 pods'],
  },
  {
    title: 'a cordoned node with room for two pods of three',
    cause: [node('a', { unschedulable: true }), deployment(asking({ cpu: 4 }), { replicas: 3 })],
    pending: 3,
    fixes: ['frees only 2 of the 3 pods'],
  },
  {
    title: 'a rollout that waits for its own GPUs',
    cause: [
      node('a', { allocatable: { [GPU]: '2' } }),
      deployment(asking({ [GPU]: 2 })),
      running(1),
      'set image deploy/app main=example.com/app:2',
    ],
    fixes: ['let an old pod go first'],
    runs: 1,
    replaces: 1,
  },
  {
    title: 'a rollout whose new template is misspelt',
    cause: [
      open,
      deployment(OF_TEAM, { replicas: 2, ...rolling({ maxSurge: 1, maxUnavailable: 0 }) }),
      running(2),
      `patch deploy/app -p '{"spec":{"template":{"spec":{"nodeSelector":{"team":"serach"}}}}}'`,
    ],
    fixes: ['select team=search instead'],
    runs: 2,
    // The template is the old one again, and so are its pods.
    replaces: 0,
  },
];

const OF_QUOTAS: Incident[] = [
  {
    title: 'a quota with no room for the surge',
    cause: [guarded, quota({ 'requests.cpu': '1' }), deployment(SMALL)],
    fixes: ['also sets maxSurge 0'],
  },
  {
    title: 'a full quota, and a rollout that may end a pod first',
    cause: [guarded, quota({ pods: '4' }), deployment(SMALL, { replicas: 4 })],
    pending: 4,
    fixes: [`${TOLERATE}(?!.*maxSurge).*may wait some minutes`],
    // Any change to a ReplicaSet ends its controller's back-off, as those minutes would.
    meanwhile: (scene) => scene.kubectl(`annotate replicasets --all --overwrite at=${Date.now()}`),
  },
  {
    title: 'a paused Deployment whose template has been mended, under a full quota',
    cause: [
      open,
      quota({ pods: '1' }),
      deployment({ nodeSelector: { team: 'serach' } }),
      refused(1),
      'rollout pause deploy/app',
      `patch deploy/app -p '{"spec":{"template":{"spec":{"nodeSelector":{"team":"search"}}}}}'`,
    ],
    fixes: ['resume the rollout.*maxSurge 0'],
  },
  {
    title: 'a quota that admits two replicas of three',
    cause: [guarded, quota({ pods: '2' }), deployment(SMALL, { replicas: 3 })],
    pending: 2,
    fixes: ['maxUnavailable 2'],
  },
  {
    title: 'a quota that was lowered after the pod was made',
    cause: [guarded, statefulSet(SMALL), refused(1), quota({ 'requests.cpu': '500m' })],
    fixes: ['also raises requests.cpu to 1'],
  },
];

export const PENDING_INCIDENTS = [...OF_EACH_REASON, ...OF_EACH_KIND, ...OF_ROLLOUTS, ...OF_QUOTAS];

/** The garbage collector leaves it alone, as it cannot look up an owner of an unknown kind. */
function ownedBy(kind, workload) {
  const owner = { apiVersion: 'example.com/v1', kind, name: 'main', uid: '1', controller: true };
  return { ...workload, metadata: { ...workload.metadata, ownerReferences: [owner] } };
}
