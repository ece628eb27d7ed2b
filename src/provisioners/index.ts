// A provisioner writes a pool in the format of the tool that makes its nodes, or says why that tool
// would refuse it. Each format has a file, here or in `terraform/`, and `format.ts` gives them the
// same overrides. What a cloud adds and refuses, whichever tool asks it, is in `platforms/`.

export type { AlibabaAckOptions } from './alibaba-ack';
export type { AwsCdkOptions, IEksCluster } from './aws-cdk';
export type { AzureServiceOperatorOptions } from './azure-service-operator';
export type { CloudFormationOptions } from './cloudformation';
export type { ClusterApiOptions } from './cluster-api';
export type { ConfigConnectorOptions } from './config-connector';
export * from './contract';
export type { EksctlOptions } from './eksctl';
export type { KarpenterOptions } from './karpenter';
export type { KubeadmOptions } from './kubeadm';
export { KubeadmApiVersion } from './kubeadm';
export type { KubectlOptions } from './kubectl';
export * from './options';
export * from './platforms/platform';
export * from './pool-spec';
export * from './provisioner';
export { TerraformReference } from './reference';
export type { TerraformAckOptions } from './terraform/ack';
export type { TerraformAksOptions } from './terraform/aks';
export type { TerraformEksOptions } from './terraform/eks';
export type { TerraformGkeOptions } from './terraform/gke';
