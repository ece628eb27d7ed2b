import { Change } from './change';
import { targetsOf } from './targets';
import { Owned, Target } from './types';
import { ClusterPod } from '../../model/cluster-pod';
import { compareText, groupBy } from '../../model/collections';
import { Node } from '../../model/host';
import { View } from '../../model/view';
import { objectId, Workload } from '../../model/workload';
import { Admission } from '../../scheduling/admission/admit';

/** A cluster and a change to it, indexed for the questions that a plan asks. */
export class PlanContext {
  public readonly targets: readonly Target[];
  /** The targets that differ afterwards. */
  public readonly changed: readonly Target[];
  /** Every node as it would be, by name. */
  public readonly nodes: ReadonlyMap<string, Node>;
  public readonly targetNames: ReadonlySet<string>;
  public readonly admission: Admission;
  private readonly podsByNode: ReadonlyMap<string | undefined, ClusterPod[]>;
  private readonly templates: ReadonlyMap<string, Workload[]>;

  constructor(
    public readonly view: View,
    public readonly change: Change,
  ) {
    const { inventory, settings } = view;
    this.targets = targetsOf(change, inventory.nodes);
    this.changed = this.targets.filter(({ before, after }) => before !== after);
    this.nodes = new Map([
      ...inventory.nodes,
      ...this.targets.map(({ after }) => [after.name, after] as const),
    ]);
    this.targetNames = new Set(this.targets.map(({ after }) => after.name));
    this.admission = { inventory, extendedResourceToleration: settings.extendedResourceToleration };
    this.podsByNode = groupBy(inventory.pods.values(), (pod) => pod.node);
    this.templates = groupBy(inventory.workloads, ({ kind, namespace, name }) =>
      objectId(kind, namespace, name),
    );
  }

  /** With no node, the pods that wait for one. */
  public podsOn(node: string | undefined): readonly ClusterPod[] {
    return (
      this.podsByNode
        .get(node)
        ?.sort((a, b) => compareText(a.namespace, b.namespace) || compareText(a.name, b.name)) ?? []
    );
  }

  /** The template from which a pod's controller would make the next one, if we have seen it. */
  public templateOf(pod: ClusterPod): Workload | undefined {
    const direct =
      pod.owner && this.templates.get(objectId(pod.owner.kind, pod.namespace, pod.owner.name));
    if (direct) return direct.length === 1 ? direct[0] : undefined;
    const root = this.view.ownership.workloadOf.get(pod);
    return root?.kind === 'Deployment' && !root.admitted ? root : undefined;
  }

  /** Whether a pod's controller is known to be gone. */
  public isOrphan({ owner, namespace }: ClusterPod): boolean {
    return (
      owner !== undefined &&
      this.view.inventory.completeKinds.has(owner.kind) &&
      !this.templates.has(objectId(owner.kind, namespace, owner.name))
    );
  }

  /** What people call the pod's workload. */
  public whose(pod: ClusterPod): Owned {
    const { kind, name } = this.view.ownership.workloadOf.get(pod) ??
      pod.owner ?? { kind: 'Pod', name: pod.name };
    return { namespace: pod.namespace, workload: { kind, name } };
  }
}

export function isDaemonPod({ owner }: ClusterPod): boolean {
  return owner?.kind === 'DaemonSet';
}
