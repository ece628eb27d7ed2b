import { Duration, Size } from 'cdk8s';
import { Disruption, INodeClass, PoolLimits } from './karpenter-props';
import { IProvisioner } from '../../provisioners/contract';
import { Platform } from '../../provisioners/platforms/platform';
import { Architecture, CapacityType, OperatingSystem } from '../../provisioners/pool-spec';
import { Cluster } from '../cluster';
import { Requirement } from '../requirement';
import { Taint } from '../taint';

/** What one node offers to pods, as `kubectl describe node` shows under Allocatable. */
export interface Allocatable {
  /**
   * In cores.
   * @default - that of the pool's machines, or else unknown
   */
  readonly cpu?: number;

  /**
   * Memory.
   * @default - that of the pool's machines, or else unknown
   */
  readonly memory?: Size;

  /**
   * The number of GPUs.
   * @default - that of the pool's machines, or else none
   */
  readonly gpus?: number;

  /**
   * The resource under which the device plugin advertises the GPUs, such as `amd.com/gpu` or
   * `nvidia.com/mig-1g.10gb`.
   * @default "nvidia.com/gpu"
   */
  readonly gpuResource?: string;

  /**
   * Any other resource, as a number or a Kubernetes quantity: `pods`, `ephemeral-storage`, huge
   * pages or a device.
   * @default - no other device, and unknown amounts of the rest
   */
  readonly resources?: Record<string, string | number>;
}

/** What a reserved pool's policy does with a pod from another namespace. */
export enum ReservationMode {
  /** Refuses it. */
  DENY = 'deny',
  /** Admits it, with a warning to the client and a note in the audit log. */
  WARN = 'warn',
}

/** What describes a pool, whoever makes it. */
export interface NodePoolOptions {
  /** The cluster that it belongs to. */
  readonly cluster: Cluster;

  /**
   * Its name, unique in the cluster.
   * @default - the construct's id
   */
  readonly name?: string;

  /**
   * Its name on the platform, where that has stricter rules or the pool already has one.
   * @default - the same as `name`
   */
  readonly platformName?: string;

  /**
   * Labels of its nodes, besides the selector's.
   * @default - none
   */
  readonly labels?: Record<string, string>;

  /**
   * The taints of its nodes. `place` tolerates them all.
   * @default - on a dedicated pool `dedicated=<name>:NoSchedule`, or with GPUs
   * `<gpuResource>=present:NoSchedule`; otherwise none
   */
  readonly taints?: Taint[];

  /**
   * Taints that a new node has until an agent removes them. `place` does not tolerate them.
   * @default - none
   */
  readonly startupTaints?: Taint[];

  /**
   * What one node offers to pods. With several instance types, give the largest.
   * @default - what its machines offer, or else unknown CPU and memory, and no GPUs
   */
  readonly allocatable?: Allocatable;

  /**
   * The platform's name for the GPU model, such as `nvidia-l4` on GKE.
   * @default - it follows from the instance type
   */
  readonly gpuType?: string;

  /**
   * The platform's machine types.
   * @default - the provisioner's choice
   */
  readonly instanceTypes?: string[];

  /**
   * The fewest nodes.
   * @default - the provisioner's default
   */
  readonly minNodes?: number;

  /**
   * The most nodes. The check holds replicas and rollouts against it. 0 winds the pool down, so
   * that no workload may rely on it. An EKS managed node group cannot have 0.
   * @default - the provisioner's `defaultMaxNodes`, or else no limit
   */
  readonly maxNodes?: number;

  /**
   * The zones of its nodes.
   * @default - the platform's choice
   */
  readonly zones?: string[];

  /**
   * Whether it uses spot capacity.
   * @default false
   */
  readonly spot?: boolean;

  /**
   * The architecture of its nodes.
   * @default Architecture.AMD64
   */
  readonly architecture?: Architecture;

  /**
   * The operating system of its nodes.
   * @default OperatingSystem.LINUX
   */
  readonly os?: OperatingSystem;

  /**
   * The architectures that its nodes may have, in place of `architecture`. Only Karpenter mixes them.
   * @default - `architecture`
   */
  readonly architectures?: Architecture[];

  /**
   * How its machines may be bought, in place of `spot`. Only Karpenter mixes them.
   * @default - spot or on-demand, as `spot` says
   */
  readonly capacityTypes?: CapacityType[];

