import { compareText, groupBy } from '../../model/collections';
import { Host } from '../../model/host';
import { isKey, isLabelValue, isWrittenAsNumber } from '../../model/names';
import { lastingTaints, POOL_LABELS } from '../../model/node-groups';
import { Pool } from '../../model/pool';
import { formatTaint, Taint } from '../../model/taint';
import { KARPENTER_POOL_LABEL, LABEL } from '../../model/well-known';
import { commonLabels, Label } from '../node-labels';

/** Nodes that one declaration can describe: they agree in their taints, system and architecture. */
export interface Part {
  readonly group: Pool;
  readonly nodes: readonly Host[];
  readonly selector: readonly Label[];
  /** Its selector matches other nodes too, which a longer selector claims. */
  readonly loose: boolean;
}

export interface Partition {
  readonly parts: readonly Part[];
  /** Nodes with too few labels for any selector. */
  readonly leftOut: readonly Host[];
}

/** The keys by which this library's own pools are selected. */
const OWN_KEYS = ['node-pool', 'dedicated'];
const SYSTEM_KEYS: readonly string[] = [LABEL.os, LABEL.arch];

/** Whether the constructs would take these as keys and values. */
export function isWritable(...texts: string[]): boolean {
  return !texts.some(isWrittenAsNumber);
}

export function isKarpenterPool({ declared }: Pool): boolean {
  return declared !== undefined && Object.hasOwn(declared.labels, KARPENTER_POOL_LABEL);
}

export function taintsOn(node: Host, { declared }: Pool): Taint[] {
  return lastingTaints(node, declared?.startupTaints).sort((a, b) =>
    compareText(formatTaint(a), formatTaint(b)),
  );
}

export function matches(selector: readonly Label[], { labels }: Host): boolean {
  return selector.every(([key, value]) => labels.get(key) === value);
}

/**
 * Splits the groups of nodes until a selector tells each part from the others, as the longest
 * selector that matches a node claims it.
 */
export function partition(
  groups: readonly Pool[],
  isPoolLabel: (label: Label) => boolean,
): Partition {
  const all = groups.flatMap(({ hosts }) => hosts);
  const choices = (nodes: readonly Host[], group: Pool): Label[] =>
    selectable(nodes, group, isPoolLabel);
  const select = (nodes: readonly Host[], group: Pool): Part => {
    const members = new Set(nodes);
    const labels = choices(nodes, group);
    const exact = narrowest(
      labels,
      all.filter((node) => !members.has(node)),
    );
    const base = labels.filter(
      ([key], i) =>
        i === 0 ||
        (SYSTEM_KEYS.includes(key) && !commonLabels(group.hosts).some(([other]) => other === key)),
    );
    return { group, nodes, selector: exact ?? base, loose: !exact };
  };
  const singles = ({ nodes, group }: Part): Part[] => nodes.map((node) => select([node], group));

  // Of parts that no label tells apart, the plainest keeps the loose selector, and the others go
  // node by node.
  const queue = groups
    .flatMap((group) => alike(group, isPoolLabel).map((nodes) => select(nodes, group)))
    .sort(
      (a, b) =>
        Number(b.loose) - Number(a.loose) ||
        taintsOn(a.nodes[0], a.group).length - taintsOn(b.nodes[0], b.group).length ||
        b.nodes.length - a.nodes.length,
    );
  const parts: Part[] = [];
  const loose: Part[] = [];
  const leftOut: Host[] = [];
  for (const part of queue) {
    const rivals = loose.filter(({ selector }) =>
      part.nodes.some((node) => matches(selector, node)),
    );
    const length = Math.max(0, ...rivals.map(({ selector }) => selector.length)) + 1;
    const spare = choices(part.nodes, part.group).filter(
      ([key]) => !part.selector.some(([used]) => used === key),
    );
    const selector = [
      ...part.selector,
      ...spare.slice(0, Math.max(length - part.selector.length, 0)),
    ];
    if (
      selector.length >= length &&
      !(part.loose && parts.some(({ nodes }) => nodes.some((node) => matches(selector, node))))
    ) {
      parts.push({ ...part, selector });
      if (part.loose) loose.push({ ...part, selector });
    } else if (part.nodes.length > 1) {
      queue.push(...singles(part));
    } else {
      leftOut.push(...part.nodes);
    }
  }
  return {
    parts: groups.flatMap((group) =>
      parts.filter((part) => part.group === group).sort((a, b) => b.nodes.length - a.nodes.length),
    ),
    leftOut,
  };
}

// Karpenter's own NodePool says which taints are meant, so there a node that differs is drift and
// no pool.
function alike(group: Pool, isPoolLabel: (label: Label) => boolean): Host[][] {
  const own = ({ labels }: Host): unknown[] =>
    OWN_KEYS.map(
      (key) => labels.has(key) && isPoolLabel([key, labels.get(key)!]) && labels.get(key),
    );
  return [
    ...groupBy(group.hosts, (node) =>
      JSON.stringify([
        SYSTEM_KEYS.map((key) => node.labels.get(key)),
        isKarpenterPool(group) || taintsOn(node, group).map(formatTaint),
        group.selector !== undefined || own(node),
      ]),
    ).values(),
  ];
}

/** The labels that could select these nodes, the most telling first. */
function selectable(
  nodes: readonly Host[],
  group: Pool,
  isPoolLabel: (label: Label) => boolean,
): Label[] {
  const tests: ((label: Label) => boolean)[] = [
    ([key]) => Object.hasOwn(group.selector ?? {}, key),
    ([key]) => POOL_LABELS.find((each) => nodes[0].labels.has(each)) === key,
    ([key]) => OWN_KEYS.includes(key) || nodes[0].taints.some((taint) => taint.key === key),
    isPoolLabel,
    ([key]) => key === LABEL.os,
    ([key]) => key === LABEL.arch,
    ([key]) => key === LABEL.instanceType,
    ([key]) => key === LABEL.hostname,
  ];
  return commonLabels(nodes)
    .filter(([key, value]) => isKey(key) && isLabelValue(value) && isWritable(key, value))
    .map((label) => ({ label, rank: tests.findIndex((test) => test(label)) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || compareText(a.label[0], b.label[0]))
    .map(({ label }) => label);
}

/**
 * Few labels that together match none of the other nodes. Undefined when even all of them do not
 * suffice.
 */
function narrowest(labels: readonly Label[], others: readonly Host[]): Label[] | undefined {
  const excludes = (selector: readonly Label[]): boolean =>
    !others.some((node) => matches(selector, node));
  const enough = labels.findIndex((_, i) => excludes(labels.slice(0, i + 1)));
  if (enough < 0) return undefined;
  return labels.slice(0, enough).reduceRight(
    (kept, label) => {
      const without = kept.filter((other) => other !== label);
      return excludes(without) ? without : kept;
    },
    labels.slice(0, enough + 1),
  );
}
