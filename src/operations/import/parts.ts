import { karpenterProps } from './karpenter-pool';
import {
  candidateLabels,
  exactSelector,
  hasKey,
  matches,
  OWN_KEYS,
  PoolLabelTest,
} from './node-selectors';
import { compareText, groupBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Pool } from '../../model/pool';
import { lastingTaints } from '../../model/shapes';
import { formatTaint, Taint } from '../../model/taint';
import { KARPENTER_POOL_LABEL, LABEL } from '../../model/well-known';
import { commonLabels, Label } from '../node-labels';

/** Nodes that one declaration can describe: they agree in their taints, system and architecture. */
export interface Part {
  readonly group: Pool;
  readonly nodes: readonly Host[];
  readonly selector: readonly Label[];
  /** Its selector matches other nodes too, which a longer selector claims. */
  readonly overlaps: boolean;
}

export interface Partition {
  readonly parts: readonly Part[];
  /** Nodes with too few labels for any selector. */
  readonly leftOut: readonly Host[];
}

const SYSTEM_KEYS: readonly string[] = [LABEL.os, LABEL.arch];

export function isKarpenterPool({ declared }: Pool): boolean {
  return declared !== undefined && Object.hasOwn(declared.labels, KARPENTER_POOL_LABEL);
}

/** A node's lasting taints, sorted. */
export function taintsOn(node: Host, { declared }: Pool): Taint[] {
  const taints = lastingTaints(node, declared?.startupTaints);
  return taints.sort((a, b) => compareText(formatTaint(a), formatTaint(b)));
}

/**
 * Splits the groups of nodes until a selector tells each part from the others.
 *
 * A node belongs to the pool with the longest selector that matches it. So a part is accepted only
 * if its selector is longer than every accepted one that matches its nodes, and matches no node of
 * a part accepted before: each node then stays in its own part. A part that cannot meet this is
 * tried again node by node, and a single node that cannot is left out.
 */
export function partition(groups: readonly Pool[], isPoolLabel: PoolLabelTest): Partition {
  const allNodes = groups.flatMap(({ hosts }) => hosts);
  const partOf = (nodes: readonly Host[], group: Pool): Part => {
    const members = new Set(nodes);
    const others = allNodes.filter((node) => !members.has(node));
    const candidates = candidateLabels(nodes, group, isPoolLabel);
    const exact = exactSelector(candidates, others);
    return { group, nodes, selector: exact ?? broadSelector(candidates, group), overlaps: !exact };
  };

  const queue = groups
    .flatMap((group) => splitAlike(group, isPoolLabel).map((nodes) => partOf(nodes, group)))
    .sort(inOrderOfClaim);
  const accepted: Part[] = [];
  const leftOut: Host[] = [];
  for (const part of queue) {
    const selector = claimingSelector(part, accepted, isPoolLabel);
    if (selector) {
      accepted.push({ ...part, selector });
    } else if (part.nodes.length > 1) {
      queue.push(...part.nodes.map((node) => partOf([node], part.group)));
    } else {
      leftOut.push(...part.nodes);
    }
  }

  const byGroup = groupBy(accepted, ({ group }) => group);
  const parts = groups.flatMap((group) => (byGroup.get(group) ?? []).sort(largestFirst));
  return { parts, leftOut };
}

/** Splits a group into the nodes that agree in all that a declaration states once. */
function splitAlike(group: Pool, isPoolLabel: PoolLabelTest): Host[][] {
  // Such a NodePool is written whole, with every architecture that it allows.
  if (karpenterProps(group.declared?.nodePoolSpec)) return [[...group.hosts]];
  const ownLabelOf = ({ labels }: Host, key: string): string | undefined => {
    const value = labels.get(key);
    return value !== undefined && isPoolLabel([key, value]) ? value : undefined;
  };
  const signatureOf = (node: Host): string => {
    const system = SYSTEM_KEYS.map((key) => node.labels.get(key));
    // A Karpenter NodePool says which taints are meant, so a node with others has only drifted.
    const taints = isKarpenterPool(group) ? [] : taintsOn(node, group).map(formatTaint);
    const ownLabels = group.selector ? [] : OWN_KEYS.map((key) => ownLabelOf(node, key));
    return JSON.stringify([system, taints, ownLabels]);
  };
  return [...groupBy(group.hosts, signatureOf).values()];
}

/** For nodes that no labels set apart: the best label, and their system if the group has two. */
function broadSelector(candidates: readonly Label[], group: Pool): Label[] {
  const variesInGroup = (key: string): boolean => !hasKey(commonLabels(group.hosts), key);
  return candidates.filter(
    ([key], index) => index === 0 || (SYSTEM_KEYS.includes(key) && variesInGroup(key)),
  );
}

/** Of parts that no label tells apart, the one with the fewest taints keeps the broad selector. */
function inOrderOfClaim(a: Part, b: Part): number {
  const taintCount = ({ nodes, group }: Part): number => taintsOn(nodes[0], group).length;
  const overlappingFirst = Number(b.overlaps) - Number(a.overlaps);
  return overlappingFirst || taintCount(a) - taintCount(b) || largestFirst(a, b);
}

function largestFirst(a: Part, b: Part): number {
  return b.nodes.length - a.nodes.length;
}

/** A part's selector, made long enough to win its nodes. None if it cannot, or takes others'. */
function claimingSelector(
  part: Part,
  accepted: readonly Part[],
  isPoolLabel: PoolLabelTest,
): Label[] | undefined {
  const competing = accepted.filter((other) => other.overlaps && matchesAny(other.selector, part));
  const lengthToWin = Math.max(0, ...competing.map((other) => other.selector.length)) + 1;
  const shortfall = Math.max(lengthToWin - part.selector.length, 0);
  const candidates = candidateLabels(part.nodes, part.group, isPoolLabel);
  const unused = candidates.filter(([key]) => !hasKey(part.selector, key));
  if (unused.length < shortfall) return undefined;

  const selector = [...part.selector, ...unused.slice(0, shortfall)];
  const takesOthers = part.overlaps && accepted.some((other) => matchesAny(selector, other));
  return takesOthers ? undefined : selector;
}

function matchesAny(selector: readonly Label[], { nodes }: Part): boolean {
  return nodes.some((node) => matches(selector, node));
}
