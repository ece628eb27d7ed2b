import { deepCopy, listAt, mappingAt, put } from './json-edits';
import { memoized, uniqueBy } from '../../model/collections';
import { canonical, fingerprint, Json } from '../../model/json';
import { PREFERRED, REQUIRED } from '../../model/read/affinity';
import { Selector, selectorOf } from '../../model/selector';
import { PoolRecord } from '../records';

export const poolSelector = memoized(({ declared }: PoolRecord): Selector =>
  selectorOf(Object.entries(canonical(declared.selector))),
);

/**
 * Requires one of some selectors as well as all that the pod required before. Terms are
 * alternatives, so each of them takes the new requirements: a term of its own would widen the
 * choice instead.
 */
export function requireAnyOf(place: string, spec: Json, selectors: readonly Selector[]): void {
  const required = mappingAt(place, spec, 'affinity', 'nodeAffinity', REQUIRED);
  const own = listAt(place, required, 'nodeSelectorTerms');
  const terms = (own.length > 0 ? own : [undefined]).flatMap((term) => {
    const expressions = listAt(place, term, 'matchExpressions');
    // An empty term matches no node, and filling it would open a way around the other terms.
    if (term && expressions.length + listAt(place, term, 'matchFields').length === 0) return [term];
    return selectors.map((selector) => {
      const added = selector.filter(
        (requirement) =>
          !expressions.some((other) => fingerprint(other) === fingerprint(requirement)),
      );
      const next = deepCopy(term ?? {});
      if (added.length > 0) put(next, 'matchExpressions', [...expressions, ...added]);
      return next;
    });
  });
  required.nodeSelectorTerms = terms.length > 1 ? uniqueBy(terms, fingerprint) : terms;
}

export function prefer(place: string, spec: Json, selector: Selector, weight: number): void {
  const affinity = mappingAt(place, spec, 'affinity', 'nodeAffinity');
  const own = listAt(place, affinity, PREFERRED);
  const preference = { weight, preference: { matchExpressions: selector } };
  if (!own.some((other) => fingerprint(other) === fingerprint(preference))) {
    put(affinity, PREFERRED, [...own, preference]);
  }
}
