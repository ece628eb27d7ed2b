import { kubectlCommand } from '../../advice/kubectl-command';
import { ClusterFlags } from '../../model/cluster-flags';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { Host } from '../../model/host';
import { Pool, statedPool } from '../../model/pool';
import { selects } from '../../model/selector';
import { sameTaint, Taint } from '../../model/taint';
import { isTolerated, Toleration, tolerates } from '../../model/toleration';
import { View } from '../../model/view';
import { isDaemonSet, Workload } from '../../model/workload';
import { admitWorkload } from '../../scheduling/eligibility';
import { Label, poolLabelTest } from '../node-labels';

const MOST_NODES_IN_COMMAND = 3;

export interface AuditOptions extends ClusterFlags {
  /** Only the nodes with a taint that one of these matches, and only those taints. */
  readonly taints: readonly Toleration[];
  /** Only this taint, its nodes, and the workloads that tolerate it. */
  readonly tolerating?: Taint;
  /** Only the nodes with these names, if there are any. */
  readonly nodes?: readonly string[];
  /** Milliseconds since 1970. */
  readonly now: number;
}

/** The part of a cluster that the filters leave. */
export class AuditSubject {
  public readonly pools: readonly Pool[];
  public readonly nodeCount: number;
  /** Each with the tolerations that its pods get. */
  public readonly workloads: ReadonlyMap<Workload, readonly Toleration[]>;
  public readonly daemonSets: readonly Workload[];
  /** Whether a filter may leave some nodes out. */
  public readonly filtersNodes: boolean;
  public readonly isPoolLabel: (label: Label) => boolean;
  private readonly filtersByTaint: boolean;
  private readonly named: ReadonlySet<string>;

  constructor(
    public readonly view: View,
    public readonly options: AuditOptions,
  ) {
    this.filtersByTaint = options.taints.length > 0 || options.tolerating !== undefined;
    this.named = new Set(options.nodes);
    this.filtersNodes =
      this.filtersByTaint || this.named.size > 0 || view.scope.selector.length > 0;
    this.pools = view.nodePools
      .map(asStated)
      .map((pool) => ({ ...pool, hosts: pool.hosts.filter((node) => this.showsNode(node)) }))
      .filter(({ hosts }) => hosts.length > 0);
    this.nodeCount = this.pools.reduce((sum, { hosts }) => sum + hosts.length, 0);
    this.isPoolLabel = poolLabelTest(view);
    this.workloads = shownWorkloads(view, options.tolerating);
    this.daemonSets = [...this.workloads.keys()].filter(isDaemonSet);
  }

  public showsTaint(taint: Taint): boolean {
    const { taints, tolerating } = this.options;
    if (tolerating && !sameTaint(taint, tolerating)) return false;
    return taints.length === 0 || taints.some((pattern) => tolerates(pattern, taint));
  }

  /** The pools that are shown, each with all its nodes: those that the filters hide too. */
  public wholePools(): Pool[] {
    const shown = new Set(this.pools.map(({ name }) => name));
    return this.view.nodePools.filter(({ name }) => shown.has(name)).map(asStated);
  }

  /** The kubectl command that changes these nodes. For more than a few, it has a placeholder. */
  public kubectl(verb: 'taint' | 'label', nodes: readonly Host[], change: string): string {
    const isFew = nodes.length <= MOST_NODES_IN_COMMAND;
    const names = isFew ? nodes.map(({ name }) => name) : ['NODE...'];
    const isRemoval = change.endsWith('-');
    const flags = isRemoval ? [] : ['--overwrite'];
    return kubectlCommand(this.options, [verb, 'node', ...flags], [...names, change]);
  }

  private showsNode({ name, labels, taints }: Host): boolean {
    if (this.named.size > 0 && !this.named.has(name)) return false;
    if (!selects(this.view.scope.selector, labels)) return false;
    return !this.filtersByTaint || taints.some((taint) => this.showsTaint(taint));
  }
}

/** Drift is measured from what the input declares, also where the cluster has overruled that. */
function asStated(pool: Pool): Pool {
  return { ...pool, declared: statedPool(pool) };
}

function shownWorkloads(view: View, tolerating?: Taint): Map<Workload, readonly Toleration[]> {
  const { scope, inventory, ownership, settings } = view;
  const samples = samplePods(view);
  const shown = new Map<Workload, readonly Toleration[]>();
  for (const workload of ownership.workloads) {
    if (scope.namespace !== undefined && workload.namespace !== scope.namespace) continue;
    const { pod, daemon } = admitWorkload(workload, { inventory, ...settings });
    // A webhook may give pods tolerations that their template lacks.
    const observed = samples.get(workload)?.pod.tolerations ?? [];
    // A DaemonSet's controller picks nodes before admission has added anything.
    const tolerations = daemon?.tolerations ?? [...pod.tolerations, ...observed];
    if (!tolerating || isTolerated(tolerations, tolerating)) shown.set(workload, tolerations);
  }
  return shown;
}

/** The first unfinished pod of each workload. */
function samplePods({ ownership }: View): Map<Workload, ClusterPod> {
  const samples = new Map<Workload, ClusterPod>();
  for (const [pod, workload] of ownership.workloadOf) {
    if (!samples.has(workload) && !isFinished(pod)) samples.set(workload, pod);
  }
  return samples;
}
