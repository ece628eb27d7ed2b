import { times } from '../../support/dice';
import { asking, nodeObject, workloadObject } from '../../support/objects';
import { apart, budgetObject, evenly } from '../../support/plan';
import { boundClaim, claimSpec, csiNodeObject, DRIVER, mounting } from '../../support/storage';

const HOSTNAME = 'kubernetes.io/hostname';

/**
 * A few nodes, a namespace whose workloads only they can hold, and a drain. Each has quotas,
 * priorities, attach limits, spreads and budgets by chance. Many share one control plane.
 */
export function drainWorld(dice, name) {
  const nodes = dice.list(3, 4, (index) =>
    nodeObject(`${name}-n${index}`, {
      labels: { cluster: name, zone: `z${index % 2}` },
      allocatable: { cpu: String(dice.between(4, 8)) },
    }),
  );
  const names = nodes.map(({ metadata }) => metadata.name);
  const classes = [10, 1000].map((value) => ({
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    metadata: { name: `${name}-p${value}` },
    value,
    preemptionPolicy: dice.maybe(0.25, () => 'Never'),
  }));
  const apps = dice.list(2, 3, (index) => randomApp(dice, name, `app${index}`, classes));
  const workloads = apps.map(({ workload }) => workload);
  const budgets = dice.subset(workloads, 0.35).map(({ metadata, spec }) => {
    const strict = [{ minAvailable: spec.replicas }, { minAvailable: '50%' }];
    const rule = dice.chance(0.7) ? { maxUnavailable: 1 } : dice.pick(strict);
    return budgetObject(metadata.name, rule, name);
  });
  const drained = dice.chance(0.2) ? names.slice(0, 2) : [dice.pick(names)];
  return {
    name,
    drained,
    workloads,
    /** What has to exist before the pods. */
    setting: [
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
      ...nodes,
      ...names.map((node) => csiNodeObject(node, { [DRIVER]: dice.pick([1, 2, 3, 4]) })),
      ...classes,
      ...apps.flatMap(({ storage }) => storage),
      ...budgets,
    ],
    /** These come once the pods run, which they leave alone. */
    quota: dice.maybe(0.5, () => randomQuota(dice, name, workloads, classes)),
    deletedClass: dice.maybe(0.1, () => dice.pick(classes).metadata.name),
  };
}

function randomApp(dice, namespace, name, classes) {
  const replicas = dice.between(1, 4);
  const spec = {
    nodeSelector: { cluster: namespace },
    priorityClassName: dice.maybe(0.5, () => dice.pick(classes).metadata.name),
    ...asking({ cpu: dice.pick(['500m', '1', '1', '2']) }),
    ...dice.pick([{}, {}, randomSpread(dice, name), replicas < 4 ? apart(name) : {}]),
  };
  if (dice.chance(0.35)) {
    const workload = workloadObject('StatefulSet', name, spec, {
      namespace,
      replicas,
      podManagementPolicy: dice.pick(['Parallel', 'OrderedReady']),
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec() }],
    });
    const storage = times(replicas, (index) => boundClaim(`data-${name}-${index}`, { namespace }));
    return { workload, storage: storage.flat() };
  }
  const isMounting = dice.chance(0.3);
  const volumes = isMounting ? mounting(name) : {};
  return {
    workload: workloadObject('Deployment', name, { ...spec, ...volumes }, { namespace, replicas }),
    storage: isMounting ? boundClaim(name, { namespace }) : [],
  };
}

function randomSpread(dice, app) {
  const [constraint] = evenly(app, dice.pick(['zone', HOSTNAME])).topologySpreadConstraints;
  const nodeTaintsPolicy = dice.maybe(0.4, () => 'Honor');
  return { topologySpreadConstraints: [{ ...constraint, nodeTaintsPolicy }] };
}

/** One that is about as large as what the workloads use, or that names an amount which they lack. */
function randomQuota(dice, namespace, workloads, classes) {
  const pods = workloads.reduce((sum, { spec }) => sum + spec.replicas, 0);
  const values = [dice.pick(classes).metadata.name];
  const ofClass = { matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In', values }] };
  const spec = dice.pick([
    { hard: { pods: String(pods + dice.between(-1, 1)) } },
    { hard: { pods: String(pods) } },
    { hard: { 'requests.cpu': String(pods + dice.between(0, 4)) } },
    { hard: { pods: String(dice.between(1, 4)) }, scopeSelector: ofClass },
    { hard: { 'requests.memory': '100Gi' }, scopeSelector: ofClass },
  ]);
  return { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'team', namespace }, spec };
}
