import { Target } from './types';
import { Labels } from '../../model/selector';
import { sameTaint, Taint } from '../../model/taint';

type Label = [key: string, value: string];

/** What a change does to one node. A taint or label whose value changes is both lost and added. */
export interface Difference {
  readonly taintsAdded: readonly Taint[];
  readonly taintsLost: readonly Taint[];
  readonly labelsAdded: readonly Label[];
  readonly labelsLost: readonly Label[];
}

export function differenceOf({ before, after }: Target): Difference {
  return {
    taintsAdded: taintsExcept(after.taints, before.taints),
    taintsLost: taintsExcept(before.taints, after.taints),
    labelsAdded: labelsExcept(after.labels, before.labels),
    labelsLost: labelsExcept(before.labels, after.labels),
  };
}

function taintsExcept(taints: readonly Taint[], others: readonly Taint[]): Taint[] {
  return taints.filter((taint) => !others.some((other) => sameTaint(taint, other)));
}

function labelsExcept(labels: Labels, others: Labels): Label[] {
  return [...labels].filter(([key, value]) => others.get(key) !== value);
}
