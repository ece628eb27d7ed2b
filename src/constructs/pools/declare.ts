import { Construct } from 'constructs';
import { describeNodes } from './describe-nodes';
import { provisionerFault } from './faults';
import { emitObjects } from './generated-object';
import { NodePoolAttributes, NodePoolProps } from './props';
import { readAdditions, unresolvedFiles } from './read-output';
import { readReservation } from './read-reservation';
import { PoolKind, readSpec } from './read-spec';
import { emitReservation } from './reservation-policy';
import { isNodePool } from '../../model/emitted-pool';
import { POOLS_FILE_NAME } from '../../model/pools-file';
import { Fault, refuse } from '../../model/problem';
import { Taint } from '../../model/taint';
import { list, quote } from '../../model/text';
import { StackOutput } from '../../provisioners/aws-cdk';
import { PoolOutput } from '../../provisioners/contract';
import { FormatProvisioner } from '../../provisioners/format';
import { nodePoolOf } from '../../provisioners/karpenter';
import { flavourOf } from '../../provisioners/platforms/karpenter-flavours';
import { Platform } from '../../provisioners/platforms/platform';
import { PoolSpec } from '../../provisioners/pool-spec';
import {
  MACHINE_CHOICES,
  optionalSettingsOf,
  unhandledSettings,
} from '../../provisioners/settings';
import { checkOptions, choiceFault, OptionKinds } from '../arguments';
import { lateFault, missedPoolFault } from '../placing/late';
import { isPlainFileName } from '../pool-folder/ledger';
import { clusterRecord, NODE_CLASS, pathOf, POOL, PoolRecord, poolsOf } from '../records';
import { withOpenTokens } from '../tokens/pool';

const POOL_OPTIONS: OptionKinds<NodePoolProps & NodePoolAttributes> = {
  cluster: 'value',
  name: 'value',
  platformName: 'value',
  selector: 'value',
  labels: 'value',
  taints: 'value',
  startupTaints: 'value',
  allocatable: 'value',
  gpuType: 'value',
  instanceTypes: 'value',
  minNodes: 'value',
  maxNodes: 'value',
  zones: 'value',
  spot: 'flag',
  architecture: 'value',
  os: 'value',
  description: 'value',
  owner: 'value',
  reservedFor: 'value',
  reservationMode: 'value',
  provisioner: 'value',
  overrides: 'value',
  platform: 'value',
  architectures: 'value',
  capacityTypes: 'value',
  instanceCategories: 'value',
  instanceFamilies: 'value',
  minInstanceGeneration: 'value',
  requirements: 'value',
  limits: 'value',
  weight: 'value',
  disruption: 'value',
  expireAfter: 'value',
  terminationGracePeriod: 'value',
  nodeClass: 'value',
  maxPods: 'value',
  diskSize: 'value',
  neverExpire: 'flag',
};

/** Checks a pool, adds it to its cluster, and emits its config. */
export function declarePool(
  construct: Construct,
  kind: PoolKind,
  props: NodePoolProps & Partial<NodePoolAttributes>,
): PoolRecord {
  const place = construct.node.path;
  checkOptions(
    place,
    props,
    kind === 'gpu' ? { ...POOL_OPTIONS, gpuResource: 'value' } : POOL_OPTIONS,
  );
  const cluster = clusterRecord(place, props?.cluster);
  const read = readSpec(place, construct.node.id, kind, props, cluster);
  const { spec } = read;
  const provisioner = props.provisioner ?? cluster.provisioner;
  const others = poolsOf(cluster);
  refuse(
    place,
    provisionerFault(provisioner),
    choiceFault('platform', props.platform, Object.values(Platform)),
    idleReservationFault(kind, props),
    ...others.map((other) => nameClash(spec, other)),
  );

  const writer = kind === 'described' ? undefined : provisioner;
  const platform = props.platform ?? provisioner?.platform ?? Platform.SELF_MANAGED;
  refuse(
    place,
    nodeClassFault(props, platform),
    ...(writer?.validate(spec) ?? [idleChoiceFault(spec, platform)]),
  );
  const output: PoolOutput = writer?.render(spec) ?? {};
  const additions = readAdditions(`${place}: its provisioner`, output);
  const emits = kind !== 'described' && cluster.emitPools;
  const files = emits ? (output.files ?? {}) : {};
  refuse(
    place,
    ...Object.entries(files).map(([name, content]) => fileFault(name, content, others)),
    ...others.map((other) => nodeClash(output.nodeNames ?? [], other)),
  );

  const flavour = flavourOf(platform);
  const nodePool = output.objects?.find(isNodePool);
  const unhandled = writer ? unhandledSettings(spec, output) : [];
  const size = writer instanceof FormatProvisioner ? writer.overriddenSize(spec) : undefined;
  const unsupported = [
    ...(output.unsupported ?? []),
    ...unhandled,
    ...(size?.unsupported ?? []),
    ...unresolvedFiles(files),
  ];
  const judged = {
    ...spec,
    maxPods: spec.maxPods ?? size?.maxPods,
    diskSizeGiB: spec.diskSizeGiB ?? size?.diskSizeGiB,
  };
  const record: PoolRecord = {
    construct,
    cluster,
    platform,
    platformName: spec.platformName,
    gpuResource: spec.gpuResource,
    files,
    additions,
    nodePool: nodePool && { rendered: nodePool, fromProps: flavour && nodePoolOf(spec, flavour) },
    gpusFromMachines: kind === 'gpu' && spec.allocatable[spec.gpuResource] === undefined,
    formatVersion: kind === 'gpu' || optionalSettingsOf(spec).length > 0 ? 2 : 1,
    reservation: readReservation(place, props, spec.taints as Taint[]),
    declared: withOpenTokens({
      name: spec.name,
      path: pathOf(construct),
      description: props.description,
      owner: props.owner,
      external: emits ? undefined : true,
      ...describeNodes(
        { ...read, spec: judged },
        platform,
        kind,
        props.platformName !== undefined,
        additions,
      ),
      minNodes: spec.minNodes,
      maxNodes: spec.maxNodes ?? output.maxNodes,
      nodeNames: output.nodeNames,
      unsupported: emits ? unsupported : [],
      acknowledgements: [],
    }),
  };
  refuse(
    place,
    missedPoolFault(record),
    emits && output.objects?.length ? lateFault(construct) : undefined,
  );
  if (emits) (output as StackOutput).addToStack?.();
  if (emits) emitObjects(construct, output.objects ?? [], output.clusterScopedKinds ?? []);
  if (emits && record.reservation) emitReservation(construct, record);
  POOL.set(construct, record);
  cluster.pools.push(record);
  return record;
}

