import { isAboutReach } from './manifest';
import { Workload } from '../../model/workload';
import { Rule } from '../../rules/rule';

/** What these find in a pod that asks less, they would find in the real one too. */
const HOLD_FOR_ANY_VALUE = [
  'invalid-placement',
  'unschedulable',
  'replicas-do-not-fit',
  'pool-too-small',
];

/** A rule that says nothing of a workload where it might be judging what stands in for a token. */
export function sparingTokens(rule: Rule): Rule {
  if (HOLD_FOR_ANY_VALUE.includes(rule.id)) return rule;
  return {
    ...rule,
    *check(context) {
      for (const violation of rule.check(context)) {
        if (!violation.workload || !mayMislead(violation.workload, rule)) yield violation;
      }
    },
  };
}

function mayMislead({ deferred = [] }: Workload, { id }: Rule): boolean {
  return deferred.some((field) => {
    if (field === 'metadata.namespace') return id === 'reserved-pool';
    return isAboutReach(field) || /resources$|max(Surge|Unavailable)$/.test(field);
  });
}
