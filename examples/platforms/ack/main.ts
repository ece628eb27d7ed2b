import { App, Chart } from 'cdk8s';
import { Cluster, DedicatedNodePool, GpuWorkload, Provisioner } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', {
  provisioner: Provisioner.alibabaAck({
    vswitchIds: ['vsw-example'],
    overrides: {
      scaling_group: { key_pair: 'ops', system_disk_category: 'cloud_essd', system_disk_size: 120 },
    },
  }),
});

const gpu = new DedicatedNodePool(chart, 'gpu', {
  cluster,
  instanceTypes: ['ecs.gn7i-c8g1.2xlarge'],
  allocatable: { gpus: 1 },
  maxNodes: 4,
});
new GpuWorkload(chart, 'ranker', {
  pool: gpu,
  gpus: 1,
  containers: [{ image: 'shop/ranker:2.0' }],
});

app.synth();
