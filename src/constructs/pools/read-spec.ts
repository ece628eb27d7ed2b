import { readAllocatable } from './allocatable';
import { Faults, labelFaults, nameFault, taintFaults, valueListFaults } from './faults';
import { NodePoolProps } from './props';
import { gpuTaint, readGpuPoolSize, withGpuTaint } from './read-gpus';
import { readMachines } from './read-machines';
import { readScaling } from './read-scaling';
import { unique } from '../../model/collections';
import { canonical } from '../../model/json';
import { Fault, refuse } from '../../model/problem';
import { Taint } from '../../model/taint';
import { quote } from '../../model/text';
import { tokenFault, unlessToken } from '../../model/tokens';
import { LABEL } from '../../model/well-known';
import { PoolSpec } from '../../provisioners/pool-spec';
import { listFrom, optional, taintsFrom, wholeNumberFault } from '../arguments';
import { ClusterRecord } from '../records';

/** A described pool is one that is made elsewhere. */
export type PoolKind = 'open' | 'dedicated' | 'gpu' | 'described';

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
    tokenFault('allocatable', props.allocatable),
    ...labelFaults('selector', props.selector),
    ...labelFaults('labels', props.labels),
  );

  const size =
    kind === 'gpu'
      ? readGpuPoolSize(place, props, cluster)
      : { ...readAllocatable(place, props.allocatable), gpuType: props.gpuType };
  const selector = canonical(props.selector ?? defaultSelector(kind, name, cluster));
  const labels = canonical({ ...props.labels, ...selector });
  const ownTaints =
    kind === 'dedicated' && props.taints === undefined
      ? [defaultTaint(name, size, cluster)]
      : taintsFrom(place, 'taints', props.taints);
  const taints = kind === 'gpu' ? withGpuTaint(ownTaints, size.gpuResource) : ownTaints;
  const startupTaints = taintsFrom(place, 'startupTaints', props.startupTaints);
  const instanceTypes = unique(listFrom(place, 'instanceTypes', props.instanceTypes));
  const zones = unique(listFrom(place, 'zones', props.zones));
  // The labels of a pool that is made elsewhere say what its nodes are.
  const observed = kind === 'described' ? labels : {};
  const machines = readMachines(place, props, observed);
  const architecture = machines.architectures?.join(' or ') ?? machines.architecture;

  refuse(
    place,
    ...selectorFaults(selector, props),
    disagreement(LABEL.arch, labels, architecture, 'architecture'),
    disagreement(LABEL.os, labels, machines.os, 'os'),
    untaintedFault(kind, taints),
    ...taintFaults(taints, startupTaints, kind !== 'described'),
    ...valueListFaults('instance type', instanceTypes),
    ...valueListFaults('zone', zones),
    optional(unlessToken(props.platformName), (given) => nameFault('platform', given)),
    ...nodeCountFaults(props),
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
      instanceTypes,
      zones,
      minNodes,
      maxNodes,
      ...machines,
      ...readScaling(place, props, size.gpuResource),
      overrides: props.overrides ?? {},
    },
  };
}

function defaultSelector(
  kind: PoolKind,
  name: string,
  cluster: ClusterRecord,
): Record<string, string> {
  if (kind === 'described') return {};
  const key = kind === 'open' ? 'node-pool' : cluster.dedicatedKey;
  return { [key]: name };
}

function defaultTaint(
  name: string,
  { gpus, gpuResource }: Pick<PoolSpec, 'gpus' | 'gpuResource'>,
  cluster: ClusterRecord,
): Taint {
  if (gpus > 0) return gpuTaint(gpuResource);
  return { key: cluster.dedicatedKey, value: name, effect: 'NoSchedule' };
}

function selectorFaults(selector: Record<string, string>, props: NodePoolProps): Faults {
  const labels = Object.entries(selector);
  if (labels.length > 0) {
    return labels.map(([key, value]) => disagreement(key, props.labels, value, 'the selector'));
  }
  const given = quote(props.selector);
  const message = `the selector is ${given}, so pods could not tell this pool from the others`;
  return [{ message, fix: "give a label that its nodes have, such as { 'node-pool': 'system' }" }];
}

function untaintedFault(kind: PoolKind, taints: readonly Taint[]): Fault | undefined {
  if (kind !== 'dedicated' || taints.length > 0) return undefined;
  return {
    message: 'a dedicated pool needs a taint, but taints is empty',
    fix: 'leave taints out, or use NodePool',
  };
}

function nodeCountFaults(props: NodePoolProps): Faults {
  const minNodes = unlessToken(props.minNodes);
  const maxNodes = unlessToken(props.maxNodes);
  const faults = [
    wholeNumberFault('minNodes', minNodes, 0),
    wholeNumberFault('maxNodes', maxNodes, 0),
  ];
  if (minNodes !== undefined && maxNodes !== undefined && minNodes > maxNodes) {
    faults.push({
      message: `minNodes (${minNodes}) is above maxNodes (${maxNodes})`,
      fix: 'lower minNodes, or raise maxNodes',
    });
  }
  return faults;
}

/** A label that contradicts the prop which sets it too. */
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
