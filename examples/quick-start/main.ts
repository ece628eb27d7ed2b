import { App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import {
  CapacityType,
  Cluster,
  ClusterWideDaemonSet,
  DedicatedNodePool,
  Ec2NodeClass,
  GpuNodePool,
  GpuWorkload,
  NodePool,
  Provisioner,
} from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', { provisioner: Provisioner.karpenter() });
new Ec2NodeClass(chart, 'default', {
  cluster,
  clusterName: 'prod',
  role: 'prod-nodes',
  amiAlias: 'al2023@latest',
});

new NodePool(chart, 'general', {
  cluster,
  instanceCategories: ['c', 'm', 'r'],
  capacityTypes: [CapacityType.SPOT, CapacityType.ON_DEMAND],
  limits: { cpu: 1000 },
});
const billing = new DedicatedNodePool(chart, 'billing', { cluster, instanceTypes: ['r6i.xlarge'] });
const gpu = new GpuNodePool(chart, 'gpu', { cluster, instanceFamilies: ['g5'] });

billing.place(new kplus.Deployment(chart, 'api', { containers: [{ image: 'shop/api:1.4' }] }));
new GpuWorkload(chart, 'ranker', { pool: gpu, gpus: 2, containers: [{ image: 'shop/ranker:2' }] });
new ClusterWideDaemonSet(chart, 'logs', { cluster, containers: [{ image: 'shop/log-agent:3.1' }] });

app.synth();
