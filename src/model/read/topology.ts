import { compact, Field } from './field';
import { isDnsLabel, keyFault } from '../names';
import { PodTerm, RevisionScope, Spread } from '../pod';
import { PREFERRED, readChoice, readLabelSelector, readWeight, REQUIRED } from './affinity';
import { Labels, Requirement, Selector } from '../selector';
import { quote } from '../text';
import { REVISION_LABELS } from '../well-known';

/**
 * Reads the required terms of a `podAffinity` or `podAntiAffinity`. The preferred ones are only
 * checked.
 */
export function readPodTerms(field: Field, podLabels: Labels): readonly PodTerm[] {
  for (const preference of field.get(PREFERRED).items()) {
    readWeight(preference);
    readPodTerm(preference.get('podAffinityTerm'), podLabels);
  }
  return field.get(REQUIRED).list((term) => readPodTerm(term, podLabels));
}

/** Whether any term about other pods, required or preferred, names or selects namespaces. */
export function crossesNamespaces(affinity: Field): boolean {
  const terms = [affinity.get('podAffinity'), affinity.get('podAntiAffinity')].flatMap((field) => [
    ...field.get(REQUIRED).items(),
    ...field.get(PREFERRED).list((preference) => preference.get('podAffinityTerm')),
  ]);
  return terms.some(
    (term) => term.get('namespaceSelector').isSet || term.get('namespaces').items().length > 0,
  );
}

/** Reads `topologySpreadConstraints`. Those that only rank nodes are checked, and left out. */
export function readSpreads(field: Field, podLabels: Labels): readonly Spread[] {
  const spreads: Spread[] = [];
  const seen: string[] = [];
  for (const item of field.items()) {
    const when = readChoice(item.get('whenUnsatisfiable'), ['DoNotSchedule', 'ScheduleAnyway']);
    const spread = readSpread(item, podLabels);
    const identity = `${spread.topologyKey} with ${when}`;
    if (seen.includes(identity)) {
      item.report({ message: `two constraints spread over ${identity}`, fix: 'keep one of them' });
    }
    seen.push(identity);

    if (when !== 'ScheduleAnyway') {
      spreads.push(spread);
    } else if (spread.minDomains !== undefined) {
      item.get('minDomains').report({
        message: 'minDomains needs whenUnsatisfiable: DoNotSchedule',
        fix: 'remove minDomains',
      });
    }
  }
  return compact(spreads);
}

function readPodTerm(field: Field, podLabels: Labels): PodTerm {
  const topologyKey = field.get('topologyKey').string() ?? '';
  field.get('topologyKey').report(keyFault('topology key', topologyKey));
  return {
    selector: readPodSelector(field, podLabels),
    revision: readRevisionScope(field, podLabels),
    namespaces: field.get('namespaces').list(readNamespaceName),
    namespaceSelector: readLabelSelector(field.get('namespaceSelector')),
    topologyKey,
  };
}

function readNamespaceName(field: Field): string {
  const name = field.string() ?? '';
  if (!isDnsLabel(name)) {
    field.report({
      message: `${quote(name)} is not the name of a namespace`,
      fix: 'list names, or use namespaceSelector',
    });
  }
  return name;
}

function readSpread(field: Field, podLabels: Labels): Spread {
  const topologyKey = field.get('topologyKey').string() ?? '';
  // Unlike a pod affinity's, this key may have any form.
  if (topologyKey === '') field.get('topologyKey').report(keyFault('topology key', topologyKey));
  return {
    selector: readPodSelector(field, podLabels),
    revision: readRevisionScope(field, podLabels),
    topologyKey,
    maxSkew: readCount(field, 'maxSkew'),
    minDomains: field.get('minDomains').isSet ? readCount(field, 'minDomains') : undefined,
    honorsAffinity: readHonors(field.get('nodeAffinityPolicy')) ?? true,
    honorsTaints: readHonors(field.get('nodeTaintsPolicy')) ?? false,
  };
}

function readHonors(policy: Field): boolean | undefined {
  return policy.isSet ? readChoice(policy, ['Honor', 'Ignore']) === 'Honor' : undefined;
}

/**
 * The `labelSelector`, with the pod's own values for `matchLabelKeys` and `mismatchLabelKeys`
 * merged in.
 */
function readPodSelector(field: Field, podLabels: Labels): Selector | undefined {
  const selector = readLabelSelector(field.get('labelSelector'));
  const same = readLabelKeys(field.get('matchLabelKeys'));
  const different = readLabelKeys(field.get('mismatchLabelKeys'));
  if (same.length + different.length === 0) return selector;
  if (!selector) {
    field.report({
      message: 'matchLabelKeys and mismatchLabelKeys need a labelSelector',
      fix: 'add one, even an empty one',
    });
    return undefined;
  }

  // In a pod that was read from a cluster, the API server has already appended these expressions.
  // It would refuse a manifest that had both, but we take that for a stored pod too.
  const matchLabels = field.get('labelSelector').get('matchLabels');
  const expressions = selector.slice(matchLabels.keys().length);
  const unmerged = same.filter((key) => !requiresOneValue(expressions, key));
  const merged = [
    ...selector,
    ...ownValues(podLabels, unmerged, 'In'),
    ...ownValues(podLabels, different, 'NotIn'),
  ];

  for (const key of new Set(same)) {
    const uses = merged.filter((requirement) => requirement.key === key).length;
    if (uses > 1 || different.includes(key)) {
      field.get('matchLabelKeys').report({
        message:
          `${quote(key)} is named again in ` + 'labelSelector, matchLabelKeys or mismatchLabelKeys',
        fix: 'name each key once',
      });
    }
  }
  return merged;
}

function readRevisionScope(field: Field, podLabels: Labels): RevisionScope | undefined {
  const isYetToCome = (key: Field): boolean =>
    REVISION_LABELS.some((label) => label === key.value && !podLabels.has(label));
  if (field.get('matchLabelKeys').items().some(isYetToCome)) return 'same';
  return field.get('mismatchLabelKeys').items().some(isYetToCome) ? 'other' : undefined;
}

function requiresOneValue(selector: Selector, label: string): boolean {
  return selector.some(
    ({ key, operator, values }) => key === label && operator === 'In' && values?.length === 1,
  );
}

/** A requirement on the pod's own value, for each of the keys that it has. */
function ownValues(
  podLabels: Labels,
  keys: readonly string[],
  operator: 'In' | 'NotIn',
): Requirement[] {
  return keys
    .filter((key) => podLabels.has(key))
    .map((key) => ({ key, operator, values: [podLabels.get(key)!] }));
}

function readLabelKeys(field: Field): readonly string[] {
  return field.list((item) => {
    const key = item.string() ?? '';
    item.report(keyFault('label key', key));
    return key;
  });
}

function readCount(parent: Field, key: string): number {
  const field = parent.get(key);
  const count = field.integer() ?? 0;
  if (count < 1) {
    field.report({ message: `${key} is ${count}, but must be above zero`, fix: 'use 1 or more' });
  }
  return count;
}
