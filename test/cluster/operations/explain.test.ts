import { ask, paste, podsOf, settled } from './live';
import { cli } from '../../support/cli';
import { Dice, times } from '../../support/dice';
import {
  asking,
  nodeObject,
  podObject,
  podSpec,
  requiring,
  workloadObject,
} from '../../support/objects';
import {
  randomContainers,
  randomNode,
  randomSelection,
  REQUIRED,
} from '../../support/random-objects';
import { collectionOf } from '../support/api-client';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const FEWEST_CASES = 25;
const RANDOM_WORKLOADS = 70;
const NEAR_MISSES = 27;

let plane;
beforeEach(async () => {
  plane = await ControlPlane.start();
});
afterEach(() => plane?.stop());

const bound = (app) =>
  until(
    `a pod of ${app} to be bound`,
    async () => (await podsOf(plane, app)).some(({ spec }) => spec.nodeName),
    60,
    100,
  );
const expectSameCounts = ({ expectedMessage, schedulerMessage }) =>
  expect(schedulerMessage.slice(0, expectedMessage.length)).toBe(expectedMessage);

test('the printed fix binds the pod, for every kind of fix and of workload', async () => {
  const guarded = { taints: [{ key: 'dedicated', value: 'true', effect: 'NoSchedule' }] };
  const job = (name, spec) => ({
    template: {
      metadata: { labels: { app: name } },
      spec: podSpec({ restartPolicy: 'Never', ...spec }),
    },
  });
  const make = (kind, name, spec) => {
    const batch = { apiVersion: 'batch/v1', kind, metadata: { name } };
    switch (kind) {
      case 'Pod':
        return podObject(name, spec, { labels: { app: name } });
      case 'Job':
        return { ...batch, spec: job(name, spec) };
      case 'CronJob': {
        const jobTemplate = { spec: job(name, spec) };
        return { ...batch, spec: { schedule: '0 0 1 1 *', suspend: true, jobTemplate } };
      }
      default:
        return workloadObject(kind, name, spec);
    }
  };
  const sidecars = {
    containers: [
      { name: 'proxy', image: 'p', resources: { requests: { memory: '1Gi' } } },
      { name: 'app', image: 'a', resources: { limits: { memory: '32Gi' } } },
    ],
  };
  const scenes: [string, object, any, string][] = [
    ...['Deployment', 'StatefulSet', 'ReplicaSet', 'Job', 'CronJob', 'Pod'].map((kind): any => [
      kind,
      guarded,
      { tolerations: [{ key: 'own', operator: 'Exists' }] },
      'tolerate dedicated=true',
    ]),
    ['Deployment', { unschedulable: true }, {}, 'uncordon'],
    ['Deployment', {}, sidecars, 'ask for 31Gi memory instead of 32Gi in the container app'],
    ['DaemonSet', {}, asking({ cpu: 9 }), 'ask for 8 cpu'],
    [
      'StatefulSet',
      { ...guarded, allocatable: { 'nvidia.com/gpu': '4' } },
      asking({ 'nvidia.com/gpu': 5 }),
      'NoSchedule and ask for 4 nvidia.com/gpu',
    ],
    [
      'Deployment',
      { labels: { team: 'search' } },
      requiring([{ key: 'team', operator: 'In', values: ['serach'] }]),
      'select team=search',
    ],
    ['Deployment', {}, { nodeSelector: { disk: 'nvme' } }, 'label node-'],
    [
      'Deployment',
      {},
      { nodeSelector: { 'topology.kubernetes.io/zone': 'gone' } },
      'stop requiring topology.kubernetes.io/zone',
    ],
    [
      'Deployment',
      {},
      {
        topologySpreadConstraints: [
          { topologyKey: 'rack', maxSkew: 1, minDomains: 2, whenUnsatisfiable: 'DoNotSchedule' },
        ],
      },
      'spread over rack',
    ],
    [
      'Deployment',
      {},
      {
        affinity: {
          podAffinity: {
            [REQUIRED]: [
              { topologyKey: 'scene', labelSelector: { matchLabels: { app: 'absent' } } },
            ],
          },
        },
      },
      'remove the required pod affinity',
    ],
  ];
  const named = scenes.map(([kind, node, spec, fix], i) => ({
    kind,
    node: node as any,
    spec,
    fix,
    name: `s${String.fromCharCode(97 + i)}`,
  }));
  for (const { name, node } of named) {
    await plane.api.create(
      nodeObject(`node-${name}`, {
        ...node,
        labels: { ...node.labels, scene: name, agentpool: name },
      }),
    );
  }
  for (const { kind, name, spec } of named) {
    await plane.api.create(
      make(kind, name, { ...spec, nodeSelector: { ...spec.nodeSelector, scene: name } }),
    );
  }
  plane.kubectl(['create', 'job', 'first-run', '--from=cronjob/se']);
  await settled(plane, named.length);

  const { status, explanations } = ask(plane, 'explain');
  expect([status, explanations.length]).toEqual([1, named.length]);
  for (const { kind, name, fix } of named) {
    const explanation = explanations.find(({ workload }) => workload.name === name);
    expect(explanation).toMatchObject({
      state: 'unschedulable',
      workload: { kind },
      fixes: [{ summary: expect.stringContaining(fix) }, ...explanation.fixes.slice(1)],
    });
    expectSameCounts(explanation);
    paste(plane, explanation.fixes[0].commands);
  }
  for (const { name } of named) await bound(name);
  expect(plane.kubectl(['get', 'cronjob/se', '-o', 'jsonpath={..tolerations[*].key}'])).toBe(
    'own dedicated',
  );
});

