import { Acknowledgement } from './annotations';
import { memoized } from './collections';
import { Host } from './host';
import { Source } from './problem';
import { parseQuantity } from './quantity';
import { Labels, Requirement } from './selector';
import { Taint } from './taint';
import { KARPENTER_POOL_LABEL, LABEL, LABEL_ALIASES, SERVERLESS_LABELS } from './well-known';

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

/** A node that a pool might add. It overturns a "cannot fit", and never makes a "fits". */
export interface Guess {
  /** What is not known: Karpenter's NodePool, the pool's other zones, or its other machines. */
  readonly about: 'node-pool' | 'zone' | 'machine';
  readonly host: Host;
}

/** Nodes that serve one purpose: a declared pool, or a group of real nodes. */
export interface Pool {
  readonly name: string;
  /** How findings name it. */
  readonly path: string;
  readonly source?: Source;
  /** Where a pod may run: its nodes, and one open host for nodes that are yet to be chosen. */
  readonly hosts: readonly Host[];
  /** The labels and size of each kind of node that it may add. None if we know of no way to grow. */
  readonly shapes: readonly Host[];
  readonly guesses?: readonly Guess[];
  /** The labels that select it and no other pool, where they are known. */
  readonly selector?: Readonly<Record<string, string>>;
  /** Absent when it can grow without a known limit. For undeclared nodes, their number. */
  readonly maxNodes?: number;
  /** Also present for real nodes that match a declaration. */
  readonly declared?: DeclaredPool;
}

/** The nodes that a pool has now. */
export const nodesOf = memoized((pool: Pool): Host[] => pool.hosts.filter((host) => !host.open));

export function canGrow(pool: Pool): boolean {
  return (pool.maxNodes ?? Infinity) > nodesOf(pool).length;
}

/** Karpenter picks a machine to suit each pod. Any other pool adds nodes like those that it has. */
export function isKarpenterPool({ declared }: Pool): boolean {
  return declared?.labels[KARPENTER_POOL_LABEL] !== undefined;
}

/** @param anyResource whether its nodes may have devices that it does not declare */
export function poolOf(declared: DeclaredPool, anyResource: boolean = false): Pool {
  const { name, path, selector, nodeNames } = declared;
  const labels = labelsOf(declared);
  const amounts = Object.entries(declared.allocatable);
  const host: Host = {
    name,
    labels,
    taints: declared.taints,
    unschedulable: false,
    allocatable: new Map(amounts.map(([resource, text]) => [resource, parseQuantity(text) ?? 0n])),
    open: { requirements: requirementsOf(declared, labels), nodeNames, anyResource },
  };
  return {
    name,
    path,
    hosts: [host],
    shapes: [host],
    selector: Object.keys(selector).length > 0 ? selector : undefined,
    maxNodes: declared.maxNodes ?? nodeNames?.length,
    declared,
  };
}

function labelsOf(declared: DeclaredPool): Labels {
  const labels = new Map(Object.entries(declared.labels));
  for (const [alias, key] of LABEL_ALIASES) {
    if (labels.has(key) && !labels.has(alias)) labels.set(alias, labels.get(key)!);
  }
  return labels;
}

function requirementsOf(declared: DeclaredPool, labels: Labels): Requirement[] {
  const requirements = [...declared.requirements];
  for (const [alias, key] of LABEL_ALIASES) {
    const onKey = declared.requirements.filter((requirement) => requirement.key === key);
    requirements.push(...onKey.map((requirement) => ({ ...requirement, key: alias })));
  }
  // The kubelet sets these on every node, so a pool that is silent on them leaves them open.
  for (const key of [LABEL.os, LABEL.arch]) {
    const isSilent = !labels.has(key) && !requirements.some((each) => each.key === key);
    if (isSilent) requirements.push({ key, operator: 'Exists' });
  }
  // A pool is serverless only if it says so. Other values of a cloud's own label stay open.
  for (const [key, value] of SERVERLESS_LABELS) {
    if (key.includes('/') && !labels.has(key)) {
      requirements.push({ key, operator: 'NotIn', values: [value] });
    }
  }
  return requirements;
}
