import * as fs from 'node:fs';
import * as path from 'node:path';
import { ApiObject, App, Chart, Size } from 'cdk8s';
import {
  Cluster,
  ClusterWideDaemonSet,
  DedicatedNodePool,
  GpuNodePool,
  GpuWorkload,
  NodePool,
  Placement,
  Provisioner,
} from '../../src';
import { checkView } from '../../src/cli/check-view';
import { CONTAINERS, deployment, newApp, raw, stderrOf } from '../support/app';
import { folderWith } from '../support/cli';
import { declared, poolsFile, viewOf } from '../support/input';
import { asking } from '../support/objects';

const objectsOf = (chart) =>
  chart.node
    .findAll()
    .filter(ApiObject.isApiObject)
    .map((object) => object.toJson());

const PROVISIONERS = {
  karpenter: () => Provisioner.karpenter(),
  eksctl: () => Provisioner.eksctl({ region: 'eu-west-1' }),
};

function declarePools({ chart, cluster }, version) {
  const common = { cluster, maxNodes: 3, instanceTypes: ['m6i.xlarge'] };
  new NodePool(chart, 'general', common);
  new DedicatedNodePool(chart, 'db', { ...common, reservedFor: ['data'] });
  const gpu = { ...common, instanceTypes: ['g5.xlarge'] };
  const allocatable = { gpus: 4, gpuResource: 'nvidia.com/gpu.shared' };
  new DedicatedNodePool(chart, 'shared', { ...gpu, allocatable });
  if (version === 2) {
    new GpuNodePool(chart, 'gpu', gpu);
  } else {
    new DedicatedNodePool(chart, 'gpu', {
      ...gpu,
      allocatable: { gpus: 1, memory: Size.gibibytes(12) },
    });
  }
}

function teamOutput(app, cluster) {
  const chart = new Chart(app, 'team');
  cluster.pool('db').place(deployment(chart, 'pg'));
  cluster.pool('db').allow(deployment(chart, 'guest'));
  Placement.of(deployment(chart, 'either')).anyOf(cluster.pool('db'), cluster.pool('general'));
  cluster.pool('general').place(raw(chart, 'Deployment', 'huge', asking({ cpu: '64' })));
  ClusterWideDaemonSet.cover(raw(chart, 'DaemonSet', 'logs'), { cluster });
  for (const name of ['gpu', 'shared']) {
    new GpuWorkload(chart, `on-${name}`, {
      pool: cluster.pool(name),
      containers: CONTAINERS,
      replicas: 2,
    });
  }
  return {
    objects: objectsOf(chart),
    fields: cluster.pool('db').podFields(),
    report: cluster.check(),
  };
}

function importing(content, options = {}) {
  const folder = folderWith({ 'platform/pools.json': content });
  const file = path.join(folder, 'platform/pools.json');
  const app = new App({ outdir: path.join(folder, 'dist') });
  const poolsOutdir = path.join(folder, 'own');
  const read = (more = {}) =>
    Cluster.fromPoolsFile(new Chart(app, 'shop'), 'prod', file, {
      poolsOutdir,
      ...options,
      ...more,
    });
  return { app, file, poolsOutdir, read };
}

describe.each(Object.keys(PROVISIONERS))('with %s', (name) => {
  test.each([1, 2])(
    "version %i gives the bytes and findings of the owner's constructs",
    (version) => {
      const owner = newApp({ provisioner: PROVISIONERS[name]() });
      declarePools(owner, version);
      const content = owner.cluster.renderFiles()['pools.json'];
      expect(JSON.parse(content).formatVersion).toBe(version);

      const byPackage = newApp({ provisioner: PROVISIONERS[name](), emitPools: false });
      declarePools(byPackage, version);
      const expected = teamOutput(byPackage.app, byPackage.cluster);
      const { app, read } = importing(content);
      expect(teamOutput(app, read())).toEqual(expected);
      expect(expected.report.findings.map(({ rule }) => rule)).toEqual(
        expect.arrayContaining(['unschedulable', 'reserved-pool']),
      );
    },
  );
});

test.each([1, 2])(
  'the cluster that runs the NodePools of version %i does not differ',
  (version) => {
    const owner = newApp({ provisioner: Provisioner.karpenter() });
    declarePools(owner, version);
    const stored = owner.chart
      .toJson()
      .map((object) => ({ ...object, metadata: { ...object.metadata, uid: '1' } }));
    const { pools } = viewOf({
      pools: importing(owner.cluster.renderFiles()['pools.json']).read().renderFiles()[
        'pools.json'
      ],
      stored,
    });
    expect(pools.map(({ mismatch }) => mismatch)).toEqual([
      undefined,
      undefined,
      undefined,
      undefined,
    ]);
  },
);

