import { Duration, Size } from 'cdk8s';

/** The most that all of a pool's nodes may have together. Karpenter counts whole machines. */
export interface PoolLimits {
  /**
   * In cores.
   * @default - no limit
   */
  readonly cpu?: number;

  /**
   * Memory.
   * @default - no limit
   */
  readonly memory?: Size;

  /**
   * GPUs, of the pool's GPU resource.
   * @default - no limit
   */
  readonly gpus?: number;

  /**
   * Any other resource, as a number or a Kubernetes quantity.
   * @default - no limit
   */
  readonly resources?: Record<string, string | number>;
}

/** Which nodes Karpenter may remove or replace to save money. */
export enum ConsolidationPolicy {
  /** Those that run only DaemonSets. */
  WHEN_EMPTY = 'WhenEmpty',
  /** Also those whose pods fit elsewhere, or on a cheaper machine. */
  WHEN_EMPTY_OR_UNDERUTILIZED = 'WhenEmptyOrUnderutilized',
  /** Karpenter's `Balanced` policy, which only its recent releases have. */
  BALANCED = 'Balanced',
}

/** Why Karpenter would disrupt a node. */
export enum DisruptionReason {
  /** It runs only DaemonSets. */
  EMPTY = 'Empty',
  /** Its pods fit elsewhere, or on a cheaper machine. */
  UNDERUTILIZED = 'Underutilized',
  /** It no longer matches its pool or node class. */
  DRIFTED = 'Drifted',
}

/** A limit on the nodes that Karpenter disrupts at once. */
export interface DisruptionBudget {
  /** A number or a percentage, such as `"5"` or `"10%"`. `"0"` stops disruption. */
  readonly nodes: string;

  /**
   * The reasons that it limits.
   * @default - all
   */
  readonly reasons?: DisruptionReason[];

  /**
   * When it starts to hold, as a cron schedule in UTC. It needs `duration`.
   * @default - it always holds
   */
  readonly schedule?: string;

  /**
   * How long it holds from each start, in whole minutes. It needs `schedule`.
   * @default - it always holds
   */
  readonly duration?: Duration;
}

/** When Karpenter may remove or replace a pool's nodes. */
export interface Disruption {
  /**
   * Which nodes it may consolidate.
   * @default ConsolidationPolicy.WHEN_EMPTY_OR_UNDERUTILIZED
   */
  readonly consolidationPolicy?: ConsolidationPolicy;

  /**
   * How long a node's pods must stay the same before it is consolidated.
   * @default Duration.seconds(0)
   */
  readonly consolidateAfter?: Duration;

  /**
   * Turns consolidation off, in place of `consolidateAfter`.
   * @default false
   */
  readonly neverConsolidate?: boolean;

  /**
   * Limits on the nodes that it disrupts at once. The strictest counts.
   * @default - 10% of the nodes
   */
  readonly budgets?: DisruptionBudget[];
}

/** The object that holds a Karpenter pool's image, role, subnets and disk. */
export interface INodeClass {
  /** Its name in the cluster. */
  readonly name: string;
}

/** Refers to a node class that is made elsewhere, of the kind that the pool's platform has. */
export class NodeClass implements INodeClass {
  /** The node class of this name. */
  public static fromName(name: string): INodeClass {
    return new NodeClass(name);
  }

  private constructor(public readonly name: string) {}
}
