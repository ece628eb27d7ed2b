/**
 * Small apps on small pools, as plain data that a test can reason about by itself, and as the
 * objects that say the same. Everything in one app selects its `id`, so many can share a cluster.
 */
import { times } from './dice';
import { asJson, inventoryOf } from './engine';
import { declared } from './input';
import { nodeObject, workloadObject } from './objects';
import { poolOf } from '../../src/model/pool';
import { DEFAULT_SETTINGS } from '../../src/model/settings';
import { ruleContext } from '../../src/rules/run-check';
import { offeredValues } from '../../src/scheduling/filters/node-affinity';
import { AppFit } from '../../src/simulation/app/app-fit';
import { workloadGroups } from '../../src/simulation/app/workload-groups';

export const ZONE = 'topology.kubernetes.io/zone';
export const HOSTNAME = 'kubernetes.io/hostname';
const GPU = 'nvidia.com/gpu';
const ZONES = ['a', 'b', 'c'];

/** @param most the most nodes of one pool, and the most replicas of one workload */
export function randomApp(dice, id, most = 2) {
  const pools = dice.list(1, 2, (index) => ({
    name: `${id}-p${index}`,
    zones: dice.pick([['a'], ['b'], ['a', 'b'], ['a', 'b'], ZONES]),
    tainted: index > 0 && dice.chance(0.5),
    size: {
      cpu: dice.between(4, 9),
      memory: dice.between(4, 9),
      gpus: dice.pick([0, 0, 2]),
      pods: dice.pick([4, 110, 110]),
    },
    maxNodes: dice.between(1, most + 1 - index),
  }));
  const agents = dice.list(0, 1, () => ({
    name: 'agent',
    requests: { cpu: dice.between(0, 2), memory: dice.between(0, 1) },
    tolerates: true,
    zone: dice.maybe(0.3, () => dice.pick(ZONES)),
    port: dice.maybe(0.1, () => 80),
  }));
  const names = times(dice.between(2, 4), (index) => `w${index}`);
  const workloads = names.map((name) => randomWorkload(dice, name, names, pools, most));
  return { id, pools, agents, workloads };
}

function randomWorkload(dice, name, names, pools, most) {
  const pool = dice.pick(pools);
  const key = () => dice.pick([HOSTNAME, ZONE]);
  const tier = dice.pick(['x', 'y']);
  const spread = () => ({
    key: key(),
    over: dice.pick([{ app: name }, { tier }]),
    minDomains: dice.maybe(0.4, () => dice.between(2, 3)),
  });
  return {
    name,
    tier,
    replicas: dice.between(1, most),
    requests: {
      cpu: dice.pick([0, 1, 1, 2, 3, 4]),
      memory: dice.pick([0, 1, 1, 2, 3]),
      gpus: pool.size.gpus > 0 ? dice.pick([0, 0, 1]) : 0,
    },
    pool: dice.maybe(0.25, () => pool.name),
    zone: dice.maybe(0.3, () => dice.pick(pool.zones)),
    tolerates: pool.tainted || dice.chance(0.3),
    port: dice.maybe(0.12, () => 80),
    apart: dice.maybe(0.25, () => ({
      key: key(),
      from: dice.pick([{ app: dice.pick(names) }, { tier }]),
    })),
    spread: dice.maybe(0.25, spread),
    near: dice.maybe(0.08, () => ({ key: key(), to: { app: dice.pick(names) } })),
  };
}

export function labelsOf({ name, tier }) {
  return { app: name, tier };
}

