import { asking, nodeObject, podObject, workloadObject } from '../../support/objects';
import { budgetObject } from '../../support/plan';

const timed = (key, tolerationSeconds) => ({
  key,
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds,
});

/**
 * Two nodes, of which pods strongly prefer the first. `make` gets the name, and what to spread into
 * a pod spec.
 */
function cluster(name, change, expected, make, taints = undefined) {
  const nodes = [
    nodeObject(`${name}-a`, { labels: { cluster: name }, taints }),
    nodeObject(`${name}-b`, {
      labels: { cluster: name },
      taints: [{ key: 'spare', effect: 'PreferNoSchedule' }],
      allocatable: { cpu: '4' },
    }),
  ];
  const objects = make({ nodeSelector: { cluster: name } }, name).map((object) => ({
    ...object,
    metadata: { ...object.metadata, namespace: name },
  }));
  return { name, nodes, objects, args: change.replace('NODE', `${name}-a`).split(' '), expected };
}

const app = (spec, replicas) => workloadObject('Deployment', 'app', spec, { replicas });

/**
 * What random clusters seldom or never hold. `expected` is the fate and outcome of each pod on the
 * first node.
 */
export const CHOSEN_CLUSTERS = [
  cluster('paced', 'drain NODE', ['evicted fits', 'evicted fits'], (here) => [
    app(here, 2),
    budgetObject('app', { maxUnavailable: 1 }),
  ]),
  cluster('blocked', 'drain NODE', ['blocked'], (here) => [
    app(here, 1),
    budgetObject('app', { minAvailable: 1 }),
  ]),
  cluster('together', 'drain NODE', ['evicted fits', 'evicted fits', 'evicted pending'], (here) => [
    app({ ...here, ...asking({ cpu: '2' }) }, 3),
  ]),
  cluster('job', 'drain NODE', ['evicted fits'], (here) => [
    {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'app' },
      spec: {
        template: {
          metadata: { labels: { app: 'app' } },
          spec: podObject('', { ...here, restartPolicy: 'Never' }).spec,
        },
      },
    },
  ]),
  cluster(
    'timer',
    'taint nodes NODE new:NoExecute',
    ['evicted may-return'],
    (here) => [app({ ...here, tolerations: [timed('old', 3600), timed('new', 1)] }, 1)],
    [{ key: 'old', effect: 'NoExecute' }],
  ),
  cluster('disk', 'drain NODE', ['evicted pending'], (here, name) => {
    const size = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const onFirst = {
      nodeSelectorTerms: [
        {
          matchExpressions: [
            { key: 'kubernetes.io/hostname', operator: 'In', values: [`${name}-a`] },
          ],
        },
      ],
    };
    return [
      {
        apiVersion: 'v1',
        kind: 'PersistentVolume',
        metadata: { name },
        spec: {
          accessModes: size.accessModes,
          capacity: size.resources.requests,
          local: { path: '/data' },
          nodeAffinity: { required: onFirst },
        },
      },
      {
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { name: 'data-app-0', annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } },
        spec: { ...size, volumeName: name },
      },
      workloadObject('StatefulSet', 'app', here, {
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: size }],
      }),
    ];
  }),
];
