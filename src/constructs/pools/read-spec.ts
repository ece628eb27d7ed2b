import { readAllocatable } from './allocatable';
import { labelFaults, nameFault, taintFaults, valueListFaults } from './faults';
import { NodePoolProps } from './props';
import { unique } from '../../model/collections';
import { canonical } from '../../model/json';
import { Fault, refuse } from '../../model/problem';
import { Taint } from '../../model/taint';
import { quote } from '../../model/text';
import { LABEL } from '../../model/well-known';
import { Architecture, OperatingSystem, PoolSpec } from '../../provisioners/pool-spec';
import { choiceFault, listFrom, taintsFrom, wholeNumberFault } from '../arguments';
import { ClusterRecord } from '../records';

/** A described pool is one that is made elsewhere. */
export type PoolKind = 'open' | 'dedicated' | 'described';

export interface ReadSpec {
  readonly spec: PoolSpec;
  readonly selector: Record<string, string>;
}

/** Checks a pool's props against Kubernetes' own rules, and fills in the defaults. */
export function readSpec(
  place: string,
  id: string,
  kind: PoolKind,
  props: NodePoolProps,
  cluster: ClusterRecord,
): ReadSpec {
  const { name = id, minNodes, maxNodes } = props;
  refuse(
    place,
    nameFault('pool', name),
    ...labelFaults('selector', props.selector),
    ...labelFaults('labels', props.labels),
  );

  const size = readAllocatable(place, props.allocatable);
  const defaultSelector =
    kind === 'described'
      ? {}
      : { [kind === 'dedicated' ? cluster.dedicatedKey : 'node-pool']: name };
  const selector = canonical(props.selector ?? defaultSelector);
  const labels = canonical({ ...props.labels, ...selector });
  const defaultTaint: Taint =
    size.gpus > 0
      ? { key: size.gpuResource, value: 'present', effect: 'NoSchedule' }
      : { key: cluster.dedicatedKey, value: name, effect: 'NoSchedule' };
  const taints =
    kind === 'dedicated' && props.taints === undefined
      ? [defaultTaint]
      : taintsFrom(place, 'taints', props.taints);
  const startupTaints = taintsFrom(place, 'startupTaints', props.startupTaints);
  const instanceTypes = unique(listFrom(place, 'instanceTypes', props.instanceTypes));
  const zones = unique(listFrom(place, 'zones', props.zones));
  const architecture =
    props.architecture ??
    ((kind === 'described' && (labels[LABEL.arch] as Architecture)) || Architecture.AMD64);
  const os =
    props.os ??
    ((kind === 'described' && (labels[LABEL.os] as OperatingSystem)) || OperatingSystem.LINUX);

  refuse(
    place,
    Object.keys(selector).length > 0
      ? undefined
      : {
          message: `the selector is ${quote(props.selector)}, so pods could not tell this pool from the others`,
          fix: "give a label that its nodes have, such as { 'node-pool': 'system' }",
        },
    ...Object.entries(selector).map(([key, value]) =>
      disagreement(key, props.labels, value, 'the selector'),
    ),
    disagreement(LABEL.arch, labels, architecture, 'architecture'),
    disagreement(LABEL.os, labels, os, 'os'),
    kind === 'dedicated' && taints.length === 0
      ? {
          message: 'a dedicated pool needs a taint, but taints is empty',
          fix: 'leave taints out, or use NodePool',
        }
      : undefined,
    ...taintFaults(taints, startupTaints, kind !== 'described'),
    ...valueListFaults('instance type', instanceTypes),
    ...valueListFaults('zone', zones),
    props.platformName === undefined ? undefined : nameFault('platform', props.platformName),
    wholeNumberFault('minNodes', minNodes, 0),
    wholeNumberFault('maxNodes', maxNodes, 1),
    minNodes! > maxNodes!
      ? {
          message: `minNodes (${minNodes}) is above maxNodes (${maxNodes})`,
          fix: 'lower minNodes, or raise maxNodes',
        }
      : undefined,
    choiceFault('architecture', props.architecture, Object.values(Architecture)),
    choiceFault('os', props.os, Object.values(OperatingSystem)),
  );

  return {
    selector,
    spec: {
      clusterName: cluster.name,
      name,
      platformName: props.platformName ?? name,
      labels,
      taints,
      startupTaints,
      ...size,
      gpuType: props.gpuType,
      instanceTypes,
      zones,
      minNodes,
      maxNodes,
      spot: props.spot ?? false,
      architecture,
      os,
      overrides: props.overrides ?? {},
    },
  };
}

function disagreement(
  key: string,
  labels: Record<string, string> = {},
  value: string,
  source: string,
): Fault | undefined {
  if (!Object.hasOwn(labels, key) || labels[key] === value) return undefined;
  return {
    message: `the label ${key} is ${quote(labels[key])}, but ${source} makes it ${quote(value)}`,
    fix: `remove the label, or set ${source} to agree`,
  };
}
