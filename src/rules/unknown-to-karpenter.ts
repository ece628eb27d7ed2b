import { Rule } from './rule';
import { mayRunUndeclared } from './support/undeclared';
import { unseenLabels } from './support/unseen-label';
import { fixUnknownLabel } from '../advice/launch-steps';
import { declareInOverlay } from '../advice/machine-steps';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { Doubt } from '../scheduling/reason';
import { describeDoubt } from '../scheduling/wording';

type Unknown = Extract<Doubt, { kind: 'label' | 'resource' }>;

/** With the cluster's nodes in sight this is certain, and `unschedulable` reports it. */
export const unknownToKarpenter: Rule = {
  id: 'unknown-to-karpenter',
  severity: Severity.WARNING,
  summary: 'A pod needs a label or a resource for which Karpenter launches no node.',
  *check(context) {
    for (const fitted of context.workloads) {
      const { workload, possible } = fitted;
      const needsIt = possible.length > 0 && possible.every(({ doubts }) => doubts.some(isUnknown));
      const nearest = needsIt ? possible[0] : unseenLabels(fitted, context);
      if (!nearest || mayRunUndeclared(fitted, context)) continue;
      const { pool, doubts } = nearest;
      for (const doubt of doubts.filter(isUnknown)) {
        const message = `may stay Pending: ${describeDoubt(doubt)}`;
        yield { workload, pool, message, fix: fixFor(doubt, pool) };
      }
    }
  },
};

function isUnknown(doubt: Doubt): doubt is Unknown {
  return 'unknownToKarpenter' in doubt;
}

function fixFor(doubt: Unknown, pool: Pool): string {
  if (doubt.kind === 'resource') return declareInOverlay(doubt.resource);
  return fixUnknownLabel(doubt.key, pool);
}
