import { App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Cluster, DedicatedNodePool, NodePool, Provisioner, Taint } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'store');
const cluster = new Cluster(chart, 'main', { provisioner: Provisioner.karpenter() });

new NodePool(chart, 'general', { cluster });

// The taint and the label need not agree: place() tolerates the one and selects the other.
const production = new DedicatedNodePool(chart, 'production', {
  cluster,
  taints: [Taint.noSchedule('env', 'production')],
  selector: { environment: 'production' },
});
production.place(
  new kplus.Deployment(chart, 'checkout', { containers: [{ image: 'store/checkout:5.2' }] }),
);

// Other pods go here only when the rest of the cluster is full.
const lowPriority = new NodePool(chart, 'low-priority', {
  cluster,
  spot: true,
  taints: [Taint.preferNoSchedule('priority', 'low')],
});
lowPriority.place(
  new kplus.Job(chart, 'reindex', { containers: [{ image: 'store/reindex:1.1' }] }),
);

const v100 = new DedicatedNodePool(chart, 'v100', {
  cluster,
  taints: [Taint.noSchedule('nvidia.com/gpu', 'true')],
  selector: { accelerator: 'nvidia-tesla-v100' },
  instanceTypes: ['p3.2xlarge'],
  allocatable: { gpus: 1 },
});
v100.place(new kplus.Pod(chart, 'notebook', { containers: [{ image: 'store/notebook:3.0' }] }), {
  gpus: 1,
});

app.synth();
