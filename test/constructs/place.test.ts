import * as fs from 'node:fs';
import * as path from 'node:path';
import { ApiObject, Chart, Cron, Duration, Include, JsonPatch, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import * as kplus34 from 'cdk8s-plus-34';
import { Construct } from 'constructs';
import * as fc from 'fast-check';
import { dump } from 'js-yaml';
import {
  ClusterWideDaemonSet,
  DedicatedNodePool,
  NodePool,
  Placement,
  Taint,
  TaintEffect,
  Toleration,
} from '../../src';
import {
  CONTAINERS,
  deployment,
  findingsOf,
  manifestOf,
  newApp,
  raw,
  selecting,
  specIn,
  specOf,
  stderrOf,
  termsIn,
  tolerating,
} from '../support/app';
import { podSpec, requiring, workloadObject } from '../support/objects';
import { scratch } from '../support/scratch';

const BILLING = {
  tolerations: [tolerating('dedicated', 'billing')],
  terms: [[selecting('dedicated', 'billing')]],
};
const placementIn = (spec) => ({ tolerations: spec.tolerations, terms: termsIn(spec) });

function setUp() {
  const { app, chart, cluster } = newApp();
  const general = new NodePool(chart, 'general', { cluster });
  const billing = new DedicatedNodePool(chart, 'billing', { cluster, labels: { disk: 'ssd' } });
  const gpu = new DedicatedNodePool(chart, 'gpu', { cluster, allocatable: { gpus: 4 } });
  return { app, chart, cluster, general, billing, gpu };
}

function include(scope, document) {
  const url = path.join(scratch(), 'input.yaml');
  fs.writeFileSync(url, dump(document));
  return new Include(scope, 'included', { url });
}

describe('place pairs a toleration with required affinity', () => {
  const plus = [
    [28, kplus],
    [34, kplus34],
  ].flatMap(([version, lib]: any) =>
    ['Pod', 'Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'CronJob'].map((kind) => [
      `a ${kind} of cdk8s-plus-${version}`,
      (chart) =>
        new lib[kind](chart, 'x', {
          containers: [{ image: 'app', portNumber: 80 }],
          schedule: Cron.daily(),
        }),
    ]),
  );

  test.each([
    ...plus,
    [
      'a generated KubeReplicaSet',
      (chart) =>
        new kplus.k8s.KubeReplicaSet(chart, 'x', { spec: workloadObject('ReplicaSet', 'x').spec }),
    ],
    ['a raw ApiObject', (chart) => raw(chart, 'Deployment', 'x')],
    ['an Include', (chart) => include(chart, workloadObject('StatefulSet', 'x'))],
    [
      'an Argo Rollout',
      (chart) =>
        new ApiObject(chart, 'x', {
          ...workloadObject('Rollout', 'x'),
          apiVersion: 'argoproj.io/v1alpha1',
        }),
    ],
  ])('on %s', (_, make: any) => {
    const { chart, billing } = setUp();
    billing.place(make(chart));
    expect(
      Testing.synth(chart)
        .filter(({ kind }) => kind !== 'Service')
        .map(specIn)
        .map(placementIn),
    ).toEqual([BILLING]);
  });

  test('on each workload of a List, leaving its other items alone', () => {
    const { chart, billing } = setUp();
    const config = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' } };
    billing.place(
      include(chart, {
        apiVersion: 'v1',
        kind: 'List',
        items: [workloadObject('Deployment', 'a'), config, workloadObject('DaemonSet', 'b')],
      }),
    );
    const [a, untouched, b] = Testing.synth(chart)[0].items;
    expect([placementIn(specIn(a)), untouched, placementIn(specIn(b))]).toEqual([
      BILLING,
      config,
      BILLING,
    ]);
  });

  test('on workloads that are added to the scope later', () => {
    const { chart, billing } = setUp();
    billing.place(chart);
    deployment(new Construct(chart, 'group'));
    expect(Testing.synth(chart).map(specIn).map(placementIn)).toEqual([BILLING]);
  });
});

