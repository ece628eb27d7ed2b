import * as http from 'node:http';
import { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { createAll } from './oracle';
import { Dice, times } from '../../support/dice';
import { podObject } from '../../support/objects';
import {
  controllerOf,
  judge,
  labelsOf,
  nodeOf,
  randomApp,
  specOf,
} from '../../support/random-apps';
import { namespaceObject } from '../../support/random-objects';
import { sampleSize } from '../../support/sample';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const APPS = sampleSize(60, 200);
const WITNESS_NODE = 'example.com/witness-node';

const cases = times(APPS, (seed) => {
  const dice = new Dice(1000 + seed);
  const app = randomApp(dice, `app${seed}`, 3);
  return { app, dice, ...judge(app) };
});
const fitting = cases.filter(({ verdict }) => verdict === 'yes');
const short = cases.filter(({ verdict }) => verdict === 'no');

let plane;
let extender;

beforeAll(async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: 'daemonset' });
  extender = http.createServer((request, response) => {
    void json(request).then(
      (asked) => response.end(JSON.stringify(onlyTheWitnessNode(asked))),
      () => response.destroy(),
    );
  });
  extender.keepAliveTimeout = 0;
  await new Promise<void>((resolve) => extender.listen(0, '127.0.0.1', resolve));
  const urlPrefix = `http://127.0.0.1:${(extender.address() as AddressInfo).port}`;
  plane.startScheduler({
    percentageOfNodesToScore: 100,
    podMaxBackoffSeconds: 1,
    extenders: [{ urlPrefix, filterVerb: 'filter', nodeCacheCapable: true }],
  });
});

afterAll(async () => {
  await plane?.stop();
  extender?.close().closeAllConnections();
});

/** An extender sees only the nodes that have passed all the scheduler's own filters. */
function onlyTheWitnessNode({ Pod, NodeNames }: any) {
  const named = Pod.metadata.annotations?.[WITNESS_NODE];
  return { NodeNames: NodeNames.filter((name) => name === (named ?? name)) };
}

/** The nodes, each with the pods that the real DaemonSet controller gives it. */
async function createNodes(apps, nodesOf) {
  const objects = apps.flatMap((found) => [
    namespaceObject(found.app.id),
    ...nodesOf(found).map((node) => nodeOf(found.app, node)),
  ]);
  await createAll(plane.api, objects);
  const agents = apps.flatMap(({ app }) =>
    app.agents.map((agent) => controllerOf(app, 'DaemonSet', agent)),
  );
  await createAll(plane.api, agents);
  await until('every agent to be bound', async () => {
    const sets = await plane.api.list('/apis/apps/v1/daemonsets');
    const bound = await plane.api.list(
      '/api/v1/pods?labelSelector=app%3Dagent&fieldSelector=spec.nodeName!%3D',
    );
    const wanted = sets.reduce((sum, { status }) => sum + status.desiredNumberScheduled, 0);
    return sets.every(({ status }) => status.observedGeneration) && bound.length === wanted;
  });
}

function podOf(app, workload, name, annotations = undefined) {
  return podObject(name, specOf(app, workload), {
    namespace: app.id,
    labels: labelsOf(workload),
    annotations,
  });
}

const isRefused = ({ status }) =>
  status.conditions?.some(({ reason }) => reason === 'Unschedulable');

/** The node that a new pod is bound to, or else the scheduler's message. */
async function outcomeOf(pod) {
  const url = `/api/v1/namespaces/${pod.metadata.namespace}/pods/${pod.metadata.name}`;
  await plane.api.create(pod);
  return until('the scheduler', async () => {
    const stored = await plane.api.request('GET', url);
    return stored.spec.nodeName ?? (isRefused(stored) && stored.status.conditions[0].message);
  });
}

test('the real scheduler binds each pod of a witness to the node that it names', async () => {
  await createNodes(fitting, ({ nodes }) => nodes);
  const wrong = [];
  await inParallel(fitting, async ({ app, pods }) => {
    for (const [index, { workload, node }] of pods.entries()) {
      const outcome = await outcomeOf(
        podOf(app, workload, `pod-${index}`, { [WITNESS_NODE]: node.name }),
      );
      if (outcome !== node.name) wrong.push({ app: app.id, workload, node: node.name, outcome });
    }
  });
  expect(wrong).toEqual([]);
  expect(fitting.length).toBeGreaterThan(APPS * 0.3);
});

test('where the pods cannot fit, it leaves one Pending with every pool at its largest', async () => {
  const largest = ({ app, dice }) =>
    app.pools.flatMap((pool) => {
      const first = dice.between(0, 2);
      const zoneAt = (index) => pool.zones[(first + index) % pool.zones.length];
      return times(pool.maxNodes, (index) => ({
        name: `${pool.name}-${index}`,
        pool,
        zone: zoneAt(index),
      }));
    });
  const nodes = new Map(short.map((found) => [found, largest(found)]));
  await createNodes(short, (found) => nodes.get(found));
  // No proof counts on an affinity, so none may be what keeps a pod Pending.
  const pods = short.flatMap(({ app }) =>
    app.workloads.flatMap((workload) =>
      times(workload.replicas, (index) =>
        podOf(app, { ...workload, near: undefined }, `${workload.name}-${index}`),
      ),
    ),
  );
  await createAll(plane.api, pods);

  // A refused pod is tried again when another is bound, so the count has to stand for a while.
  const counts = [];
  const pending = await until(
    'the scheduler to settle',
    async () => {
      const unbound = await plane.api.list('/api/v1/pods?fieldSelector=spec.nodeName%3D');
      counts.push(unbound.every(isRefused) ? unbound.length : NaN);
      const hasStood =
        counts.length > 8 && counts.slice(-8).every((count) => count === unbound.length);
      return hasStood && unbound;
    },
    300,
  );
  const namespaces = new Set(pending.map(({ metadata }) => metadata.namespace));
  expect(short.map(({ app }) => app.id).filter((id) => !namespaces.has(id))).toEqual([]);
  expect(short.length).toBeGreaterThan(APPS * 0.3);
});
