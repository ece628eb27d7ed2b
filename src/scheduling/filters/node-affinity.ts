import { minBy } from '../../model/collections';
import { Host, isOpenLabel, nodeNamesOf, OpenFacts } from '../../model/host';
import { Pod } from '../../model/pod';
import {
  isEmptyTerm,
  isParsable,
  parseInt64,
  satisfies,
  satisfiesAll,
  Selector,
  Term,
} from '../../model/selector';
import { LABEL_ALIASES } from '../../model/well-known';
import { checkLaunchLabel, needsUnknownLabel } from '../launch';
import { checkMachineLabels } from '../machine-labels';
import { noObjections, Objections } from '../reason';

type Selection = Pick<Pod, 'nodeSelector' | 'requiredTerms' | 'nodeName'>;

/**
 * Adds why a host fails a node selector and required affinity. Of several terms, the nearest miss
 * is reported.
 */
export function checkNodeAffinity(selection: Selection, host: Host, into: Objections): void {
  const { nodeSelector, requiredTerms } = selection;
  if (!requiredTerms) return checkLabels(nodeSelector, host, into);
  const outcomes = requiredTerms.map((term) => checkTerm(selection, term, host));
  const nearest = minBy(
    outcomes,
    ({ reasons, doubts }) => 2 * reasons.length + Math.sign(doubts.length),
  );
  into.reasons.push(...(nearest?.reasons ?? [{ kind: 'dead-term' }]));
  into.doubts.push(...(nearest?.doubts ?? []));
}

export function nodeAffinityObjections(selection: Selection, host: Host): Objections {
  const found = noObjections();
  checkNodeAffinity(selection, host, found);
  return found;
}

/** Whether a host certainly meets a node selector and required affinity. */
export function matchesNodeAffinity(selection: Selection, host: Host): boolean {
  const { reasons, doubts } = nodeAffinityObjections(selection, host);
  return reasons.length === 0 && doubts.length === 0;
}

export function matchesTerm(term: Term, host: Host): boolean {
  return matchesNodeAffinity({ nodeSelector: [], requiredTerms: [term] }, host);
}

/** Whether the nodes of a pool may have a label to which the pool gives no one value. */
export function isUndecided(key: string, { labels, open }: Host): boolean {
  if (!open || labels.has(key)) return false;
  if (isOpenLabel(key) || open.machines?.decides(key)) return true;
  return open.requirements.some((requirement) => requirement.key === key);
}

/** The values among which a pool lets pods choose. Undefined when it does not list them. */
export function offeredValues(key: string, open: OpenFacts): string[] | undefined {
  const known = requirementsOn(key, open.requirements, open);
  const listed = known.find(({ operator }) => operator === 'In')?.values;
  return listed?.filter((value) => satisfiesAll(known, value));
}

function checkTerm({ nodeSelector, nodeName }: Selection, term: Term, host: Host): Objections {
  const found = noObjections();
  const unreadable = term.matchExpressions.find((expression) => !isParsable(expression));
  if (unreadable || isEmptyTerm(term)) {
    checkLabels(nodeSelector, host, found);
    found.reasons.push({ kind: 'dead-term', requirement: unreadable });
    return found;
  }
  checkLabels([...nodeSelector, ...term.matchExpressions], host, found);
  if (term.matchFields.length > 0) checkFields(term.matchFields, nodeName, host, found);
  return found;
}

/** One node has to meet all of a term's requirements on its name, and the pod's `nodeName` too. */
function checkFields(
  fields: Selector,
  nodeName: string | undefined,
  host: Host,
  into: Objections,
): void {
  const names = nodeNamesOf(host);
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
  const reasonsBefore = into.reasons.length;
  for (const requirement of selector) {
    const value = host.labels.get(requirement.key);
    if (isUndecided(requirement.key, host)) {
      const onKey = requirementsOn(requirement.key, selector, host.open!).filter(
        ({ key }) => !host.labels.has(key),
      );
      if (onKey[0] === requirement) checkOpenLabel(onKey, host.open!, into);
    } else if (!satisfies(requirement, value)) {
      into.reasons.push({ kind: 'label', requirement, actual: value === undefined ? [] : [value] });
    }
  }
  if (into.reasons.length === reasonsBefore) checkMachineLabels(selector, host, into);
}

/** Judges all of a pod's requirements on one key together, since a node has one value for it. */
function checkOpenLabel(wanted: Selector, open: OpenFacts, into: Objections): void {
  const { key } = wanted[0];
  const known = requirementsOn(key, open.requirements, open);
  const offered = offeredValues(key, open);
  const possible: readonly (string | undefined)[] =
    offered ??
    representativeValues([...known, ...wanted]).filter((value) => satisfiesAll(known, value));
  const matching = possible.filter((value) => satisfiesAll(wanted, value));
  if (matching.length > 0) {
    if (open.machines?.decides(key)) return;
    const current = currentKey(key, open);
    const isAllowed = (value: string): boolean => satisfiesAll([...known, ...wanted], value);
    if (open.launch && checkLaunchLabel(current, wanted, isAllowed, open.launch, into)) return;
    if (!offered && matching.length < possible.length) into.doubts.push({ kind: 'label', key });
    return;
  }
  const hopeless = wanted.filter((each) => !possible.some((value) => satisfies(each, value)));
  // Where each could be met alone, they rule each other out, and all are to blame.
  for (const requirement of hopeless.length > 0 ? hopeless : wanted) {
    const isUnknown = needsUnknownLabel(requirement, open.launch);
    const cause = isUnknown ? { unknownToKarpenter: true } : {};
    into.reasons.push({ kind: 'label', requirement, actual: offered ?? [], ...cause });
  }
}

/** Those on a key, or on its deprecated or its current twin. */
function requirementsOn(key: string, selector: Selector, open: OpenFacts): Selector {
  const current = currentKey(key, open);
  return selector.filter((each) => currentKey(each.key, open) === current);
}

function currentKey(key: string, { aliases = LABEL_ALIASES }: OpenFacts): string {
  return aliases.get(key) ?? key;
}

/**
 * One value from each class that the requirements can tell apart: absent, named, next to a number,
 * and any other.
 */
function representativeValues(requirements: Selector): (string | undefined)[] {
  const named = requirements.flatMap(({ values = [] }) => values);
  const nearNumbers = named
    .map(parseInt64)
    .filter((number) => number !== undefined)
    .flatMap((number) => [number - 1n, number, number + 1n])
    .filter((number) => number >= 0n);
  // A leading zero gives the same number under a name that no NotIn lists.
  const spellings = nearNumbers.flatMap((number) => [`${number}`, `000${number}`]);
  return [undefined, '?', ...named, ...spellings];
}
