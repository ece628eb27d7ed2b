import * as kplus from 'cdk8s-plus-28';
import { Construct, IConstruct } from 'constructs';
import { Authored, containersOf, remember, requestsOnly } from './container-defaults';
import { checkOptions, OptionKinds } from '../arguments';
import { AgentOptions, Cluster } from '../cluster';
import { AGENT_OPTIONS, coverDirective } from '../placing/cover';
import { direct, scopePath } from '../placing/direct';
import { clusterRecord, Slot } from '../records';

/** Which nodes an agent reaches. */
export interface CoverOptions extends AgentOptions {
  /** The cluster whose pools it must reach, those declared later too. */
  readonly cluster: Cluster;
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

const COVER_OPTIONS: OptionKinds<CoverOptions> = { cluster: 'value', ...AGENT_OPTIONS };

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
    direct(scope, coverDirective(place, cluster, options));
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
