import * as path from 'node:path';
import { ApiObject, App, Chart, JsonPatch } from 'cdk8s';
import { Cluster, DedicatedNodePool, NodePool, Placement, Provisioner } from '../../src';
import { newApp, raw, selecting, stderrOf } from '../support/app';
import { cli } from '../support/cli';
import { placedOn } from '../support/input';
import { asking, workloadObject } from '../support/objects';
import { scratch } from '../support/scratch';

test('check of what synth wrote finds what synth found, acknowledgements included', () => {
  const [outdir, poolsOutdir] = ['dist', 'dist-pools'].map((name) => path.join(scratch(), name));
  const app = new App({ outdir });
  const chart = new Chart(app, 'shop');
  const cluster = new Cluster(chart, 'prod', {
    provisioner: Provisioner.karpenter(),
    poolsOutdir,
    warnOnly: true,
  });
  const deployment = (name, spec = {}) =>
    new ApiObject(chart, name, workloadObject('Deployment', name, spec));
  new NodePool(chart, 'general', { cluster });
  const db = new DedicatedNodePool(chart, 'db', { cluster });
  db.place(deployment('placed'));
  db.allow(deployment('allowed'));
  deployment('loose', { tolerations: placedOn('db').tolerations });
  // No machine has so many.
  deployment('gpu', asking({ 'nvidia.com/gpu': '99' }));
  Placement.of(deployment('known', { nodeSelector: { a: 'b' } })).acknowledge({
    rule: 'unschedulable',
    reason: 'its pool comes next week',
  });
  jest.spyOn(console, 'warn').mockImplementation();
  jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  app.synth();
  jest.restoreAllMocks();

  const essence = ({ findings, acknowledged }) =>
    [findings, acknowledged].map((list) =>
      list.map((finding) => `${finding.severity} ${finding.rule} ${finding.path.split('/').pop()}`),
    );
  const { status, stdout } = cli(['check', '-f', outdir, '-f', poolsOutdir, '-o', 'json']);
  expect(essence(cluster.check())).toEqual([
    ['warning unschedulable gpu', 'warning toleration-without-affinity loose'],
    ['warning unschedulable known'],
  ]);
  expect([status, essence(JSON.parse(stdout))]).toEqual([0, essence(cluster.check())]);
});

test.each([[{}], [{ weight: 10 }]])(
  'both judge the NodePools that are emitted, with %j',
  (props) => {
    const { app, chart, cluster, outdir, poolsOutdir } = newApp({
      provisioner: Provisioner.karpenter(),
      warnOnly: true,
    });
    const requirements = [selecting('team', 'a', 'b')];
    new NodePool(chart, 'overridden', {
      cluster,
      ...props,
      overrides: { spec: { template: { spec: { requirements } } } },
    });
    const patched = new NodePool(chart, 'patched', { cluster });
    ApiObject.of(patched).addJsonPatch(
      JsonPatch.add('/spec/template/spec/taints', [{ key: 'late', effect: 'NoSchedule' }]),
    );
    new ApiObject(chart, 'by-hand', {
      apiVersion: 'karpenter.sh/v1',
      kind: 'NodePool',
      metadata: { name: 'by-hand' },
      spec: { template: { metadata: { labels: { made: 'by-hand' } }, spec: { requirements: [] } } },
    });
    raw(chart, 'Deployment', 'on-override', { nodeSelector: { team: 'a' } });
    raw(chart, 'Deployment', 'on-hand', { nodeSelector: { made: 'by-hand' } });
    patched.place(raw(chart, 'Deployment', 'on-patch'));
    stderrOf(() => app.synth());

    const essence = ({ findings }) =>
      findings.map((finding) => `${finding.rule} ${finding.path.split('/').pop()}`);
    const { stdout } = cli(['check', '-f', outdir, '-f', poolsOutdir, '-o', 'json']);
    expect(essence(cluster.check())).toEqual(['unschedulable on-patch']);
    expect(essence(JSON.parse(stdout))).toEqual(['unschedulable on-patch']);
  },
);

test('both count a limit that only an override sets, on a pool that Karpenter knows by another name', () => {
  const [outdir, poolsOutdir] = ['dist', 'dist-pools'].map((name) => path.join(scratch(), name));
  const app = new App({ outdir });
  const chart = new Chart(app, 'shop');
  const provisioner = Provisioner.karpenter();
  const cluster = new Cluster(chart, 'prod', { provisioner, poolsOutdir, warnOnly: true });
  const overrides = { spec: { limits: { cpu: '100' } } };
  new NodePool(chart, 'general', { cluster, platformName: 'general-v2', overrides });
  new ApiObject(
    chart,
    'web',
    workloadObject('StatefulSet', 'web', asking({ cpu: '2' }), { replicas: 100 }),
  );
  stderrOf(() => app.synth());

  const report = JSON.parse(cli(['check', '-f', outdir, '-f', poolsOutdir, '-o', 'json']).stdout);
  const rules = ({ findings }) => findings.map(({ rule }) => rule);
  expect([rules(cluster.check()), rules(report)]).toEqual([
    ['replicas-do-not-fit'],
    ['replicas-do-not-fit'],
  ]);
  expect(report.poolCount).toBe(1);
});

test.each([
  ['of two kinds', NodePool, undefined],
  ['with a preference', DedicatedNodePool, 80],
])('the manifests alone show that anyOf holds a pod to pools %s', (_, Other, weight) => {
  const { app, chart, cluster, outdir } = newApp({ provisioner: Provisioner.karpenter() });
  const labels = { team: 'shop' };
  const spot = new DedicatedNodePool(chart, 'spot', { cluster, labels, spot: true });
  const other = new Other(chart, 'other', { cluster, labels });
  new NodePool(chart, 'general', { cluster, labels });
  const held = raw(chart, 'Deployment', 'held');
  if (weight) spot.place(held, { weight });
  Placement.of(held).anyOf(spot, other);
  const { tolerations } = placedOn('spot');
  raw(chart, 'Deployment', 'loose', { tolerations, nodeSelector: labels });
  stderrOf(() => app.synth());

  const report = JSON.parse(cli(['check', '-f', outdir, '-o', 'json']).stdout);
  const essence = ({ findings }) =>
    findings.map((finding) => `${finding.rule} ${finding.path.split('/').pop()}`);
  expect(essence(cluster.check())).toEqual(['toleration-without-affinity loose']);
  expect(essence(report)).toEqual(['toleration-without-affinity loose']);
});