  /**
   * The categories that Karpenter may choose from: `c`, `m` or `r` on AWS, `D` or `E` on Azure.
   * @default - any
   */
  readonly instanceCategories?: string[];

  /**
   * The families that Karpenter may choose from: `m6i` on AWS, `Ds_v5` on Azure.
   * @default - any
   */
  readonly instanceFamilies?: string[];

  /**
   * The oldest generation that Karpenter may choose: 6 allows `m6i`, and not `m5`.
   * @default - any
   */
  readonly minInstanceGeneration?: number;

  /**
   * Further conditions on its nodes' labels. One on the system, architecture or capacity type
   * replaces that prop's default.
   * @default - none
   */
  readonly requirements?: Requirement[];

  /**
   * The most that its nodes may have together, under Karpenter.
   * @default - only `maxNodes`
   */
  readonly limits?: PoolLimits;

  /**
   * From 1 to 100. Of the pools that could take a pod, Karpenter grows the heaviest.
   * @default - lighter than any pool that has one
   */
  readonly weight?: number;

  /**
   * When Karpenter may remove or replace its nodes.
   * @default - Karpenter's defaults
   */
  readonly disruption?: Disruption;

  /**
   * The age at which Karpenter replaces a node.
   * @default - the platform's: 30 days in Karpenter
   */
  readonly expireAfter?: Duration;

  /**
   * Keeps nodes whatever their age, in place of `expireAfter`.
   * @default false
   */
  readonly neverExpire?: boolean;

  /**
   * The longest that Karpenter drains a node, whatever PodDisruptionBudgets say.
   * @default - the platform's: no limit in Karpenter
   */
  readonly terminationGracePeriod?: Duration;

  /**
   * Its Karpenter node class: an `Ec2NodeClass`, or `NodeClass.fromName(name)`.
   * @default - the provisioner's `nodeClassName`
   */
  readonly nodeClass?: INodeClass;

  /**
   * The most pods on a node. Under Karpenter, set it on the node class.
   * @default - the platform's, which the check does not know
   */
  readonly maxPods?: number;

  /**
   * The size of each node's disk, in whole GiB. Under Karpenter, set it on the node class.
   * @default - the platform's, which the check does not know
   */
  readonly diskSize?: Size;

  /**
   * What it is for. The taint catalog gives this as the purpose of its taints.
   * @default - none
   */
  readonly description?: string;

  /**
   * Whom to ask about it, for the taint catalog.
   * @default - none
   */
  readonly owner?: string;
}

/** Properties for `NodePool` and `DedicatedNodePool`. */
export interface NodePoolProps extends NodePoolOptions {
  /**
   * The labels by which pods select it. They are put on its nodes.
   * @default - `dedicated=<name>` on a dedicated pool, and `node-pool=<name>` on another
   */
  readonly selector?: Record<string, string>;

  /**
   * Writes this pool's config.
   * @default - the cluster's
   */
  readonly provisioner?: IProvisioner;

  /**
   * Fields in the provisioner's own format, merged over what is generated.
   * @default - none
   */
  readonly overrides?: Record<string, any>;

  /**
   * The only namespaces, besides `kube-system`, whose pods may enter. Emits admission policies,
   * which need Kubernetes 1.30.
   * @default - any pod with the right tolerations may enter
   */
  readonly reservedFor?: string[];

  /**
   * What the policies of `reservedFor` do with other pods.
   * @default ReservationMode.DENY
   */
  readonly reservationMode?: ReservationMode;
}

/** Properties for `GpuNodePool`. */
export interface GpuNodePoolProps extends NodePoolProps {
  /**
   * The resource under which the device plugin advertises the GPUs, and the key of their taint.
   * @default - `allocatable.gpuResource`, or else `nvidia.com/gpu`
   */
  readonly gpuResource?: string;
}

/** Describes a pool that is made elsewhere. */
export interface NodePoolAttributes extends NodePoolOptions {
  /** Labels that its nodes have, and no others do. */
  readonly selector: Record<string, string>;

  /**
   * What runs its nodes, which may add taints and labels of its own.
   * @default - the platform of the cluster's provisioner
   */
  readonly platform?: Platform;
}
