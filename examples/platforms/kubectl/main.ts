import { App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Cluster, DedicatedNodePool, Provisioner } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod');

const billing = new DedicatedNodePool(chart, 'billing', {
  cluster,
  provisioner: Provisioner.kubectl({ nodes: ['node-1', 'node-2'] }),
});
const search = new DedicatedNodePool(chart, 'search', {
  cluster,
  provisioner: Provisioner.kubectl({ nodeSelector: { disk: 'nvme' } }),
});
billing.place(new kplus.Deployment(chart, 'api', { containers: [{ image: 'shop/api:1.4' }] }));
search.place(new kplus.Deployment(chart, 'index', { containers: [{ image: 'shop/index:1.4' }] }));

app.synth();
