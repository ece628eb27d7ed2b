import { nodegroupDraft } from './cloudformation';
import { PoolOutput } from './contract';
import { Draft, Format } from './format';
import { checked, MANAGED_POOL, MAP } from './option-checks';
import { ManagedPoolOptions } from './options';
import { eksFaults, eksUnsupported, NOT_IN_EKS_API } from './platforms/eks';
import { Platform } from './platforms/platform';
import { PoolSpec } from './pool-spec';
import { sized, SizedPool } from './sizing';
import { fingerprint, Json } from '../model/json';
import { Fault, refuse } from '../model/problem';
import { isDummyZone, isToken } from '../model/tokens';

/** The part of the AWS CDK's `eks.Cluster` that we use. Pass that class as it is. */
export interface IEksCluster {
  /** Its `Stack`. */
  readonly stack: any;

  /** Its `ec2.IVpc`. */
  readonly vpc: any;

  /** Adds a managed node group. */
  addNodegroupCapacity(id: string, options?: any): any;
}

/** Options of the AWS CDK. `overrides` merge into the node group's CloudFormation `Properties`. */
export interface AwsCdkOptions extends ManagedPoolOptions {
  /**
   * The AWS CDK's own `eks.NodegroupOptions` for what a pool does not say, such as `nodeRole` and
   * `subnets`. A pool's `zones` choose among those subnets.
   * @default - a new role for each pool, and the VPC's private subnets
   */
  readonly nodegroupOptions?: Record<string, any>;
}

/** Output that goes in a stack. Only a pool that is valid and emitted calls `addToStack`. */
export interface StackOutput extends PoolOutput {
  addToStack?(): void;
}

/** The AWS CDK's options that the check must know of, and what to use for each. */
const TAKEN_OPTIONS = {
  nodegroupName: "the pool's platformName",
  labels: "the pool's labels",
  taints: "the pool's taints",
  instanceType: "the pool's instanceTypes",
  instanceTypes: "the pool's instanceTypes",
  capacityType: "the pool's spot",
  minSize: "the pool's minNodes",
  maxSize: "the pool's maxNodes",
  diskSize: "the pool's diskSize",
  desiredSize: 'overrides: { ScalingConfig: { DesiredSize } }',
  amiType: 'overrides: { AmiType }',
};

export function awsCdk(cluster: IEksCluster, given?: AwsCdkOptions): Format {
  refuse('Provisioner.awsCdk', clusterFault(cluster));
  const { nodegroupOptions = {}, ...options } = checked('awsCdk', given, {
    ...MANAGED_POOL,
    nodegroupOptions: MAP,
  });
  refuse('Provisioner.awsCdk', ...takenOptionFaults(nodegroupOptions));
  return {
    platform: Platform.EKS,
    options,
    cannotWrite: NOT_IN_EKS_API,
    faults: (pool) => [...eksFaults(pool, options), ...zoneFaults(cluster, nodegroupOptions, pool)],
    draft: (pool) => draft(cluster, nodegroupOptions, sized(pool, options)),
  };
}

function draft(cluster: IEksCluster, options: Json, pool: SizedPool): Draft {
  const { config, guards, image, sizePaths } = nodegroupDraft(pool, []);
  const output = (properties: Json): StackOutput => ({
    unsupported: eksUnsupported(pool),
    maxNodes: pool.maxNodes,
    addToStack: () => addNodegroup(cluster, options, pool, properties),
  });
  return { config: { ...config, ClusterName: undefined }, guards, image, sizePaths, output };
}

/**
 * The AWS CDK gives the group its role and its access to the cluster. The rest is set on the
 * resource, because the construct wants classes that we cannot import, and refuses machine types
 * that are tokens or newer than itself.
 */
function addNodegroup(
  cluster: IEksCluster,
  options: Json,
  pool: SizedPool,
  properties: Json,
): void {
  const inZones = pool.zones.flatMap((zone) => subnetsIn(cluster, options, zone));
  const nodegroup = cluster.addNodegroupCapacity(pool.name, {
    ...options,
    nodegroupName: pool.platformName,
    minSize: pool.minNodes,
    maxSize: pool.maxNodes,
    diskSize: pool.diskSizeGiB,
    subnets: inZones.length > 0 ? { subnets: [...new Set(inZones)] } : options.subnets,
  });
  const resource = nodegroup.node.defaultChild;
  for (const [name, value] of Object.entries(properties)) resource.addPropertyOverride(name, value);
}

/** Two tokens for one zone differ as text, so they are compared by what they resolve to. */
function subnetsIn({ stack, vpc }: IEksCluster, options: Json, zone: string): Json[] {
  const subnets: Json[] = vpc.selectSubnets(options.subnets).subnets;
  const resolved = (name: string): string => fingerprint(stack.resolve([name]));
  // Failing on a dummy would keep the AWS CDK from looking the real zones up.
  const mayBeInZone = ({ availabilityZone }: Json): boolean =>
    [zone, availabilityZone].some(isDummyZone) || resolved(availabilityZone) === resolved(zone);
  return subnets.filter(mayBeInZone);
}

function* zoneFaults(cluster: IEksCluster, options: Json, pool: PoolSpec): Iterable<Fault> {
  for (const zone of pool.zones) {
    if (subnetsIn(cluster, options, zone).length > 0) continue;
    const [name, otherwise] = isToken(zone)
      ? ['a zone that is a token', 'leave them out and set nodegroupOptions.subnets']
      : [zone, 'give the stack an account and a region'];
    yield {
      message: `a node group's subnets decide its zones, but none is known to be in ${name}`,
      fix: `take zones from the VPC's availabilityZones, or ${otherwise}`,
    };
  }
}

function clusterFault(cluster: IEksCluster): Fault | undefined {
  if (typeof cluster?.addNodegroupCapacity === 'function') return undefined;
  return {
    message: 'the first argument is not an eks.Cluster that can add node groups',
    fix: 'pass the result of new eks.Cluster(); an imported cluster cannot',
  };
}

function takenOptionFaults(options: Json): Fault[] {
  return Object.entries(TAKEN_OPTIONS)
    .filter(([name]) => options[name] !== undefined)
    .map(([name, instead]) => ({
      message: `nodegroupOptions has ${name}, which the pool decides`,
      fix: `use ${instead}`,
    }));
}
