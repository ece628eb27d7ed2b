import { Rule } from './rule';
import { meantLabel } from '../advice/near-miss';
import { isOpenLabel } from '../model/host';
import { formatRequirement } from '../model/selector';
import { Severity } from '../model/settings';
import { isSelection } from '../scheduling/reason';
import { PoolFit } from '../simulation/fit-workloads';

/**
 * Charts ship agents for nodes that a cluster may lack, so matching no node is a finding only with
 * a likely misspelling.
 */
export const daemonsetSelectsNothing: Rule = {
  id: 'daemonset-selects-nothing',
  severity: Severity.WARNING,
  summary: 'An agent runs nowhere, and its selector looks misspelt.',
  *check({ workloads }) {
    for (const fitted of workloads) {
      if (!fitted.daemon || fitted.reachable.length > 0) continue;

      const fits = fitted.fits();
      const selectsNothing = fits.every(({ reasons }) => reasons.some(isSelection));
      const hint = selectsNothing && spellingHint(fits);
      if (!hint) continue;

      yield {
        workload: fitted.workload,
        message: 'gets no pod at all: its selector matches no pool',
        fix: hint,
      };
    }
  },
};

function spellingHint(fits: readonly PoolFit[]): string | undefined {
  for (const { reasons, host } of fits) {
    for (const reason of reasons) {
      if (reason.kind !== 'label' || isOpenLabel(reason.requirement.key)) continue;
      const meant = meantLabel(reason.requirement, host);
      if (meant) {
        return `it selects ${formatRequirement(reason.requirement)}: did you mean ${meant}?`;
      }
    }
  }
  return undefined;
}
