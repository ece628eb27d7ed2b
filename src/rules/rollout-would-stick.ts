import { Rule, RuleContext, Violation } from './rule';
import { ROLL_IN_PLACE, surgeRoom } from './support/surge';
import { growthAdvisor } from '../advice/capacity';
import { mayBeUnavailable } from '../model/rollout';
import { Severity } from '../model/settings';
import { list } from '../model/text';
import { describeExcess, describeRaise } from '../scheduling/admission/quota';
import { QuotaFit } from '../simulation/app/quota-fit';

const CANNOT_ROLL = 'cannot roll out: no old pod may leave before a new one runs';

export const rolloutWouldStick: Rule = {
  id: 'rollout-would-stick',
  severity: Severity.WARNING,
  summary: 'A rolling update needs room for one more pod, and there is none.',
  *check(context) {
    const { workloads, app } = context;
    yield* stuckOnQuota(context);
    const growthFix = growthAdvisor();
    for (const fitted of workloads) {
      const spare = surgeRoom(fitted, app());
      if (typeof spare === 'string') continue;
      const pools = fitted.reachable.map(({ pool }) => pool);
      const names = list(pools.map(({ name }) => name));
      yield {
        workload: fitted.workload,
        pool: pools.length === 1 ? pools[0] : undefined,
        message: `${CANNOT_ROLL}, and there is no room for one more on ${names}`,
        fix: [ROLL_IN_PLACE, ...growthFix(spare)].join(', or '),
      };
    }
  },
};

function* stuckOnQuota({ workloads, inventory }: RuleContext): Iterable<Violation> {
  const fit = QuotaFit.atLeast(workloads, inventory);
  for (const [fitted, replicas] of fit.wanted) {
    const { workload } = fitted;
    const { rollout } = workload;
    if (!rollout || replicas === 0 || mayBeUnavailable(rollout, replicas) > 0) continue;
    const excesses = fit.surgeExcessesOf(fitted);
    if (excesses.length === 0) continue;
    yield {
      workload,
      message: `${CANNOT_ROLL}, and ${describeExcess(excesses[0])}`,
      fix: `${ROLL_IN_PLACE}, or ${list(excesses.map((excess) => describeRaise(excess, 1)))}`,
    };
  }
}
