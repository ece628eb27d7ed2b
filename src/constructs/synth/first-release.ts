import { Acknowledgement } from '../../model/annotations';
import { RuleSubject, RuleViolation } from '../custom-rule';
import { RuleRecord, Slot } from '../records';

// The first release (commit d7ee49c) keeps a team's rule as a function over its private model, and
// calls whatever it finds in `ClusterRecord.rules` that way. An app may hold that version beside
// this one, so this file serves it in both directions. The shapes are the parts of its model that
// its code reads. They are frozen: they describe that code, not ours.

interface ReleasedRule extends RuleRecord {
  check(context: ReleasedContext): Iterable<ReleasedViolation>;
}

interface ReleasedContext {
  readonly workloads: readonly object[];
  readonly pools: readonly { readonly name: string }[];
}

export interface ReleasedViolation {
  readonly workload: {
    readonly path: string;
    readonly acknowledgements: readonly Acknowledgement[];
  };
  readonly pool?: { readonly name: string };
  readonly message: string;
  readonly fix: string;
}

/** Where a released rule looks for a workload's manifest. */
const MADE_BY = new Slot<{ readonly manifest: unknown }>('made-by');

/**
 * Makes a rule of ours callable by the released check. It ignores that check's model, so `judge`
 * must read the app for itself.
 */
export function offerToRelease(
  record: RuleRecord,
  judge: () => Iterable<ReleasedViolation>,
): RuleRecord {
  const released: ReleasedRule = { ...record, check: judge };
  return released;
}

/** Runs a rule that the release added, so that the `IRule` inside it is given `subject`. */
export function askReleasedRule(record: RuleRecord, subject: RuleSubject): RuleViolation[] {
  const { path, kind, namespace, name, manifest } = subject;
  const workload = { path, kind, namespace, name };
  MADE_BY.set(workload, { manifest });
  const surveyed = {
    workload,
    // It takes `fits().map(...)` for the subject's pools, and ours are worded already.
    fits: () => ({ map: () => subject.pools }),
    // With nothing reachable it scores no host, and with a refusal it adds no row of its own.
    reachable: [],
    refusals: [{}],
  };
  const pools = subject.pools.map(({ pool }) => ({ name: pool }));
  const violations = (record as ReleasedRule).check({ workloads: [surveyed], pools });
  return [...violations].map(({ message, fix, pool }) => ({ message, fix, pool: pool?.name }));
}
