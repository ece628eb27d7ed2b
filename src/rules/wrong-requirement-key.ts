import { Rule } from './rule';
import { poolChoices } from './support/pool-choices';
import { Severity } from '../model/settings';

/** Karpenter takes a key that it does not know for a label of the user's own. */
export const wrongRequirementKey: Rule = {
  id: 'wrong-requirement-key',
  severity: Severity.WARNING,
  summary: "A pool's requirement has another product's key, and so narrows nothing.",
  *check(context) {
    for (const [pool, { problems }] of poolChoices(context)) {
      for (const { kind, message, fix } of problems) {
        if (kind === 'wrong-key') {
          yield { pool, message: `may launch any machine: ${message}`, fix };
        }
      }
    }
  },
};
