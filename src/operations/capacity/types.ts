import { AcknowledgedFinding, Finding, UnjudgedWorkload } from '../../rules/finding';
import { MachineCount } from '../../simulation/sizing/machine-count';

/** Whether all the pods of a scenario can run at once, within the pools' limits. */
export enum CapacityVerdict {
  /** A packing was found. */
  YES = 'yes',
  /** It is proved that there is none. */
  NO = 'no',
  /** Neither, or something that could change the answer was not judged. */
  UNPROVED = 'unproved',
}

/** Where one resource of a pool's nodes goes. Each share is between 0 and 1. */
export interface ResourceUsage {
  /** Such as `cpu`. */
  readonly resource: string;

  /** The share that the workloads' pods ask for. */
  readonly used: number;

  /** The share that DaemonSets ask for. */
  readonly daemonSets: number;

  /** The most that the kubelet and the system keep. Zero where only `allocatable` is known. */
  readonly reserved: number;
}

/** Nodes that a cluster lacks. */
export interface NodesToAdd {
  /** The pool's name. */
  readonly pool: string;

  /** How many nodes. */
  readonly nodes: number;

  /**
   * The zone in which they are needed.
   * @default - any that the scenario leaves
   */
  readonly zone?: string;
}

/** One pool in one scenario. */
export interface PoolCapacity {
  /** The pool's name. */
  readonly name: string;

  /** It is proved that fewer nodes cannot do, however much the other pools take. */
  readonly leastNodes: number;

  /** Its nodes in the packing that was found. They may be more than its limits allow. */
  readonly nodes: number;

  /**
   * Its limit.
   * @default - it has none, or nobody declared the pool
   */
  readonly maxNodes?: number;

  /**
   * The nodes that it has now.
   * @default - no nodes were read
   */
  readonly currentNodes?: number;

  /** The types of `nodes`, where they are known. */
  readonly machines: MachineCount[];

  /**
   * The resource that runs out first.
   * @default - it holds no pod, or its size is not known
   */
  readonly bindingResource?: string;

  /** Each resource whose size is known. */
  readonly usage: ResourceUsage[];

  /**
   * What `nodes` cost for 730 hours.
   * @default - some have no price
   */
  readonly monthlyCost?: number;
}

/** Pods of one workload that get no node. */
export interface UnplacedPods {
  /** As in a finding. */
  readonly path: string;

  /** How many. */
  readonly pods: number;

  /** How many the workload has in the scenario. */
  readonly wanted: number;

  /**
   * Why no number of nodes would help.
   * @default - more nodes would
   */
  readonly reason?: string;
}

/** The whole app in one state. */
export interface CapacityScenario {
  /** `steady`, `peak`, `rollout` or `zone-loss`. */
  readonly name: string;

  /** Whether it fits. */
  readonly fits: CapacityVerdict;

  /**
   * The zone whose loss is the worst.
   * @default - none is lost, or none is known
   */
  readonly zone?: string;

  /** The proved bound for all the pools together. It can be above the sum of theirs. */
  readonly leastNodes: number;

  /** Of all the pools. */
  readonly nodes: number;

  /** By name. */
  readonly pools: PoolCapacity[];

  /** What the packing leaves out, within the pools' limits. */
  readonly unplaced: UnplacedPods[];

  /** The limits that would do, as sentences. */
  readonly fixes: string[];

  /** Empty unless real nodes were read. */
  readonly nodesToAdd: NodesToAdd[];

  /** What else to know, as sentences. */
  readonly notes: string[];

  /**
   * It does not fit, but only for findings that were acknowledged.
   * @default false
   */
  readonly acknowledged?: boolean;

  /**
   * What the nodes cost for 730 hours.
   * @default - some have no price
   */
  readonly monthlyCost?: number;
}

/** How many nodes an app takes. */
export interface CapacityReport {
  /** `steady`, `peak`, `rollout` and `zone-loss`. */
  readonly scenarios: CapacityScenario[];

  /** Errors first, then warnings, then information. */
  readonly findings: Finding[];

  /** Findings that were acknowledged, and so fail nothing. */
  readonly acknowledged: AcknowledgedFinding[];

  /** What could not be judged, in any scenario. */
  readonly unjudged: UnjudgedWorkload[];
}
