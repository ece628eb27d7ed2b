import * as path from 'node:path';
import { App, Chart } from 'cdk8s';
import {
  Cluster,
  DedicatedNodePool,
  NodePool,
  Placement,
  Severity,
  Taint,
  Toleration,
} from '../../src';
import { deployment, findingsOf, manifestOf, newApp, raw, stderrOf } from '../support/app';
import { filesIn } from '../support/examples';
import { asking } from '../support/objects';
import { scratch } from '../support/scratch';

function setUp(props = {}) {
  const world = newApp(props);
  const { chart, cluster } = world;
  const general = new NodePool(chart, 'general', { cluster });
  return {
    ...world,
    general,
    a: new DedicatedNodePool(chart, 'a', { cluster }),
    b: new DedicatedNodePool(chart, 'b', { cluster }),
  };
}

const lost = (chart, id = 'lost') =>
  raw(chart, 'Deployment', id, { nodeSelector: { nowhere: 'true' } });

describe('the report', () => {
  test('all findings come in one failure, errors first, with the totals', () => {
    const { app, chart, outdir } = setUp();
    raw(chart, 'DaemonSet', 'agent');
    lost(chart, 'x');
    lost(chart, 'y');
    let message = '';
    const stderr = stderrOf(() =>
      expect(() => {
        try {
          app.synth();
        } catch (error) {
          message = error.stack;
          throw error;
        }
      }).toThrow(),
    );
    expect(message.match(/^(error|warning) \S+ \S+/gm)).toEqual([
      'error unschedulable: shop/x',
      ...Array(2).fill('warning daemonset-misses-pool: shop/agent'),
    ]);
    expect(message).toContain('the same for 1 other: shop/y');
    expect(message).toContain('Checked 3 workloads on 3 pools: 2 errors, 2 warnings.');
    expect(message).not.toMatch(/^\s+at /m);
    expect([stderr, filesIn(outdir)]).toEqual(['', {}]);
  });

  test.each([
    [{ schedulerName: 'volcano', nodeSelector: { nowhere: 'true' } }, /scheduler volcano/],
    [{ resourceClaims: [{ name: 'gpu' }] }, /resource claim gpu/],
    [{ volumes: [{ name: 'v', persistentVolumeClaim: { claimName: 'data' } }] }, /claim data/],
    [{ runtimeClassName: 'gvisor', nodeSelector: { dedicated: 'a' } }, /RuntimeClass gvisor/],
    [
      { nodeSelector: { 'topology.kubernetes.io/zone': 'eu-1a' } },
      /label topology.kubernetes.io\/zone/,
    ],
    [
      { nodeSelector: { 'feature.node.kubernetes.io/cpu-cpuid.AVX2': 'true' } },
      /label feature.node/,
    ],
    [asking({ memory: '1Ti' }), /its memory/],
  ])('%j is no finding, and is counted as not judged', (spec, reason) => {
    const { chart, cluster } = setUp();
    raw(chart, 'Deployment', 'x', spec);
    expect(cluster.check()).toMatchObject({
      findings: [],
      unjudged: [{ path: 'shop/x', reasons: [expect.stringMatching(reason)] }],
    });
  });

  test('terminal escapes in a name are shown as text', () => {
    const { app, chart } = setUp();
    lost(chart, 'x\u001b[2J');
    expect(() => app.synth()).toThrow(/^[^\u001b]*$/);
  });
});

