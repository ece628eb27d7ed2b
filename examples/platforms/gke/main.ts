import { App, Chart } from 'cdk8s';
import {
  Cluster,
  ClusterWideDaemonSet,
  DedicatedNodePool,
  GpuWorkload,
  Provisioner,
} from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', {
  provisioner: Provisioner.configConnector({ location: 'europe-west4' }),
});

const gpu = new DedicatedNodePool(chart, 'gpu', {
  cluster,
  instanceTypes: ['g2-standard-4'],
  allocatable: { gpus: 1 },
  gpuType: 'nvidia-l4',
  maxNodes: 4,
});
new GpuWorkload(chart, 'ranker', {
  pool: gpu,
  gpus: 1,
  containers: [{ image: 'shop/ranker:2.0' }],
});
new ClusterWideDaemonSet(chart, 'logs', { cluster, containers: [{ image: 'shop/log-agent:3.1' }] });

app.synth();
