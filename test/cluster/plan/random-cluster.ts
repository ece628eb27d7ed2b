import { asking, nodeObject, podObject, requiring, workloadObject } from '../../support/objects';
import { apart, budgetObject, evenly } from '../../support/plan';

export const TIMER_SECONDS = 4;

const MAINTENANCE = { key: 'maintenance', operator: 'Exists' };
const TOLERATIONS = [
  [],
  [],
  [],
  [],
  [MAINTENANCE],
  [{ operator: 'Exists' }],
  [{ key: 'maintenance', value: 'other' }],
  [{ ...MAINTENANCE, effect: 'NoExecute', tolerationSeconds: TIMER_SECONDS }],
  [{ ...MAINTENANCE, effect: 'NoExecute', tolerationSeconds: TIMER_SECONDS }, MAINTENANCE],
  [MAINTENANCE, { ...MAINTENANCE, effect: 'NoExecute', tolerationSeconds: 0 }],
  [{ key: 'dedicated', operator: 'Exists' }],
];

/**
 * A few nodes, the workloads that only they can hold, and a change to them. Many of these share one
 * control plane.
 */
export function randomCluster(dice, name) {
  const nodes = dice.list(4, 5, (index) =>
    nodeObject(`${name}-n${index}`, {
      labels: {
        cluster: name,
        zone: `z${index % 2}`,
        ...dice.record({ disk: ['ssd', 'ssd', 'hdd'] }, 0.85),
      },
      taints:
        index === 2
          ? dice.maybe(0.5, () => [
              { key: 'dedicated', value: dice.pick(['a', 'b']), effect: 'NoSchedule' },
            ])
          : undefined,
      unschedulable: dice.maybe(0.08, () => true),
      allocatable: { cpu: String(dice.between(3, 8)) },
    }),
  );
  const spec = (more = {}) => ({
    nodeSelector: { cluster: name },
    tolerations: dice.pick(TOLERATIONS),
    ...more,
  });
  const sized = (app) =>
    spec({
      ...asking({ cpu: dice.pick(['500m', '1', '1', '2', '3']) }),
      ...dice.pick([
        {},
        {},
        {},
        apart(app),
        evenly(app, 'zone'),
        requiring([{ key: 'disk', operator: 'In', values: ['ssd'] }]),
      ]),
      volumes: dice.maybe(0.15, () => [{ name: 'scratch', emptyDir: {} }]),
    });

  const apps = dice.list(2, 3, (index) =>
    dice.chance(0.75)
      ? workloadObject('Deployment', `app${index}`, sized(`app${index}`), {
          namespace: name,
          replicas: dice.between(1, 4),
        })
      : workloadObject('StatefulSet', `app${index}`, sized(`app${index}`), {
          namespace: name,
          replicas: dice.between(1, 3),
          podManagementPolicy: 'Parallel',
        }),
  );
  const agents = dice.list(1, 2, (index) =>
    workloadObject(
      'DaemonSet',
      `agent${index}`,
      spec({
        ...asking({ cpu: '100m' }),
        ...dice.pick([
          {},
          { nodeSelector: { cluster: name, disk: 'ssd' } },
          requiring([{ key: 'disk', operator: 'NotIn', values: ['hdd'] }]),
        ]),
      }),
      { namespace: name },
    ),
  );
  const pods = dice
    .subset(['bare', 'finished'], 0.4)
    .map((pod) => podObject(pod, spec({ nodeName: nodes[0].metadata.name }), { namespace: name }));
  const budgets = dice
    .subset(apps, 0.35)
    .map(({ metadata }) =>
      budgetObject(
        metadata.name,
        dice.pick([{ maxUnavailable: 1 }, { minAvailable: 1 }, { minAvailable: '50%' }]),
        name,
      ),
    );
  return {
    name,
    nodes,
    objects: [...agents, ...apps, ...pods, ...budgets],
    args: randomChange(dice, name, nodes),
  };
}

function randomChange(dice, name, nodes) {
  const names = nodes.map(({ metadata }) => metadata.name);
  const some = dice.pick([
    [names[0]],
    [names[0]],
    [names[1], names[0]],
    ['-l', `cluster=${name},zone=z0`],
  ]);
  const drain = ['drain', ...some, '--ignore-daemonsets', '--force', '--delete-emptydir-data'];
  const evict = ['taint', 'nodes', ...some, 'maintenance=now:NoExecute'];
  const open = nodes[2].spec.taints
    ? ['taint', 'nodes', names[2], 'dedicated-']
    : ['uncordon', ...names];
  const relabel = [
    'label',
    'nodes',
    '-l',
    `cluster=${name}`,
    dice.pick(['disk-', 'disk=hdd', 'disk=ssd']),
    '--overwrite',
  ];
  return dice.pick([
    evict,
    evict,
    evict,
    [...evict, 'dedicated=c:NoSchedule', '--overwrite'],
    drain,
    drain,
    drain,
    [...drain, '--disable-eviction'],
    [...drain, '--pod-selector=app!=app0'],
    relabel,
    relabel,
    open,
    ['cordon', ...some],
  ]);
}
