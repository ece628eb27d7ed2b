import { alibabaAck, AlibabaAckOptions } from './alibaba-ack';
import { awsCdk, AwsCdkOptions, IEksCluster } from './aws-cdk';
import { azureServiceOperator, AzureServiceOperatorOptions } from './azure-service-operator';
import { cloudFormation, CloudFormationOptions } from './cloudformation';
import { clusterApi, ClusterApiOptions } from './cluster-api';
import { configConnector, ConfigConnectorOptions } from './config-connector';
import { IProvisioner } from './contract';
import { eksctl, EksctlOptions } from './eksctl';
import { FormatProvisioner } from './format';
import { karpenter, KarpenterOptions } from './karpenter';
import { kubeadm, KubeadmOptions } from './kubeadm';
import { KubectlOptions, KubectlProvisioner } from './kubectl';
import { AKS_KARPENTER, AUTO_MODE, AWS_KARPENTER } from './platforms/karpenter-flavours';
import { terraformAck, TerraformAckOptions } from './terraform/ack';
import { terraformAks, TerraformAksOptions } from './terraform/aks';
import { terraformEks, TerraformEksOptions } from './terraform/eks';
import { terraformGke, TerraformGkeOptions } from './terraform/gke';

/** The built-in provisioners. For another tool, implement `IProvisioner`. */
export class Provisioner {
  /** Karpenter on AWS: a `NodePool` in the pool's chart, which refers to your `EC2NodeClass`. */
  public static karpenter(options?: KarpenterOptions): IProvisioner {
    return new FormatProvisioner(karpenter('karpenter', AWS_KARPENTER, options));
  }

  /** EKS Auto Mode: a Karpenter `NodePool` in the pool's chart, which refers to a `NodeClass`. */
  public static eksAutoMode(options?: KarpenterOptions): IProvisioner {
    return new FormatProvisioner(karpenter('eksAutoMode', AUTO_MODE, options));
  }

  /**
   * AKS node auto-provisioning: a Karpenter `NodePool` in the pool's chart, which refers to an
   * `AKSNodeClass`.
   */
  public static aksKarpenter(options?: KarpenterOptions): IProvisioner {
    return new FormatProvisioner(karpenter('aksKarpenter', AKS_KARPENTER, options));
  }

  /** An EKS managed node group, as the eksctl config `<pool>.eksctl.yaml`. */
  public static eksctl(options: EksctlOptions): IProvisioner {
    return new FormatProvisioner(eksctl(options));
  }

  /** An EKS managed node group, as the CloudFormation template `<pool>.cloudformation.yaml`. */
  public static cloudFormation(options?: CloudFormationOptions): IProvisioner {
    return new FormatProvisioner(cloudFormation(options));
  }

  /** An EKS managed node group, added to a cluster of the AWS CDK as the pool is declared. */
  public static awsCdk(cluster: IEksCluster, options?: AwsCdkOptions): IProvisioner {
    return new FormatProvisioner(awsCdk(cluster, options));
  }

  /** A GKE node pool, as Config Connector's `ContainerNodePool` in the pool's chart. */
  public static configConnector(options: ConfigConnectorOptions): IProvisioner {
    return new FormatProvisioner(configConnector(options));
  }

  /**
   * An AKS node pool, as Azure Service Operator's `ManagedClustersAgentPool` in the pool's chart.
   */
  public static azureServiceOperator(options?: AzureServiceOperatorOptions): IProvisioner {
    return new FormatProvisioner(azureServiceOperator(options));
  }

  /**
   * An Alibaba Cloud ACK node pool, as `<pool>.ack.json`, the body of a CreateClusterNodePool
   * request.
   */
  public static alibabaAck(options: AlibabaAckOptions): IProvisioner {
    return new FormatProvisioner(alibabaAck(options));
  }

  /**
   * An EKS managed node group, as an `aws_eks_node_group` for Terraform or OpenTofu in
   * `<pool>.tf.json`.
   */
  public static terraformEks(options: TerraformEksOptions): IProvisioner {
    return new FormatProvisioner(terraformEks(options));
  }

  /**
   * A GKE node pool, as a `google_container_node_pool` for Terraform or OpenTofu in
   * `<pool>.tf.json`.
   */
  public static terraformGke(options: TerraformGkeOptions): IProvisioner {
    return new FormatProvisioner(terraformGke(options));
  }

  /**
   * An AKS node pool, as an `azurerm_kubernetes_cluster_node_pool` for Terraform or OpenTofu in
   * `<pool>.tf.json`.
   */
  public static terraformAks(options: TerraformAksOptions): IProvisioner {
    return new FormatProvisioner(terraformAks(options));
  }

  /**
   * An Alibaba Cloud ACK node pool, as an `alicloud_cs_kubernetes_node_pool` for Terraform or
   * OpenTofu in `<pool>.tf.json`.
   */
  public static terraformAck(options: TerraformAckOptions): IProvisioner {
    return new FormatProvisioner(terraformAck(options));
  }

  /** Cluster API: a `MachineDeployment` and its `KubeadmConfigTemplate` in the pool's chart. */
  public static clusterApi(options: ClusterApiOptions): IProvisioner {
    return new FormatProvisioner(clusterApi(options));
  }

  /** Nodes that join with kubeadm, as the `JoinConfiguration` `<pool>.kubeadm.yaml`. */
  public static kubeadm(options?: KubeadmOptions): IProvisioner {
    return new FormatProvisioner(kubeadm(options));
  }

  /**
   * Nodes that already exist, as the script `<pool>.sh`, which taints and labels them. Give each
   * pool its own.
   */
  public static kubectl(options?: KubectlOptions): IProvisioner {
    return new KubectlProvisioner(options);
  }

  private constructor() {}
}
