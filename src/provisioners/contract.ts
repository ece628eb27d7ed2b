import { Platform } from './platforms/platform';
import { PoolSpec, TaintSpec } from './pool-spec';

/** Something that a target cannot take. */
export interface PoolProblem {
  /** The value received and the platform's rule. */
  readonly message: string;

  /** What to change. */
  readonly fix: string;
}

/** One pool in a provisioner's format. */
export interface PoolOutput {
  /**
   * Kubernetes objects, which go in the pool's chart. One without `metadata.namespace` takes the
   * chart's.
   * @default - none
   */
  readonly objects?: any[];

  /**
   * The kinds among `objects` that have no namespace, and so must not take the chart's.
   * @default - none
   */
  readonly clusterScopedKinds?: string[];

  /**
   * File contents by plain file name, which go in the cluster's `poolsOutdir`.
   * Two pools may give one name only with the same content.
   * @default - none
   */
  readonly files?: Record<string, string>;

  /**
   * A sentence for each setting that the format cannot express. Each becomes an
   * `unsupported-setting` finding.
   * @default - none
   */
  readonly unsupported?: string[];

  /**
   * The fields of `PoolSpec`, from `architectures` on, that the provisioner wrote or listed in
   * `unsupported`. Any other that the pool sets becomes an `unsupported-setting` finding.
   * @default - none
   */
  readonly handledSettings?: string[];

  /**
   * Labels that the platform puts on every node by itself, besides those that we know of for its
   * `Platform`. The pool's own labels win.
   * @default - none
   */
  readonly platformLabels?: Record<string, string>;

  /**
   * Lasting taints that the platform puts on every node by itself, besides those that we know of
   * for its `Platform`. `place` tolerates them.
   * @default - none
   */
  readonly platformTaints?: TaintSpec[];

  /**
   * The names of all the pool's nodes, so that the check can judge `nodeName`.
   * @default - not known
   */
  readonly nodeNames?: string[];

  /**
   * The most nodes that the config allows, which the check uses for a pool that has no `maxNodes`
   * of its own.
   * @default - the pool's `maxNodes`
   */
  readonly maxNodes?: number;
}

/** Writes a pool in the format of the tool that makes its nodes. */
export interface IProvisioner {
  /**
   * Where the nodes run, which decides the labels and taints that they get besides the pool's own.
   */
  readonly platform: Platform;

  /** Every reason why the target would refuse the pool. Any one fails the pool's constructor. */
  validate(pool: PoolSpec): PoolProblem[];

  /** The pool's config. It is called only for a pool that `validate` accepted. */
  render(pool: PoolSpec): PoolOutput;
}