/** A pod spec of any kind that the API server takes. Whether it finds room may turn on a tie. */
async function randomSpec(dice, nodeNames) {
  const selection = randomSelection(dice, nodeNames);
  // A pod that is evicted at once would never let the cluster settle.
  const tolerations = selection.tolerations.map((each) => ({
    ...each,
    tolerationSeconds: undefined,
  }));
  const spec = { ...selection, tolerations, ...randomContainers(dice) };
  const { refused } = await plane.api.dryRun(podObject('p', spec));
  return refused ? randomSpec(dice, nodeNames) : spec;
}

/**
 * A pod spec that selects one node, and misses it by a taint or a label. It asks for no resource
 * and the node never runs out of pod slots, so it is stuck and has a fix wherever the others land.
 */
function nearMiss(dice, nodes) {
  const roomy = nodes.filter(({ status }) => status.allocatable.pods === '110');
  const { metadata, spec } = dice.pick(roomy);
  const nodeSelector = { 'kubernetes.io/hostname': metadata.name };
  const taints = spec.taints ?? [];
  const isGuard = ({ key, effect }) =>
    effect !== 'PreferNoSchedule' && !key.startsWith('node.kubernetes.io/');
  if (taints.some(isGuard) && dice.chance(0.7)) {
    const others = taints.filter((taint) => !isGuard(taint));
    const tolerations = others.map(({ key, effect }) => ({ key, effect, operator: 'Exists' }));
    return { nodeSelector, tolerations };
  }
  const absentLabel = dice.pick([{ tier: 'wbe' }, { 'example.com/disk': 'nvme' }, { rack: 'r1' }]);
  return {
    nodeSelector: { ...nodeSelector, ...absentLabel },
    tolerations: [{ operator: 'Exists' }],
  };
}

