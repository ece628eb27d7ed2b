import { Rule } from './rule';
import { meantLabel } from '../advice/near-miss';
import { isOpenLabel } from '../model/host';
import { formatRequirement } from '../model/selector';
import { Severity } from '../model/settings';
import { isSelection } from '../scheduling/reason';

/**
 * Charts ship agents for nodes that a cluster may lack, so matching no node is a finding only with
 * a likely misspelling.
 */
export const daemonsetSelectsNothing: Rule = {
  id: 'daemonset-selects-nothing',
  severity: Severity.WARNING,
  summary: 'An agent runs nowhere, and its selector looks misspelt.',
  *check({ workloads }) {
    for (const { workload, daemon, fits } of workloads) {
      if (!daemon || !fits().every(({ reasons }) => reasons.some(isSelection))) continue;
      const [hint] = fits().flatMap(({ reasons, host }) =>
        reasons.flatMap((reason) => {
          const meant =
            reason.kind === 'label' &&
            !isOpenLabel(reason.requirement.key) &&
            meantLabel(reason.requirement, host);
          return meant
            ? [`it selects ${formatRequirement(reason.requirement)}: did you mean ${meant}?`]
            : [];
        }),
      );
      if (hint) {
        yield { workload, message: 'gets no pod at all: its selector matches no pool', fix: hint };
      }
    }
  },
};