describe('custom resources', () => {
  const role = () => ({ replicas: 1, template: { spec: podSpec() } });
  const torchJob = (chart) =>
    new ApiObject(chart, 'train', {
      apiVersion: 'kubeflow.org/v1',
      kind: 'PyTorchJob',
      spec: { pytorchReplicaSpecs: { Master: role(), Worker: role() } },
    });
  const unusual = (chart) =>
    new ApiObject(chart, 'x', {
      apiVersion: 'example.com/v1',
      kind: 'Farm',
      spec: { sheds: [{ pod: podSpec() }, { pod: podSpec() }] },
    });

  test('every role of a Kubeflow job is placed', () => {
    const { chart, billing } = setUp();
    const job = torchJob(chart);
    billing.place(job);
    expect(
      Object.values<any>(job.toJson().spec.pytorchReplicaSpecs).map(({ template }) =>
        placementIn(template.spec),
      ),
    ).toEqual([BILLING, BILLING]);
  });

  test('a path puts one role on another pool', () => {
    const { chart, cluster, billing, gpu } = setUp();
    const job = torchJob(chart);
    gpu.place(job, { podTemplatePath: 'spec.pytorchReplicaSpecs.Worker.template', gpus: 2 });
    billing.place(job);
    const {
      metadata,
      spec: {
        pytorchReplicaSpecs: { Master, Worker },
      },
    } = job.toJson();
    expect(placementIn(Master.template.spec)).toEqual(BILLING);
    expect(Worker.template.spec.containers[0].resources.limits).toEqual({ 'nvidia.com/gpu': '2' });
    expect(metadata.annotations).toBeUndefined();
    expect(findingsOf(cluster)).toEqual([]);
  });

  test('an unknown shape is an error that suggests its path', () => {
    const { app, chart, billing } = setUp();
    billing.place(unusual(chart));
    expect(() => app.synth()).toThrow(
      'shop/x: place() found no pod template here\n  fix: set podTemplatePath to "spec.sheds.*.pod"',
    );
  });

  test('an unknown shape that nobody places is reported as not judged', () => {
    const { chart, cluster } = setUp();
    unusual(chart);
    expect(cluster.check().unjudged).toEqual([
      {
        path: 'shop/x',
        reasons: [expect.stringContaining('spec.sheds[0].pod')],
        codes: ['unread'],
      },
    ]);
  });

  test('a named path is placed, checked, and written down for the command line', () => {
    const { chart, cluster, billing } = setUp();
    const farm = unusual(chart);
    Placement.of(farm).addPodTemplatePath('spec.sheds.*.pod');
    billing.place(chart);
    const { metadata, spec } = farm.toJson();
    expect(spec.sheds.map(({ pod }) => placementIn(pod))).toEqual([BILLING, BILLING]);
    expect(metadata.annotations).toEqual({ 'cdk8s-placement/pod-templates': 'spec.sheds.*.pod' });
    expect(cluster.check()).toMatchObject({ workloadCount: 2, unjudged: [] });
  });
});

describe('what the user wrote survives', () => {
  test('their tolerations come first, and the selector joins every term', () => {
    const { chart, billing } = setUp();
    const own = [{ key: 'z', operator: 'Exists' }, tolerating('a', 'b')];
    const x = raw(chart, 'Deployment', 'x', {
      tolerations: own,
      ...requiring([selecting('disk', 'ssd')], [selecting('disk', 'nvme')]),
    });
    billing.place(x);
    expect(placementIn(specOf(x))).toEqual({
      tolerations: [...own, ...BILLING.tolerations],
      terms: ['ssd', 'nvme'].map((disk) => [
        selecting('disk', disk),
        selecting('dedicated', 'billing'),
      ]),
    });
  });

  test('nothing is added twice', () => {
    const { chart, billing } = setUp();
    const tolerations = [{ key: 'dedicated', value: 'billing', effect: 'NoSchedule' }];
    const x = raw(chart, 'Deployment', 'x', { tolerations, ...requiring(...BILLING.terms) });
    billing.place(x);
    billing.allow(chart);
    expect(placementIn(specOf(x))).toEqual({ tolerations, terms: BILLING.terms });
  });

  test('an empty term still matches no node', () => {
    const { chart, billing } = setUp();
    const x = raw(chart, 'Deployment', 'x', requiring(undefined, [selecting('disk', 'ssd')]));
    billing.place(x);
    expect(termsIn(specOf(x))).toEqual([
      undefined,
      [selecting('disk', 'ssd'), selecting('dedicated', 'billing')],
    ]);
  });

  test('later calls and patches are kept, and two synths give the same bytes with no YAML alias', () => {
    const { app, chart, billing } = setUp();
    const api = deployment(chart, 'api', { spread: true });
    billing.place(api);
    api.scheduling.attract(kplus.Node.labeled(kplus.NodeLabelQuery.is('disk', 'ssd')));
    api.scheduling.attract(kplus.Node.labeled(kplus.NodeLabelQuery.exists('disk')));
    ApiObject.of(api).addJsonPatch(
      JsonPatch.add('/spec/template/spec/tolerations', [{ key: 'patched', operator: 'Exists' }]),
    );
    const first = app.synthYaml();
    expect(app.synthYaml()).toBe(first);
    expect(first).not.toMatch(/&a\d/);
    expect(specOf(api).tolerations.map(({ key }) => key)).toEqual(['patched', 'dedicated']);
    expect(termsIn(specOf(api)).map((term) => term.length)).toEqual([2, 2]);
  });

  test('a field of the wrong type is an error, not a loss', () => {
    const { app, chart, billing } = setUp();
    billing.place(raw(chart, 'Deployment', 'x', { tolerations: { key: 'a' } }));
    expect(() => app.synth()).toThrow(
      'shop/x: cannot be placed: tolerations is {"key":"a"}, but must be a list',
    );
  });
});