describe('acknowledge', () => {
  test('is inherited, stays in the report with its reason, and is written without it', () => {
    const { app, chart, cluster } = setUp();
    Placement.of(app).acknowledge({ rule: 'unschedulable', reason: 'its pool arrives next week' });
    const x = lost(chart);
    expect(stderrOf(() => app.synth())).toBe('');
    expect(cluster.check()).toMatchObject({
      findings: [],
      acknowledged: [{ rule: 'unschedulable', reason: 'its pool arrives next week' }],
    });
    expect(manifestOf(x).metadata.annotations).toEqual({
      'cdk8s-placement/acknowledged': 'unschedulable',
    });
  });

  test('can be narrowed to a pool', () => {
    const { chart, cluster, a } = setUp();
    const agent = raw(chart, 'DaemonSet', 'agent');
    Placement.of(agent).acknowledge({
      rule: 'daemonset-misses-pool',
      pool: a,
      reason: 'a ships its own logs',
    });
    expect(findingsOf(cluster)).toEqual(['daemonset-misses-pool shop/agent on b']);
    expect(manifestOf(agent).metadata.annotations).toEqual({
      'cdk8s-placement/acknowledged': 'daemonset-misses-pool:a',
    });
  });

  test('covers a finding about a pool, in pools.json too', () => {
    const { chart, cluster } = setUp();
    Placement.of(new NodePool(chart, 'gpu', { cluster, allocatable: { gpus: 1 } })).acknowledge({
      rule: 'gpu-pool-untainted',
      reason: 'a lab',
    });
    expect(findingsOf(cluster)).toEqual([]);
    expect(JSON.parse(cluster.renderFiles()['pools.json']).pools[3].acknowledgements).toEqual([
      { rule: 'gpu-pool-untainted', reason: 'a lab' },
    ]);
  });

  test('is flagged when unused, which can be acknowledged in turn', () => {
    const { app, chart, cluster } = setUp();
    Placement.of(deployment(chart)).acknowledge({ rule: 'unschedulable', reason: 'once' });
    expect(findingsOf(cluster)).toEqual(['unused-acknowledgement shop/api']);
    Placement.of(app).acknowledge({ rule: 'unused-acknowledgement', reason: 'a shared construct' });
    expect(findingsOf(cluster)).toEqual([]);
  });

  test('needs a reason and a real rule', () => {
    const { chart, cluster } = setUp();
    expect(() => Placement.of(chart).acknowledge({ rule: 'unschedulable', reason: ' ' })).toThrow(
      'shop: acknowledge() needs a reason',
    );
    Placement.of(chart).acknowledge({ rule: 'unscheduleable', reason: 'x' });
    expect(() => cluster.check()).toThrow('did you mean "unschedulable"');
  });
});

describe('settings', () => {
  test('warnOnly prints errors as warnings, and the synth goes through', () => {
    const { app, chart, outdir } = setUp({ warnOnly: true });
    lost(chart);
    expect(stderrOf(() => app.synth())).toContain('warning unschedulable: shop/lost');
    expect(Object.keys(filesIn(outdir))).toHaveLength(1);
  });

  test('severities raise and lower rules', () => {
    const { app, chart, cluster } = setUp({
      severities: { 'universal-toleration': Severity.ERROR, unschedulable: Severity.INFO },
    });
    Placement.of(lost(chart)).tolerate(Toleration.everything());
    expect(cluster.check().findings.map(({ rule, severity }) => [rule, severity])).toEqual([
      ['universal-toleration', 'error'],
      ['unschedulable', 'info'],
    ]);
    expect(() => app.synth()).toThrow('error universal-toleration');
  });

  test('a misspelt rule or severity is refused', () => {
    expect(() => newApp({ severities: { unschedulable: 'warn' } })).toThrow(
      'did you mean "warning"',
    );
    expect(() => newApp({ severities: { 'eviction-lop': Severity.INFO } }).cluster.check()).toThrow(
      'did you mean "eviction-loop"',
    );
  });

  test('with hasUndeclaredNodes, only a workload that names a declared pool can be unschedulable', () => {
    const { chart, cluster } = setUp({ hasUndeclaredNodes: true });
    lost(chart);
    raw(chart, 'Deployment', 'named', { nodeSelector: { dedicated: 'a' } });
    expect(findingsOf(cluster)).toEqual(['unschedulable shop/named on a']);
    expect(cluster.check().unjudged.map((entry) => entry.path)).toEqual(['shop/lost']);
  });
});

describe('explain', () => {
  test('gives the verdict and every reason, pool by pool', () => {
    const { chart, cluster, a } = setUp();
    const x = raw(chart, 'Deployment', 'x');
    a.place(x);
    expect(cluster.explain(x)).toEqual([
      { path: 'shop/x', pool: 'general', verdict: 'no', reasons: ['lacks the label dedicated=a'] },
      { path: 'shop/x', pool: 'a', verdict: 'yes', reasons: [], score: 300 },
      {
        path: 'shop/x',
        pool: 'b',
        verdict: 'no',
        reasons: ['does not tolerate dedicated=b:NoSchedule', 'lacks the label dedicated=a'],
      },
    ]);
  });

  test('ranks the pools that fit by soft taints and preferences', () => {
    const { chart, cluster, a } = setUp();
    new NodePool(chart, 'soft', { cluster, taints: [Taint.preferNoSchedule('k')] });
    const x = raw(chart, 'Deployment', 'x');
    a.place(x, { weight: 10 });
    expect(cluster.explain(x).map(({ pool, score }) => [pool, score])).toEqual([
      ['general', 300],
      ['a', 500],
      ['b', undefined],
      ['soft', 0],
    ]);
  });

  test('refuses a scope with no workload', () => {
    const { cluster, a } = setUp();
    expect(() => cluster.explain(a)).toThrow('shop/a: holds no pod template');
  });
});

