import { Construct } from 'constructs';
import { provisionerFault } from './faults';
import { emitObjects } from './generated-object';
import { NodePoolAttributes, NodePoolProps } from './props';
import { readReservation } from './read-reservation';
import { PoolKind, ReadSpec, readSpec } from './read-spec';
import { emitReservation } from './reservation-policy';
import { uniqueBy } from '../../model/collections';
import { DeclaredPool } from '../../model/pool';
import { POOLS_FILE_NAME } from '../../model/pools-file';
import { Fault, refuse } from '../../model/problem';
import { Requirement } from '../../model/selector';
import { Taint, taintSlot } from '../../model/taint';
import { quote } from '../../model/text';
import { LABEL } from '../../model/well-known';
import { PoolOutput } from '../../provisioners/contract';
import { platformFacts } from '../../provisioners/platforms/facts';
import { Platform } from '../../provisioners/platforms/platform';
import { PoolSpec } from '../../provisioners/pool-spec';
import { checkOptions, choiceFault, OptionKinds } from '../arguments';
import { isPlainFileName } from '../pool-folder/ledger';
import { clusterRecord, pathOf, POOL, PoolRecord } from '../records';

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
};

/** Checks a pool, adds it to its cluster, and emits its config. */
export function declarePool(
  construct: Construct,
  kind: PoolKind,
  props: NodePoolProps & Partial<NodePoolAttributes>,
): PoolRecord {
  const place = construct.node.path;
  checkOptions(place, props, POOL_OPTIONS);
  const cluster = clusterRecord(place, props?.cluster);
  const read = readSpec(place, construct.node.id, kind, props, cluster);
  const { spec } = read;
  const provisioner = props.provisioner ?? cluster.provisioner;
  refuse(
    place,
    provisionerFault(provisioner),
    choiceFault('platform', props.platform, Object.values(Platform)),
    idleReservationFault(kind, props),
    ...cluster.pools.map((other) => nameClash(spec, other)),
  );

  const writer = kind === 'described' ? undefined : provisioner;
  refuse(place, ...(writer?.validate(spec) ?? []));
  const output: PoolOutput = writer?.render(spec) ?? {};
  const emits = kind !== 'described' && cluster.emitPools;
  const files = emits ? (output.files ?? {}) : {};
  refuse(
    place,
    ...Object.entries(files).map(([name, content]) => fileFault(name, content, cluster.pools)),
    ...cluster.pools.map((other) => nodeClash(output.nodeNames ?? [], other)),
  );

  const platform = props.platform ?? provisioner?.platform ?? Platform.SELF_MANAGED;
  const record: PoolRecord = {
    construct,
    cluster,
    platform,
    platformName: spec.platformName,
    gpuResource: spec.gpuResource,
    files,
    reservation: readReservation(place, props, spec.taints as Taint[]),
    declared: {
      name: spec.name,
      path: pathOf(construct),
      description: props.description,
      owner: props.owner,
      external: emits ? undefined : true,
      ...describeNodes(read, platform, kind, props),
      minNodes: spec.minNodes,
      maxNodes: spec.maxNodes ?? output.maxNodes,
      nodeNames: output.nodeNames,
      unsupported: emits ? (output.unsupported ?? []) : [],
      acknowledgements: [],
    },
  };
  if (emits) emitObjects(construct, output.objects ?? [], output.clusterScopedKinds ?? []);
  if (emits && record.reservation) emitReservation(construct, record);
  POOL.set(construct, record);
  cluster.pools.push(record);
  return record;
}

type NodeDescription = Pick<
  DeclaredPool,
  'selector' | 'labels' | 'requirements' | 'taints' | 'startupTaints' | 'allocatable'
>;

/** What the pool's nodes will have: what was declared, and what the platform adds. */
function describeNodes(
  { spec, selector }: ReadSpec,
  platform: Platform,
  kind: PoolKind,
  props: NodePoolProps,
): NodeDescription {
  const added = platformFacts(platform, spec, {
    emitted: kind !== 'described',
    named: props.platformName !== undefined,
  });
  return {
    selector,
    labels: {
      [LABEL.os]: spec.os,
      [LABEL.arch]: spec.architecture,
      ...added.labels,
      ...spec.labels,
    },
    requirements: [
      ...oneOf(LABEL.zone, spec.zones),
      ...oneOf(LABEL.instanceType, spec.instanceTypes),
      ...added.requirements,
    ],
    taints: uniqueBy([...(spec.taints as Taint[]), ...added.taints], taintSlot),
    startupTaints: spec.startupTaints as Taint[],
    allocatable: spec.allocatable,
  };
}

/** An empty list leaves the choice to the platform, and so requires nothing. */
function oneOf(key: string, values: string[]): Requirement[] {
  return values.length > 0 ? [{ key, operator: 'In', values }] : [];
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
