/** A processor architecture, as the label `kubernetes.io/arch` spells it. */
export enum Architecture {
  /** x86-64. */
  AMD64 = 'amd64',
  /** 64-bit Arm. */
  ARM64 = 'arm64',
}

/** An operating system, as the label `kubernetes.io/os` spells it. */
export enum OperatingSystem {
  /** Linux. */
  LINUX = 'linux',
  /** Windows. */
  WINDOWS = 'windows',
}

/** How a machine is bought, as the label `karpenter.sh/capacity-type` spells it. */
export enum CapacityType {
  /** Spare capacity, which the cloud may take back. */
  SPOT = 'spot',
  /** At the ordinary price. */
  ON_DEMAND = 'on-demand',
  /** From a capacity reservation that the node class selects. */
  RESERVED = 'reserved',
}

/** A requirement on a label of a pool's nodes, as plain data in Karpenter's spelling. */
export interface RequirementSpec {
  /** The label's key. */
  readonly key: string;

  /** `In`, `NotIn`, `Exists`, `DoesNotExist`, `Gt` or `Lt`. */
  readonly operator: string;

  /**
   * What the operator compares the label with.
   * @default - the operator takes none
   */
  readonly values?: string[];

  /**
   * The fewest values that the machines to choose from must have.
   * @default - any number
   */
  readonly minValues?: number;
}

/** A taint as plain data, in Kubernetes' spelling. */
export interface TaintSpec {
  /** The key. */
  readonly key: string;

  /**
   * The value, which is never empty.
   * @default - no value
   */
  readonly value?: string;

  /** `NoSchedule`, `PreferNoSchedule` or `NoExecute`. */
  readonly effect: string;
}

/** What the user declared for a pool, with defaults filled in and already valid for Kubernetes. */
export interface PoolSpec {
  /** The name of its `Cluster`. */
  readonly clusterName: string;

  /** Its name in the app, which is a valid label value and safe as a file name. */
  readonly name: string;

  /** Its name on the platform: the `platformName` given, or else `name`. */
  readonly platformName: string;

  /** The labels to put on its nodes, its selector included. Not those that the platform adds. */
  readonly labels: Record<string, string>;

  /** The taints to put on its nodes. Not those that the platform adds. */
  readonly taints: TaintSpec[];

  /** Taints that new nodes have until an agent removes them. */
  readonly startupTaints: TaintSpec[];

  /** What one node offers to pods, as Kubernetes quantities by resource name. GPUs are included. */
  readonly allocatable: Record<string, string>;

  /** The number of GPUs on a node, or zero. */
  readonly gpus: number;

  /** The resource name of its GPUs. */
  readonly gpuResource: string;

  /**
   * The platform's name for the GPU model, such as `nvidia-l4`.
   * @default - not given
   */
  readonly gpuType?: string;

  /** Empty leaves the choice to the platform. */
  readonly instanceTypes: string[];

  /** Empty leaves the choice to the platform. */
  readonly zones: string[];

  /**
   * The fewest nodes.
   * @default - not given
   */
  readonly minNodes?: number;

  /**
   * The most nodes.
   * @default - not given
   */
  readonly maxNodes?: number;

  /** Whether it uses only spot capacity. */
  readonly spot: boolean;

  /** The architecture of its nodes. With several `architectures`, amd64. */
  readonly architecture: Architecture;

  /** The operating system of its nodes. */
  readonly os: OperatingSystem;

  /** Fields in the target's own format, to merge over what is generated for this pool. */
  readonly overrides: Record<string, any>;

  /**
   * The architectures that its nodes may have, when there are several.
   * @default - only `architecture`
   */
  readonly architectures?: Architecture[];

  /**
   * How its machines may be bought, when `spot` cannot say it.
   * @default - spot or on-demand, as `spot` says
   */
  readonly capacityTypes?: CapacityType[];

  /**
   * Every node has GPUs, as many as its machine type does. `gpus` is then zero.
   * @default - `gpus` says whether it has any
   */
  readonly gpusFromMachines?: boolean;

  /**
   * The categories of its machines, such as `m`.
   * @default - any
   */
  readonly instanceCategories?: string[];

  /**
   * The families of its machines, such as `m6i`.
   * @default - any
   */
  readonly instanceFamilies?: string[];

  /**
   * The oldest generation of its machines.
   * @default - any
   */
  readonly minInstanceGeneration?: number;

  /**
   * Further requirements on its nodes' labels.
   * @default - none
   */
  readonly requirements?: RequirementSpec[];

  /**
   * The most that its nodes may have together, as Kubernetes quantities by resource name.
   * @default - none
   */
  readonly limits?: Record<string, string>;

  /**
   * Its rank among the pools that could grow for a pod, from 1 to 100.
   * @default - not given
   */
  readonly weight?: number;

  /**
   * The fields that were given of Karpenter's `spec.disruption`.
   * @default - not given
   */
  readonly disruption?: Record<string, any>;

  /**
   * A node's longest life, such as `720h`, or `Never`.
   * @default - not given
   */
  readonly expireAfter?: string;

  /**
   * The longest that a node's drain may take, such as `30m`.
   * @default - not given
   */
  readonly terminationGracePeriod?: string;

  /**
   * The name of its node class.
   * @default - the provisioner's
   */
  readonly nodeClass?: string;

  /**
   * The most pods on a node.
   * @default - not given
   */
  readonly maxPods?: number;

  /**
   * The size of each node's disk, in whole GiB.
   * @default - not given
   */
  readonly diskSizeGiB?: number;
}
