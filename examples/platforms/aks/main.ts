import { App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Cluster, ClusterWideDaemonSet, DedicatedNodePool, Provisioner } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', {
  provisioner: Provisioner.azureServiceOperator(),
});

const batch = new DedicatedNodePool(chart, 'night-batch', {
  cluster,
  platformName: 'batch',
  instanceTypes: ['Standard_D4s_v5'],
  spot: true,
  maxNodes: 20,
});
batch.place(
  new kplus.Deployment(chart, 'reports', { containers: [{ image: 'shop/reports:1.4' }] }),
);
new ClusterWideDaemonSet(chart, 'logs', { cluster, containers: [{ image: 'shop/log-agent:3.1' }] });

app.synth();
