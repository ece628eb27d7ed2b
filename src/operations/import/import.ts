import { isKarpenterPool, isWritable, matches, Part, partition, taintsOn } from './parts';
import { compareText, unique, uniqueBy } from '../../model/collections';
import { Host } from '../../model/host';
import { isLabelValue } from '../../model/names';
import { POOL_LABELS } from '../../model/node-groups';
import { Pool } from '../../model/pool';
import {
  isExtendedResource,
  isHugePages,
  maxResources,
  NO_RESOURCES,
  Resources,
} from '../../model/resources';
import { formatTaint, Taint, taintSlot } from '../../model/taint';
import { count, someOf } from '../../model/text';
import { View } from '../../model/view';
import { LABEL, looksLikeStartupTaint, SERVERLESS_LABELS } from '../../model/well-known';
import { commonLabels, Label, poolLabelTest } from '../node-labels';

/** The attributes of one `NodePool.fromAttributes`. */
export interface ImportedPool {
  readonly name: string;
  /** What a reader of the program should know about it. */
  readonly remarks: readonly string[];
  readonly selector: readonly Label[];
  readonly labels: readonly Label[];
  readonly taints: readonly Taint[];
  readonly startupTaints: readonly Taint[];
  readonly allocatable: Resources;
  readonly instanceTypes: readonly string[];
  readonly zones: readonly string[];
  readonly os?: string;
  readonly architecture?: string;
  readonly spot: boolean;
  readonly minNodes?: number;
  readonly maxNodes?: number;
}

export interface ImportedCluster {
  readonly pools: readonly ImportedPool[];
  /** The nodes that no selector could tell from the others. */
  readonly leftOut: readonly string[];
  readonly extendedResourceToleration: boolean;
}

const SPOT_LABELS = [
  'karpenter.sh/capacity-type=spot',
  'eks.amazonaws.com/capacityType=SPOT',
  'cloud.google.com/gke-spot=true',
  'kubernetes.azure.com/scalesetpriority=spot',
];
/** Leaves room for a number that makes it unique. */
const LONGEST_NAME = 56;

/**
 * Describes every pool of a cluster, so that each node belongs to one and differs from it in
 * nothing.
 */
export function importCluster(view: View): ImportedCluster {
  const isPoolLabel = poolLabelTest(view);
  const { parts, leftOut } = partition(view.nodePools, isPoolLabel);
  // A Karpenter pool that has scaled to zero is described from its NodePool.
  const empty = view.declaredPools
    .filter(({ declared }) => !view.nodePools.some((group) => group.declared === declared))
    .map((group): Part => ({
      group,
      nodes: [],
      selector: Object.entries(group.selector ?? {}),
      loose: false,
    }));
  const all = [...parts, ...empty];
  const names = nameParts(all, [...view.inventory.nodes.values()]);
  return {
    pools: all.map((part) => describe(part, names.get(part)!, isPoolLabel)),
    leftOut: leftOut.map(({ name }) => name),
    extendedResourceToleration: view.settings.extendedResourceToleration,
  };
}

