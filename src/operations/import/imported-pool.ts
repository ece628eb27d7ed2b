import { KarpenterProps, karpenterProps } from './karpenter-pool';
import { hasKey, isWritable, PoolLabelTest } from './node-selectors';
import { isKarpenterPool, Part, taintsOn } from './parts';
import { compareText, unique, uniqueBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Json } from '../../model/json';
import { isLabelValue } from '../../model/names';
import { declaredValues, Pool } from '../../model/pool';
import {
  isExtendedResource,
  isGpuResource,
  isHugePages,
  maxResources,
  NO_RESOURCES,
  Resources,
} from '../../model/resources';
import { formatTaint, Taint, taintSlot } from '../../model/taint';
import { count, list, someOf } from '../../model/text';
import {
  LABEL,
  looksLikeStartupTaint,
  SERVERLESS_LABELS,
  SPOT_LABELS,
} from '../../model/well-known';
import { commonLabels, Label } from '../node-labels';

/** The attributes of one `NodePool.fromAttributes`. */
export interface ImportedPool {
  readonly name: string;
  /** What a reader of the program should know about it. */
  readonly remarks: readonly string[];
  readonly selector: readonly Label[];
  /** Those that people chose, and that all its nodes share. */
  readonly labels: readonly Label[];
  readonly taints: readonly Taint[];
  /** Those that a Karpenter NodePool lists, or that are well known. */
  readonly startupTaints: readonly Taint[];
  readonly allocatable: Resources;
  readonly instanceTypes: readonly string[];
  readonly zones: readonly string[];
  readonly os?: string;
  readonly architecture?: string;
  readonly spot: boolean;
  readonly minNodes?: number;
  readonly maxNodes?: number;
  /** The rest of its Karpenter NodePool. */
  readonly karpenter?: KarpenterProps;
}

const ASK_FOR_GPUS = ' If its nodes have GPUs, set allocatable.';

export function describePool(part: Part, name: string, isPoolLabel: PoolLabelTest): ImportedPool {
  const seen = describeNodes(part, name, isPoolLabel);
  const karpenter = karpenterProps(part.group.declared?.nodePoolSpec);
  return karpenter ? withNodePool(seen, karpenter, part) : seen;
}

/** A NodePool says what its next node may be, whatever its present ones are. */
function withNodePool(seen: ImportedPool, karpenter: KarpenterProps, part: Part): ImportedPool {
  const { instanceTypes, zones, os, leftOut } = karpenter;
  const required = part.group.declared!.nodePoolSpec!.template.spec.requirements ?? [];
  const isRequired = ([key]: Label): boolean => required.some((each: Json) => each.key === key);
  const labels = [...karpenter.labels, ...seen.labels.filter((label) => !isRequired(label))].filter(
    (label) => isWritable(...label) && !hasKey(seen.selector, label[0]),
  );
  // A count of whole GPUs would hold the pool to machines with just that many.
  const devices = [...seen.allocatable].filter(([resource]) => !isWholeGpu(resource));
  const remarks = seen.remarks.map((remark) => remark.replace(ASK_FOR_GPUS, ''));
  if (leftOut.length > 0) remarks.push(`Left out, as no prop writes it: ${list(leftOut)}.`);
  return {
    ...seen,
    remarks,
    labels: uniqueBy(labels, ([key]) => key).sort(byKey),
    allocatable: new Map(devices),
    instanceTypes,
    zones,
    os,
    architecture: undefined,
    spot: false,
    minNodes: undefined,
    karpenter,
  };
}

function isWholeGpu(resource: string): boolean {
  return isGpuResource(resource) && resource.endsWith('/gpu');
}

function describeNodes(part: Part, name: string, isPoolLabel: PoolLabelTest): ImportedPool {
  const { group, nodes, selector } = part;
  const common = new Map(commonLabels(samplesOf(part)));
  const labels = [...common]
    .filter(([key]) => !hasKey(selector, key))
    .filter(([key, value]) => isPoolLabel([key, value]) || SERVERLESS_LABELS.get(key) === value);
  const taints = taintsOf(part);
  const startupTaints = startupTaintsOf(part);
  const lastingSlots = new Set(taints.map(taintSlot));
  const onlyAtStartup = startupTaints.filter((taint) => !lastingSlots.has(taintSlot(taint)));
  return {
    name,
    remarks: [...remarksOn(part), ...remarkOnUnwritable([...taints, ...startupTaints], labels)],
    selector,
    labels: labels.filter((label) => isWritable(...label)).sort(byKey),
    taints: taints.filter(isWritableTaint),
    startupTaints: onlyAtStartup.filter(isWritableTaint),
    allocatable: allocatableOf(part),
    instanceTypes: valuesOffered(part, LABEL.instanceType),
    zones: valuesOffered(part, LABEL.zone),
    os: common.get(LABEL.os),
    architecture: common.get(LABEL.arch),
    spot: isSpot(group, common),
    minNodes: nodes.length === 0 ? 0 : undefined,
    maxNodes: group.declared?.maxNodes || undefined,
  };
}

