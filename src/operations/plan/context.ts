import { Change } from './change';
import { targetsOf } from './targets';
import { Owned, Target } from './types';
import { ClusterPod } from '../../model/cluster-pod';
import { compareText, groupBy } from '../../model/collections';
import { Node } from '../../model/host';
import { Pool } from '../../model/pool';
import { View } from '../../model/view';
import { Workload } from '../../model/workload';
import { Admission } from '../../scheduling/admission/admit';

/** What the earlier steps of a rolling upgrade have left. */
export interface Past {
  /** The pods that they evicted, whose replacements may be anywhere. */
  readonly moved: readonly ClusterPod[];
  /** The nodes that have joined since the last of those was bound. */
  readonly emptyNodes: readonly Node[];
}

/** A cluster and a change to it, indexed for the questions that a plan asks. */
export class PlanContext {
  public readonly targets: readonly Target[];
  /** The targets that differ afterwards. */
  public readonly changed: readonly Target[];
  /** Every node as it would be, by name. */
  public readonly nodes: ReadonlyMap<string, Node>;
  /** Every pool, with its nodes as they would be. Those that it adds will not have the change. */
  public readonly pools: readonly Pool[];
  public readonly targetNames: ReadonlySet<string>;
  public readonly admission: Admission;
  private readonly podsByNode: ReadonlyMap<string | undefined, ClusterPod[]>;
  /** By namespace, and then by name. One object may have several. */
  private readonly templates = new Map<string, Map<string, Workload[]>>();

  constructor(
    public readonly view: View,
    public readonly change: Change,
    public readonly past: Past = { moved: [], emptyNodes: [] },
  ) {
    const { inventory, settings } = view;
    this.targets = targetsOf(change, inventory.nodes);
    this.changed = this.targets.filter(({ before, after }) => before !== after);
    const nodes = new Map(inventory.nodes);
    for (const { after } of this.targets) nodes.set(after.name, after);
    this.nodes = nodes;
    this.pools = view.pools.map((pool) => ({
      ...pool,
      hosts: pool.hosts.map((host) => (host.open ? host : nodes.get(host.name)!)),
    }));
    this.targetNames = new Set(this.targets.map(({ after }) => after.name));
    this.admission = { inventory, extendedResourceToleration: settings.extendedResourceToleration };
    this.podsByNode = groupBy(inventory.pods.values(), (pod) => pod.node);
    for (const [namespace, workloads] of groupBy(inventory.workloads, (each) => each.namespace)) {
      const byName = groupBy(workloads, ({ name }) => name);
      this.templates.set(namespace, byName);
    }
  }

  /** The pods on a node, by namespace and name. With no node, the pods that wait for one. */
  public podsOn(node: string | undefined): readonly ClusterPod[] {
    const pods = this.podsByNode.get(node) ?? [];
    return pods.sort(byNamespaceAndName);
  }

  /** The template from which a pod's controller would make the next one, if we have seen it. */
  public templateOf(pod: ClusterPod): Workload | undefined {
    const templates = this.templatesOfOwner(pod);
    // Of several, we cannot tell which one made this pod.
    if (templates) return templates.length === 1 ? templates[0] : undefined;

    // A Deployment stands in for its ReplicaSet, which a dump often leaves out.
    const workload = this.view.ownership.workloadOf.get(pod);
    return workload?.kind === 'Deployment' && !workload.admitted ? workload : undefined;
  }

  /** Whether a pod's controller is known to be gone. */
  public isOrphan(pod: ClusterPod): boolean {
    if (!pod.owner || pod.owner.isCustom) return false;
    const sawAllOfKind = this.view.inventory.completeKinds.has(pod.owner.kind);
    return sawAllOfKind && !this.templatesOfOwner(pod);
  }

  /** What people call the pod's workload. */
  public whose(pod: ClusterPod): Owned {
    const itself = { kind: 'Pod', name: pod.name };
    const { kind, name } = this.view.ownership.workloadOf.get(pod) ?? pod.owner ?? itself;
    return { namespace: pod.namespace, workload: { kind, name } };
  }

  private templatesOfOwner({ owner, namespace }: ClusterPod): Workload[] | undefined {
    const namesakes = owner && this.templates.get(namespace)?.get(owner.name);
    const templates = namesakes?.filter(({ kind }) => kind === owner!.kind);
    return templates?.length ? templates : undefined;
  }
}

export function isDaemonPod({ owner }: ClusterPod): boolean {
  return owner?.kind === 'DaemonSet' && !owner.isCustom;
}

/** A pod of another API group's DaemonSet. kubectl drains it like any other. */
export function isForeignAgent({ owner }: ClusterPod): boolean {
  return owner?.kind === 'DaemonSet' && owner.isCustom === true;
}

function byNamespaceAndName(a: ClusterPod, b: ClusterPod): number {
  return compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}
