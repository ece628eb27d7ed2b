import * as path from 'node:path';
import { ApiObject, App, Chart } from 'cdk8s';
import { Cluster, DedicatedNodePool, NodePool, Placement, Provisioner } from '../../src';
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
  // Only pools.json knows that no pool has GPUs: the Karpenter NodePools leave that open.
  deployment('gpu', asking({ 'nvidia.com/gpu': '1' }));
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
