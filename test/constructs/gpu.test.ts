import { ApiObject, JsonPatch, Size, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { load } from 'js-yaml';
import { DedicatedNodePool, GpuJob, GpuWorkload } from '../../src';
import {
  CONTAINERS,
  deployment,
  findingsOf,
  manifestOf,
  newApp,
  raw,
  specIn,
  specOf,
} from '../support/app';
import { asking } from '../support/objects';

function setUp(props = {}) {
  const { app, chart, cluster } = newApp();
  return {
    app,
    chart,
    cluster,
    pool: new DedicatedNodePool(chart, 'gpu', { cluster, allocatable: { gpus: 4 }, ...props }),
  };
}

const limitsOf = (spec) =>
  spec.containers.map(({ resources }) => resources?.limits?.['nvidia.com/gpu']);
const TWO = [
  { name: 'proxy', image: 'proxy' },
  { name: 'model', image: 'model' },
];

describe('the GPU limit', () => {
  test.each([
    [
      'GpuWorkload',
      ({ chart, pool }) => new GpuWorkload(chart, 'x', { pool, gpus: 2, containers: CONTAINERS }),
    ],
    [
      'GpuJob',
      ({ chart, pool }) => new GpuJob(chart, 'x', { pool, gpus: 2, containers: CONTAINERS }),
    ],
    [
      'place',
      ({ chart, pool }) =>
        pool.place(new kplus.Pod(chart, 'x', { containers: CONTAINERS }), { gpus: 2 }),
    ],
  ])('of %s reaches the YAML', (_, make) => {
    const world = setUp();
    make(world);
    expect(limitsOf(specIn(load(world.app.synthYaml()) as any))).toEqual(['2']);
  });

  test.each([
    ['the first container', {}, ['1', undefined]],
    ['the named container', { container: 'model' }, [undefined, '1']],
    [
      'the default container',
      { podMetadata: { annotations: { 'kubectl.kubernetes.io/default-container': 'model' } } },
      [undefined, '1'],
    ],
  ])('goes on %s', (_, props, limits) => {
    const { chart, pool } = setUp();
    expect(
      limitsOf(specOf(new GpuWorkload(chart, 'x', { pool, containers: TWO, ...props }))),
    ).toEqual(limits);
  });

  test("takes the pool's resource name, or the one given", () => {
    const { chart, pool } = setUp({ allocatable: { gpus: 1, gpuResource: 'amd.com/gpu' } });
    const limits = (id, props) =>
      specOf(new GpuJob(chart, id, { pool, containers: CONTAINERS, ...props })).containers[0]
        .resources.limits;
    expect(limits('a', {})).toEqual({ 'amd.com/gpu': '1' });
    expect(limits('b', { gpuResource: 'nvidia.com/mig-1g.10gb' })).toEqual({
      'nvidia.com/mig-1g.10gb': '1',
    });
  });

  test.each([
    [
      ({ chart, pool }) =>
        pool.place(deployment(chart, 'x', { containers: TWO }), { gpus: 1, container: 'modle' }),
      /did you mean "model"/,
    ],
    [
      ({ chart, pool }) =>
        pool.place(raw(chart, 'Deployment', 'x', asking({ 'nvidia.com/gpu': 2 })), { gpus: 1 }),
      /its own nvidia.com\/gpu of 2/,
    ],
    [
      ({ chart, pool }) =>
        pool.place(deployment(chart, 'a') && deployment(chart, 'b') && chart, { gpus: 1 }),
      /exactly one pod template, but applies to 2/,
    ],
  ])('is refused where its place is unclear (%#)', (make, message) => {
    const world = setUp();
    make(world);
    expect(() => world.app.synth()).toThrow(message);
  });
});

describe('GpuWorkload', () => {
  test('has one replica, and takes a Service and an autoscaler as any Deployment does', () => {
    const { chart, pool } = setUp();
    const model = new GpuWorkload(chart, 'x', {
      pool,
      containers: [{ image: 'model', portNumber: 8000 }],
    });
    expect(manifestOf(model).spec.replicas).toBe(1);
    model.exposeViaService();
    new kplus.HorizontalPodAutoscaler(chart, 'scaler', { target: model, maxReplicas: 3 });
    const [workload, service, scaler] = Testing.synth(chart);
    expect(workload.spec.replicas).toBeUndefined();
    expect(service.spec.selector).toEqual(workload.spec.selector.matchLabels);
    expect(scaler.spec.scaleTargetRef.name).toBe(workload.metadata.name);
  });

  test('gives its defaults to added, attached and init containers alike', () => {
    const { chart, pool } = setUp();
    const model = new GpuWorkload(chart, 'x', { pool, initContainers: [{ image: 'fetch' }] });
    model.addContainer({ name: 'a', image: 'a', portNumber: 80 });
    model.attachContainer(new kplus.Container({ name: 'b', image: 'b', portNumber: 81 }));
    const spec = specOf(model);
    expect(spec.securityContext.runAsNonRoot).toBe(false);
    for (const { resources, securityContext } of [...spec.containers, ...spec.initContainers]) {
      expect(resources.requests).toEqual({ cpu: '100m', memory: '256Mi' });
      expect(
        Object.keys(resources.limits ?? {}).filter((name) => name !== 'nvidia.com/gpu'),
      ).toEqual([]);
      expect(securityContext).toMatchObject({
        runAsNonRoot: false,
        readOnlyRootFilesystem: false,
        allowPrivilegeEscalation: false,
      });
    }
    expect(spec.containers.map(({ startupProbe }) => startupProbe.failureThreshold)).toEqual([
      90, 90,
    ]);
  });

  test('never overrides what the user set on the pod, on a container or by a patch', () => {
    const { chart, pool } = setUp();
    const own = {
      image: 'a',
      portNumber: 80,
      resources: { memory: { limit: Size.gibibytes(8) } },
      securityContext: { readOnlyRootFilesystem: true, user: 1000 },
      startup: kplus.Probe.fromHttpGet('/', { failureThreshold: 2 }),
    };
    const strategy = kplus.DeploymentStrategy.recreate();
    const model = new GpuWorkload(chart, 'x', {
      pool,
      replicas: 0,
      strategy,
      securityContext: { ensureNonRoot: true },
      containers: [own],
    });
    model.attachContainer(new kplus.Container({ ...own, name: 'attached' }));
    ApiObject.of(model).addJsonPatch(
      JsonPatch.add('/spec/template/spec/priorityClassName', 'patched'),
    );
    const { spec } = manifestOf(model);
    expect(spec).toMatchObject({
      replicas: 0,
      strategy: { type: 'Recreate' },
      template: { spec: { priorityClassName: 'patched' } },
    });
    for (const { resources, securityContext, startupProbe } of spec.template.spec.containers) {
      expect([resources.requests, resources.limits.memory, startupProbe.failureThreshold]).toEqual([
        undefined,
        '8192Mi',
        2,
      ]);
      expect(securityContext).toMatchObject({ runAsNonRoot: true, readOnlyRootFilesystem: true });
    }
  });

  test('mounts shared memory in the container that has the GPUs', () => {
    const { chart, pool } = setUp();
    const props = {
      sharedMemory: Size.gibibytes(2),
      runtimeClassName: 'nvidia',
      priorityClassName: 'serving',
    };
    const spec = specOf(
      new GpuWorkload(chart, 'x', { pool, containers: TWO, container: 'model', ...props }),
    );
    expect(spec).toMatchObject({
      runtimeClassName: 'nvidia',
      priorityClassName: 'serving',
      volumes: [{ name: 'shared-memory', emptyDir: { medium: 'Memory', sizeLimit: '2Gi' } }],
    });
    expect(spec.containers.map(({ volumeMounts }) => volumeMounts)).toEqual([
      undefined,
      [{ name: 'shared-memory', mountPath: '/dev/shm' }],
    ]);
  });

  const [SURGE, IN_PLACE] = [
    { maxSurge: 1, maxUnavailable: 0 },
    { maxSurge: 0, maxUnavailable: 1 },
  ];
  const nothing = () => undefined;

  test.each([
    ['the pool has no limit', undefined, { replicas: 9 }, nothing, SURGE],
    ['a node is spare', 2, { gpus: 4 }, nothing, SURGE],
    ['its replicas fill the pool', 2, { gpus: 2, replicas: 4 }, nothing, IN_PLACE],
    ['the spare GPUs are on different nodes', 2, { gpus: 3, replicas: 2 }, nothing, IN_PLACE],
    [
      'a later GpuWorkload takes the rest',
      1,
      { gpus: 2 },
      ({ chart, pool }) => new GpuWorkload(chart, 'y', { pool, gpus: 2, containers: CONTAINERS }),
      IN_PLACE,
    ],
    [
      'a placed StatefulSet takes the rest',
      1,
      {},
      ({ chart, pool }) =>
        pool.place(raw(chart, 'StatefulSet', 'y', {}, { replicas: 3 }), { gpus: 1 }),
      IN_PLACE,
    ],
    [
      'its autoscaler may fill the pool',
      1,
      {},
      ({ chart }, target) =>
        new kplus.HorizontalPodAutoscaler(chart, 'h', { target, maxReplicas: 4 }),
      IN_PLACE,
    ],
  ])('rolls out without sticking when %s', (_, maxNodes, props, more, rollingUpdate) => {
    const world = setUp({ maxNodes });
    const model = new GpuWorkload(world.chart, 'x', {
      pool: world.pool,
      containers: CONTAINERS,
      ...props,
    });
    more(world, model);
    expect(Testing.synth(world.chart)[0].spec.strategy.rollingUpdate).toEqual(rollingUpdate);
    expect(findingsOf(world.cluster)).toEqual([]);
  });

  test.each([
    [{ gpus: 1.5 }, /shop\/x: gpus is 1.5/],
    [{ pool: undefined }, /shop\/x: the pool is undefined/],
  ])('refuses %j', (props, message) => {
    const { chart, pool } = setUp();
    expect(() => new GpuWorkload(chart, 'x', { pool, containers: CONTAINERS, ...props })).toThrow(
      message,
    );
  });
});

test('placing a GpuWorkload again says that its pool prop holds it, and how to prefer a pool', () => {
  const { chart, cluster } = newApp();
  const pool = new DedicatedNodePool(chart, 'gpu', { cluster, allocatable: { gpus: 1 } });
  const ranker = new GpuWorkload(chart, 'ranker', { pool, containers: [{ image: 'ranker' }] });
  expect(() => pool.place(ranker, { weight: 50 })).toThrow(
    /is held to gpu by its pool prop.*\n.*place it with gpus and weight/,
  );
});
