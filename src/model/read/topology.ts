import { Field } from './field';
import { isDnsLabel, keyFault } from '../names';
import { PodTerm, Spread } from '../pod';
import { PREFERRED, readChoice, readLabelSelector, readWeight, REQUIRED } from './affinity';
import { Labels, Requirement, Selector } from '../selector';
import { quote } from '../text';

/**
 * Reads the required terms of a `podAffinity` or `podAntiAffinity`. The preferred ones are only
 * checked.
 */
export function readPodTerms(field: Field, podLabels: Labels): readonly PodTerm[] {
  field.get(PREFERRED).list((item) => {
    readWeight(item);
    readPodTerm(item.get('podAffinityTerm'), podLabels);
  });
  return field.get(REQUIRED).list((term) => readPodTerm(term, podLabels));
}

/** Reads `topologySpreadConstraints`. One that only ranks nodes is checked, and gives undefined. */
export function readSpreads(field: Field, podLabels: Labels): readonly (Spread | undefined)[] {
  const seen: string[] = [];
  return field.list((item) => {
    const when = readChoice(item.get('whenUnsatisfiable'), ['DoNotSchedule', 'ScheduleAnyway']);
    const spread = readSpread(item, podLabels);
    const slot = `${spread.topologyKey} with ${when}`;
    if (seen.includes(slot)) {
      item.report({ message: `two constraints spread over ${slot}`, fix: 'keep one of them' });
    }
    seen.push(slot);
    if (when !== 'ScheduleAnyway') return spread;
    if (spread.minDomains !== undefined) {
      item.get('minDomains').report({
        message: 'minDomains needs whenUnsatisfiable: DoNotSchedule',
        fix: 'remove minDomains',
      });
    }
    return undefined;
  });
}

function readPodTerm(field: Field, podLabels: Labels): PodTerm {
  const topologyKey = field.get('topologyKey').string() ?? '';
  field.get('topologyKey').report(keyFault('topology key', topologyKey));
  return {
    selector: readPodSelector(field, podLabels),
    namespaces: field.get('namespaces').list((item) => {
      const name = item.string() ?? '';
      if (!isDnsLabel(name)) {
        item.report({
          message: `${quote(name)} is not the name of a namespace`,
          fix: 'list names, or use namespaceSelector',
        });
      }
      return name;
    }),
    namespaceSelector: readLabelSelector(field.get('namespaceSelector')),
    topologyKey,
  };
}

function readSpread(field: Field, podLabels: Labels): Spread {
  const topologyKey = field.get('topologyKey').string() ?? '';
  // Unlike a pod affinity's, this key may have any form.
  if (topologyKey === '') field.get('topologyKey').report(keyFault('topology key', topologyKey));
  const policy = (key: string, absent: string): string | undefined =>
    field.get(key).isSet ? readChoice(field.get(key), ['Honor', 'Ignore']) : absent;
  return {
    selector: readPodSelector(field, podLabels),
    topologyKey,
    maxSkew: readCount(field, 'maxSkew'),
    minDomains: field.get('minDomains').isSet ? readCount(field, 'minDomains') : undefined,
    honorsAffinity: policy('nodeAffinityPolicy', 'Honor') === 'Honor',
    honorsTaints: policy('nodeTaintsPolicy', 'Ignore') === 'Honor',
  };
}

/**
 * The `labelSelector`, with the pod's own values for `matchLabelKeys` and `mismatchLabelKeys`
 * merged in.
 */
function readPodSelector(field: Field, podLabels: Labels): Selector | undefined {
  const selector = readLabelSelector(field.get('labelSelector'));
  const [same, different] = [
    readLabelKeys(field.get('matchLabelKeys')),
    readLabelKeys(field.get('mismatchLabelKeys')),
  ];
  if (same.length + different.length === 0) return selector;
  if (!selector) {
    field.report({
      message: 'matchLabelKeys and mismatchLabelKeys need a labelSelector',
      fix: 'add one, even an empty one',
    });
    return undefined;
  }

  const own = (keys: readonly string[], operator: 'In' | 'NotIn'): Requirement[] =>
    keys
      .filter((key) => podLabels.has(key))
      .map((key) => ({ key, operator, values: [podLabels.get(key)!] }));
  // In a pod that was read from a cluster, the API server has already appended these expressions.
  const expressions = selector.slice(field.get('labelSelector').get('matchLabels').keys().length);
  const isMerged = (key: string): boolean =>
    expressions.some((r) => r.key === key && r.operator === 'In' && r.values?.length === 1);
  const merged = [
    ...selector,
    ...own(
      same.filter((key) => !isMerged(key)),
      'In',
    ),
    ...own(different, 'NotIn'),
  ];
  for (const key of new Set(same)) {
    if (
      different.includes(key) ||
      merged.filter((requirement) => requirement.key === key).length > 1
    ) {
      field.get('matchLabelKeys').report({
        message: `${quote(key)} is named again in labelSelector, matchLabelKeys or mismatchLabelKeys`,
        fix: 'name each key once',
      });
    }
  }
  return merged;
}

function readLabelKeys(field: Field): readonly string[] {
  return field.list((item) => {
    const key = item.string() ?? '';
    item.report(keyFault('label key', key));
    return key;
  });
}

function readCount(parent: Field, key: string): number {
  const count = parent.get(key).integer() ?? 0;
  if (count < 1) {
    parent
      .get(key)
      .report({ message: `${key} is ${count}, but must be above zero`, fix: 'use 1 or more' });
  }
  return count;
}
