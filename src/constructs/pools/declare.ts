import { Construct } from 'constructs';
import { namespaceFault, provisionerFault } from './faults';
import { emitObjects } from './generated-object';
import { NodePoolAttributes, NodePoolProps, ReservationMode } from './props';
import { PoolKind, readSpec } from './read-spec';
import { emitReservation } from './reservation-policy';
import { unique, uniqueBy } from '../../model/collections';
import { POOLS_FILE_NAME } from '../../model/pools-file';
import { Fault, refuse } from '../../model/problem';
import { Requirement } from '../../model/selector';
import { isHard, Taint, taintSlot } from '../../model/taint';
import { quote } from '../../model/text';
import { LABEL } from '../../model/well-known';
import { PoolOutput } from '../../provisioners/contract';
import { platformFacts } from '../../provisioners/platforms/facts';
import { Platform } from '../../provisioners/platforms/platform';
import { PoolSpec } from '../../provisioners/pool-spec';
import { checkOptions, choiceFault, listFrom } from '../arguments';
import { POOL_OPTIONS } from '../option-names';
import { clusterRecord, pathOf, POOL, PoolRecord } from '../records';
import { isPlainFileName } from '../pool-folder/ledger';

/** Checks a pool, adds it to its cluster, and emits its config. */
export function declarePool(
  construct: Construct,
  kind: PoolKind,
  props: NodePoolProps & Partial<NodePoolAttributes>,
): PoolRecord {
  const place = construct.node.path;
  checkOptions(place, props, POOL_OPTIONS);
  const cluster = clusterRecord(place, props?.cluster);
  const { spec, selector } = readSpec(place, construct.node.id, kind, props, cluster);
  const provisioner = props.provisioner ?? cluster.provisioner;
  refuse(
    place,
    provisionerFault(provisioner),
    choiceFault('platform', props.platform, Object.values(Platform)),
    kind === 'described' && props.reservedFor !== undefined
      ? {
          message: 'a pool from attributes emits nothing, so reservedFor would protect nothing',
          fix: 'declare it with new NodePool(), in the app that owns it',
        }
      : undefined,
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
  const added = platformFacts(platform, spec, {
    emitted: kind !== 'described',
    named: props.platformName !== undefined,
  });
  const taints = uniqueBy([...(spec.taints as Taint[]), ...added.taints], taintSlot);
  const offered = (key: string, values: string[]): Requirement[] =>
    values.length > 0 ? [{ key, operator: 'In', values }] : [];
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
      selector,
      labels: {
        [LABEL.os]: spec.os,
        [LABEL.arch]: spec.architecture,
        ...added.labels,
        ...spec.labels,
      },
      requirements: [
        ...offered(LABEL.zone, spec.zones),
        ...offered(LABEL.instanceType, spec.instanceTypes),
        ...added.requirements,
      ],
      taints,
      startupTaints: spec.startupTaints as Taint[],
      allocatable: spec.allocatable,
      minNodes: spec.minNodes,
      maxNodes: spec.maxNodes ?? output.maxNodes,
      nodeNames: output.nodeNames,
      unsupported: emits ? (output.unsupported ?? []) : [],
      acknowledgements: [],
    },
  };
  if (emits) emitObjects(construct, output.objects ?? [], output.clusterScopedKinds ?? []);
  if (emits && record.reservation) emitReservation(construct, record);
  cluster.pools.push(POOL.set(construct, record));
  return record;
}

// Names become file names, which some systems compare without case.
function nameClash(spec: PoolSpec, other: PoolRecord): Fault | undefined {
  const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
  const prop = same(spec.name, other.declared.name)
    ? 'name'
    : same(spec.platformName, other.platformName)
      ? 'platformName'
      : undefined;
  return (
    prop && {
      message: `the ${prop} ${quote(spec[prop])} is taken by the pool ${other.declared.path}`,
      fix: `give one of them another ${prop}`,
    }
  );
}

function nodeClash(nodeNames: readonly string[], { declared }: PoolRecord): Fault | undefined {
  const shared = nodeNames.find((name) => declared.nodeNames?.includes(name));
  return shared === undefined
    ? undefined
    : {
        message: `the node ${shared} is in the pool ${declared.path} already`,
        fix: 'list each node in one pool',
      };
}

function fileFault(
  name: string,
  content: string,
  others: readonly PoolRecord[],
): Fault | undefined {
  const rival = others.find(({ files }) => Object.hasOwn(files, name) && files[name] !== content);
  if (isPlainFileName(name) && name !== POOLS_FILE_NAME && typeof content === 'string' && !rival) {
    return undefined;
  }
  return {
    message: `its provisioner cannot write the file ${quote(name)}${rival ? `, which ${rival.declared.path} writes too` : ''}`,
    fix: "have it give text under a plain file name, with no folder, that starts with the pool's name",
  };
}

function readReservation(
  place: string,
  { reservedFor, reservationMode }: NodePoolProps,
  taints: readonly Taint[],
): PoolRecord['reservation'] {
  if (reservedFor === undefined) {
    refuse(
      place,
      reservationMode && {
        message: 'reservationMode is set, but not reservedFor',
        fix: 'list the namespaces in reservedFor',
      },
    );
    return undefined;
  }
  const namespaces = unique(listFrom(place, 'reservedFor', reservedFor)).sort();
  const guards = taints.filter(isHard);
  refuse(
    place,
    namespaces.length > 0
      ? undefined
      : {
          message: 'reservedFor is empty',
          fix: 'list the namespaces that may use the pool, or leave it out',
        },
    guards.length > 0
      ? undefined
      : {
          message: 'a reserved pool needs a NoSchedule or NoExecute taint',
          fix: 'make it a DedicatedNodePool',
        },
    choiceFault('reservationMode', reservationMode, Object.values(ReservationMode)),
    ...namespaces.map(namespaceFault),
  );
  return { namespaces, mode: reservationMode ?? ReservationMode.DENY, taints: guards };
}
