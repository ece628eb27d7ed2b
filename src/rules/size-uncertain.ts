import { Rule } from './rule';
import { mayRunUndeclared } from './support/undeclared';
import { doubtsAbout } from './unjudged';
import { roundDown } from '../advice/machine-steps';
import { formatResource } from '../model/resources';
import { Severity } from '../model/settings';
import { Doubt } from '../scheduling/reason';
import { describeDoubt } from '../scheduling/wording';
import { FittedWorkload } from '../simulation/fit-workloads';

export const sizeUncertain: Rule = {
  id: 'size-uncertain',
  severity: Severity.WARNING,
  summary: "A pod fits only if its node is at the large end of its machine's range.",
  *check(context) {
    for (const fitted of context.workloads) {
      const { workload, reachable } = fitted;
      if (reachable.length === 0 || mayRunUndeclared(fitted, context)) continue;
      const doubt = doubtsAbout(fitted, context.app()).find(isAboutRange);
      if (!doubt) continue;
      yield {
        workload,
        pool: reachable.length === 1 ? reachable[0].pool : undefined,
        message: `may stay Pending: ${describeDoubt(doubt)}`,
        fix: fixFor(doubt, fitted),
      };
    }
  },
};

function isAboutRange(doubt: Doubt): boolean {
  return doubt.kind === 'limits' || (doubt.kind === 'resource' && doubt.range !== undefined);
}

function fixFor(doubt: Doubt, { reachable }: FittedWorkload): string {
  if (doubt.kind !== 'resource') return "raise the pool's limits, or ask for less";
  const measure = "declare a real node's allocatable on the pool";
  const isAlone = reachable.some(({ doubts }) => doubts.includes(doubt));
  if (!isAlone) return `let the pool add more nodes, or ${measure}`;

  const { least, held } = doubt.range!;
  const larger = `use larger machines, or ${measure}`;
  if (least <= held) return larger;
  const sure = formatResource(doubt.resource, roundDown(doubt.resource, least - held));
  return `ask for ${sure} or less, or ${larger}`;
}
