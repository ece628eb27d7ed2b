import { deepCopy, listAt, mappingAt, put } from './json-edits';
import { groupBy, memoized, unique, uniqueBy } from '../../model/collections';
import { canonical, fingerprint, Json } from '../../model/json';
import { PREFERRED, REQUIRED } from '../../model/read/affinity';
import { Selector, selectorOf } from '../../model/selector';
import { PoolRecord } from '../records';

export const poolSelector = memoized(({ declared }: PoolRecord): Selector =>
  selectorOf(Object.entries(canonical(declared.selector))),
);

/**
 * Joins the selectors that differ only in one key's values into one `In`. Karpenter takes the first
 * term that works, so only within a term do the pools' weights and prices count.
 *
 * The same nodes match as before: (A and k in X) or (A and k in Y) is A and k in X ∪ Y.
 * @param selectors each of `In` requirements, one a key, sorted by key
 */
export function mergeAlternatives(selectors: readonly Selector[]): readonly Selector[] {
  if (selectors.length < 2) return selectors;
  const keys = unique(selectors.flat().map(({ key }) => key)).sort();
  return keys.reduce(mergeOnKey, selectors);
}

function mergeOnKey(selectors: readonly Selector[], key: string): readonly Selector[] {
  const apartFromValues = (selector: Selector): string =>
    fingerprint(selector.map((each) => (each.key === key ? key : each)));
  return [...groupBy(selectors, apartFromValues).values()].map((alike) => {
    const onKey = alike.flat().filter((each) => each.key === key);
    const values = unique(onKey.flatMap((each) => each.values ?? [])).sort();
    return alike[0].map((each) => (each.key === key ? { ...each, values } : each));
  });
}

/**
 * Requires one of some selectors as well as all that the pod required before. Terms are
 * alternatives, so each of them takes the new requirements: a term of its own would widen the
 * choice instead.
 */
export function requireAnyOf(place: string, spec: Json, selectors: readonly Selector[]): void {
  const required = mappingAt(place, spec, 'affinity', 'nodeAffinity', REQUIRED);
  const own = listAt(place, required, 'nodeSelectorTerms');
  const startingTerms = own.length > 0 ? own : [{}];
  const terms = startingTerms.flatMap((term) => {
    // An empty term matches no node, and filling it would open a way around the other terms.
    if (own.length > 0 && isEmptyTerm(place, term)) return [term];
    return selectors.map((selector) => narrowed(place, term, selector));
  });
  required.nodeSelectorTerms = uniqueBy(terms, fingerprint);
}

function isEmptyTerm(place: string, term: Json): boolean {
  const expressions = listAt(place, term, 'matchExpressions');
  const fields = listAt(place, term, 'matchFields');
  return expressions.length === 0 && fields.length === 0;
}

/** A copy of a term that requires a selector too. */
function narrowed(place: string, term: Json, selector: Selector): Json {
  const expressions = listAt(place, term, 'matchExpressions');
  const added = selector.filter((requirement) => !contains(expressions, requirement));
  const copy = deepCopy(term);
  if (added.length > 0) put(copy, 'matchExpressions', [...expressions, ...added]);
  return copy;
}

export function prefer(place: string, spec: Json, selector: Selector, weight: number): void {
  const affinity = mappingAt(place, spec, 'affinity', 'nodeAffinity');
  const own = listAt(place, affinity, PREFERRED);
  const preference = { weight, preference: { matchExpressions: selector } };
  if (!contains(own, preference)) put(affinity, PREFERRED, [...own, preference]);
}

function contains(items: readonly Json[], wanted: unknown): boolean {
  const print = fingerprint(wanted);
  return items.some((item) => fingerprint(item) === print);
}
