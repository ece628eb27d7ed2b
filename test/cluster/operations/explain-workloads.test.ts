import { ask, paste, podsOf, settled } from './live';
import { readWorkloads } from '../../../src/model/read/workload';
import { cli } from '../../support/cli';
import { asking, nodeObject, podObject, workloadObject } from '../../support/objects';
import { ControlPlane } from '../support/control-plane';
import { until } from '../support/wait';

let plane;
beforeAll(async () => {
  plane = await ControlPlane.start();
});
afterAll(() => plane?.stop());

const answer = (...target) =>
  ask(plane, 'explain', ...target).explanations.find(({ stuck }) => stuck);
const boundPods = (app, count, isNew = (_) => true) =>
  until(
    `${count} pods of ${app} to be bound`,
    async () =>
      (await podsOf(plane, app)).filter((pod) => pod.spec.nodeName && isNew(pod)).length === count,
    60,
    100,
  );

test("no field of the API server's pod spec is taken for a misspelling", () => {
  const { schemas } = JSON.parse(plane.kubectl(['get', '--raw', '/openapi/v3/api/v1'])).components;
  const filled = ({ $ref, allOf, items, properties }: any) => {
    if ($ref) return filled(schemas[$ref.split('/').pop()]);
    if (allOf) return filled(allOf[0]);
    if (items) return [filled(items)];
    if (!properties) return 'a';
    const fields = Object.entries(properties).map(([key, schema]) => [key, filled(schema)]);
    return Object.fromEntries(fields);
  };
  const spec = filled(schemas['io.k8s.api.core.v1.PodSpec']);
  const slips = (more) =>
    readWorkloads(podObject('p', { ...spec, ...more }))[0].problems.filter(({ message }) =>
      message.startsWith('is not a field ('),
    );
  expect(Object.keys(spec).length).toBeGreaterThan(35);
  expect([slips({}), slips({ nodeselector: {} }).length]).toEqual([[], 1]);
});

test("a Deployment whose pods are refused gets the API server's reason", async () => {
  await plane.api.create(workloadObject('Deployment', 'refused', { priorityClassName: 'nope' }));
  await until('the condition', async () =>
    plane.kubectl(['get', 'deploy/refused', '-o', 'json']).includes('ReplicaFailure'),
  );
  expect(ask(plane, 'explain', 'deploy', 'refused')).toMatchObject({
    status: 1,
    explanations: [
      {
        state: 'refused',
        notes: [
          'Refused: the PriorityClass "nope" does not exist.',
          expect.stringMatching(/^To let the pod be made, create it/),
          expect.stringContaining('no PriorityClass with name nope'),
        ],
      },
    ],
  });
  expect(cli(['explain', '-n', 'shpo'], { env: plane.env }).status).toBe(2);
});

test('the printed patch ends a rollout that waits for its own GPUs', async () => {
  await plane.api.create(nodeObject('gpu', { allocatable: { 'nvidia.com/gpu': '2' } }));
  await plane.api.create(workloadObject('Deployment', 'model', asking({ 'nvidia.com/gpu': 2 })));
  const [old] = await settled(plane, 1, 'model');
  const ready = { status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] } };
  plane.kubectl([
    'patch',
    'pod',
    old.metadata.name,
    '--subresource=status',
    '-p',
    JSON.stringify(ready),
  ]);
  await until(
    'it to be available',
    async () =>
      plane.kubectl(['get', 'deploy/model', '-o', 'jsonpath={.status.availableReplicas}']) === '1',
  );
  plane.kubectl(['set', 'image', 'deploy/model', 'main=example.com/app:2']);
  await settled(plane, 2, 'model');
  const { notes, fixes } = answer('deploy/model');
  expect(notes[0]).toContain(old.metadata.name);
  paste(plane, fixes[0].commands);
  await boundPods('model', 1, ({ spec }) => spec.containers[0].image.endsWith(':2'));
});

test('a paused Deployment is patched, and then only resumed', async () => {
  await plane.api.create(
    nodeObject('billing', {
      labels: { pool: 'billing' },
      taints: [{ key: 'pool', value: 'billing', effect: 'NoSchedule' }],
    }),
  );
  await plane.api.create(
    workloadObject('Deployment', 'paused', { nodeSelector: { pool: 'billing' } }),
  );
  await settled(plane, 1, 'paused');
  plane.kubectl(['rollout', 'pause', 'deploy/paused']);
  const [patch, resume] = answer('deploy/paused').fixes[0].commands;
  paste(plane, [patch]);
  expect(answer('deploy/paused').fixes.map(({ commands }) => commands)).toEqual([[resume]]);
  paste(plane, [resume]);
  await boundPods('paused', 1);
});

test('one patch binds every pod of a DaemonSet on unequal nodes', async () => {
  for (const [i, memory] of ['16Gi', '12Gi', '14Gi'].entries()) {
    await plane.api.create(
      nodeObject(`w-${i}`, { labels: { agents: 'yes' }, allocatable: { memory } }),
    );
  }
  await plane.api.create(
    workloadObject('DaemonSet', 'agent', {
      nodeSelector: { agents: 'yes' },
      ...asking({ memory: '20Gi' }),
    }),
  );
  await settled(plane, 3, 'agent');
  paste(plane, answer('ds/agent').fixes[0].commands);
  await boundPods('agent', 3);
});
