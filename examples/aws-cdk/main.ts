import * as cdk from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { App, Chart, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import {
  Architecture,
  Cluster,
  DedicatedNodePool,
  GpuNodePool,
  GpuWorkload,
  NodePool,
  Provisioner,
} from 'cdk8s-placement';

const stack = new cdk.Stack(new cdk.App(), 'Shop');
const kubectlLayerArn = new cdk.CfnParameter(stack, 'KubectlLayerArn').valueAsString;
const eksCluster = new eks.Cluster(stack, 'Eks', {
  version: eks.KubernetesVersion.V1_34,
  kubectlLayer: lambda.LayerVersion.fromLayerVersionArn(stack, 'Kubectl', kubectlLayerArn),
  // The pools below are all the nodes that it has.
  defaultCapacity: 0,
});

const app = new App();
const chart = new Chart(app, 'shop');
// Each pool becomes a managed node group of the stack.
const cluster = new Cluster(chart, 'prod', { provisioner: Provisioner.awsCdk(eksCluster) });

new NodePool(chart, 'general', {
  cluster,
  instanceTypes: ['m7i.xlarge'],
  minNodes: 2,
  maxNodes: new cdk.CfnParameter(stack, 'MostNodes', { type: 'Number', default: 6 }).valueAsNumber,
});
const billing = new DedicatedNodePool(chart, 'billing', {
  cluster,
  architecture: Architecture.ARM64,
  instanceTypes: ['m7g.xlarge'],
  zones: [stack.availabilityZones[0]],
  minNodes: 1,
  maxNodes: 3,
});
const gpu = new GpuNodePool(chart, 'gpu', {
  cluster,
  instanceTypes: ['g6.xlarge'],
  spot: true,
  diskSize: Size.gibibytes(200),
  minNodes: 1,
  maxNodes: 2,
});

billing.place(new kplus.Deployment(chart, 'api', { containers: [{ image: 'shop/api:1.4' }] }));
new GpuWorkload(chart, 'ranker', { pool: gpu, containers: [{ image: 'shop/ranker:2.0' }] });

new eks.CfnAddon(stack, 'NodeExporter', {
  clusterName: eksCluster.clusterName,
  addonName: 'prometheus-node-exporter',
  configurationValues: JSON.stringify({ tolerations: cluster.agentPodFields().tolerations }),
});

// This writes dist-pools for the command line. The AWS CDK then takes the chart as it is now.
app.synth();
eksCluster.addCdk8sChart('Shop', chart);