test('synth writes its own copy, in which the pools are made elsewhere', () => {
  const { app, read, poolsOutdir } = importing(
    poolsFile([declared('db')], { severities: { 'acme-rule': 'info' } }),
  );
  read();
  app.synth();
  const { pools } = JSON.parse(fs.readFileSync(path.join(poolsOutdir, 'pools.json'), 'utf8'));
  expect(pools).toMatchObject([{ name: 'db', external: true }]);
});

test('the folder of the file that was read is left alone', () => {
  const { app, read, file } = importing(poolsFile([declared('db', { external: true })]));
  const before = fs.readFileSync(file, 'utf8');
  read({ poolsOutdir: path.dirname(file), warnOnly: true });
  expect(stderrOf(() => app.synth())).toBe('');
  expect(fs.readdirSync(path.dirname(file))).toEqual(['pools.json']);
  expect(fs.readFileSync(file, 'utf8')).toBe(before);
});

test('a misspelt pool gets a suggestion', () => {
  const cluster = importing(poolsFile([declared('billing')])).read();
  expect(() => cluster.pool('biling')).toThrow('did you mean "billing"?');
});

test.each([
  ['{"kind": ', /pools.json: cannot be read as JSON/],
  ['[]', /does not have the kind PlacementPools/],
  [{ ...poolsFile([]), formatVersion: 9 }, /upgrade cdk8s-placement/],
  [{ ...poolsFile([]), pools: [declared('a', { tains: [] })] }, /pools\[0\].tains/],
])('bad file %# is refused', (content, message) => {
  expect(() => importing(content).read()).toThrow(message);
});

describe('the command line agrees with synth', () => {
  const both = ({ chart, cluster }, withPools = true) => {
    const files = {
      dist: objectsOf(chart),
      ...(withPools && { pools: cluster.renderFiles()['pools.json'] }),
    };
    const rules = ({ findings }) => findings.map(({ severity, rule }) => `${severity} ${rule}`);
    return { synth: rules(cluster.check()), cli: rules(checkView(viewOf(files))) };
  };

  test("on a pod limit in a pool's overrides", () => {
    const made = newApp({ provisioner: PROVISIONERS.eksctl(), warnOnly: true });
    new NodePool(made.chart, 'p', {
      cluster: made.cluster,
      instanceTypes: ['m5.large'],
      maxNodes: 3,
      overrides: { maxPodsPerNode: 12 },
    });
    raw(made.chart, 'ReplicaSet', 'web', {}, { replicas: 40 });
    const expected = ['warning replicas-do-not-fit'];
    expect(both(made)).toEqual({ synth: expected, cli: expected });
  });

  test('on a GPU pool whose machines we do not know', () => {
    const made = newApp();
    const pool = new GpuNodePool(made.chart, 'gpu', { cluster: made.cluster });
    new GpuWorkload(made.chart, 'w', { pool, containers: CONTAINERS });
    const { synth, cli } = both(made);
    expect(cli).toEqual(synth);
    expect(cli).not.toContain('error unschedulable');
  });

  test.each([
    [2, 1, {}],
    [1, 8, {}],
    [2, 1, { maxNodes: undefined, labels: { 'nvidia.com/device-plugin.config': 'sliced' } }],
  ])('on time slices, with no pools.json: %i for each of %i pods, %j', (gpus, replicas, props) => {
    const made = newApp({ provisioner: Provisioner.karpenter() });
    const pool = new GpuNodePool(made.chart, 'gpu', {
      cluster: made.cluster,
      instanceTypes: ['g5.xlarge'],
      allocatable: { gpus: 4 },
      maxNodes: 3,
      ...props,
    });
    new GpuWorkload(made.chart, 'w', { pool, containers: CONTAINERS, gpus, replicas });
    const { synth, cli } = both(made, false);
    expect([...synth, ...cli].filter((finding) => finding.startsWith('error'))).toEqual([]);
    expect(cli).toContainEqual(expect.stringMatching(/^warning/));
  });
});

test('no workload may rely on a pool that is wound down', () => {
  const { chart, cluster } = newApp({ provisioner: Provisioner.karpenter() });
  const old = new DedicatedNodePool(chart, 'old', { cluster, maxNodes: 0 });
  const next = new DedicatedNodePool(chart, 'next', { cluster });
  expect(objectsOf(chart)[0].spec.limits).toMatchObject({ nodes: 0, cpu: 0 });
  Placement.of(deployment(chart, 'moving')).anyOf(old, next);
  old.place(deployment(chart, 'left'));
  expect(cluster.check().findings).toMatchObject([
    { rule: 'unschedulable', path: 'shop/left', message: expect.stringContaining('maxNodes is 0') },
  ]);
});
