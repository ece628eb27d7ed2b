import * as path from 'node:path';
import { Construct, IConstruct } from 'constructs';
import { checkOptions } from './arguments';
import { CapacityOptions, readCapacityOptions } from './capacity-options';
import { ClusterProps, importedProps, PoolsFileOptions, readCluster } from './cluster-props';
import { IRule, refuseInvalidRule } from './custom-rule';
import { AGENT_OPTIONS, coverDirective } from './placing/cover';
import { scopePath } from './placing/direct';
import { fixAgent } from './placing/late';
import { refuseMisplaced } from './placing/misplaced';
import { coveredPodFields, PodFields } from './placing/plain-fields';
import { importPool, readImportedFile } from './pools/import-pools';
import { PlaceOptions, PodFieldsOptions } from './pools/place-options';
import { allowOn, placeOn, podFieldsOn, poolSelector, poolTaints } from './pools/pool-members';
import { CLUSTER, ClusterRecord, CLUSTERS, governingCluster, pathOf, poolsOf } from './records';
import { checkCluster, ruleIds } from './synth/check';
import { clusterFiles } from './synth/cluster-files';
import { renderPoolObjects } from './synth/emitted-pools';
import { Manifests, renderAll } from './synth/hooks';
import { installHooks } from './synth/lifecycle';
import { originOf, subjectOf } from './synth/subject';
import { ruleRecord } from './synth/team-rules';
import { Taint } from './taint';
import { PoolVerdict, verdictsOf } from './verdicts';
import { DeclaredPool } from '../model/pool';
import { Fault, refuse, UserError } from '../model/problem';
import { didYouMean } from '../model/spelling';
import { list, quote } from '../model/text';
import { capacity } from '../operations/capacity/capacity';
import { CapacityReport } from '../operations/capacity/types';
import { CheckReport } from '../rules/finding';
import { ruleContext } from '../rules/run-check';

// This folder is the library that an app imports. Its constructs check their arguments and leave
// records on the construct tree (`records.ts`). `placing` turns those into tolerations and affinity
// as objects render, and `synth` checks the result and writes the pool files.

// A cluster lists its pools and a pool names its cluster, so the two types share a file.

/** Nodes that serve one purpose. */
export interface INodePool extends IConstruct {
  /** The cluster that it belongs to. */
  readonly cluster: Cluster;

  /** Its name. */
  readonly name: string;

  /** The labels by which pods select it. */
  readonly selector: Record<string, string>;

  /** The lasting taints of its nodes, with those that the platform adds. */
  readonly taints: Taint[];

  /**
   * Holds every pod template under `scope` to this pool, with tolerations and node affinity. The
   * nearest scope's placement wins.
   */
  place(scope: IConstruct, options?: PlaceOptions): void;

  /** Lets every pod template under `scope` into this pool, without holding it there. */
  allow(scope: IConstruct): void;
}

/** A pool that a `Cluster` lists. */
export interface IClusterPool extends INodePool {
  /** What `place` would add to a pod, for Helm values and add-ons. */
  podFields(options?: PodFieldsOptions): PodFields;
}

/** Which of a cluster's nodes an agent reaches. */
export interface AgentOptions {
  /**
   * Tolerates every taint, even those that no pool declares and those that an operator sets to
   * empty a node.
   * @default false
   */
  readonly tolerateEverything?: boolean;

  /**
   * Pools to stay off.
   * @default - none
   */
  readonly excludePools?: INodePool[];

  /**
   * Startup taints that this agent removes. It tolerates them, and a node that is not ready yet.
   * @default - none
   */
  readonly removesStartupTaints?: Taint[];
}

/**
 * Owns the pools of one Kubernetes cluster. Declaring it makes synth check every workload that it
 * governs.
 */
export class Cluster extends Construct {
  /** The cluster that governs a construct. */
  public static of(scope: IConstruct): Cluster {
    const place = scopePath('Cluster.of', scope);
    const record = governingCluster(scope);
    if (!record) {
      throw UserError.at(place, {
        message: 'is governed by no Cluster',
        fix: "declare one, or add this to a Cluster's scopes",
      });
    }
    return record.construct as Cluster;
  }

  /**
   * The cluster that another app's `pools.json` describes. Its pools can place and are checked, but
   * none is emitted, and the file is never written.
   * @param file its path, from the working directory
   */
  public static fromPoolsFile(
    scope: Construct,
    id: string,
    file: string,
    options: PoolsFileOptions = {},
  ): Cluster {
    const place = `Cluster.fromPoolsFile(${quote(id)})`;
    const content = readImportedFile(place, file);
    const cluster = new Cluster(scope, id, importedProps(place, file, content, options));
    for (const pool of content.pools) new ImportedPool(cluster, pool);
    return cluster;
  }

  /** Its name. */
  public readonly name: string;

  constructor(scope: Construct, id: string, props: ClusterProps = {}) {
    super(scope, id);
    const record = readCluster(this, id, props);
    const clusters = CLUSTERS.get(this.node.root) ?? CLUSTERS.set(this.node.root, []);
    refuse(this.node.path, ...clusters.map((other) => clash(record, other)));
    CLUSTER.set(this, record);
    clusters.push(record);
    this.name = record.name;
    installHooks(this);
  }