test('the order of calls never changes the output', () => {
  const calls = [
    ({ billing, api }) => billing.place(api),
    ({ general, chart }) => general.place(chart),
    ({ gpu, api }) => gpu.allow(api),
    ({ billing, chart }) => billing.allow(chart),
    ({ api }) => Placement.of(api).failoverAfter(Duration.seconds(45)),
    ({ api }) => Placement.of(api).tolerate(Toleration.exists('m')),
    ({ chart }) =>
      Placement.of(chart).tolerate(
        Toleration.of(Taint.noExecute('m', 'x'), { evictAfter: Duration.seconds(9) }),
        Toleration.equal('a', 'b'),
      ),
    ({ api }) => api.scheduling.tolerate(kplus.Node.tainted(kplus.NodeTaintQuery.exists('own'))),
    ({ agent, cluster }) => ClusterWideDaemonSet.cover(agent, { cluster }),
    ({ chart, cluster }) => new DedicatedNodePool(chart, 'late', { cluster }),
  ];
  const synth = (order) => {
    const world = setUp();
    const parts = {
      ...world,
      api: deployment(world.chart),
      agent: raw(world.chart, 'DaemonSet', 'agent'),
    };
    order.forEach((call) => call(parts));
    return world.app.synthYaml();
  };
  const expected = synth(calls);
  fc.assert(
    fc.property(
      fc.shuffledSubarray(calls, { minLength: calls.length }),
      (order) => synth(order) === expected,
    ),
    { seed: 2, numRuns: 30 },
  );
});

describe('scopes', () => {
  test('the nearest place wins', () => {
    const { chart, billing, general } = setUp();
    const [inner, other] = [deployment(chart, 'inner'), deployment(chart, 'other')];
    billing.place(inner);
    general.place(chart);
    expect(placementIn(specOf(inner))).toEqual(BILLING);
    expect(placementIn(specOf(other))).toEqual({ terms: [[selecting('node-pool', 'general')]] });
  });

  test('two on one scope point to anyOf', () => {
    const { chart, billing, general } = setUp();
    billing.place(chart);
    expect(() => general.place(chart)).toThrow(/shop: is already placed on billing.*\n.*anyOf/);
  });

  test.each([
    ['place()', ({ billing }, scope) => billing.place(scope)],
    ['allow()', ({ billing }, scope) => billing.allow(scope)],
    ['tolerate()', (_, scope) => Placement.of(scope).tolerate(Toleration.exists('a'))],
  ])('%s on a scope with no pod template is an error', (name, call) => {
    const world = setUp();
    call(world, new kplus.ConfigMap(world.chart, 'config'));
    expect(() => world.app.synth()).toThrow(`shop/config: ${name} found no pod template here`);
  });

  test('Placement works in an app with no Cluster', () => {
    const chart = new Chart(Testing.app(), 'c');
    Placement.of(chart).tolerate(Toleration.exists('a'));
    deployment(chart);
    expect(specIn(Testing.synth(chart)[0]).tolerations).toEqual([{ key: 'a', operator: 'Exists' }]);
  });
});

