import { Acknowledgement } from './annotations';
import { Host } from './host';
import { Source } from './problem';
import { parseQuantity } from './quantity';
import { Requirement } from './selector';
import { Taint } from './taint';
import { LABEL_ALIASES, SERVERLESS_LABELS } from './well-known';

/** Who may use a reserved pool. */
export interface Reservation {
  readonly namespaces: readonly string[];
  readonly mode: 'deny' | 'warn';
  /** DaemonSets of other namespaces that may enter too, as `namespace/name`. */
  readonly agents: readonly string[];
  /** The taints that guard it. A pod that tolerates them all could enter. */
  readonly taints: readonly Taint[];
}

/** What will be on the nodes of a pool. This is plain data, and what `pools.json` stores. */
export interface DeclaredPool {
  readonly name: string;
  /** How findings name it: the path of its construct. */
  readonly path: string;
  readonly description?: string;
  readonly owner?: string;
  /** Something other than this app makes it. */
  readonly external?: boolean;
  /** The labels by which pods select it. */
  readonly selector: Readonly<Record<string, string>>;
  /** Every label known to be on its nodes: the selector, the user's and the platform's. */
  readonly labels: Readonly<Record<string, string>>;
  /** What is known of the labels that differ between its nodes, such as the zone. */
  readonly requirements: readonly Requirement[];
  /** Every lasting taint of its nodes: the user's, then the platform's. */
  readonly taints: readonly Taint[];
  readonly startupTaints: readonly Taint[];
  /** What one node offers, as quantities. */
  readonly allocatable: Readonly<Record<string, string>>;
  readonly minNodes?: number;
  readonly maxNodes?: number;
  readonly nodeNames?: readonly string[];
  readonly reservation?: Reservation;
  /** Settings that its provisioner could not write, each as a sentence. */
  readonly unsupported: readonly string[];
  readonly acknowledgements: readonly Acknowledgement[];
}

/** Hosts that serve one purpose: a declared pool, or a group of real nodes. */
export interface Pool {
  readonly name: string;
  /** How findings name it. */
  readonly path: string;
  readonly source?: Source;
  /** One for a declared pool; otherwise its nodes. */
  readonly hosts: readonly Host[];
  /** The labels that select it and no other pool, where they are known. */
  readonly selector?: Readonly<Record<string, string>>;
  /** Absent when it can grow without a known limit. For real nodes, their number. */
  readonly maxNodes?: number;
  /** Also present for real nodes that match a declaration. */
  readonly declared?: DeclaredPool;
}

/** @param anyResource whether its nodes may have devices that it does not declare */
export function poolOf(declared: DeclaredPool, anyResource: boolean = false): Pool {
  const labels = new Map(Object.entries(declared.labels));
  const requirements = [...declared.requirements];
  for (const [alias, key] of LABEL_ALIASES) {
    if (labels.has(key) && !labels.has(alias)) labels.set(alias, labels.get(key)!);
    requirements.push(
      ...declared.requirements.filter((r) => r.key === key).map((r) => ({ ...r, key: alias })),
    );
  }
  // A pool is serverless only if it says so. Other values of a cloud's own label stay open.
  for (const [key, value] of SERVERLESS_LABELS) {
    if (key.includes('/') && !labels.has(key)) {
      requirements.push({ key, operator: 'NotIn', values: [value] });
    }
  }
  const host: Host = {
    name: declared.name,
    labels,
    taints: declared.taints,
    unschedulable: false,
    allocatable: new Map(
      Object.entries(declared.allocatable).map(([name, amount]) => [
        name,
        parseQuantity(amount) ?? 0n,
      ]),
    ),
    open: { requirements, nodeNames: declared.nodeNames, anyResource },
  };
  const selector = Object.keys(declared.selector).length > 0 ? declared.selector : undefined;
  return {
    name: declared.name,
    path: declared.path,
    hosts: [host],
    selector,
    maxNodes: declared.maxNodes ?? declared.nodeNames?.length,
    declared,
  };
}