describe("a team's own rule", () => {
  const noSharing = {
    id: 'acme-no-sharing',
    severity: Severity.ERROR,
    check: ({ manifest, pools }) =>
      pools
        .filter(
          ({ pool, verdict }) =>
            manifest.metadata.name === 'x' && pool === 'general' && verdict !== 'no',
        )
        .map(({ pool }) => ({ message: 'can share nodes', fix: 'place it', pool })),
  };

  test('fails the synth, and can be acknowledged like any other', () => {
    const { app, chart, cluster, general } = setUp();
    cluster.addRule(noSharing);
    const x = raw(chart, 'Deployment', 'x');
    expect(() => app.synth()).toThrow(
      'error acme-no-sharing: shop/x can share nodes\n  fix: place it',
    );
    Placement.of(x).acknowledge({ rule: noSharing.id, pool: general, reason: 'a test' });
    expect(findingsOf(cluster)).toEqual([]);
  });

  test('cannot take a built-in id, or pass by throwing', () => {
    const { chart, cluster } = setUp();
    expect(() => cluster.addRule({ ...noSharing, id: 'unschedulable' })).toThrow(
      'there is already a rule',
    );
    cluster.addRule({ ...noSharing, check: ({ manifest }) => manifest.no.such });
    deployment(chart);
    expect(() => cluster.check()).toThrow('shop/api: the rule acme-no-sharing failed on it');
  });
});

describe('several clusters in one app', () => {
  function twoClusters() {
    const folder = scratch();
    const app = new App({ outdir: path.join(folder, 'dist') });
    const [east, west] = ['east', 'west'].map((name) => {
      const chart = new Chart(app, name);
      const cluster = new Cluster(chart, name, {
        scopes: [chart],
        poolsOutdir: path.join(folder, name),
      });
      return { chart, cluster, pool: new DedicatedNodePool(chart, `${name}-pool`, { cluster }) };
    });
    return { app, folder, east, west };
  }

  test('each checks its own scopes, and writes its own files', () => {
    const { app, folder, east, west } = twoClusters();
    east.pool.place(deployment(east.chart));
    const stray = deployment(west.chart);
    expect([findingsOf(east.cluster), findingsOf(west.cluster)]).toEqual([
      [],
      ['unschedulable west/api on west-pool'],
    ]);
    west.pool.place(stray);
    app.synth();
    expect(Object.keys(filesIn(folder))).toEqual(
      expect.arrayContaining(['east/pools.json', 'west/pools.json']),
    );
    expect(Cluster.of(stray)).toBe(west.cluster);
  });

  test('a pool of one cannot place a workload of the other', () => {
    const { app, east, west } = twoClusters();
    east.pool.place(deployment(west.chart));
    expect(() => app.synth()).toThrow(
      'west/api: uses the pools of the cluster east, but belongs to west',
    );
  });

  test('two cannot govern the same scope, or write to the same folder', () => {
    const { chart, poolsOutdir } = newApp();
    expect(() => new Cluster(chart, 'second')).toThrow(
      'shop/second: governs the whole app, as shop/prod does',
    );
    expect(() => new Cluster(chart, 'third', { scopes: [chart], poolsOutdir })).toThrow(
      'writes its pool files to',
    );
  });
});

test('where() is explain(), and gives codes for an unknown verdict alone', () => {
  const { chart, cluster } = newApp();
  new NodePool(chart, 'general', { cluster });
  new DedicatedNodePool(chart, 'billing', { cluster });
  const api = deployment(chart);
  expect(cluster.where(api)).toEqual(cluster.explain(api));
  expect(cluster.where(api).map(({ verdict, codes }) => [verdict, codes])).toEqual([
    ['unknown', ['resource']],
    ['no', undefined],
  ]);
  expect(cluster.check().unjudged).toMatchObject([{ path: 'shop/api', codes: ['resource'] }]);
});
