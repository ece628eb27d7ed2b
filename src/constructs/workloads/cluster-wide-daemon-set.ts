import * as kplus from 'cdk8s-plus-28';
import { Construct, IConstruct } from 'constructs';
import { Authored, containersOf, remember, requestsOnly } from './container-defaults';
import { unique } from '../../model/collections';
import { refuse } from '../../model/problem';
import { checkOptions, listFrom, OptionKinds, taintsFrom } from '../arguments';
import { Cluster, INodePool } from '../cluster';
import { direct, scopePath } from '../placing/direct';
import { ClusterRecord, clusterRecord, PoolRecord, poolRecord, Slot } from '../records';
import { Taint } from '../taint';

/** Which nodes an agent reaches. */
export interface CoverOptions {
  /** The cluster whose pools it must reach, those declared later too. */
  readonly cluster: Cluster;

  /**
   * Tolerates every taint, even those that no pool declares and those that an operator sets to
   * empty a node.
   * @default false
   */
  readonly tolerateEverything?: boolean;

  /**
   * Pools to stay off.
   * @default - none
   */
  readonly excludePools?: INodePool[];

  /**
   * Startup taints that this agent removes. It tolerates them, and a node that is not ready yet.
   * @default - none
   */
  readonly removesStartupTaints?: Taint[];
}

/** Properties for `ClusterWideDaemonSet`. */
export interface ClusterWideDaemonSetProps extends kplus.DaemonSetProps, CoverOptions {
  /**
   * The PriorityClass, which lets the agent push other pods off a full node.
   * On GKE, `system-node-critical` needs a ResourceQuota in the agent's namespace.
   * @default - the cluster's default
   */
  readonly priorityClassName?: string;
}

const COVER_OPTIONS: OptionKinds<CoverOptions> = {
  cluster: 'value',
  tolerateEverything: 'flag',
  excludePools: 'value',
  removesStartupTaints: 'value',
};

const PRIORITY_CLASS = new Slot<string | undefined>('priority-class');

/**
 * A DaemonSet that reaches every Linux node: each pool, the control plane, and nodes that are
 * cordoned or under pressure.
 */
export class ClusterWideDaemonSet extends kplus.DaemonSet {
  /**
   * Gives the DaemonSets under `scope` the same reach. It changes only their tolerations and
   * affinity.
   */
  public static cover(scope: IConstruct, options: CoverOptions): void {
    const place = scopePath('cover()', scope);
    checkOptions(place, options, COVER_OPTIONS);
    const cluster = clusterRecord(place, options?.cluster);
    const excludePools = excludedPools(place, cluster, options);
    direct(scope, {
      kind: 'cover',
      cluster,
      tolerateEverything: options.tolerateEverything ?? false,
      excludePools,
      removesStartupTaints: taintsFrom(place, 'removesStartupTaints', options.removesStartupTaints),
    });
  }

  constructor(scope: Construct, id: string, props: ClusterWideDaemonSetProps) {
    super(scope, id, { ...props, dns: { ...props?.dns, policy: dnsPolicyOf(props) } });
    ClusterWideDaemonSet.cover(this, props);
    PRIORITY_CLASS.set(this, props.priorityClassName);
  }

  public addContainer(cont: kplus.ContainerProps): kplus.Container {
    return remember(super.addContainer(cont), cont);
  }

  public addInitContainer(cont: kplus.ContainerProps): kplus.Container {
    return remember(super.addInitContainer(cont), cont);
  }

  /** @internal */
  public _toPodSpec(): kplus.k8s.PodSpec {
    const spec = super._toPodSpec();
    return {
      ...spec,
      priorityClassName: PRIORITY_CLASS.get(this),
      ...containersOf(this, spec, withAgentDefaults),
    };
  }

  /** @internal */
  public _toKube(): kplus.k8s.DaemonSetSpec {
    const rollingUpdate = { maxUnavailable: kplus.k8s.IntOrString.fromString('10%') };
    return { ...super._toKube(), updateStrategy: { type: 'RollingUpdate', rollingUpdate } };
  }
}

function excludedPools(place: string, cluster: ClusterRecord, options: CoverOptions): PoolRecord[] {
  const given = listFrom(place, 'excludePools', options.excludePools);
  const pools = unique(given.map((pool) => poolRecord(place, pool)));
  const foreign = pools.filter((pool) => pool.cluster !== cluster);
  const faults = foreign.map(({ declared }) => ({
    message: `excludePools holds ${declared.path}, which is not in the cluster ${cluster.name}`,
    fix: 'remove it',
  }));
  refuse(place, ...faults);
  return pools;
}

/** On the host's network, the default policy would leave the agent without cluster DNS. */
function dnsPolicyOf(props: kplus.DaemonSetProps): kplus.DnsPolicy | undefined {
  if (props?.dns?.policy) return props.dns.policy;
  return props?.hostNetwork ? kplus.DnsPolicy.CLUSTER_FIRST_WITH_HOST_NET : undefined;
}

/** cdk8s-plus would reserve a whole core on every node. */
function withAgentDefaults(
  container: kplus.k8s.Container,
  authored: Authored,
): kplus.k8s.Container {
  if (authored.resources) return container;
  return { ...container, resources: requestsOnly('50m', '64Mi') };
}
