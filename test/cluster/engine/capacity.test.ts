/** We pack, and the scheduler spreads. This measures how many more nodes that takes. */
import { sortBy, sumBy } from '../../../src/model/collections';
import { capacityOf } from '../../support/capacity';
import { Dice, times } from '../../support/dice';
import { podObject } from '../../support/objects';
import {
  declaredPoolsOf,
  HOSTNAME,
  labelsOf,
  manifestsOf,
  nodeOf,
  specOf,
  ZONE,
} from '../../support/random-apps';
import { namespaceObject } from '../../support/random-objects';
import { sampleSize } from '../../support/sample';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const cases = times(sampleSize(4, 50), (seed) => {
  const dice = new Dice(seed);
  const app = growingApp(dice, `app${seed}`);
  return { seed, dice, app, ...capacityOf(manifestsOf(app), declaredPoolsOf(app)).steady };
});

let plane;

beforeAll(async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: false });
  plane.startScheduler({ podMaxBackoffSeconds: 1 });
});

afterAll(() => plane?.stop());

/** In the form of `random-apps`, but larger, and on pools without a limit. */
function growingApp(dice, id) {
  const pools = dice.list(1, 2, (index) => {
    const cpu = dice.pick([8, 16]);
    const size = { cpu, memory: cpu * dice.pick([2, 4]), pods: 110 };
    return { name: `${id}-p${index}`, zones: ['a', 'b', 'c'], size };
  });
  const workloads = dice.list(4, 10, (index) => ({
    name: `w${index}`,
    tier: 'x',
    pool: dice.pick(pools).name,
    replicas: dice.between(1, 10),
    requests: {
      cpu: dice.pick([0.25, 0.5, 1, 2, 3, 4, 6]),
      memory: dice.pick([0.5, 1, 2, 4, 8, 12]),
    },
    apart: dice.maybe(0.1, () => ({ key: HOSTNAME, from: { app: `w${index}` } })),
    spread: dice.maybe(0.15, () => ({ key: ZONE, over: { app: `w${index}` } })),
  }));
  return {
    id,
    pools,
    workloads,
    agents: [{ name: 'agent', requests: { cpu: 0.25, memory: 0.5 } }],
  };
}

/** Deploys one pod at a time, and adds a node whenever one stays Pending. Counts them by pool. */
async function deploy(app, dice) {
  const nodes = new Map<string, number>(app.pools.map(({ name }) => [name, 0]));
  const podOf = (workload, name, rest = {}) =>
    podObject(
      name,
      { ...specOf(app, workload), ...rest },
      { namespace: app.id, labels: labelsOf(workload) },
    );
  const addNode = async (pool) => {
    const index = nodes.get(pool.name);
    const name = `${pool.name}-${index}`;
    nodes.set(pool.name, index + 1);
    // Made first, so that no other pod can take its room.
    await plane.api.create(podOf(app.agents[0], `agent-${name}`, { nodeName: name }));
    await plane.api.create(
      nodeOf(app, { name, pool, zone: pool.zones[index % pool.zones.length] }),
    );
    await isBound(
      podOf({ ...app.agents[0], requests: { cpu: 0, memory: 0 } }, `probe-${name}`, {
        nodeSelector: { [HOSTNAME]: name },
      }),
      { waitsForNode: true },
    );
  };

  await plane.api.create(namespaceObject(app.id));
  const replicas = app.workloads.flatMap((workload) => times(workload.replicas, () => workload));
  let made = 0;
  for (const workload of sortBy<any>(replicas, () => dice.fraction())) {
    while (!(await isBound(podOf(workload, `pod-${made++}`)))) {
      await addNode(app.pools.find(({ name }) => name === workload.pool));
    }
  }
  return nodes;
}

/**
 * A refused pod is deleted, so that each verdict is a fresh one.
 * @param waitsForNode it shows when the scheduler has seen a new node, and so is never given up
 */
async function isBound(pod, { waitsForNode = false } = {}) {
  const url = `/api/v1/namespaces/${pod.metadata.namespace}/pods/${pod.metadata.name}`;
  await plane.api.create(pod);
  const { spec } = await until('the scheduler', async () => {
    const stored = await plane.api.request('GET', url);
    const isRefused = stored.status.conditions?.some(({ reason }) => reason === 'Unschedulable');
    return (stored.spec.nodeName || (isRefused && !waitsForNode)) && stored;
  });
  if (!spec.nodeName) await plane.api.request('DELETE', url);
  return spec.nodeName !== undefined;
}

test('the real scheduler never needs fewer nodes than the bound', async () => {
  const results = await inParallel(cases, async ({ seed, dice, app, fits, nodes, pools }) => {
    const real = await deploy(app, dice);
    const below = pools.filter(({ name, leastNodes }) => real.get(name) < leastNodes);
    return { seed, fits, nodes, below, real: sumBy(real.values(), Number) };
  });
  expect(results.filter(({ fits, below }) => fits !== 'yes' || below.length > 0)).toEqual([]);

  const [ours, theirs] = ['nodes', 'real'].map((key) => sumBy(results, (each) => each[key]));
  const extras = sortBy(
    results.map(({ nodes, real }) => real / nodes - 1),
    Number,
  );
  const [median, worst] = [extras[Math.floor(extras.length / 2)], extras.at(-1)];
  const covered = results.filter(({ nodes, real }) => real <= nodes + Math.ceil(nodes / 10));
  console.log(
    `${theirs} nodes against our ${ours}. Median extra ${median}, worst ${worst}. ` +
      `A tenth more, rounded up, did for ${covered.length} of ${results.length}.`,
  );
});