  /** Its pools, in the order of their declaration. */
  public get pools(): INodePool[] {
    return poolsOf(recordOf(this)).map((pool) => pool.construct as INodePool);
  }

  /** The pool of this name. */
  public pool(name: string): IClusterPool {
    const found = this.pools.find((pool) => pool.name === name);
    if (found) return found as IClusterPool;
    const names = this.pools.map((pool) => pool.name);
    throw UserError.at(this.node.path, {
      message: `has no pool named ${quote(name)}${didYouMean(name, names)}`,
      fix: names.length > 0 ? `use ${list(names, 'or')}` : 'declare its pools first',
    });
  }

  /** Runs the check on the app as it is now. Findings are returned, not thrown. */
  public check(): CheckReport {
    return checkCluster(recordOf(this), rendered(this));
  }

  /** The verdict on each pool, for each pod template under `workload`. */
  public where(workload: IConstruct): PoolVerdict[] {
    return verdictsUnder('where()', this, workload);
  }

  /** Another name for `where`. */
  public explain(workload: IConstruct): PoolVerdict[] {
    return verdictsUnder('explain()', this, workload);
  }

  /**
   * What `ClusterWideDaemonSet.cover` would add to an agent's pod, for Helm values and add-ons.
   * Declare every pool first: a later one whose taints these fields do not tolerate is an error.
   */
  public agentPodFields(options: AgentOptions = {}): PodFields {
    const place = `${this.node.path}: agentPodFields()`;
    checkOptions(place, options, AGENT_OPTIONS);
    const cover = coverDirective(place, recordOf(this), options);
    fixAgent(cover, 'agentPodFields() was called');
    return coveredPodFields(place, cover);
  }

  /**
   * How many nodes the app takes: as it runs, at its peak, while it rolls out, and without a zone.
   * Findings are returned, not thrown.
   */
  public capacity(options: CapacityOptions = {}): CapacityReport {
    const prices = readCapacityOptions(this.node.path, options);
    return capacity(subjectOf(recordOf(this), rendered(this)), { prices });
  }

  /** The files that synth writes to `poolsOutdir`, by name. */
  public renderFiles(): Record<string, string> {
    return clusterFiles(recordOf(this), renderPoolObjects(this.node.root));
  }

  /** Adds a rule of your own to the check. */
  public addRule(rule: IRule): void {
    const record = recordOf(this);
    refuseInvalidRule(this.node.path, rule, ruleIds(record));
    record.rules.push(ruleRecord(record, rule));
  }
}

/** A pool of another app's `pools.json`. */
class ImportedPool extends Construct implements IClusterPool {
  public readonly name: string;

  constructor(
    public readonly cluster: Cluster,
    declared: DeclaredPool,
  ) {
    super(cluster, declared.name);
    this.name = declared.name;
    importPool(this, recordOf(cluster), declared);
  }

  public get selector(): Record<string, string> {
    return poolSelector(this);
  }

  public get taints(): Taint[] {
    return poolTaints(this);
  }

  public place(scope: IConstruct, options: PlaceOptions = {}): void {
    placeOn(this, scope, options);
  }

  public allow(scope: IConstruct): void {
    allowOn(this, scope);
  }

  public podFields(options: PodFieldsOptions = {}): PodFields {
    return podFieldsOn(this, options);
  }
}

function recordOf(cluster: Cluster): ClusterRecord {
  return CLUSTER.get(cluster)!;
}

function verdictsUnder(call: string, cluster: Cluster, workload: IConstruct): PoolVerdict[] {
  const place = scopePath(call, workload);
  const context = ruleContext(subjectOf(recordOf(cluster), rendered(cluster)));
  const asked = context.workloads.filter((fitted) =>
    originOf(fitted.workload)?.object.node.scopes.includes(workload),
  );
  if (asked.length === 0) {
    throw UserError.at(place, {
      message: `holds no pod template that the cluster ${cluster.name} governs`,
      fix: 'pass one of its workloads',
    });
  }
  return asked.flatMap((fitted) => verdictsOf(fitted, context));
}

function rendered({ node }: Cluster): Manifests {
  const manifests = renderAll(node.root);
  refuseMisplaced(node.root, manifests);
  return manifests;
}

function clash(cluster: ClusterRecord, other: ClusterRecord): Fault | undefined {
  const otherPath = pathOf(other.construct);
  const shared = cluster.scopes?.find((scope) => other.scopes?.includes(scope));
  if (shared || (!cluster.scopes && !other.scopes)) {
    return {
      message: `governs ${shared ? pathOf(shared) : 'the whole app'}, as ${otherPath} does`,
      fix: 'give each Cluster its own scopes',
    };
  }
  if (path.resolve(cluster.poolsOutdir) !== path.resolve(other.poolsOutdir)) return undefined;
  return {
    message: `writes its pool files to ${quote(cluster.poolsOutdir)}, as ${otherPath} does`,
    fix: 'give it another name or poolsOutdir',
  };
}
