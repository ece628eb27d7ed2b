import { nodesFromConfig, objectsOf, runScripts } from './nodes-from-config';
import { actAsKubelets, boundNodes, podsNamed, refusalOf } from './pods';
import { examplesIn, synthExample } from '../../support/examples';
import { nodeObject, podObject, workloadObject } from '../../support/objects';
import { ControlPlane } from '../support/control-plane';
import { until } from '../support/wait';

let plane;
afterEach(() => plane?.stop());

const poolsOf = (nodes) => [...new Set(nodes.map((node) => node.replace(/-\d+$/, '')))];

/**
 * Synthesizes an example, makes its nodes from the emitted config, and applies its workloads with
 * strict validation.
 */
async function deploy(name, { existingNodes = [], edit = undefined } = {}) {
  const synthesized = synthExample(name, edit);
  expect(synthesized.status).toBe(0);
  plane = await ControlPlane.start();
  const nodes = [...existingNodes, ...nodesFromConfig(synthesized)];
  for (const node of nodes) await plane.api.create(node);
  runScripts(plane, synthesized);
  // Karpenter's objects need their CRDs, which vendors.outside.test.ts installs.
  const items = objectsOf(synthesized).filter(
    ({ apiVersion }) => !apiVersion.startsWith('karpenter.'),
  );
  plane.kubectl(
    ['apply', '--validate=strict', '-f', '-'],
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );
  return nodes.map(({ metadata }) => metadata.name).sort();
}

/**
 * An ordinary pod is refused by each of these nodes because of its taint, even when it asks for
 * that very node.
 */
async function expectClosed(...nodes) {
  for (const node of nodes) {
    await plane.api.create(
      podObject(`intruder-${node}`, { nodeSelector: { 'kubernetes.io/hostname': node } }),
    );
    expect(await refusalOf(plane, `intruder-${node}`)).toContain('untolerated taint');
  }
}

test('every example has a test here', () => {
  expect(examplesIn().sort()).toEqual([
    'agents-and-failover',
    'capacity',
    'gpu-pool',
    'operators', // in operators.outside.test.ts, which has their CRDs
    'production-pools',
    'quick-start',
  ]);
});

test('quick-start: each pod lands in its pool, and the agent on every node', async () => {
  const nodes = await deploy('quick-start');
  expect(poolsOf(await boundNodes(plane, 'shop-api', 2))).toEqual(['billing']);
  expect(poolsOf(await boundNodes(plane, 'shop-ranker', 1))).toEqual(['gpu']);
  expect(
    (await podsNamed(plane, 'shop-ranker'))[0].spec.containers[0].resources.requests[
      'nvidia.com/gpu'
    ],
  ).toBe('2');
  expect(await boundNodes(plane, 'shop-logs', 6)).toEqual(nodes);
  await plane.api.create(workloadObject('Deployment', 'ordinary', {}, { replicas: 12 }));
  expect(poolsOf(await boundNodes(plane, 'ordinary', 12))).toEqual(['general']);
  await expectClosed('billing-1', 'gpu-1');
});

test('gpu-pool: the workers and the plugin fill the pool, and a rollout still completes', async () => {
  await deploy('gpu-pool');
  expect(await boundNodes(plane, 'ml-worker', 2)).toEqual(['gpu-1', 'gpu-2']);
  expect(await boundNodes(plane, 'ml-device-plugin', 2)).toEqual(['gpu-1', 'gpu-2']);
  await expectClosed('gpu-1');

  await actAsKubelets(plane);
  const [{ metadata }] = await plane.api.list('/apis/apps/v1/deployments');
  plane.kubectl(['set', 'image', `deployment/${metadata.name}`, 'main=ml/worker:2.0']);
  const rolled = await until('the rollout', async () => {
    await actAsKubelets(plane);
    const pods = await podsNamed(plane, 'ml-worker');
    return (
      pods.length === 2 &&
      pods.every(
        ({ spec, status }) =>
          spec.containers[0].image === 'ml/worker:2.0' && status.phase === 'Running',
      ) &&
      pods
    );
  });
  expect(rolled.map(({ spec }) => spec.nodeName).sort()).toEqual(['gpu-1', 'gpu-2']);
});