export function specOf(
  { id },
  { requests, pool, zone, tolerates, port, apart, spread, near }: any,
) {
  const required = (key, matchLabels) => ({
    requiredDuringSchedulingIgnoredDuringExecution: [
      { topologyKey: key, labelSelector: { matchLabels } },
    ],
  });
  const limits = {
    cpu: String(requests.cpu),
    memory: `${requests.memory}Gi`,
    [GPU]: requests.gpus || undefined,
  };
  const ports = port && [{ containerPort: port, hostPort: port }];
  return {
    containers: [{ name: 'main', image: 'example.com/app:1', resources: { limits }, ports }],
    nodeSelector: { case: id, pool, [ZONE]: zone },
    tolerations: tolerates ? [{ key: 'dedicated', operator: 'Exists' }] : undefined,
    affinity: {
      podAntiAffinity: apart && required(apart.key, apart.from),
      podAffinity: near && required(near.key, near.to),
    },
    topologySpreadConstraints: spread && [
      {
        maxSkew: 1,
        minDomains: spread.minDomains,
        topologyKey: spread.key,
        whenUnsatisfiable: 'DoNotSchedule',
        labelSelector: { matchLabels: spread.over },
      },
    ],
  };
}

export function controllerOf(app, kind, workload) {
  const object = workloadObject(kind, workload.name, specOf(app, workload), {
    namespace: app.id,
    replicas: workload.replicas,
  });
  object.spec.template.metadata.labels = labelsOf(workload);
  return asJson(object);
}

export function manifestsOf(app) {
  return [
    ...app.agents.map((agent) => controllerOf(app, 'DaemonSet', agent)),
    ...app.workloads.map((workload) => controllerOf(app, 'ReplicaSet', workload)),
  ];
}

function taintsOf({ tainted }) {
  return tainted ? [{ key: 'dedicated', effect: 'NoSchedule' }] : [];
}

function allocatableOf({ size }) {
  return asJson({
    cpu: `${size.cpu}`,
    memory: `${size.memory}Gi`,
    pods: `${size.pods}`,
    [GPU]: size.gpus ? `${size.gpus}` : undefined,
  });
}

/** As `pools.json` lists them. */
export function declaredPoolsOf(app) {
  return app.pools.map((pool) =>
    declared(pool.name, {
      selector: { pool: pool.name },
      labels: { pool: pool.name, case: app.id },
      taints: taintsOf(pool),
      requirements: [{ key: ZONE, operator: 'In', values: pool.zones }],
      allocatable: allocatableOf(pool),
      maxNodes: pool.maxNodes,
    }),
  );
}

export function nodeOf(app, { name, pool, zone }) {
  return nodeObject(name, {
    labels: { case: app.id, pool: pool.name, [ZONE]: zone },
    taints: taintsOf(pool),
    allocatable: allocatableOf(pool),
  });
}

export function contextOf(app) {
  const inventory = inventoryOf(manifestsOf(app));
  const pools = declaredPoolsOf(app).map((pool) => poolOf(pool));
  return ruleContext({
    inventory,
    workloads: inventory.workloads,
    pools,
    settings: DEFAULT_SETTINGS,
  });
}

/** What the check concludes of the whole app. With a yes come the witness's nodes and bindings. */
export function judge(app) {
  const context = contextOf(app);
  // The check itself does not pack the pods that have room to spare.
  const { snapshot } = context.app().packing.scenario;
  const groups = workloadGroups(context.workloads, snapshot, () => false);
  const { shortages, unproved, packing } = new AppFit(snapshot, groups);
  const hasNoPool = context.workloads.some(
    ({ daemon, possible }) => !daemon && possible.length === 0,
  );
  if (hasNoPool) return { verdict: 'no', cause: 'no pool', shortages };
  if (shortages.length > 0) return { verdict: 'no', cause: shortages[0].limit.kind, shortages };
  if (unproved.length > 0) return { verdict: 'unproved' };
  return { verdict: 'yes', ...witnessOf(app, packing) };
}

function witnessOf(app, { newNodes, bindings }) {
  const nodes = new Map<string, any>();
  for (const [name, { template, shapes }] of newNodes) {
    nodes.set(name, {
      name: name.replace('#', '-'),
      pool: app.pools.find((pool) => pool.name === template.headroom.pool.name),
      zone: shapes[0].labels.get(ZONE) ?? offeredValues(ZONE, shapes[0].open)[0],
    });
  }
  const pods = bindings.flatMap(({ group, node, count }) => {
    const workload = app.workloads.find(({ name }) => name === group.fitted.workload.name);
    return times(count, () => ({ workload, node: nodes.get(node.name) }));
  });
  return { nodes: [...nodes.values()], pods };
}
