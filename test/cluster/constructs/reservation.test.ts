import { ApiObject, Testing } from 'cdk8s';
import * as fc from 'fast-check';
import { boundNodes, PODS } from './pods';
import { ClusterWideDaemonSet, DedicatedNodePool, ReservationMode, Taint } from '../../../src';
import { CONTAINERS, newApp, raw, selecting, tolerating } from '../../support/app';
import { nodeObject, podObject, podSpec, requiring, workloadObject } from '../../support/objects';
import { collectionOf } from '../support/api-client';
import { ControlPlane } from '../support/control-plane';
import { inParallel, until } from '../support/wait';

const GPU = { key: 'nvidia.com/gpu', operator: 'Exists', effect: 'NoSchedule' };
const TOLERANT = { tolerations: [GPU] };
const RESERVED = /node pool train is reserved for the namespace ml/;

/** `train` is reserved, and shares its only taint with `serve`. */
function build() {
  const { chart, cluster } = newApp({ warnOnly: true, extendedResourceToleration: false });
  const pool = (id, props) => new DedicatedNodePool(chart, id, { cluster, ...props });
  const pools = {
    train: pool('train', {
      allocatable: { gpus: 1 },
      labels: { disk: 'ssd' },
      reservedFor: ['ml'],
    }),
    serve: pool('serve', { allocatable: { gpus: 1 }, selector: { tier: 'serve' } }),
    trial: pool('trial', { reservedFor: ['ml'], reservationMode: ReservationMode.WARN }),
    Two_Taints: pool('Two_Taints', {
      reservedFor: ['ml', 'ops'],
      taints: [Taint.noSchedule('a', 'x'), Taint.noExecute('b')],
    }),
  };
  new ClusterWideDaemonSet(chart, 'logs', {
    cluster,
    containers: CONTAINERS,
    metadata: { name: 'logs' },
  });
  pools.serve.place(raw(chart, 'Deployment', 'model'), { gpus: 1 });
  pools.serve.place(raw(chart, 'DaemonSet', 'plugin'));
  pools.train.place(raw(chart, 'Deployment', 'trainer', {}, { namespace: 'ml' }), { gpus: 1 });
  return { chart, cluster, pools };
}

