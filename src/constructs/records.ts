import { IConstruct } from 'constructs';
import { describe } from './arguments';
import { IRule } from './custom-rule';
import { Acknowledgement } from '../model/annotations';
import { compareText } from '../model/collections';
import { Json } from '../model/json';
import { DeclaredPool, Reservation } from '../model/pool';
import { UserError } from '../model/problem';
import { PodFieldPaths } from '../model/read/operators/pod-fields';
import { CheckSettings, Severity } from '../model/settings';
import { Taint } from '../model/taint';
import { Toleration } from '../model/toleration';
import { IProvisioner } from '../provisioners/contract';
import { Platform } from '../provisioners/platforms/platform';

// All that the constructs remember is kept on the constructs, as plain data under global symbols,
// so that two copies of this library in one app see each other's. That makes these types, and the
// model's types that they name, an interface between versions: fields may be added, but never
// changed or removed, and behaviour crosses only as a public interface, such as `IRule`.

/** A hidden property that every copy of the library finds under the same name. */
export class Slot<T> {
  private readonly symbol: symbol;

  constructor(name: string) {
    this.symbol = Symbol.for(`cdk8s-placement.${name}`);
  }

  public get(owner: unknown): T | undefined {
    return (owner as Record<symbol, T> | null | undefined)?.[this.symbol];
  }

  public set(owner: object, value: T): T {
    Object.defineProperty(owner, this.symbol, { value, configurable: true });
    return value;
  }
}

export interface ClusterRecord {
  readonly construct: IConstruct;
  readonly name: string;
  /** Absent when it governs all that no other cluster does. */
  readonly scopes?: readonly IConstruct[];
  readonly provisioner?: IProvisioner;
  readonly emitPools: boolean;
  readonly dedicatedKey: string;
  readonly poolsOutdir: string;
  readonly settings: Omit<CheckSettings, 'extendedResourceToleration'> & {
    readonly extendedResourceToleration?: boolean;
  };
  /** Those that were removed from the app too. `poolsOf` gives the others. */
  readonly pools: PoolRecord[];
  readonly rules: RuleRecord[];
  /** The user's own, each a `MachineType`. */
  readonly machineTypes?: readonly Json[];
  /** The `pools.json` that it was read from. */
  readonly imported?: { readonly file: string; readonly formatVersion: number };
}

export interface NodeClassRecord {
  readonly cluster: ClusterRecord;
  /** What it emits, or would if the cluster had `emitPools`. */
  readonly manifest: Json;
}

/** A team's own rule. */
export interface RuleRecord {
  readonly id: string;
  readonly severity: Severity;
  /** Absent when the first release added it, which `first-release.ts` makes up for. */
  readonly rule?: IRule;
}

/** What a provisioner says that its platform puts on every node. */
export interface PlatformAdditions {
  readonly labels: Readonly<Record<string, string>>;
  readonly taints: readonly Taint[];
}

export interface PoolRecord {
  readonly construct: IConstruct;
  readonly cluster: ClusterRecord;
  /**
   * Without what only the whole tree can tell: its acknowledgements, and the agents of its
   * reservation.
   */
  readonly declared: DeclaredPool;
  readonly platform: Platform;
  readonly platformName: string;
  readonly gpuResource: string;
  readonly files: Readonly<Record<string, string>>;
  /** They are in `declared` too, but in no NodePool. */
  readonly additions?: PlatformAdditions;
  readonly reservation?: Omit<Reservation, 'agents'>;
  /** Its Karpenter NodePool: as its provisioner wrote it, and as its props alone would have it. */
  readonly nodePool?: { readonly rendered: Json; readonly fromProps?: Json };
  /** It has GPUs that its `allocatable` does not count. Only an older copy reads this. */
  readonly gpusFromMachines?: boolean;
  /** The oldest version of `pools.json` that holds its props. Absent means 1. */
  readonly formatVersion?: number;
}

