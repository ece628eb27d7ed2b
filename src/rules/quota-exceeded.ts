import { Rule, Violation } from './rule';
import { sortBy, uniqueBy } from '../model/collections';
import { Quota } from '../model/policies';
import { Severity } from '../model/settings';
import { count, list } from '../model/text';
import { describeExcess, describeRaise, QuotaExcess } from '../scheduling/admission/quota';
import { isManifest, QuotaFit } from '../simulation/app/quota-fit';
import { FittedWorkload } from '../simulation/fit-workloads';

/** A workload that cannot have all its pods, if the others have theirs. */
interface Overrun {
  readonly fitted: FittedWorkload;
  readonly wanted: number;
  /** The tightest first. */
  readonly excesses: readonly QuotaExcess[];
}

export const quotaExceeded: Rule = {
  id: 'quota-exceeded',
  severity: Severity.ERROR,
  summary: 'A ResourceQuota has no room for all the pods, so some are never made.',
  *check({ workloads, inventory }) {
    if (inventory.quotas.size === 0) return;
    const always = overruns(QuotaFit.atLeast(workloads, inventory));
    yield* always.map((overrun) => violation(overrun, 'the other workloads'));

    // What else runs in a cluster may end or scale down, so this is no proof.
    const reported = new Set(always.map(quotaOf));
    for (const overrun of overruns(QuotaFit.now(workloads, inventory))) {
      if (reported.has(quotaOf(overrun))) continue;
      yield { ...violation(overrun, 'the pods that run now'), severity: Severity.WARNING };
    }
  },
};

/** One for each quota. It names the workload that takes most, and a manifest before any other. */
function overruns(fit: QuotaFit): Overrun[] {
  const all = [...fit.wanted]
    .map(([fitted, wanted]) => ({ fitted, wanted, excesses: fit.excessesOf(fitted) }))
    .filter(({ excesses }) => excesses.length > 0);
  const largestFirst = sortBy(all, ({ wanted, excesses }) => -excesses[0].each * BigInt(wanted));
  const manifestsFirst = sortBy(largestFirst, ({ fitted }) => Number(!isManifest(fitted)));
  return uniqueBy(manifestsFirst, quotaOf);
}

function quotaOf({ excesses }: Overrun): Quota {
  return excesses[0].quota;
}

function violation({ fitted, wanted, excesses }: Overrun, others: string): Violation {
  const [tightest] = excesses;
  const gets = `would get ${tightest.admits} of its ${count(wanted, 'pod')}`;
  const beside = tightest.used > 0n ? ` beside ${others}` : '';
  return {
    workload: fitted.workload,
    message: `${gets}${beside}: ${describeExcess(tightest)}`,
    fix: `${list(excesses.map((excess) => describeRaise(excess, wanted)))}, or ask for less`,
  };
}
