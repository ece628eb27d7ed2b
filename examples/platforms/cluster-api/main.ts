import { App, Chart, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Cluster, DedicatedNodePool, Provisioner } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', {
  provisioner: Provisioner.clusterApi({
    kubernetesVersion: 'v1.34.0',
    machineTemplateKind: 'VSphereMachineTemplate',
  }),
});

// The pool's objects go to the management cluster, so they get a chart of their own.
const machines = new Chart(app, 'machines', { namespace: 'fleet' });
const billing = new DedicatedNodePool(machines, 'billing', {
  cluster,
  allocatable: { cpu: 8, memory: Size.gibibytes(30) },
  maxNodes: 6,
});
billing.place(new kplus.Deployment(chart, 'api', { containers: [{ image: 'shop/api:1.4' }] }));

app.synth();
