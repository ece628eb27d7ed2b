import { memoized, minBy } from '../../model/collections';
import { Host, isOpenLabel, OpenFacts } from '../../model/host';
import { Pod } from '../../model/pod';
import {
  isEmptyTerm,
  isParsable,
  parseInt64,
  Requirement,
  satisfies,
  Selector,
  Term,
} from '../../model/selector';
import { LABEL_ALIASES } from '../../model/well-known';
import { Objections } from '../reason';

type Selection = Pick<Pod, 'nodeSelector' | 'requiredTerms' | 'nodeName'>;

/**
 * Adds why a host fails a node selector and required affinity. Of several terms, the nearest miss
 * is reported.
 */
export function checkNodeAffinity(selection: Selection, host: Host, into: Objections): void {
  const { nodeSelector, requiredTerms } = selection;
  if (!requiredTerms) return checkLabels(nodeSelector, host, into);
  if (requiredTerms.length === 1) return checkTerm(selection, requiredTerms[0], host, into);
  const outcomes = requiredTerms.map((term) => {
    const outcome: Objections = { reasons: [], doubts: [] };
    checkTerm(selection, term, host, outcome);
    return outcome;
  });
  const best = minBy(
    outcomes,
    ({ reasons, doubts }) => reasons.length + (doubts.length > 0 ? 0.5 : 0),
  );
  into.reasons.push(...(best?.reasons ?? [{ kind: 'dead-term' as const }]));
  into.doubts.push(...(best?.doubts ?? []));
}

/** Whether a host certainly meets a node selector and required affinity. */
export function matchesNodeAffinity(selection: Selection, host: Host): boolean {
  const outcome: Objections = { reasons: [], doubts: [] };
  checkNodeAffinity(selection, host, outcome);
  return outcome.reasons.length === 0 && outcome.doubts.length === 0;
}

export function matchesTerm(term: Term, host: Host): boolean {
  return matchesNodeAffinity({ nodeSelector: [], requiredTerms: [term] }, host);
}

/** Set for a term that can match no node. */
const deadness = memoized((term: Term): { requirement?: Requirement } | undefined => {
  const requirement = term.matchExpressions.find((expression) => !isParsable(expression));
  return requirement || isEmptyTerm(term) ? { requirement } : undefined;
});

function checkTerm(
  { nodeSelector, nodeName }: Selection,
  term: Term,
  host: Host,
  into: Objections,
): void {
  const dead = deadness(term);
  if (dead) {
    checkLabels(nodeSelector, host, into);
    into.reasons.push({ kind: 'dead-term', requirement: dead.requirement });
    return;
  }
  checkLabels(
    nodeSelector.length === 0 ? term.matchExpressions : [...nodeSelector, ...term.matchExpressions],
    host,
    into,
  );
  if (term.matchFields.length > 0) checkFields(term.matchFields, nodeName, host, into);
}

/**
 * One node of the host has to meet all of a term's requirements on its name, and the pod's
 * `nodeName` too.
 */
function checkFields(
  fields: Selector,
  nodeName: string | undefined,
  host: Host,
  into: Objections,
): void {
  const names = host.open ? host.open.nodeNames : [host.name];
  if (!names) {
    into.doubts.push({ kind: 'node-name', nodeName: fields[0].values?.[0] ?? '' });
    return;
  }
  let left = nodeName !== undefined && names.includes(nodeName) ? [nodeName] : names;
  for (const requirement of fields) {
    const matching = left.filter((name) => satisfies(requirement, name));
    if (matching.length > 0) left = matching;
    else into.reasons.push({ kind: 'label', requirement, actual: left, field: true });
  }
}

function checkLabels(selector: Selector, host: Host, into: Objections): void {
  selector.forEach((requirement) => {
    const value = host.labels.get(requirement.key);
    if (value === undefined && host.open && isUndecided(requirement.key, host.open)) {
      const onKey = selector.filter(
        ({ key }) => sameLabel(key, requirement.key) && !host.labels.has(key),
      );
      if (onKey[0] === requirement) checkOpenLabel(onKey, host.open, into);
    } else if (!satisfies(requirement, value)) {
      into.reasons.push({ kind: 'label', requirement, actual: value === undefined ? [] : [value] });
    }
  });
}

function sameLabel(a: string, b: string): boolean {
  return a === b || LABEL_ALIASES.get(a) === b || LABEL_ALIASES.get(b) === a;
}

/** Whether the nodes of a pool that does not declare this label may have it all the same. */
export function isUndecided(key: string, open: OpenFacts): boolean {
  return isOpenLabel(key) || open.requirements.some((requirement) => requirement.key === key);
}

/**
 * Judges all of a pod's requirements on one key together, since a node has only one value for it.
 */
function checkOpenLabel(wanted: Selector, open: OpenFacts, into: Objections): void {
  const { key } = wanted[0];
  const known = open.requirements.filter((requirement) => sameLabel(requirement.key, key));
  const offered = known.find(({ operator }) => operator === 'In')?.values;
  const possible = (offered ?? representativeValues([...known, ...wanted])).filter((value) =>
    known.every((r) => satisfies(r, value)),
  );
  const matching = possible.filter((value) =>
    wanted.every((requirement) => satisfies(requirement, value)),
  );
  if (matching.length === 0) {
    const hopeless = wanted.filter(
      (requirement) => !possible.some((value) => satisfies(requirement, value)),
    );
    for (const requirement of hopeless.length > 0 ? hopeless : wanted) {
      into.reasons.push({ kind: 'label', requirement, actual: offered ?? [] });
    }
  } else if (!offered && matching.length < possible.length) {
    into.doubts.push({ kind: 'label', key });
  }
}

/**
 * One value from each class that the requirements can tell apart: absent, named, next to a number,
 * and any other.
 */
function representativeValues(requirements: Selector): (string | undefined)[] {
  const named = requirements.flatMap(({ values = [] }) => values);
  const numbers = named.map(parseInt64).filter((number) => number !== undefined);
  // A leading zero gives the same number under a name that no NotIn lists.
  const neighbours = numbers
    .flatMap((number) => [number - 1n, number, number + 1n])
    .filter((n) => n >= 0n)
    .flatMap((n) => [`${n}`, `000${n}`]);
  return [undefined, '?', ...named, ...neighbours];
}