test("on a random cluster with running pods, the counts are the scheduler's and the fixes work", async () => {
  const dice = new Dice(11);
  const nodes = times(12, (i) => randomNode(dice, `node-${i}`));
  const names = nodes.map(({ metadata }) => metadata.name);
  await inParallel(nodes, (node) => plane.api.create(node));
  const remove = async (workload) => {
    await plane.api.request('DELETE', `${collectionOf(workload)}/${workload.metadata.name}`);
    await until(
      'its pods to go',
      async () => (await podsOf(plane, workload.metadata.name)).length === 0,
      60,
      100,
    );
  };
  const specs = [];
  while (specs.length < RANDOM_WORKLOADS) specs.push(await randomSpec(dice, names));
  specs.push(...times(NEAR_MISSES, () => nearMiss(dice, nodes)));
  const valid = specs.map((spec, i) => workloadObject('Deployment', `w${i}`, spec));
  await inParallel(valid, (workload) => plane.api.create(workload));
  const refused = (await settled(plane, valid.length))
    .filter(({ spec }) => !spec.nodeName)
    .map(({ metadata }) => metadata.labels.app);
  const stuck = valid.filter(({ metadata }) => refused.includes(metadata.name));
  // Made again, so that each message is about the cluster as it has come to rest.
  await inParallel(stuck, remove);
  await inParallel(stuck, (workload) => plane.api.create(workload));
  await settled(plane, valid.length);

  const explanations = ask(plane, 'explain').explanations.filter(({ state }) => state !== 'bound');
  expect(explanations.length).toBe(stuck.length);
  expect(stuck.length).toBeGreaterThan(FEWEST_CASES);
  explanations.forEach(expectSameCounts);

  await inParallel(stuck, remove);
  const fixes = explanations.flatMap(({ workload, fixes: all }) =>
    all
      .filter(({ commands }) => commands.length > 0)
      .map((fix) => ({ ...fix, app: workload.name })),
  );
  expect(fixes.length).toBeGreaterThan(FEWEST_CASES);
  for (const { app, commands, node } of fixes) {
    const workload = stuck.find(({ metadata }) => metadata.name === app);
    await plane.api.create(workload);
    expect((await settled(plane, 1, app))[0].spec.nodeName).toBeUndefined();
    paste(plane, commands);
    await bound(app);
    await remove(workload);
    await plane.api.request('PUT', `/api/v1/nodes/${node}`, nodes[names.indexOf(node)]);
  }
  console.log(`${explanations.length} messages and ${fixes.length} fixes agree with the scheduler`);
});

test('a pod that something else holds gets its own answer', async () => {
  const mounting = (claimName) => ({
    volumes: [{ name: 'v', persistentVolumeClaim: { claimName } }],
  });
  const pods = {
    gated: { schedulingGates: [{ name: 'example.com/quota' }] },
    missing: mounting('nowhere'),
    unbound: mounting('data'),
    foreign: { schedulerName: 'volcano' },
    placed: {},
    lost: { nodeName: 'gone' },
    early: { nodeSelector: { agentpool: 'new' } },
  };
  await plane.api.create(nodeObject('old'));
  await plane.api.create(
    nodeObject('new', {
      labels: { agentpool: 'new' },
      taints: [{ key: 'node.cilium.io/agent-not-ready', effect: 'NoSchedule' }],
    }),
  );
  await plane.api.create({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data' },
    spec: {
      accessModes: ['ReadWriteOnce'],
      storageClassName: 'fast',
      resources: { requests: { storage: '1Gi' } },
    },
  });
  for (const [name, spec] of Object.entries(pods)) await plane.api.create(podObject(name, spec));
  await settled(plane, 7);

  const { explanations } = ask(plane, 'explain');
  expect(
    Object.fromEntries(
      explanations.map(({ pods: [name], state, stuck }) => [
        name,
        `${state}${stuck ? ', stuck' : ''}`,
      ]),
    ),
  ).toEqual({
    gated: 'gated',
    missing: 'claim, stuck',
    unbound: 'claim, stuck',
    foreign: 'other-scheduler',
    placed: 'bound',
    lost: 'bound, stuck',
    early: 'node-starting',
  });
  expect(
    ['pod/gated', 'missing', 'nope'].map(
      (name) => cli(['explain', name], { env: plane.env }).status,
    ),
  ).toEqual([0, 1, 2]);

  const events = plane.kubectl(['describe', 'pods']);
  const decoded = JSON.parse(
    cli(['explain', '--message', '-', '-o', 'json'], { input: events }).stdout,
  ).messages.flatMap(({ reasons }) => reasons.map(({ kind }) => kind));
  expect([...new Set(decoded)].sort()).toEqual(['claim', 'selector', 'taint']);
});
