import { Inventory } from './inventory';
import { Ownership } from './ownership';
import { Pool } from './pool';
import { PoolsFile } from './pools-file';
import { Labels, Selector, selects } from './selector';
import { CheckSettings } from './settings';
import { CatalogEntry } from './taint-catalog';
import { Workload } from './workload';

/** Something that a cluster would not show us, or that a dump seems to lack. */
export interface Gap {
  /** As RBAC names it, such as `pods` or `deployments.apps`. */
  readonly resource: string;
  readonly reason: string;
}

/** The part of a view that the user asked about. */
export interface Scope {
  /** Absent means every namespace. */
  readonly namespace?: string;
  /** From `-l`. Each command says whose labels it selects. */
  readonly selector: Selector;
}

/** All that the command line knows of one cluster, from files, from kubectl or from both. */
export interface View {
  /** Never narrowed by the scope, since pods of any namespace take room on a node. */
  readonly inventory: Inventory;
  readonly ownership: Ownership;
  readonly scope: Scope;
  /** That of a manifest which names none: from `-n`, else the context's, else `default`. */
  readonly defaultNamespace: string;
  /**
   * The workloads in scope, by their own labels or their pods'. Beside a live cluster, only those
   * of the files, if the files hold any.
   */
  readonly workloads: readonly Workload[];
  readonly poolsFile?: PoolsFile;
  /**
   * Those of `pools.json`, then the Karpenter NodePools and eksctl node groups that it does not
   * name. Each has one open host.
   */
  readonly declaredPools: readonly Pool[];
  /** The real nodes, each in one group. */
  readonly nodePools: readonly Pool[];
  /**
   * Everywhere that a pod may run: the groups of nodes, the declared pools with no node, and the
   * next node of a Karpenter pool.
   */
  readonly pools: readonly Pool[];
  readonly settings: CheckSettings;
  /** The API server's, or else the newest kubelet's. */
  readonly version?: { readonly major: number; readonly minor: number };
  readonly catalog: readonly CatalogEntry[];
  /** Whether a cluster was read through kubectl. */
  readonly live: boolean;
  /** Unless this is empty the view is partial, and every output says so. */
  readonly missing: readonly Gap[];
  /** The files in the folders read that hold no Kubernetes object. */
  readonly strayFiles: readonly string[];
}

/** Whether the scope takes in an object of this namespace that has one of these sets of labels. */
export function isInScope(scope: Scope, namespace: string, ...labels: Labels[]): boolean {
  return (
    (scope.namespace === undefined || scope.namespace === namespace) &&
    labels.some((set) => selects(scope.selector, set))
  );
}
