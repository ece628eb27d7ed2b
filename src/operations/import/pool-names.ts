import { isWritable, matches } from './node-selectors';
import { Part } from './parts';
import { uniqueBy } from '../../model/collections';
import { Host } from '../../model/host';
import { isLabelValue } from '../../model/names';
import { POOL_LABELS } from '../../model/node-groups';
import { LABEL } from '../../model/well-known';
import { Label } from '../node-labels';

/** Leaves room for a number that makes it unique. */
const LONGEST_STEM = 56;

/** A group's first part keeps the group's name. Names are valid, and differ in more than case. */
export function nameParts(parts: readonly Part[], nodes: readonly Host[]): Map<Part, string> {
  const firstOfGroup = new Set(uniqueBy(parts, ({ group }) => group));
  // Declared pools choose first, since only its own name ties a pool to its Karpenter NodePool.
  const rank = (part: Part): number => {
    if (!firstOfGroup.has(part)) return 2;
    return part.group.declared ? 0 : 1;
  };

  const names = new Map<Part, string>();
  const taken = new Set<string>();
  for (const part of [...parts].sort((a, b) => rank(a) - rank(b))) {
    const wanted = asValidName(preferredName(part, firstOfGroup.has(part)));
    const name = freeName(wanted, taken, (text) => wouldCapture(part, text, nodes));
    taken.add(name.toLowerCase());
    names.set(part, name);
  }
  return names;
}

function preferredName({ group, selector }: Part, isFirstOfGroup: boolean): string {
  const ownName = selector.find(([key]) => key === 'node-pool')?.[1];
  if (isFirstOfGroup && (group.selector || !ownName)) return group.name;

  const variesInGroup = ([key, value]: Label): boolean =>
    group.hosts.some(({ labels }) => labels.get(key) !== value);
  const distinction =
    selector.find(([key]) => key === LABEL.hostname) ?? selector.find(variesInGroup);
  return ownName ?? `${group.name}-${distinction?.[1] || 'part'}`;
}

/** It may still be too long, which `freeName` mends. */
function asValidName(text: string): string {
  if (text !== '' && isLabelValue(text) && isWritable(text)) return text;
  return `pool-${text}`.replace(/[^\w.-]+/g, '-');
}

function freeName(
  wanted: string,
  taken: ReadonlySet<string>,
  captures: (name: string) => boolean,
): string {
  // A construct keeps its children in a plain object, so an id such as `constructor` is taken.
  const isTaken = (name: string): boolean => taken.has(name.toLowerCase()) || name in {};
  const stem = wanted.slice(0, LONGEST_STEM).replace(/[-_.]+$/, '');
  let name = isLabelValue(wanted) ? wanted : stem;
  if (captures(name)) name = `${stem}-rest`;
  for (let suffix = 2; isTaken(name) || captures(name); suffix++) name = `${stem}-${suffix}`;
  return name;
}

/**
 * Whether this name would give the part a node of another. A node goes to the pool that its
 * platform's label names, even when a longer selector matches it.
 */
function wouldCapture(part: Part, name: string, nodes: readonly Host[]): boolean {
  if (!part.overlaps) return false;
  return nodes
    .filter(({ labels }) => POOL_LABELS.some((key) => labels.get(key) === name))
    .some((node) => matches(part.selector, node) && !part.nodes.includes(node));
}