/** Its nodes, or if it has none, those that its declaration promises. */
function samplesOf({ nodes, group }: Part): readonly Host[] {
  return nodes.length > 0 ? nodes : group.hosts;
}

/** Those of its nodes if they agree, and otherwise those that were declared. */
function taintsOf({ nodes, group }: Part): readonly Taint[] {
  const variants = unique(nodes.map((node) => signatureOf(taintsOn(node, group))));
  if (variants.length === 1) return taintsOn(nodes[0], group);
  return group.declared?.taints ?? [];
}

function startupTaintsOf({ nodes, group }: Part): Taint[] {
  const declared = group.declared?.startupTaints ?? [];
  const seen = nodes.flatMap((node) => node.taints).filter(looksLikeStartupTaint);
  return uniqueBy([...declared, ...seen], taintSlot);
}

/** The most of each resource that one of its nodes has. */
function allocatableOf(part: Part): Resources {
  const largest = samplesOf(part).reduce(
    (most, { allocatable }) => maxResources(most, allocatable),
    NO_RESOURCES,
  );
  // Karpenter's next node may be larger than those that it has now.
  const sizes = isKarpenterPool(part.group) ? [] : ['cpu', 'memory'];
  const isStated = (resource: string): boolean =>
    sizes.includes(resource) || isExtendedResource(resource) || isHugePages(resource);
  const stated = [...largest].filter(([resource, amount]) => amount > 0n && isStated(resource));
  return new Map(stated.sort(byKey));
}

/** The values that its nodes may have for a label. Empty if they may have any. */
function valuesOffered({ nodes, group }: Part, key: string): string[] {
  const declared = group.declared && declaredValues(group.declared, key);
  // Karpenter's next node need not be like those that it has now.
  if (!declared && isKarpenterPool(group)) return [];
  const seen = nodes.map((node) => node.labels.get(key) ?? '');
  return unique([...(declared ?? []), ...seen])
    .filter((value) => value !== '' && isLabelValue(value))
    .sort(compareText);
}

/** A Karpenter pool is spot only if its NodePool allows nothing else, whatever it runs now. */
function isSpot(group: Pool, common: ReadonlyMap<string, string>): boolean {
  const labels = isKarpenterPool(group) ? Object.entries(group.declared!.labels) : [...common];
  return labels.some(([key, value]) => SPOT_LABELS.get(key) === value);
}

function* remarksOn(part: Part): Iterable<string> {
  const { group, nodes, selector, overlaps } = part;
  if (nodes.length === 0) {
    yield `It has no node now.${ASK_FOR_GPUS}`;
  } else {
    yield `${count(nodes.length, 'node')}: ${namesOf(nodes)}.`;
  }
  if (group.selector && nodes.length > 0 && nodes.length < group.hosts.length) {
    yield `Part of ${group.name}, whose nodes differ in their taints, system or architecture.`;
  }
  if (overlaps) {
    yield (
      'No label sets these nodes apart, so a pod placed here may go to other pools too. ' +
      'Label them, and select by that.'
    );
  }
  if (hasKey(selector, LABEL.hostname)) {
    yield (
      'Only its hostname sets this node apart, which its replacement will not have. ' +
      'Label it, and select by that.'
    );
  }
  const drifted = driftedNodes(part);
  if (drifted.length > 0) {
    yield `The taints of ${namesOf(drifted)} are not those of the Karpenter NodePool.`;
  }
}

function driftedNodes({ nodes, group }: Part): Host[] {
  if (!isKarpenterPool(group)) return [];
  const declared = signatureOf(group.declared!.taints);
  return nodes.filter((node) => signatureOf(taintsOn(node, group)) !== declared);
}

function remarkOnUnwritable(taints: readonly Taint[], labels: readonly Label[]): string[] {
  const unwritable = [
    ...taints.filter((taint) => !isWritableTaint(taint)).map(formatTaint),
    ...labels.filter((label) => !isWritable(...label)).map((label) => label.join('=')),
  ];
  if (unwritable.length === 0) return [];
  return [`Left out, as cdk8s would write a number for it: ${unwritable.join(', ')}.`];
}

function isWritableTaint({ key, value = '' }: Taint): boolean {
  return isWritable(key, value);
}

/** Equal for the same taints in any order. */
function signatureOf(taints: readonly Taint[]): string {
  return taints.map(formatTaint).sort().join();
}

function namesOf(nodes: readonly Host[]): string {
  return someOf(nodes.map(({ name }) => name));
}

function byKey([a]: readonly [string, unknown], [b]: readonly [string, unknown]): number {
  return compareText(a, b);
}
