/** Choosing the labels that select some nodes and no others. */
import { compareText } from '../../model/collections';
import { Host } from '../../model/host';
import { isKey, isLabelValue } from '../../model/names';
import { POOL_LABELS } from '../../model/node-groups';
import { Pool } from '../../model/pool';
import { LABEL } from '../../model/well-known';
import { isWrittenAsNumber } from '../../model/yaml';
import { commonLabels, Label } from '../node-labels';

/** Whether people chose a label for a pool, as `poolLabelTest` decides it. */
export type PoolLabelTest = (label: Label) => boolean;

/** The keys by which this library's own pools are selected. */
export const OWN_KEYS = ['node-pool', 'dedicated'];

/** Whether the constructs would take these as keys and values. */
export function isWritable(...texts: string[]): boolean {
  return !texts.some(isWrittenAsNumber);
}

export function matches(selector: readonly Label[], { labels }: Host): boolean {
  return selector.every(([key, value]) => labels.get(key) === value);
}

export function hasKey(labels: readonly Label[], key: string): boolean {
  return labels.some(([each]) => each === key);
}

/** The labels that could select these nodes, first those that say most about their pool. */
export function candidateLabels(
  nodes: readonly Host[],
  group: Pool,
  isPoolLabel: PoolLabelTest,
): Label[] {
  const [sample] = nodes;
  const platformKey = POOL_LABELS.find((key) => sample.labels.has(key));
  const preferences: ((label: Label) => boolean)[] = [
    ([key]) => Object.hasOwn(group.selector ?? {}, key),
    ([key]) => key === platformKey,
    ([key]) => OWN_KEYS.includes(key) || sample.taints.some((taint) => taint.key === key),
    isPoolLabel,
    ([key]) => key === LABEL.os,
    ([key]) => key === LABEL.arch,
    ([key]) => key === LABEL.instanceType,
    ([key]) => key === LABEL.hostname,
  ];
  return commonLabels(nodes)
    .filter(([key, value]) => isKey(key) && isLabelValue(value) && isWritable(key, value))
    .map((label) => ({ label, rank: preferences.findIndex((test) => test(label)) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || compareText(a.label[0], b.label[0]))
    .map(({ label }) => label);
}

/**
 * Few of these labels that together match none of the other nodes. Undefined when even all of them
 * do not suffice.
 *
 * It takes labels in order until they suffice, and then drops each that the rest can do without,
 * the least preferred first. Dropping a label only widens a selector, so none that stays is spare.
 */
export function exactSelector(
  candidates: readonly Label[],
  others: readonly Host[],
): Label[] | undefined {
  const suffices = (selector: readonly Label[]): boolean =>
    !others.some((node) => matches(selector, node));
  const last = candidates.findIndex((_, index) => suffices(candidates.slice(0, index + 1)));
  if (last < 0) return undefined;

  let selector = candidates.slice(0, last + 1);
  for (const label of candidates.slice(0, last).reverse()) {
    const without = selector.filter((other) => other !== label);
    if (suffices(without)) selector = without;
  }
  return selector;
}