export interface GpuRequest {
  readonly count: number;
  readonly resource: string;
  readonly container?: string;
}

export interface PlaceDirective {
  readonly kind: 'place';
  /** Alternatives. */
  readonly pools: readonly PoolRecord[];
  /** It comes from `anyOf`, and so may widen a `place` on the same scope. */
  readonly widens?: boolean;
  readonly weight?: number;
  readonly evictAfterSeconds?: number;
  readonly gpus?: GpuRequest;
  readonly path?: string;
}

export interface CoverDirective {
  readonly kind: 'cover';
  readonly cluster: ClusterRecord;
  readonly tolerateEverything: boolean;
  readonly excludePools: readonly PoolRecord[];
  readonly removesStartupTaints: readonly Taint[];
}

/** One call, which applies to every pod template under the scope that it was made on. */
export type Directive =
  | PlaceDirective
  | CoverDirective
  | { readonly kind: 'allow'; readonly pool: PoolRecord }
  | { readonly kind: 'tolerate'; readonly tolerations: readonly Toleration[] }
  | { readonly kind: 'failover'; readonly seconds: number }
  | { readonly kind: 'path'; readonly path: string }
  | { readonly kind: 'fields'; readonly fields: PodFieldPaths }
  | { readonly kind: 'exclude' }
  | { readonly kind: 'acknowledge'; readonly acknowledgement: Acknowledgement };

export const CLUSTER = new Slot<ClusterRecord>('cluster');
export const POOL = new Slot<PoolRecord>('pool');
export const NODE_CLASS = new Slot<NodeClassRecord>('node-class');
export const DIRECTIVES = new Slot<Directive[]>('directives');
/** On a pool from `DedicatedNodePool.fromAttributes`. */
export const MEANT_AS_DEDICATED = new Slot<true>('meant-as-dedicated');
/** On a workload that its own `pool` prop has placed. */
export const PLACED_BY_PROPS = new Slot<true>('placed-by-props');
/** On the app. */
export const CLUSTERS = new Slot<ClusterRecord[]>('clusters');

export function clusterRecord(place: string, cluster: unknown): ClusterRecord {
  const record = CLUSTER.get(cluster);
  if (record) return record;
  throw UserError.at(place, {
    message: `cluster is ${describe(cluster)}, but must be a Cluster`,
    fix: 'pass the result of new Cluster(scope, id)',
  });
}

export function poolRecord(place: string, pool: unknown): PoolRecord {
  const record = POOL.get(pool);
  if (record) return record;
  throw UserError.at(place, {
    message: `the pool is ${describe(pool)}, but must be a NodePool`,
    fix: 'pass a NodePool, or the result of NodePool.fromAttributes',
  });
}

/** A cluster's pools, without those that `tryRemoveChild` has taken out of the app. */
export function poolsOf({ pools }: ClusterRecord): PoolRecord[] {
  return pools.filter(({ construct }) => construct.node.scopes.every(isInItsScope));
}

function isInItsScope(construct: IConstruct): boolean {
  const { scope, id } = construct.node;
  return scope === undefined || scope.node.tryFindChild(id) === construct;
}

export function byPoolName(a: PoolRecord, b: PoolRecord): number {
  return compareText(a.declared.name, b.declared.name);
}

/** The cluster that lists the nearest scope around a construct, or else the one that lists none. */
export function governingCluster(construct: IConstruct): ClusterRecord | undefined {
  const clusters = CLUSTERS.get(construct.node.root) ?? [];
  for (const scope of construct.node.scopes.reverse()) {
    const found = clusters.find((cluster) => cluster.scopes?.includes(scope));
    if (found) return found;
  }
  return clusters.find((cluster) => !cluster.scopes);
}

/** A construct's path as its author thinks of it, without the child that cdk8s-plus adds. */
export function pathOf(construct: IConstruct): string {
  return construct.node.path.replace(/\/Resource$/, '') || 'the app';
}
