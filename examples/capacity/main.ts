import { App, Chart, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import {
  Cluster,
  ClusterWideDaemonSet,
  DedicatedNodePool,
  NodePool,
  Provisioner,
} from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', {
  provisioner: Provisioner.eksctl({ region: 'eu-west-1' }),
});

const zones = ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'];
new NodePool(chart, 'general', { cluster, zones, instanceTypes: ['c6i.xlarge'], maxNodes: 20 });
const search = new DedicatedNodePool(chart, 'search', {
  cluster,
  zones,
  instanceTypes: ['m6i.xlarge'],
  maxNodes: 6,
});

function containers(image: string, millis: number, mebibytes: number): kplus.ContainerProps[] {
  const cpu = { request: kplus.Cpu.millis(millis) };
  return [{ image, resources: { cpu, memory: { request: Size.mebibytes(mebibytes) } } }];
}

const web = new kplus.Deployment(chart, 'web', {
  containers: containers('shop/web:2.1', 900, 1024),
});
new kplus.HorizontalPodAutoscaler(chart, 'scaler', {
  target: web,
  minReplicas: 12,
  maxReplicas: 50,
});
search.place(
  new kplus.Deployment(chart, 'index', {
    replicas: 6,
    containers: containers('shop/index:7', 1200, 6144),
  }),
);
new ClusterWideDaemonSet(chart, 'logs', {
  cluster,
  containers: containers('shop/log-agent:3.1', 200, 256),
});

app.synth();
