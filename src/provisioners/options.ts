/** What every provisioner with a structured format takes. */
export interface ProvisionerOptions {
  /**
   * Fields in the target's own format, merged into every pool's config before the pool's own
   * `overrides`. Maps merge, lists replace and `null` removes. A field that a pool's prop sets,
   * such as its taints, is refused.
   * @default - none
   */
  readonly overrides?: Record<string, any>;
}

/** What every provisioner takes whose format refers to the cluster by name. */
export interface ClusterNameOptions {
  /**
   * The cluster's name on the platform.
   * @default - the name of the `Cluster`
   */
  readonly clusterName?: string;
}

/** What every provisioner takes whose pools have a size. */
export interface SizedPoolOptions extends ProvisionerOptions {
  /**
   * The fewest nodes of a pool that has no `minNodes`. A pool starts with its fewest nodes.
   * @default 0
   */
  readonly defaultMinNodes?: number;

  /**
   * The most nodes of a pool that has no `maxNodes`.
   * @default - every pool needs `maxNodes`
   */
  readonly defaultMaxNodes?: number;
}

/** What every provisioner of a cloud's managed pools takes. */
export interface ManagedPoolOptions extends SizedPoolOptions {
  /**
   * The instance types of an amd64 pool that has neither GPUs nor `instanceTypes`.
   * @default - the platform chooses; ACK does not, so there every pool needs `instanceTypes`
   */
  readonly defaultInstanceTypes?: string[];
}

/** What every provisioner of GKE's pools takes. */
export interface GkePoolOptions {
  /**
   * False gives each pool a fixed size of `maxNodes`, shared equally between its zones.
   * @default true
   */
  readonly autoscaling?: boolean;
}
