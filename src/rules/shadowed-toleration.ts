import { Rule } from './rule';
import { Severity } from '../model/settings';
import { formatToleration, includes } from '../model/toleration';

/** Of the tolerations that match a NoExecute taint, the first in the list sets the timer. */
export const shadowedToleration: Rule = {
  id: 'shadowed-toleration',
  severity: Severity.WARNING,
  summary: 'A timed toleration has no effect, because an earlier one matches first.',
  *check({ workloads }) {
    for (const { workload } of workloads) {
      const { tolerations } = workload.pod;
      for (const [index, timed] of tolerations.entries()) {
        if (timed.tolerationSeconds === undefined) continue;
        const first = tolerations.slice(0, index).find((earlier) => includes(earlier, timed));
        if (!first || first.tolerationSeconds === timed.tolerationSeconds) continue;

        yield {
          workload,
          message:
            `has the toleration "${formatToleration(timed)}", whose timer never applies: ` +
            `"${formatToleration(first)}" comes first`,
          fix: 'remove one of them, or put the timed one first',
        };
      }
    }
  },
};
