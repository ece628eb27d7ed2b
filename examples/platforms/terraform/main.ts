import { App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Cluster, DedicatedNodePool, Provisioner, TerraformReference } from 'cdk8s-placement';

const app = new App();
const chart = new Chart(app, 'shop');
const cluster = new Cluster(chart, 'prod', {
  provisioner: Provisioner.terraformEks({
    clusterName: TerraformReference.to('aws_eks_cluster.prod.name'),
    nodeRoleArn: TerraformReference.to('aws_iam_role.node.arn'),
    subnetIds: TerraformReference.toList('module.vpc.private_subnets'),
  }),
});

const billing = new DedicatedNodePool(chart, 'billing', {
  cluster,
  instanceTypes: ['m6i.large'],
  minNodes: 2,
  maxNodes: 6,
});
billing.place(new kplus.Deployment(chart, 'api', { containers: [{ image: 'shop/api:1.4' }] }));

app.synth();