function nodeClassFault({ nodeClass }: NodePoolProps, platform: Platform): Fault | undefined {
  if (!NODE_CLASS.get(nodeClass) || platform === Platform.EKS_KARPENTER) return undefined;
  if (!flavourOf(platform)) return undefined;
  return {
    message: `nodeClass is an Ec2NodeClass, which the platform ${platform} cannot use`,
    fix: 'use NodeClass.fromName(name), or Provisioner.karpenter()',
  };
}

/** With no provisioner to say so, the check would pass over these in silence. */
function idleChoiceFault(spec: PoolSpec, platform: Platform): Fault | undefined {
  const given = MACHINE_CHOICES.filter(
    (prop) => prop !== 'requirements' && spec[prop] !== undefined,
  );
  if (given.length === 0 || flavourOf(platform) || spec.instanceTypes.length > 0) return undefined;
  return {
    message: `only Karpenter chooses machines by ${list(given)}, but the platform is ${platform}`,
    fix: "name them in instanceTypes, or give the pool one of Karpenter's provisioners or platforms",
  };
}

function idleReservationFault(kind: PoolKind, { reservedFor }: NodePoolProps): Fault | undefined {
  if (kind !== 'described' || reservedFor === undefined) return undefined;
  return {
    message: 'a pool from attributes emits nothing, so reservedFor would protect nothing',
    fix: 'declare it with new NodePool(), in the app that owns it',
  };
}

function nameClash(spec: PoolSpec, other: PoolRecord): Fault | undefined {
  const taken = { name: other.declared.name, platformName: other.platformName };
  for (const prop of ['name', 'platformName'] as const) {
    // Names become file names, which some systems compare without case.
    if (spec[prop].toLowerCase() !== taken[prop].toLowerCase()) continue;
    return {
      message: `the ${prop} ${quote(spec[prop])} is taken by the pool ${other.declared.path}`,
      fix: `give one of them another ${prop}`,
    };
  }
  return undefined;
}

function nodeClash(nodeNames: readonly string[], { declared }: PoolRecord): Fault | undefined {
  const shared = nodeNames.find((name) => declared.nodeNames?.includes(name));
  if (shared === undefined) return undefined;
  return {
    message: `the node ${shared} is in the pool ${declared.path} already`,
    fix: 'list each node in one pool',
  };
}

function fileFault(
  name: string,
  content: string,
  others: readonly PoolRecord[],
): Fault | undefined {
  const other = others.find(({ files }) => Object.hasOwn(files, name) && files[name] !== content);
  const isValid = isPlainFileName(name) && name !== POOLS_FILE_NAME && typeof content === 'string';
  if (isValid && !other) return undefined;
  const clash = other ? `, which ${other.declared.path} writes too` : '';
  return {
    message: `its provisioner cannot write the file ${quote(name)}${clash}`,
    fix: "have it give text under a plain file name, with no folder, that starts with the pool's name",
  };
}
