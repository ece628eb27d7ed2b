import { Rule, RuleContext, Violation } from './rule';
import { Severity } from '../model/settings';
import { isTargeted } from './support/agents';
import { mayRunUndeclared } from './support/demand';
import { meantLabel } from '../advice/near-miss';
import { remedy } from './support/remedy';
import { minBy, uniqueBy } from '../model/collections';
import { isServerless } from '../model/host';
import { Pool } from '../model/pool';
import { missRank } from '../scheduling/distance';
import { guardingTaints, isHeldToDeclaredPools } from '../scheduling/intent';
import { describeFit } from '../scheduling/wording';
import { PoolFit, FittedWorkload } from '../simulation/fit-workloads';

/** A few pools are all listed. Of many, only the nearest tell anything. */
const FEW_POOLS = 6;
const NEAREST_POOLS = 3;
const UNDECLARED =
  'If it runs on nodes that are made elsewhere, describe them with NodePool.fromAttributes, or set hasUndeclaredNodes on the Cluster';

export const unschedulable: Rule = {
  id: 'unschedulable',
  severity: Severity.ERROR,
  summary: 'A pod would stay Pending, because no pool fits it.',
  *check(context) {
    for (const fitted of context.workloads) {
      if (fitted.refusals.length > 0) continue;
      if (fitted.daemon) {
        yield* pendingAgent(fitted);
      } else if (fitted.possible.length === 0 && !mayRunUndeclared(fitted, context)) {
        yield fitsNowhere(fitted, context);
      }
    }
  },
};

/** The controller makes a pod for every node that it targets, whether or not there is room. */
function* pendingAgent(fitted: FittedWorkload): Iterable<Violation> {
  for (const fit of fitted.fits()) {
    const stuck = fit.classes.find(
      (c) => c.verdict === 'no' && !isServerless(c.on.hosts[0]) && isTargeted(fitted, c),
    );
    if (stuck) {
      yield {
        workload: fitted.workload,
        pool: fit.pool,
        message: `would stay Pending on ${fit.pool.name}: ${describeFit(stuck).join('; ')}`,
        fix: remedy(fitted, { ...fit, ...stuck, host: stuck.on.hosts[0] }),
      };
    }
  }
}

function fitsNowhere(fitted: FittedWorkload, { pools }: RuleContext): Violation {
  const { workload, pod } = fitted;
  if (pools.length === 0) {
    return {
      workload,
      message: 'would stay Pending: no pool is declared',
      fix: `declare a NodePool. ${UNDECLARED}`,
    };
  }

  const shown = nearestPools(fitted, pools);
  const width = shown.reduce((widest, { pool }) => Math.max(widest, pool.name.length), 0);
  const lines = shown.map(
    (fit) => `${fit.pool.name.padEnd(width)}  ${describeFit(fit).join('; ')}`,
  );
  lines.unshift(
    `would stay Pending: ${pools.length === 1 ? 'its only pool does not fit' : `none of ${pools.length} pools fits`}`,
  );
  if (pools.length > shown.length) {
    lines.push(`and ${pools.length - shown.length} more pools, none of them nearer`);
  }
  const noOpenPool = pools.every(
    (pool) => pool.declared && guardingTaints(pool.hosts[0]).length > 0,
  );
  const fix = remedy(fitted, shown[0]);
  return {
    workload,
    pool: shown[0].pool,
    message: lines.join('\n'),
    fix:
      noOpenPool && !isHeldToDeclaredPools(pod, pools)
        ? `${fix}${fix.endsWith('?') ? '' : '.'} ${UNDECLARED}`
        : fix,
  };
}

/** A pod that selects no pool was meant for the one whose label it misspells. */
function nearestPools({ nearest, fits }: FittedWorkload, pools: readonly Pool[]): PoolFit[] {
  const most = pools.length <= FEW_POOLS ? pools.length : NEAREST_POOLS;
  const shown = nearest(most);
  const missed = shown[0].reasons.find((reason) => reason.kind === 'label');
  if (!missed || !pools.some(({ hosts }) => meantLabel(missed.requirement, hosts[0]))) return shown;
  const misspelt = fits().filter(
    ({ reasons, host }) =>
      reasons.some(({ kind }) => kind === 'label') &&
      reasons.every((reason) => reason.kind !== 'label' || meantLabel(reason.requirement, host)),
  );
  const meant = minBy(misspelt, (fit) => missRank(fit, fit.host));
  return meant ? uniqueBy([meant, ...shown], ({ pool }) => pool).slice(0, most) : shown;
}
