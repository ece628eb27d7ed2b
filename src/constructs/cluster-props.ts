import * as path from 'node:path';
import { Construct, IConstruct } from 'constructs';
import { checkOptions, choiceFault, listFrom, OptionKinds } from './arguments';
import { readMachineTypeFiles } from './machine-type-files';
import { scopePath } from './placing/direct';
import { DEFAULT_PARENT } from './pool-folder/folder';
import { nameFault, provisionerFault } from './pools/faults';
import { ImportedFile } from './pools/import-pools';
import { ClusterRecord, Slot } from './records';
import { keyFault } from '../model/names';
import { Fault, refuse } from '../model/problem';
import { Severity } from '../model/settings';
import { IProvisioner } from '../provisioners/contract';
import { BUILT_IN_IDS } from '../rules/ids';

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

  /**
   * Files of machine types that add to the built-in ones, or correct them. Each is the JSON output
   * of `aws ec2 describe-instance-types`, `gcloud compute machine-types list`, `az vm list-skus`,
   * `az vm list-sizes` or `aliyun ecs DescribeInstanceTypes`.
   * @default - only the built-in types
   */
  readonly machineTypeFiles?: string[];
}

/** Options for `Cluster.fromPoolsFile`. */
export interface PoolsFileOptions {
  /**
   * The constructs whose workloads run on this cluster, for an app that holds several clusters.
   * @default - all of the app that no other cluster lists
   */
  readonly scopes?: IConstruct[];

  /**
   * The folder for this app's own `pools.json`, which the command line reads. Nothing is written
   * there if it holds the file that was read.
   * @default - `dist-pools/<cluster>` in the working directory
   */
  readonly poolsOutdir?: string;

  /**
   * Severities by rule id, over those of the file.
   * @default - the file's
   */
  readonly severities?: Record<string, Severity>;

  /**
   * Reports errors as warnings.
   * @default - as the file says
   */
  readonly warnOnly?: boolean;
}

const POOLS_FILE_OPTIONS: OptionKinds<PoolsFileOptions> = {
  scopes: 'value',
  poolsOutdir: 'value',
  severities: 'value',
  warnOnly: 'flag',
};

/** On the props that `fromPoolsFile` makes. */
const IMPORTED = new Slot<ImportedFile & { readonly file: string }>('imported');

const CLUSTER_OPTIONS: OptionKinds<ClusterProps> = {
  name: 'value',
  provisioner: 'value',
  emitPools: 'flag',
  scopes: 'value',
  dedicatedKey: 'value',
  poolsOutdir: 'value',
  hasUndeclaredNodes: 'flag',
  extendedResourceToleration: 'flag',
  severities: 'value',
  warnOnly: 'flag',
  machineTypeFiles: 'value',
};

/** The props of the cluster that a `pools.json` describes. */
export function importedProps(
  place: string,
  file: string,
  content: ImportedFile,
  options: PoolsFileOptions,
): ClusterProps {
  checkOptions(place, options, POOLS_FILE_OPTIONS);
  const { settings } = content;
  // The owner's own rules do not come with the file.
  const severities = Object.entries(settings.severities).filter(([id]) =>
    BUILT_IN_IDS.includes(id),
  );
  const props = {
    ...settings,
    ...options,
    name: content.cluster,
    emitPools: false,
    warnOnly: options.warnOnly ?? settings.warnOnly,
    severities: { ...Object.fromEntries(severities), ...options.severities },
  };
  IMPORTED.set(props, { ...content, file });
  return props;
}

/** Checks a cluster's props, and fills in the defaults. */
export function readCluster(construct: Construct, id: string, props: ClusterProps): ClusterRecord {
  const place = construct.node.path;
  checkOptions(place, props, CLUSTER_OPTIONS);
  const { name = id, dedicatedKey = 'dedicated', severities = {} } = props;
  const scopes = props.scopes && [...listFrom(place, 'scopes', props.scopes)];
  for (const governed of scopes ?? []) scopePath(place, governed);
  const severityFaults = Object.entries(severities).map(([rule, severity]) =>
    choiceFault(`the severity of ${rule}`, severity, Object.values(Severity)),
  );
  refuse(
    place,
    nameFault('cluster', name),
    keyFault('dedicatedKey', dedicatedKey),
    provisionerFault(props.provisioner),
    scopesFault(scopes),
    ...severityFaults,
  );

  const imported = IMPORTED.get(props);
  return {
    construct,
    name,
    scopes,
    provisioner: props.provisioner,
    emitPools: props.emitPools ?? true,
    dedicatedKey,
    poolsOutdir: props.poolsOutdir ?? path.join(DEFAULT_PARENT, name),
    settings: {
      hasUndeclaredNodes: props.hasUndeclaredNodes ?? false,
      extendedResourceToleration: props.extendedResourceToleration,
      warnOnly: props.warnOnly ?? false,
      severities: { ...severities },
    },
    pools: [],
    rules: [],
    machineTypes: imported?.machineTypes ?? readMachineTypeFiles(place, props.machineTypeFiles),
    imported: imported && {
      file: path.resolve(imported.file),
      formatVersion: imported.formatVersion,
    },
  };
}

function scopesFault(scopes: readonly IConstruct[] | undefined): Fault | undefined {
  if (scopes?.length !== 0) return undefined;
  return {
    message: 'scopes is empty, so nothing would be checked',
    fix: 'list its charts, or leave scopes out',
  };
}