test('production-pools: taint and label may differ, and a soft taint only discourages', async () => {
  await deploy('production-pools');
  expect(poolsOf(await boundNodes(plane, 'store-checkout', 2))).toEqual(['production']);
  expect(poolsOf(await boundNodes(plane, 'store-reindex', 1))).toEqual(['low-priority']);
  expect(poolsOf(await boundNodes(plane, 'store-notebook', 1))).toEqual(['v100']);
  await plane.api.create(workloadObject('Deployment', 'ordinary', {}, { replicas: 4 }));
  expect(poolsOf(await boundNodes(plane, 'ordinary', 4))).toEqual(['general']);
  await plane.api.create(
    podObject('overflow', { nodeSelector: { 'kubernetes.io/hostname': 'low-priority-1' } }),
  );
  expect(await boundNodes(plane, 'overflow', 1)).toEqual(['low-priority-1']);
  await expectClosed('production-1', 'v100-1');
});

test('capacity: the index lands in its pool, and the agent on every node', async () => {
  const nodes = await deploy('capacity');
  expect(poolsOf(await boundNodes(plane, 'shop-index', 6))).toEqual(['search']);
  expect(await boundNodes(plane, 'shop-logs', 4)).toEqual(nodes);
  await expectClosed('search-1');
});

describe('agents-and-failover', () => {
  const taint = (key) => [{ key, effect: 'NoSchedule' }];
  const existingNodes = [
    nodeObject('control-1', {
      labels: { 'node-role.kubernetes.io/control-plane': '' },
      taints: taint('node-role.kubernetes.io/control-plane'),
    }),
    nodeObject('worker-1'),
    nodeObject('worker-2'),
    nodeObject('storage-1', { labels: { disk: 'nvme' } }),
    nodeObject('storage-2', { labels: { disk: 'nvme' } }),
    nodeObject('pressed-1', {
      taints: ['memory', 'disk', 'pid'].flatMap((kind) =>
        taint(`node.kubernetes.io/${kind}-pressure`),
      ),
    }),
    nodeObject('cordoned-1', { unschedulable: true }),
    nodeObject('windows-1', { labels: { 'kubernetes.io/os': 'windows' } }),
    nodeObject('fargate-1', { labels: { 'eks.amazonaws.com/compute-type': 'fargate' } }),
  ];

  test('the agent reaches every Linux node, and the others land in their pools with their timers', async () => {
    const nodes = await deploy('agents-and-failover', { existingNodes });
    expect(await boundNodes(plane, 'site-monitor', 7)).toEqual(
      nodes.filter((node) => !/windows|fargate/.test(node)),
    );
    expect(poolsOf(await boundNodes(plane, 'site-database', 1))).toEqual(['storage']);
    expect(poolsOf(await boundNodes(plane, 'site-web', 2))).toEqual(['worker']);
    const timers = async (prefix) =>
      (await podsNamed(plane, prefix))[0].spec.tolerations.map(
        (t) => `${t.key} ${t.tolerationSeconds}`,
      );
    expect(await timers('site-database')).toContain('maintenance 300');
    expect(await timers('site-web')).toEqual([
      'node.kubernetes.io/not-ready 60',
      'node.kubernetes.io/unreachable 60',
    ]);
    await expectClosed('storage-1', 'control-1');
  });

  test('with its timers cut to 4 s, each pod leaves on time, and the database does not return', async () => {
    await deploy('agents-and-failover', {
      existingNodes,
      edit: (source) => source.replace(/seconds\(\d+\)/g, 'seconds(4)'),
    });
    for (const [prefix, count, taints] of [
      ['site-database', 1, ['maintenance=true:NoSchedule', 'maintenance=true:NoExecute']],
      [
        'site-web',
        2,
        ['node.kubernetes.io/unreachable:NoSchedule', 'node.kubernetes.io/unreachable:NoExecute'],
      ],
    ] as const) {
      const [node] = await boundNodes(plane, prefix, count);
      const start = Date.now();
      plane.kubectl(['taint', 'node', node, ...taints]);
      await until(
        `${prefix} to be evicted`,
        async () => (await podsNamed(plane, prefix)).every(({ spec }) => spec.nodeName !== node),
        60,
      );
      expect(Date.now() - start).toBeGreaterThanOrEqual(4000);
      await actAsKubelets(plane);
      expect(await boundNodes(plane, prefix, count)).not.toContain(node);
    }
  });
});
