import { ApiObject, App, Chart } from 'cdk8s';
import { Cluster, DedicatedNodePool, NodePool, Placement, Provisioner } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', {
  provisioner: Provisioner.eksctl({ region: 'eu-west-1' }),
});

const general = new NodePool(chart, 'general', {
  cluster,
  instanceTypes: ['m7i.xlarge'],
  maxNodes: 4,
});
const data = new DedicatedNodePool(chart, 'data', {
  cluster,
  instanceTypes: ['r6i.xlarge'],
  maxNodes: 3,
});
const batch = new DedicatedNodePool(chart, 'batch', {
  cluster,
  instanceTypes: ['m7i.2xlarge'],
  spot: true,
  maxNodes: 10,
});

// Every pod of the chart runs here, Prometheus too, unless a nearer call says otherwise.
general.place(chart);

new ApiObject(chart, 'prometheus', {
  apiVersion: 'monitoring.coreos.com/v1',
  kind: 'Prometheus',
  spec: { replicas: 2, resources: { requests: { cpu: '500m', memory: '2Gi' } } },
});

// Each instance needs a node of its own, so a fourth would fail the synth.
const postgres = new ApiObject(chart, 'postgres', {
  apiVersion: 'postgresql.cnpg.io/v1',
  kind: 'Cluster',
  spec: {
    instances: 3,
    affinity: { podAntiAffinityType: 'required' },
    storage: { size: '100Gi' },
    resources: { requests: { cpu: '2', memory: '16Gi' } },
  },
});
data.place(postgres);

// The executors can lose their spot nodes. The driver cannot, and stays on the general pool.
const report = new ApiObject(chart, 'report', {
  apiVersion: 'sparkoperator.k8s.io/v1beta2',
  kind: 'SparkApplication',
  spec: {
    type: 'Python',
    mode: 'cluster',
    image: 'shop/report:1.0',
    sparkVersion: '4.0.0',
    mainApplicationFile: 'local:///opt/report.py',
    driver: { cores: 1, memory: '2g' },
    executor: { instances: 8, cores: 3, memory: '8g' },
  },
});
batch.place(report, { podTemplatePath: 'spec.executor' });

// Flux renders this chart in the cluster, so we say which of its values take the placement.
const search = new ApiObject(chart, 'search', {
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  spec: {
    interval: '10m',
    chart: { spec: { chart: 'search', sourceRef: { kind: 'HelmRepository', name: 'shop' } } },
    values: { replicaCount: 2, resources: { requests: { cpu: '500m', memory: '1Gi' } } },
  },
});
Placement.of(search).addPodFields({
  path: 'spec.values',
  resources: 'spec.values.resources',
  replicas: 'spec.values.replicaCount',
});

app.synth();
