/** Findings as someone reads them: those with one cause together, and the cause before the rest. */
import { groupBy } from '../model/collections';
import { count, someOf } from '../model/text';
import { Finding } from '../rules/finding';

/** A finding's message, in the order in which it is shown. The fix comes after the cause. */
export interface MessageParts {
  readonly headline: string;
  /** The line on the nearest pool, if there is one. */
  readonly cause: readonly string[];
  readonly evidence: readonly string[];
}

/** Groups the findings that differ only in their object and their evidence. */
export function groupByCause(findings: readonly Finding[]): Finding[][] {
  const keyOf = ({ severity, rule, message, fix }: Finding): string =>
    JSON.stringify([severity, rule, message.split('\n', 2), fix]);
  return [...groupBy(findings, keyOf).values()];
}

/** @param wide keeps the line of each pool that the pod does not select */
export function messageParts(finding: Finding, wide: boolean): MessageParts {
  const { message, unselectedPools = [] } = finding;
  const [headline, ...details] = message.split('\n');
  const cause = details.slice(0, 1);
  const rest = details.slice(1);
  if (wide) return { headline, cause, evidence: rest };

  const folded = rest.map(poolOf).filter((pool) => unselectedPools.includes(pool));
  const evidence = rest.filter((line) => !folded.includes(poolOf(line)));
  if (folded.length === 0) return { headline, cause, evidence };
  // The cause was padded to line up with pools that may no longer be shown.
  const ofPools = evidence.filter(isOfPool);
  const ofTheRest = evidence.filter((line) => !isOfPool(line));
  return {
    headline,
    cause: ofPools.length === 0 ? cause.map(withoutPadding) : cause,
    evidence: [...ofPools, `it does not select ${someOf(folded)}`, ...ofTheRest],
  };
}

/** `the same for 40 others: a, b, c and 37 more`, of those after the first. */
export function describeOthers(names: readonly string[]): string {
  return `the same for ${count(names.length, 'other')}: ${someOf(names)}`;
}

function isOfPool(line: string): boolean {
  return line.includes('  ');
}

function poolOf(line: string): string {
  return line.split('  ', 1)[0];
}

function withoutPadding(line: string): string {
  return line.replace(/ {2,}/, '  ');
}
