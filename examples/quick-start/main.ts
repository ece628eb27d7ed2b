import { App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import {
  Cluster,
  ClusterWideDaemonSet,
  DedicatedNodePool,
  GpuWorkload,
  NodePool,
  Provisioner,
} from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', { provisioner: Provisioner.karpenter() });

new NodePool(chart, 'general', { cluster });
const billing = new DedicatedNodePool(chart, 'billing', { cluster });
const gpu = new DedicatedNodePool(chart, 'gpu', {
  cluster,
  instanceTypes: ['g5.12xlarge'],
  allocatable: { gpus: 4 },
  maxNodes: 8,
});

billing.place(new kplus.Deployment(chart, 'api', { containers: [{ image: 'shop/api:1.4' }] }));
new GpuWorkload(chart, 'ranker', {
  pool: gpu,
  gpus: 2,
  containers: [{ image: 'shop/ranker:2.0' }],
});
new ClusterWideDaemonSet(chart, 'logs', { cluster, containers: [{ image: 'shop/log-agent:3.1' }] });

app.synth();
