import { Acknowledgement } from './annotations';
import { compareText, memoized } from './collections';
import { Host } from './host';
import { Json } from './json';
import { KubeletSettings } from './kubelet';
import { PoolPlatform } from './pool-platform';
import { Source } from './problem';
import { parseQuantity } from './quantity';
import { Resources } from './resources';
import { Labels, listedValues, Requirement } from './selector';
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

export type { PoolPlatform };

export interface DeclaredRequirement extends Requirement {
  /** Karpenter launches a node only if the types left to choose from have so many values. */
  readonly minValues?: number;
}

/** The object that holds a Karpenter pool's settings for its cloud. */
export interface NodeClassRef {
  readonly kind: string;
  readonly name: string;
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
  readonly requirements: readonly DeclaredRequirement[];
  /** Every lasting taint of its nodes: the user's, then the platform's. */
  readonly taints: readonly Taint[];
  readonly startupTaints: readonly Taint[];
  /** What one node offers, as quantities. */
  readonly allocatable: Readonly<Record<string, string>>;
  readonly minNodes?: number;
  readonly maxNodes?: number;
  /** The most that its nodes may have together, as quantities. Their number is `maxNodes`. */
  readonly limits?: Readonly<Record<string, string>>;
  /** Of the pools that could take a pod, Karpenter grows the heaviest. Absent counts as 0. */
  readonly weight?: number;
  /** The kubelet's limit on each node. Absent when unknown, or left to the node class. */
  readonly maxPods?: number;
  /** Each node's disk, as a quantity. Absent when unknown, or left to the node class. */
  readonly diskSize?: string;
  readonly nodeClass?: NodeClassRef;
  /** Absent when it has to follow from the labels and machine types. */
  readonly platform?: PoolPlatform;
  /** The `spec` of the Karpenter NodePool that it was read from. `pools.json` leaves it out. */
  readonly nodePoolSpec?: Json;
  /** From the eksctl config that it was read from. `pools.json` leaves it out. */
  readonly kubelet?: KubeletSettings;
  readonly nodeNames?: readonly string[];
  readonly reservation?: Reservation;
  /** The settings and label keys whose values are tokens, and so are left open here. */
  readonly deferred?: readonly string[];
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

/** The most capacity that the nodes of a Karpenter pool may have together. */
export interface PoolLimits {
  readonly total: Resources;
  /** What the nodes that it has leave of that. */
  readonly left: Resources;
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
  readonly limits?: PoolLimits;
  /** Karpenter keeps it at its `replicas`, whatever pods wait. */
  readonly isStatic?: boolean;
  /** Of the pools that could take a pod, Karpenter grows the heaviest. */
  readonly weight?: number;
  /** Also present for real nodes that match a declaration. */
  readonly declared?: DeclaredPool;
  /** Only a cluster's own NodePool tells of it: no manifest or `pools.json` declares it. */
  readonly isStored?: boolean;
  readonly mismatch?: Mismatch;
}

/** How a cluster fails to bear out what the input says of a pool. */
export type Mismatch =
  | {
      readonly kind: 'differs';
      readonly from: 'NodePool' | 'nodes';
      /** What the input says. `declared` is that too, unless the cluster has overruled it. */
      readonly stated: DeclaredPool;
      /** Each a clause, such as `has the taint a=b:NoSchedule`. */
      readonly differences: readonly string[];
    }
  | { readonly kind: 'absent'; readonly why: string }
  /** It has no node, and nothing else tells whether it exists. */
  | { readonly kind: 'unconfirmed' };

/** A pool as the input declares it, whatever the cluster has. */
export function statedPool({ mismatch, declared }: Pool): DeclaredPool | undefined {
  return mismatch?.kind === 'differs' ? mismatch.stated : declared;
}

/** The nodes that a pool has now. */
export const nodesOf = memoized((pool: Pool): Host[] => pool.hosts.filter((host) => !host.open));

/** The nodes that a pool keeps, whether or not any pod needs them. */
export function minNodesOf({ declared, isStatic, maxNodes }: Pool): number {
  return (isStatic ? maxNodes : declared?.minNodes) ?? 0;
}

export function canGrow(pool: Pool): boolean {
  return (pool.maxNodes ?? Infinity) > nodesOf(pool).length;
}

/** Karpenter picks a machine to suit each pod. Any other pool adds nodes like those that it has. */
export function isKarpenterPool({ declared }: Pool): boolean {
  return declared?.labels[KARPENTER_POOL_LABEL] !== undefined;
}

/** Karpenter tries its heaviest pool first, and of equal ones the last by name. */
export function inGrowthOrder(pools: readonly Pool[]): Pool[] {
  const ofKarpenter = pools.filter(isKarpenterPool);
  ofKarpenter.sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0) || compareText(b.name, a.name));
  return [...pools.filter((pool) => !isKarpenterPool(pool)), ...ofKarpenter];
}

/**
 * A pool as it is declared. `withMachines` adds what its machine types say.
 * @param anyResource whether its nodes may have devices that it does not declare
 */
export function poolOf(declared: DeclaredPool, anyResource: boolean = false): Pool {
  const { name, path, selector, nodeNames } = declared;
  const host = openHostOf(declared, anyResource);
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

/** A pool from `poolOf`, with a corrected declaration. */
export function redeclared({ source, shapes }: Pool, declared: DeclaredPool): Pool {
  return { ...poolOf(declared, shapes[0].open!.anyResource), source };
}

type Aliases = ReadonlyMap<string, string>;

/** Any node of a declared pool. */
export function openHostOf(declared: DeclaredPool, anyResource: boolean, aliases?: Aliases): Host {
  const { name, taints, nodeNames, deferred } = declared;
  const labels = labelsOf(declared, aliases);
  const requirements = requirementsOf(declared, labels, aliases);
  const amounts = Object.entries(declared.allocatable);
  return {
    name,
    labels,
    taints,
    unschedulable: false,
    allocatable: new Map(amounts.map(([resource, text]) => [resource, parseQuantity(text) ?? 0n])),
    open: {
      requirements,
      nodeNames,
      anyResource: anyResource || deferred?.includes(LABEL.instanceType) === true,
      aliases,
      ...(deferred && labels.has(KARPENTER_POOL_LABEL) && { deferred }),
    },
  };
}

/** @param platformAliases the platform reads each as its key, so a pool may use either */
function labelsOf(declared: DeclaredPool, platformAliases?: Aliases): Labels {
  const labels = new Map(Object.entries(declared.labels));
  for (const [alias, key] of platformAliases ?? []) {
    if (labels.has(alias) && !labels.has(key)) labels.set(key, labels.get(alias)!);
  }
  for (const [alias, key] of platformAliases ?? LABEL_ALIASES) {
    if (labels.has(key) && !labels.has(alias)) labels.set(alias, labels.get(key)!);
  }
  return labels;
}

function requirementsOf(declared: DeclaredPool, labels: Labels, aliases?: Aliases): Requirement[] {
  const requirements = [...declared.requirements];
  for (const [alias, key] of aliases ?? LABEL_ALIASES) {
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

/** The values that a pool's nodes may have for a label. Undefined when it does not list them. */
export function declaredValues(pool: DeclaredPool, key: string): string[] | undefined {
  if (Object.hasOwn(pool.labels, key)) return [pool.labels[key]];
  return listedValues(pool.requirements, key);
}