let plane;
beforeAll(async () => {
  plane = await ControlPlane.start();
  const { chart, pools } = build();
  const create = (kind, name, rest = {}, apiVersion = 'v1') =>
    plane.api.create({ apiVersion, kind, metadata: { name }, ...rest });
  await create('Namespace', 'ml');
  await create('RuntimeClass', 'gpu', { handler: 'gpu', scheduling: TOLERANT }, 'node.k8s.io/v1');
  await plane.api.create(nodeObject('open-1'));
  for (const { name, selector, taints } of [pools.train, pools.serve]) {
    await plane.api.create(
      nodeObject(`${name}-1`, { labels: selector, taints, allocatable: { 'nvidia.com/gpu': '1' } }),
    );
  }
  await plane.api.create(workloadObject('Deployment', 'earlier', TOLERANT, { replicas: 0 }));
  await plane.api.create(podObject('earlier', { ...TOLERANT, nodeName: 'train-1' }));

  const objects = Testing.synth(chart);
  const apply = (items) =>
    plane.kubectl(
      ['apply', '--validate=strict', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
  apply(objects.filter(({ kind }) => kind.startsWith('Validating')));
  for (const spec of [
    TOLERANT,
    { nodeName: 'train-1' },
    { tolerations: [{ key: 'a', value: 'x' }, { key: 'b' }] },
  ]) {
    await until(
      'the policies to take effect',
      async () => (await plane.api.dryRun(podObject('probe', spec))).refused,
    );
  }
  apply(objects.filter(({ kind }) => !kind.startsWith('Validating')));
});
afterAll(() => plane?.stop());

const refusal = async (object) => (await plane.api.dryRun(object)).refused;

test.each([
  ['an exact toleration', { tolerations: [tolerating('nvidia.com/gpu', 'present')] }],
  ['a toleration of the key', { tolerations: [{ key: 'nvidia.com/gpu', operator: 'Exists' }] }],
  ['a wildcard', { tolerations: [{ operator: 'Exists', effect: 'NoSchedule' }] }],
  ['a RuntimeClass', { runtimeClassName: 'gpu' }],
  ['nodeName', { nodeName: 'train-1' }],
  [
    'one term of two',
    { ...TOLERANT, ...requiring([selecting('tier', 'serve')], [selecting('dedicated', 'train')]) },
  ],
])('another namespace cannot get in by %s, while its own and kube-system can', async (_, spec) => {
  expect(await refusal(podObject('x', spec))).toMatch(RESERVED);
  expect(await refusal(podObject('x', spec, { namespace: 'ml' }))).toBeUndefined();
  expect(await refusal(podObject('x', spec, { namespace: 'kube-system' }))).toBeUndefined();
});

test('each kind of workload is refused when it is applied', async () => {
  const job = { template: { spec: podSpec({ ...TOLERANT, restartPolicy: 'Never' }) } };
  const batch = (kind, spec) => ({ apiVersion: 'batch/v1', kind, metadata: { name: 'x' }, spec });
  const objects = [
    ...['Deployment', 'StatefulSet', 'DaemonSet'].map((kind) =>
      workloadObject(kind, 'x', TOLERANT),
    ),
    workloadObject('Deployment', 'x', { nodeName: 'train-1' }),
    batch('Job', job),
    batch('CronJob', { schedule: '@daily', jobTemplate: { spec: job } }),
  ];
  for (const object of objects) expect(await refusal(object)).toMatch(RESERVED);
});

test('a toleration cannot be patched in later', async () => {
  const { spec } = await plane.api.create(
    podObject('waiting', { nodeSelector: { dedicated: 'train' } }),
  );
  await expect(
    plane.api.request('PATCH', `${PODS}/waiting`, {
      spec: { tolerations: [...spec.tolerations, GPU] },
    }),
  ).rejects.toThrow(RESERVED);
});

test('a tenant cannot pass as the agent by an owner reference', async () => {
  plane.kubectl(['create', 'role', 'tenant', '--verb=create', '--resource=pods']);
  plane.kubectl(['create', 'rolebinding', 'tenant', '--role=tenant', '--user=tenant']);
  const ownerReferences = [
    { apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'logs', uid: 'x', controller: true },
  ];
  const asTenant = (spec) =>
    plane.api.request('POST', `${PODS}?dryRun=All`, podObject('x', spec, { ownerReferences }), {
      'impersonate-user': 'tenant',
    });
  await until('the role to take effect', () => asTenant({}).catch(() => false));
  await expect(asTenant(TOLERANT)).rejects.toThrow(RESERVED);
  await expect(asTenant({ nodeName: 'train-1' })).rejects.toThrow(RESERVED);
});

test("the app's agent, the pool's tenants, and the pods and agents of the pool with the same taint all run", async () => {
  expect(await boundNodes(plane, 'logs', 3)).toEqual(['open-1', 'serve-1', 'train-1']);
  expect(
    await boundNodes(plane, 'trainer', 1, collectionOf(podObject('x', {}, { namespace: 'ml' }))),
  ).toEqual(['train-1']);
  expect(await boundNodes(plane, 'model', 1)).toEqual(['serve-1']);
  expect(await boundNodes(plane, 'plugin', 1)).toEqual(['serve-1']);
  expect(await refusal(podObject('x', { nodeName: 'open-1' }))).toBeUndefined();
  expect(await refusal(workloadObject('DaemonSet', 'x'))).toBeUndefined();
});

test('what was there before the policy can still be labelled and scaled, but its template cannot change', async () => {
  const url = '/apis/apps/v1/namespaces/default/deployments/earlier?dryRun=All';
  expect(
    (await plane.api.request('PATCH', `${PODS}/earlier`, { metadata: { labels: { a: 'b' } } }))
      .metadata.labels,
  ).toEqual({ a: 'b' });
  expect((await plane.api.request('PATCH', url, { spec: { replicas: 2 } })).spec.replicas).toBe(2);
  await expect(
    plane.api.request('PATCH', url, { spec: { template: { spec: { hostname: 'x' } } } }),
  ).rejects.toThrow(RESERVED);
});

test('in warn mode the pod is admitted, with a warning', () => {
  const pod = JSON.stringify(podObject('x', { tolerations: [tolerating('dedicated', 'trial')] }));
  const { status, stderr } = plane.tryKubectl(['create', '--dry-run=server', '-f', '-'], pod);
  expect([status, stderr]).toEqual([
    0,
    expect.stringMatching(/^Warning: .*node pool trial is reserved/),
  ]);
});

test('on 600 random pods, the synth-time check reports exactly those that the policies refuse', async () => {
  const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
  const key = fc.constantFrom('dedicated', 'tier', 'disk', 'other', 'topology.kubernetes.io/zone');
  const value = fc.constantFrom('train', 'serve', 'ssd', 'Two_Taints');
  const expression = fc.oneof(
    fc.record({
      key,
      operator: fc.constantFrom('In', 'NotIn'),
      values: fc.array(value, { minLength: 1, maxLength: 2 }),
    }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  const toleration = fc.constantFrom<object>(
    GPU,
    { operator: 'Exists' },
    { operator: 'Exists', effect: 'NoExecute' },
    { key: 'nvidia.com/gpu' },
    tolerating('nvidia.com/gpu', 'present'),
    { ...GPU, effect: 'NoExecute' },
    tolerating('a', 'x'),
    tolerating('a', 'y'),
    { key: 'b' },
  );
  const terms = fc.array(fc.array(expression, { minLength: 1, maxLength: 2 }), {
    minLength: 1,
    maxLength: 2,
  });
  const specs = fc.sample(
    fc.record({
      tolerations: fc.array(toleration, { maxLength: 3 }),
      nodeSelector: optional(fc.tuple(key, value).map((entry) => Object.fromEntries([entry]))),
      affinity: optional(terms.map((lists) => requiring(...lists).affinity)),
    }),
    { seed: 6, numRuns: 600 },
  );
  const pods = specs.map((spec, i) => JSON.parse(JSON.stringify(podObject(`p${i}`, spec))));

  const { chart, cluster } = build();
  pods.forEach((pod) => new ApiObject(chart, pod.metadata.name, pod));
  const reported = new Set(
    cluster
      .check()
      .findings.filter(({ rule, pool }) => rule === 'reserved-pool' && pool !== 'trial')
      .map(({ path }) => path),
  );
  const refusals = await inParallel(pods, refusal);
  expect(refusals.filter((message) => message && !message.includes('is reserved'))).toEqual([]);
  expect(
    pods.filter(
      (pod, i) => reported.has(`shop/${pod.metadata.name}`) !== (refusals[i] !== undefined),
    ),
  ).toEqual([]);
  expect(reported.size).toBeGreaterThan(100);
  expect(reported.size).toBeLessThan(500);
});