describe('options', () => {
  test("anyOf gives one term for each pool, times the user's own", () => {
    const { chart, cluster, billing, general } = setUp();
    const os = selecting('kubernetes.io/os', 'linux');
    const x = raw(chart, 'Deployment', 'x', requiring([os]));
    Placement.of(x).anyOf(general, billing);
    expect(placementIn(specOf(x))).toEqual({
      tolerations: BILLING.tolerations,
      terms: [
        [os, selecting('dedicated', 'billing')],
        [os, selecting('node-pool', 'general')],
      ],
    });
    expect(findingsOf(cluster)).toEqual([]);
  });

  test.each([true, false])(
    'anyOf widens a place on the same scope, and keeps its GPUs and weight (anyOf first: %s)',
    (first) => {
      const { chart, cluster, gpu } = setUp();
      const spot = new DedicatedNodePool(chart, 'spot', { cluster, allocatable: { gpus: 4 } });
      const api = deployment(chart);
      const calls = [
        () => Placement.of(api).anyOf(gpu, spot),
        () => spot.place(api, { gpus: 2, weight: 80 }),
      ];
      (first ? calls : calls.reverse()).forEach((call) => call());
      const spec = specOf(api);
      expect(termsIn(spec)).toEqual([[selecting('dedicated', 'gpu', 'spot')]]);
      expect(
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution,
      ).toMatchObject([{ weight: 80 }]);
      expect(spec.containers[0].resources.limits['nvidia.com/gpu']).toBe('2');
      expect(findingsOf(cluster)).toEqual([]);
    },
  );

  test('but not a place on a pool that it leaves out', () => {
    const { chart, gpu, billing, general } = setUp();
    gpu.place(chart);
    expect(() => Placement.of(chart).anyOf(billing, general)).toThrow('is already placed on gpu');
  });

  test('weight prefers the pool and does not require it', () => {
    const { chart, cluster, billing } = setUp();
    const api = deployment(chart);
    billing.place(api, { weight: 30 });
    expect(specOf(api).affinity.nodeAffinity).toEqual({
      preferredDuringSchedulingIgnoredDuringExecution: [
        { weight: 30, preference: { matchExpressions: BILLING.terms[0] } },
      ],
    });
    expect(findingsOf(cluster)).toEqual([]);
  });

  test('allow only tolerates, and says so on the object and not on its pods', () => {
    const { chart, billing } = setUp();
    const api = deployment(chart);
    billing.allow(api);
    const { metadata, spec } = manifestOf(api);
    expect(placementIn(spec.template.spec)).toEqual({ tolerations: BILLING.tolerations });
    expect([metadata.annotations, spec.template.metadata.annotations]).toEqual([
      { 'cdk8s-placement/allowed-pools': 'billing' },
      undefined,
    ]);
  });

  test('evictAfter times only the NoExecute taints, and startup taints are not tolerated', () => {
    const { chart, cluster } = setUp();
    const api = deployment(chart);
    new NodePool(chart, 'p', {
      cluster,
      taints: [Taint.noSchedule('a'), Taint.noExecute('b')],
      startupTaints: [Taint.noSchedule('c')],
    }).place(api, { evictAfter: Duration.hours(1) });
    expect(
      specOf(api).tolerations.map(({ key, tolerationSeconds }) => [key, tolerationSeconds]),
    ).toEqual([
      ['b', 3600],
      ['a', undefined],
    ]);
  });

  test('the nearest failoverAfter wins, and DaemonSets are left alone', () => {
    const { chart } = setUp();
    const [api, agent] = [deployment(chart), raw(chart, 'DaemonSet', 'agent')];
    Placement.of(chart).failoverAfter(Duration.minutes(2));
    Placement.of(api).failoverAfter(Duration.minutes(1));
    expect(specOf(api).tolerations).toEqual(
      ['not-ready', 'unreachable'].map((name) => ({
        key: `node.kubernetes.io/${name}`,
        operator: 'Exists',
        effect: 'NoExecute',
        tolerationSeconds: 60,
      })),
    );
    expect(specOf(agent).tolerations).toBeUndefined();
  });

  test('two timers of ours for one taint are an error', () => {
    const { app, chart } = setUp();
    Placement.of(deployment(chart)).tolerate(
      Toleration.of(Taint.noExecute('m', 'x'), { evictAfter: Duration.seconds(5) }),
    );
    Placement.of(chart).tolerate(
      Toleration.exists('m', { effect: TaintEffect.NO_EXECUTE, evictAfter: Duration.seconds(9) }),
    );
    expect(() => app.synth()).toThrow('shop/api: has two timers for one taint');
  });

  test("a timer of ours goes after the user's own toleration, and is reported as hidden by it", () => {
    const { app, chart } = setUp();
    const x = raw(chart, 'Deployment', 'x', { tolerations: [{ key: 'm', operator: 'Exists' }] });
    Placement.of(x).tolerate(
      Toleration.of(Taint.noExecute('m'), { evictAfter: Duration.seconds(5) }),
    );
    expect(stderrOf(() => app.synth())).toContain('warning shadowed-toleration: shop/x');
  });

  test.each([
    [{ gpus: 0.5 }, /gpus is 0.5.*\n.*whole GPUs/],
    [{ gpus: 0 }, /gpus is 0/],
    [{ weight: 0 }, /from 1 to 100/],
    [{ container: 'main' }, /container is set, but not gpus/],
    [{ evictAfter: Duration.seconds(1) }, /needs a NoExecute taint/],
    [{ podTemplatePath: 'a,b' }, /is not a path/],
  ])('%j is refused at the call', (options, message) => {
    const { chart, gpu } = setUp();
    expect(() => gpu.place(deployment(chart), options)).toThrow(message);
  });
});
