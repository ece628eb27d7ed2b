import { App, Chart, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import {
  Cluster,
  DedicatedNodePool,
  GpuWorkload,
  NodePool,
  Provisioner,
  Taint,
} from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'ml');
const cluster = new Cluster(chart, 'research', {
  provisioner: Provisioner.eksctl({ region: 'eu-west-1' }),
});

new NodePool(chart, 'general', {
  cluster,
  instanceTypes: ['m7i.xlarge'],
  maxNodes: 4,
});
const gpu = new DedicatedNodePool(chart, 'gpu', {
  cluster,
  taints: [Taint.parse('dedicated=gpu:NoSchedule')],
  selector: { dedicated: 'gpu' },
  instanceTypes: ['g5.xlarge'],
  allocatable: { cpu: 3.9, memory: Size.gibibytes(14), gpus: 1 },
  minNodes: 2,
  maxNodes: 2,
});

// Two replicas take both GPUs, so a rollout replaces them one at a time and waits for no third.
new GpuWorkload(chart, 'worker', {
  pool: gpu,
  replicas: 2,
  containers: [{ image: 'ml/worker:1.0' }],
});

// The stock device plugin tolerates only nvidia.com/gpu. Under any other taint it has to be let in,
// or the GPUs never appear.
const plugin = new kplus.DaemonSet(chart, 'device-plugin', {
  securityContext: { ensureNonRoot: false },
});
plugin
  .addContainer({
    image: 'nvcr.io/nvidia/k8s-device-plugin:v0.20.0',
    resources: { cpu: { request: kplus.Cpu.millis(50) } },
    securityContext: { ensureNonRoot: false },
  })
  .mount(
    '/var/lib/kubelet/device-plugins',
    kplus.Volume.fromHostPath(chart, 'sockets', 'sockets', {
      path: '/var/lib/kubelet/device-plugins',
    }),
  );
gpu.place(plugin);

app.synth();
