import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { Host } from '../../model/host';
import { Pool } from '../../model/pool';
import { selects } from '../../model/selector';
import { sameTaint, Taint } from '../../model/taint';
import { isTolerated, Toleration, tolerates } from '../../model/toleration';
import { View } from '../../model/view';
import { Workload } from '../../model/workload';
import { admitWorkload } from '../../scheduling/eligibility';
import { ClusterFlags, kubectlCommand } from '../../advice/kubectl-command';
import { Label, poolLabelTest } from '../node-labels';

export interface AuditOptions extends ClusterFlags {
  /** Only the nodes with a taint that one of these matches, and only those taints. */
  readonly taints: readonly Toleration[];
  /** Only this taint, its nodes, and the workloads that tolerate it. */
  readonly tolerating?: Taint;
  /** Milliseconds since 1970. */
  readonly now: number;
}

/** The part of a cluster that the filters leave. */
export class AuditSubject {
  public readonly pools: readonly Pool[];
  /** Each with the tolerations that its pods get. */
  public readonly workloads = new Map<Workload, readonly Toleration[]>();
  /** Whether a filter leaves some nodes out. */
  public readonly narrowed: boolean;
  public readonly isPoolLabel: (label: Label) => boolean;

  constructor(
    public readonly view: View,
    public readonly options: AuditOptions,
  ) {
    const { scope, inventory, ownership, settings } = view;
    const byTaint = options.taints.length > 0 || options.tolerating !== undefined;
    const isShown = (node: Host): boolean =>
      selects(scope.selector, node.labels) &&
      (!byTaint || node.taints.some((taint) => this.shows(taint)));
    this.narrowed = byTaint || scope.selector.length > 0;
    this.pools = view.nodePools
      .map((pool) => ({ ...pool, hosts: pool.hosts.filter(isShown) }))
      .filter(({ hosts }) => hosts.length > 0);
    this.isPoolLabel = poolLabelTest(view);

    // A webhook may give pods tolerations that their template lacks.
    const samples = new Map<Workload, ClusterPod>();
    for (const [pod, workload] of ownership.workloadOf) {
      if (!samples.has(workload) && !isFinished(pod)) samples.set(workload, pod);
    }
    for (const workload of ownership.workloads) {
      if (scope.namespace !== undefined && workload.namespace !== scope.namespace) continue;
      const prepared = admitWorkload(workload, { inventory, ...settings });
      // A DaemonSet's controller picks nodes before admission has added anything.
      const tolerations = prepared.daemon?.tolerations ?? [
        ...prepared.pod.tolerations,
        ...(samples.get(workload)?.pod.tolerations ?? []),
      ];
      if (!options.tolerating || isTolerated(tolerations, options.tolerating)) {
        this.workloads.set(workload, tolerations);
      }
    }
  }

  public shows(taint: Taint): boolean {
    const { taints, tolerating } = this.options;
    return (
      (taints.length === 0 || taints.some((pattern) => tolerates(pattern, taint))) &&
      (!tolerating || sameTaint(taint, tolerating))
    );
  }

  /** A pool with all its nodes, those that the filters hide too. */
  public whole({ name }: Pool): Pool {
    return this.view.nodePools.find((pool) => pool.name === name)!;
  }

  /** A command for a few nodes, or for more, its pattern. */
  public onNodes(verb: 'taint' | 'label', nodes: readonly Host[], change: string): string {
    const names = nodes.length > 3 ? ['NODE...'] : nodes.map(({ name }) => name);
    return kubectlCommand(
      this.options,
      [verb, 'node', ...(change.endsWith('-') ? [] : ['--overwrite'])],
      [...names, change],
    );
  }
}