function describe(part: Part, name: string, isPoolLabel: (label: Label) => boolean): ImportedPool {
  const { group, nodes, selector } = part;
  const { declared } = group;
  const karpenter = isKarpenterPool(group);
  const hosts = nodes.length > 0 ? nodes : group.hosts;
  const common = new Map(commonLabels(hosts));
  const spellings = unique(nodes.map((node) => spell(taintsOn(node, group))));
  const taints = spellings.length === 1 ? taintsOn(nodes[0], group) : (declared?.taints ?? []);
  const startupTaints = uniqueBy(
    [
      ...(declared?.startupTaints ?? []),
      ...nodes.flatMap((node) => node.taints.filter(looksLikeStartupTaint)),
    ],
    taintSlot,
  );
  const labels = [...common].filter(
    (label) =>
      !selector.some(([key]) => key === label[0]) &&
      (isPoolLabel(label) || SERVERLESS_LABELS.get(label[0]) === label[1]),
  );
  // Karpenter's next node need not be like those that it has now.
  const offered = (key: string): string[] => {
    const allowed =
      declared &&
      (Object.hasOwn(declared.labels, key)
        ? [declared.labels[key]]
        : declared.requirements.find((r) => r.key === key && r.operator === 'In')?.values);
    const seen = nodes.map((node) => node.labels.get(key) ?? '');
    return karpenter && !allowed
      ? []
      : unique([...(allowed ?? []), ...seen])
          .filter((value) => value !== '' && isLabelValue(value))
          .sort(compareText);
  };
  const sizes = hosts.reduce(
    (largest, { allocatable }) => maxResources(largest, allocatable),
    NO_RESOURCES,
  );
  const isStated = (resource: string): boolean =>
    isExtendedResource(resource) ||
    isHugePages(resource) ||
    (!karpenter && (resource === 'cpu' || resource === 'memory'));
  const isWritten = ({ key, value = '' }: Taint): boolean => isWritable(key, value);
  const unwritten = [
    ...[...taints, ...startupTaints].filter((taint) => !isWritten(taint)).map(formatTaint),
    ...labels.filter((label) => !isWritable(...label)).map((label) => label.join('=')),
  ];
  const strays = karpenter
    ? nodes.filter((node) => spell(taintsOn(node, group)) !== spell(declared!.taints))
    : [];

  return {
    name,
    remarks: [
      nodes.length === 0
        ? 'It has no node now. If its nodes have GPUs, set allocatable.'
        : `${count(nodes.length, 'node')}: ${someOf(nodes.map((node) => node.name))}.`,
      ...remarksOn(part),
      ...(strays.length > 0
        ? [
            `The taints of ${someOf(strays.map((node) => node.name))} are not those of the Karpenter NodePool.`,
          ]
        : []),
      ...(unwritten.length > 0
        ? [`Left out, as cdk8s would write a number for it: ${unwritten.join(', ')}.`]
        : []),
    ],
    selector,
    labels: labels.filter((label) => isWritable(...label)).sort(([a], [b]) => compareText(a, b)),
    taints: taints.filter(isWritten),
    startupTaints: startupTaints.filter(
      (taint) => isWritten(taint) && !taints.some((other) => taintSlot(other) === taintSlot(taint)),
    ),
    allocatable: new Map(
      [...sizes]
        .filter(([resource, amount]) => amount > 0n && isStated(resource))
        .sort(([a], [b]) => compareText(a, b)),
    ),
    instanceTypes: offered(LABEL.instanceType),
    zones: offered(LABEL.zone),
    os: common.get(LABEL.os),
    architecture: common.get(LABEL.arch),
    spot: [...(karpenter ? Object.entries(declared!.labels) : common)].some((label) =>
      SPOT_LABELS.includes(label.join('=')),
    ),
    minNodes: nodes.length === 0 ? 0 : undefined,
    maxNodes: declared?.maxNodes || undefined,
  };
}

function spell(taints: readonly Taint[]): string {
  return String(taints.map(formatTaint).sort());
}

function remarksOn({ group, nodes, selector, loose }: Part): string[] {
  return [
    nodes.length > 0 &&
      nodes.length < group.hosts.length &&
      group.selector !== undefined &&
      `Part of ${group.name}, whose nodes differ in their taints, system or architecture.`,
    loose &&
      'No label sets these nodes apart, so a pod placed here may go to other pools too. Label them, and select by that.',
    selector.some(([key]) => key === LABEL.hostname) &&
      'Only its hostname sets this node apart, which its replacement will not have. Label it, and select by that.',
  ].filter((remark) => remark !== false);
}

/** A whole group keeps its name. Names are valid, and differ in more than case. */
function nameParts(parts: readonly Part[], nodes: readonly Host[]): Map<Part, string> {
  const taken = new Set<string>();
  const firsts = new Set(uniqueBy(parts, ({ group }) => group));
  const name = (part: Part): [Part, string] => {
    const wanted =
      firsts.has(part) && (part.group.selector || !ownName(part))
        ? part.group.name
        : partName(part);
    const base =
      isLabelValue(wanted) && isWritable(wanted) && wanted !== ''
        ? wanted
        : `pool-${wanted}`.replace(/[^\w.-]+/g, '-');
    // A node goes to the pool that its platform names, even when a longer selector matches it.
    const captures = (text: string): boolean =>
      part.loose &&
      nodes.some(
        (node) =>
          POOL_LABELS.some((key) => node.labels.get(key) === text) &&
          matches(part.selector, node) &&
          !part.nodes.includes(node),
      );
    const stem = base.slice(0, LONGEST_NAME).replace(/[-_.]+$/, '');
    let text = isLabelValue(base) ? base : stem;
    if (captures(text)) text = `${stem}-rest`;
    // A construct keeps its children in a plain object, so an id such as `constructor` counts as
    // taken.
    for (let n = 2; taken.has(text.toLowerCase()) || text in {} || captures(text); n++) {
      text = `${stem}-${n}`;
    }
    taken.add(text.toLowerCase());
    return [part, text];
  };
  // Declared pools go first, since only its own name ties a pool to its Karpenter NodePool.
  const rank = (part: Part): number => (firsts.has(part) ? Number(!part.group.declared) : 2);
  return new Map([...parts].sort((a, b) => rank(a) - rank(b)).map(name));
}

function ownName({ selector }: Part): string | undefined {
  return selector.find(([key]) => key === 'node-pool')?.[1];
}

function partName(part: Part): string {
  const { group, selector } = part;
  const telling =
    selector.find(([key]) => key === LABEL.hostname) ??
    selector.find(([key, value]) => !isOnAll(group, key, value));
  return ownName(part) ?? `${group.name}-${telling?.[1] || 'part'}`;
}

function isOnAll({ hosts }: Pool, key: string, value: string): boolean {
  return hosts.every(({ labels }) => labels.get(key) === value);
}
