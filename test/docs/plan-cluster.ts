import { asking, nodeObject } from '../support/objects';
import { budgetObject, running } from '../support/plan';

const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';
const WORKERS = ['worker-1', 'worker-2', 'worker-3'];

const cpu = (cores) => asking({ cpu: cores });
const controlPlane = nodeObject('control-1', {
  labels: { [CONTROL_PLANE]: '' },
  taints: [{ key: CONTROL_PLANE, effect: 'NoSchedule' }],
  allocatable: { cpu: '4' },
});
const workers = WORKERS.map((name) => nodeObject(name, { allocatable: { cpu: '4' } }));
const patient = {
  tolerations: [
    { key: 'evacuate', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 60 },
  ],
};

function shop(web, queue) {
  return [
    ...running('Deployment', 'web', web, cpu('500m'), 'shop').map(underReplicaSet),
    budgetObject('web', { maxUnavailable: 1 }, 'shop'),
    ...running('StatefulSet', 'queue', queue, { ...cpu('1'), ...patient }, 'shop'),
    ...running('Deployment', 'search', ['worker-2'], cpu('2'), 'shop').map(underReplicaSet),
    ...running(
      'DaemonSet',
      'logs',
      WORKERS,
      { ...cpu('100m'), tolerations: [{ operator: 'Exists', effect: 'NoExecute' }] },
      'ops',
    ),
  ];
}

function underReplicaSet(object) {
  const [owner] = object.metadata.ownerReferences ?? [];
  if (!owner) return object;
  const labels = { ...object.metadata.labels, 'pod-template-hash': '5d8f' };
  return {
    ...object,
    metadata: {
      ...object.metadata,
      labels,
      ownerReferences: [{ ...owner, kind: 'ReplicaSet', name: `${owner.name}-5d8f` }],
    },
  };
}

const usual = [
  controlPlane,
  ...workers,
  ...shop(['worker-1', 'worker-1', 'worker-3'], ['worker-1']),
];

/** The cluster of the guide to maintenance. */
export const CLUSTERS = { usual };
