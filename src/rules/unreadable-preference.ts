import { Rule } from './rule';
import { formatRequirement, isParsable } from '../model/selector';
import { Severity } from '../model/settings';

/**
 * The API server accepts such a preference, and the scheduler then fails whenever it has two nodes
 * to rank.
 */
export const unreadablePreference: Rule = {
  id: 'unreadable-preference',
  severity: Severity.ERROR,
  summary: 'A preferred node affinity makes the scheduler fail.',
  *check({ workloads }) {
    for (const { workload, pod, refusals, daemon } of workloads) {
      // A DaemonSet's pod has only one node, so nothing is ranked.
      if (refusals.length > 0 || daemon) continue;

      const requirements = pod.preferences.flatMap(({ term }) => term.matchExpressions);
      const unreadable = requirements.find((requirement) => !isParsable(requirement));
      if (!unreadable) continue;

      const preference = formatRequirement(unreadable);
      yield {
        workload,
        message: `would stay Pending: the scheduler cannot read its preference ${preference}`,
        fix: 'give Gt and Lt a whole number, and every other operator valid label values',
      };
    }
  },
};
