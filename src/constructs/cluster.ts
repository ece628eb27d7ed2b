import * as path from 'node:path';
import { Construct, IConstruct } from 'constructs';
import { checkOptions, choiceFault, listFrom } from './arguments';
import { IRule, refuseInvalidRule } from './custom-rule';
import { CLUSTER_OPTIONS } from './option-names';
import { scopePath } from './placing/direct';
import { refuseMisplaced } from './placing/misplaced';
import { nameFault, provisionerFault } from './pools/faults';
import type { INodePool } from './pools/node-pool';
import { CLUSTER, ClusterRecord, CLUSTERS, governingCluster, pathOf } from './records';
import { checkCluster, ruleIds } from './synth/check';
import { originOf, subjectOf } from './synth/subject';
import { ruleRecord } from './synth/team-rules';
import { clusterFiles } from './synth/cluster-files';
import { Manifests, renderAll } from './synth/hooks';
import { installHooks } from './synth/lifecycle';
import { PoolVerdict, verdictsOf } from './verdicts';
import { keyFault } from '../model/names';
import { Fault, refuse, UserError } from '../model/problem';
import { Severity } from '../model/settings';
import { quote } from '../model/text';
import { IProvisioner } from '../provisioners/contract';
import { CheckReport } from '../rules/finding';
import { ruleContext } from '../rules/run-check';

/** Properties for `Cluster`. */
export interface ClusterProps {
  /**
   * Its name, for its pool files and for provisioners that need one.
   * @default - the construct's id
   */
  readonly name?: string;

  /**
   * Writes each pool in the format of the tool that makes its nodes.
   * @default - pools are written to `pools.json` only, and making their nodes is up to you
   */
  readonly provisioner?: IProvisioner;

  /**
   * False when another app emits these same pools. They are still checked, and can still place.
   * @default true
   */
  readonly emitPools?: boolean;

  /**
   * The constructs whose workloads run on this cluster, for an app that holds several clusters.
   * @default - all of the app that no other cluster lists
   */
  readonly scopes?: IConstruct[];

  /**
   * The key of a dedicated pool's default taint and selector, such as `example.com/dedicated`.
   * @default "dedicated"
   */
  readonly dedicatedKey?: string;

  /**
   * The folder for `pools.json` and for pool config that is not a Kubernetes object. Keep it
   * outside the app's `outdir`.
   * @default - `dist-pools/<name>` in the working directory
   */
  readonly poolsOutdir?: string;

  /**
   * The cluster has nodes that no pool describes. A workload that names no declared pool is then
   * unknown, not unschedulable.
   * @default false
   */
  readonly hasUndeclaredNodes?: boolean;

  /**
   * The API server runs the ExtendedResourceToleration plugin, which lets a pod that asks for a GPU
   * past the GPU taint.
   * @default - true on EKS, GKE and AKS
   */
  readonly extendedResourceToleration?: boolean;

  /**
   * Severities by rule id, in place of the rules' own.
   * @default - each rule's own
   */
  readonly severities?: Record<string, Severity>;

  /**
   * Reports errors as warnings, so that an existing app can adopt the check step by step.
   * @default false
   */
  readonly warnOnly?: boolean;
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

  /** Its name. */
  public readonly name: string;

  constructor(scope: Construct, id: string, props: ClusterProps = {}) {
    super(scope, id);
    const place = this.node.path;
    checkOptions(place, props, CLUSTER_OPTIONS);
    const { name = id, dedicatedKey = 'dedicated', severities = {} } = props;
    const scopes = props.scopes && [...listFrom(place, 'scopes', props.scopes)];
    scopes?.forEach((governed) => scopePath(place, governed));
    refuse(
      place,
      nameFault('cluster', name),
      keyFault('dedicatedKey', dedicatedKey),
      provisionerFault(props.provisioner),
      scopes?.length === 0
        ? {
            message: 'scopes is empty, so nothing would be checked',
            fix: 'list its charts, or leave scopes out',
          }
        : undefined,
      ...Object.entries(severities).map(([rule, severity]) =>
        choiceFault(`the severity of ${rule}`, severity, Object.values(Severity)),
      ),
    );

    const record: ClusterRecord = {
      construct: this,
      name,
      scopes,
      provisioner: props.provisioner,
      emitPools: props.emitPools ?? true,
      dedicatedKey,
      poolsOutdir: props.poolsOutdir ?? path.join('dist-pools', name),
      settings: {
        hasUndeclaredNodes: props.hasUndeclaredNodes ?? false,
        extendedResourceToleration: props.extendedResourceToleration,
        warnOnly: props.warnOnly ?? false,
        severities: { ...severities },
      },
      pools: [],
      rules: [],
    };
    const clusters = CLUSTERS.get(this.node.root) ?? CLUSTERS.set(this.node.root, []);
    refuse(place, ...clusters.map((other) => clash(record, other)));
    clusters.push(CLUSTER.set(this, record));
    this.name = name;
    installHooks(this);
  }

  /** Its pools, in the order of their declaration. */
  public get pools(): INodePool[] {
    return recordOf(this).pools.map((pool) => pool.construct as INodePool);
  }

  /** Runs the check on the app as it is now. Findings are returned, not thrown. */
  public check(): CheckReport {
    return checkCluster(recordOf(this), rendered(this));
  }

  /** The verdict on each pool, for each pod template under `workload`. */
  public explain(workload: IConstruct): PoolVerdict[] {
    const place = scopePath('explain()', workload);
    const context = ruleContext(subjectOf(recordOf(this), rendered(this)));
    const asked = context.workloads.filter((fitted) =>
      originOf(fitted.workload)?.object.node.scopes.includes(workload),
    );
    if (asked.length === 0) {
      throw UserError.at(place, {
        message: `holds no pod template that the cluster ${this.name} governs`,
        fix: 'pass one of its workloads',
      });
    }
    return asked.flatMap((fitted) => verdictsOf(fitted, context));
  }

  /** The files that synth writes to `poolsOutdir`, by name. */
  public renderFiles(): Record<string, string> {
    return clusterFiles(recordOf(this));
  }

  /** Adds a rule of your own to the check. */
  public addRule(rule: IRule): void {
    const record = recordOf(this);
    refuseInvalidRule(this.node.path, rule, ruleIds(record));
    record.rules.push(ruleRecord(record, rule));
  }
}

function recordOf(cluster: Cluster): ClusterRecord {
  return CLUSTER.get(cluster)!;
}

function rendered({ node }: Cluster): Manifests {
  const manifests = renderAll(node.root);
  refuseMisplaced(node.root, manifests);
  return manifests;
}

function clash(cluster: ClusterRecord, other: ClusterRecord): Fault | undefined {
  const rival = pathOf(other.construct);
  const shared = cluster.scopes?.find((scope) => other.scopes?.includes(scope));
  if (shared || (!cluster.scopes && !other.scopes)) {
    return {
      message: `governs ${shared ? pathOf(shared) : 'the whole app'}, as ${rival} does`,
      fix: 'give each Cluster its own scopes',
    };
  }
  if (path.resolve(cluster.poolsOutdir) !== path.resolve(other.poolsOutdir)) return undefined;
  return {
    message: `writes its pool files to ${quote(cluster.poolsOutdir)}, as ${rival} does`,
    fix: 'give it another name or poolsOutdir',
  };
}
