import * as path from 'node:path';
import { App, Chart } from 'cdk8s';
import { Cluster, DedicatedNodePool, Provisioner, Taint } from '../../../src';
import { deployment, newApp } from '../../support/app';
import { cli, folderWith } from '../../support/cli';
import { nodeObject } from '../../support/objects';
import { outsideFile } from '../../support/tools';
import { ControlPlane } from '../support/control-plane';

let plane;
beforeAll(async () => {
  plane = await ControlPlane.start({ scheduler: false, controllers: false });
  await plane.api.create(nodeObject('system'));
  plane.kubectl(['create', '-f', outsideFile('schemas/karpenter-aws.nodepools.crd.yaml')]);
  plane.kubectl(['wait', '--for=condition=Established', 'crd/nodepools.karpenter.sh']);
});
afterAll(() => plane?.stop());

function platformWith(props = {}) {
  const platform = newApp({ provisioner: Provisioner.karpenter() });
  new DedicatedNodePool(platform.chart, 'db', { cluster: platform.cluster, ...props });
  platform.app.synth();
  return platform;
}

const apply = ({ outdir }) => plane.kubectl(['apply', '-f', outdir]);
const check = ({ outdir, poolsOutdir }, ...more) =>
  cli(['check', '-f', outdir, '-f', poolsOutdir, '--live', ...more], { env: plane.env });
const failsWith = (rule) => ({ status: 1, stdout: expect.stringContaining(rule) });

test("an app is held to the cluster's NodePool, and the platform to the app", () => {
  const platform = platformWith();
  const folder = folderWith({});
  const team = { outdir: path.join(folder, 'dist'), poolsOutdir: path.join(folder, 'pools') };
  const app = new App({ outdir: team.outdir });
  const chart = new Chart(app, 'team', { namespace: 'kube-public' });
  const file = path.join(platform.poolsOutdir, 'pools.json');
  const cluster = Cluster.fromPoolsFile(chart, 'prod', file, { poolsOutdir: team.poolsOutdir });
  cluster.pool('db').place(deployment(chart));
  app.synth();

  expect(check(team)).toMatchObject(failsWith('pool-not-on-cluster'));
  apply(platformWith({ taints: [Taint.parse('dedicated=data:NoSchedule')] }));
  expect(check(team)).toMatchObject(failsWith('pool-differs'));
  apply(platform);
  expect(check(team, '--fail-on-warning')).toMatchObject({ status: 0 });

  apply(team);
  const woundDown = platformWith({ maxNodes: 0 });
  expect(check(platform, '--base', file)).toMatchObject({ status: 0 });
  expect(check(woundDown, '--base', file)).toMatchObject(failsWith('stranded-workload'));
  apply(woundDown);
  expect(check(team)).toMatchObject(failsWith('its maxNodes is 0'));
});
