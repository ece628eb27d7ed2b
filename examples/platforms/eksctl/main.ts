import { App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Cluster, DedicatedNodePool, Provisioner } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', {
  provisioner: Provisioner.eksctl({ region: 'eu-west-1', overrides: { privateNetworking: true } }),
});

const batch = new DedicatedNodePool(chart, 'batch', {
  cluster,
  instanceTypes: ['m6i.large', 'm6a.large'],
  spot: true,
  maxNodes: 20,
});
batch.place(
  new kplus.Deployment(chart, 'reports', { containers: [{ image: 'shop/reports:1.4' }] }),
);

app.synth();
