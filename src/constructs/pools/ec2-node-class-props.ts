import { Size } from 'cdk8s';
import { Cluster } from '../cluster';

/** Properties for `Ec2NodeClass`. */
export interface Ec2NodeClassProps {
  /** The cluster that it belongs to. */
  readonly cluster: Cluster;

  /**
   * The nodes' image, as `family@version`: `al2023@latest`, or `bottlerocket@v1.39.0`. With
   * `latest`, Karpenter replaces the nodes whenever a new image comes out.
   */
  readonly amiAlias: string;

  /**
   * Its name. Pools use the one named `default` unless they have a `nodeClass`.
   * @default - the construct's id
   */
  readonly name?: string;

  /**
   * The cluster's name on EKS. Subnets and security groups are found by the tag
   * `karpenter.sh/discovery` with this value.
   * @default - the name of the `Cluster`
   */
  readonly clusterName?: string;

  /**
   * The name of the nodes' IAM role. Give this or `instanceProfile`.
   * @default - `instanceProfile` is used
   */
  readonly role?: string;

  /**
   * The name of the nodes' instance profile. Give this or `role`.
   * @default - Karpenter makes one for `role`
   */
  readonly instanceProfile?: string;

  /**
   * The subnets, which fix the zones.
   * @default - those with the discovery tag
   */
  readonly subnetIds?: string[];

  /**
   * The security groups.
   * @default - those with the discovery tag
   */
  readonly securityGroupIds?: string[];

  /**
   * The size of the encrypted gp3 volume that holds images and the pods' ephemeral storage.
   * @default - Karpenter's: 20 GiB on Linux
   */
  readonly diskSize?: Size;

  /**
   * The most pods on a node.
   * @default - as many as the machine's network interfaces have addresses for
   */
  readonly maxPods?: number;

  /**
   * Tags for the instances and their volumes.
   * @default - only Karpenter's own
   */
  readonly tags?: Record<string, string>;

  /**
   * Fields merged into the `EC2NodeClass`. Maps merge, lists replace and `null` removes. The check
   * reads the result.
   * @default - none
   */
  readonly overrides?: Record<string, any>;
}
