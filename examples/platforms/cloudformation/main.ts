import { App, Chart } from 'cdk8s';
import { Cluster, DedicatedNodePool, GpuWorkload, Provisioner } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', {
  provisioner: Provisioner.cloudFormation(),
});

const gpu = new DedicatedNodePool(chart, 'gpu', {
  cluster,
  instanceTypes: ['g5.xlarge'],
  allocatable: { gpus: 1 },
  maxNodes: 4,
});
new GpuWorkload(chart, 'ranker', {
  pool: gpu,
  gpus: 1,
  containers: [{ image: 'shop/ranker:2.0' }],
});

app.synth();
