import { Rule, RuleContext, Violation } from './rule';
import { mayRunUndeclared } from './support/undeclared';
import { unseenLabels } from './support/unseen-label';
import { meantLabel } from '../advice/near-miss';
import { isInCode } from '../advice/phrases';
import { remedy } from '../advice/remedy';
import { maxOf, minBy, uniqueBy } from '../model/collections';
import { isServerless } from '../model/host';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { Workload } from '../model/workload';
import { isTargeted } from '../scheduling/daemon-set';
import { missRank } from '../scheduling/distance';
import { guardingTaints, isHeldToDeclaredPools } from '../scheduling/intent';
import { isSelection, reasonsOfKind } from '../scheduling/reason';
import { describeFit } from '../scheduling/wording';
import { FittedWorkload, HostsFit, PoolFit } from '../simulation/fit-workloads';
import { nearestPools } from '../simulation/nearest-pools';

/** A few pools are all listed. Of many, only the nearest tell anything. */
const FEW_POOLS = 6;
const NEAREST_POOLS = 3;

export const unschedulable: Rule = {
  id: 'unschedulable',
  severity: Severity.ERROR,
  summary: 'A pod would stay Pending, because no pool fits it.',
  *check(context) {
    for (const fitted of context.workloads) {
      if (fitted.refusals.length > 0) continue;
      if (fitted.daemon) {
        yield* pendingAgent(fitted, context);
      } else if (fitted.possible.length === 0 && !mayRunUndeclared(fitted, context)) {
        if (!unseenLabels(fitted, context)) yield fitsNowhere(fitted, context);
      }
    }
  },
};

/** The controller makes a pod for every node that it targets, whether or not there is room. */
function* pendingAgent(
  fitted: FittedWorkload,
  { inventory, settings }: RuleContext,
): Iterable<Violation> {
  // The pod cannot tell the hosts of a class apart, but only some of them may be serverless.
  const isStuck = ({ verdict, on }: HostsFit): boolean =>
    verdict === 'no' && isTargeted(fitted.daemon!, on.sample) && !on.hosts.every(isServerless);
  for (const { pool, classes } of fitted.fits()) {
    const stuck = classes.find(isStuck);
    if (!stuck) continue;
    yield {
      workload: fitted.workload,
      pool,
      message: `would stay Pending on ${pool.name}: ${describeFit(stuck).join('; ')}`,
      fix: remedy(
        fitted,
        { pool, host: stuck.on.sample, reasons: stuck.reasons },
        { inventory, ...settings },
      ),
    };
  }
}

function fitsNowhere(fitted: FittedWorkload, context: RuleContext): Violation {
  const { pools } = context;
  const { workload } = fitted;
  if (pools.length === 0) {
    return {
      workload,
      message: 'would stay Pending: no pool is declared',
      fix: `declare a NodePool. ${howToShowOtherNodes(workload)}`,
    };
  }

  const shown = nearestFirst(fitted, pools);
  const width = maxOf(shown, ({ pool }) => pool.name.length);
  const hidden = pools.length - shown.length;
  const verdict =
    pools.length === 1 ? 'its only pool does not fit' : `none of ${pools.length} pools fits`;
  const lines = [
    `would stay Pending: ${verdict}`,
    ...shown.map((fit) => `${fit.pool.name.padEnd(width)}  ${describeFit(fit).join('; ')}`),
    ...(hidden > 0 ? [`the other ${hidden} pools are no nearer`] : []),
  ];
  const unselected = shown.filter(({ reasons }) => reasons.some(isSelection));
  return {
    workload,
    pool: shown[0].pool,
    message: lines.join('\n'),
    fix: fixFor(fitted, shown[0], context),
    unselectedPools: unselected.map(({ pool }) => pool.name),
  };
}

/** A pod that selects no pool was meant for the one whose label it misspells. */
function nearestFirst(fitted: FittedWorkload, pools: readonly Pool[]): PoolFit[] {
  const most = pools.length <= FEW_POOLS ? FEW_POOLS : NEAREST_POOLS;
  const nearest = nearestPools(fitted, pools, most);
  const [missed] = reasonsOfKind(nearest[0].reasons, 'label');
  const alike = missed ? pools.filter(({ hosts }) => meantLabel(missed.requirement, hosts[0])) : [];
  const meant = minBy(alike.map(fitted.fitOn).filter(missesOnlyBySpelling), (fit) =>
    missRank(fit, fit.host),
  );
  return meant ? uniqueBy([meant, ...nearest], ({ pool }) => pool).slice(0, most) : nearest;
}

function missesOnlyBySpelling({ reasons, host }: PoolFit): boolean {
  const labels = reasonsOfKind(reasons, 'label');
  return labels.length > 0 && labels.every(({ requirement }) => meantLabel(requirement, host));
}

function fixFor(fitted: FittedWorkload, nearest: PoolFit, context: RuleContext): string {
  const { pools, inventory, settings } = context;
  const fix = remedy(fitted, nearest, { inventory, ...settings });
  const isDedicated = ({ declared, hosts }: Pool): boolean =>
    declared !== undefined && guardingTaints(hosts[0]).length > 0;
  if (!pools.every(isDedicated) || isHeldToDeclaredPools(fitted.pod, pools)) return fix;
  return `${fix}${fix.endsWith('?') ? '' : '.'} ${howToShowOtherNodes(fitted.workload)}`;
}

function howToShowOtherNodes(workload: Workload): string {
  const how = isInCode(workload)
    ? 'describe them with NodePool.fromAttributes, or set hasUndeclaredNodes on the Cluster'
    : 'add them to the input with -f or --live';
  return `If it runs on nodes that are made elsewhere, ${how}`;
}
