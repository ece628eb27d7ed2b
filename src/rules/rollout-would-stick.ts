import { Rule } from './rule';
import { ROLL_IN_PLACE, surgeRoom } from './support/surge';
import { growthAdvisor } from '../advice/capacity';
import { Severity } from '../model/settings';
import { list } from '../model/text';

export const rolloutWouldStick: Rule = {
  id: 'rollout-would-stick',
  severity: Severity.WARNING,
  summary: 'A rolling update needs room for one more pod, and there is none.',
  *check({ workloads, app }) {
    const growthFix = growthAdvisor();
    for (const fitted of workloads) {
      const spare = surgeRoom(fitted, app());
      if (typeof spare === 'string') continue;
      const pools = fitted.reachable.map(({ pool }) => pool);
      const names = list(pools.map(({ name }) => name));
      yield {
        workload: fitted.workload,
        pool: pools.length === 1 ? pools[0] : undefined,
        message:
          'cannot roll out: no old pod may leave before a new one runs, ' +
          `and there is no room for one more on ${names}`,
        fix: [ROLL_IN_PLACE, ...growthFix(spare)].join(', or '),
      };
    }
  },
};
