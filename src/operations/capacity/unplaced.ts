/** What does not fit in a scenario, and what would make room for it. */
import { UnplacedPods } from './types';
import { growthAdvisor, limitsToRaise } from '../../advice/capacity';
import { covers } from '../../model/annotations';
import { groupBy, sumBy, unique } from '../../model/collections';
import { count } from '../../model/text';
import { autoscalerExceedsPools } from '../../rules/autoscaler-exceeds-pools';
import { zoneLossOutage } from '../../rules/capacity/zone-loss-outage';
import { AcknowledgedFinding } from '../../rules/finding';
import { describeLimit } from '../../rules/replicas-do-not-fit';
import { RuleContext } from '../../rules/rule';
import { unseenPlaces } from '../../rules/unjudged';
import { WorkloadGroup } from '../../simulation/app/workload-groups';
import { capacityOf } from '../../simulation/capacity';
import { FittedWorkload } from '../../simulation/fit-workloads';
import { Limit } from '../../simulation/limit';
import { isCutShort } from '../../simulation/packer';
import { Packing } from '../../simulation/packing';
import { isCertain, PodGroup, podCount } from '../../simulation/pod-group';
import { JointGroup, pendingByWorkload } from '../../simulation/sizing/demand';
import { Outcome } from '../../simulation/sizing/forecast';
import { Layout } from '../../simulation/sizing/layout';
import { Fitting } from '../../simulation/sizing/size';

/** The workloads that want a pod in a scenario, and that no pool takes. */
export function withoutPool(
  { replicasOf }: Outcome,
  { workloads, inventory }: RuleContext,
): FittedWorkload[] {
  return workloads.filter(
    ({ daemon, possible, workload }) =>
      !daemon && possible.length === 0 && replicasOf(workload, inventory) > 0,
  );
}

/** Those of them that have nowhere else to go. */
export function homelessIn(outcome: Outcome, context: RuleContext): UnplacedPods[] {
  const homeless = withoutPool(outcome, context).filter(
    (fitted) => !fitted.workload.hasUnseenFields && unseenPlaces(fitted, context).length === 0,
  );
  return homeless.map(({ workload, refusals }) => {
    const pods = outcome.replicasOf(workload, context.inventory);
    const cause = refusals.length > 0 ? 'the API server would refuse it' : 'no pool takes it';
    return { path: workload.path, pods, wanted: pods, reason: `${cause}, and "check" says why` };
  });
}

export function unplacedIn({ groups, sizing: { packing, layout } }: Outcome): UnplacedPods[] {
  const reasons = new Map<string, string>();
  for (const group of beyondHelp(layout.packing)) {
    const reason = reasonFor(group, layout.packing);
    for (const { name } of group.members) reasons.set(name, reason);
  }
  const wanted = groupBy(groups, ({ name }) => name);
  const pending = [...pendingByWorkload(packing)].filter(([group]) => isCertain(group));
  return [...groupBy(pending, ([{ name }]) => name)].map(([path, parts]) => ({
    path,
    pods: sumBy(parts, ([, pods]) => pods),
    wanted: podCount(wanted.get(path)!),
    reason: reasons.get(path),
  }));
}

export function fixesFor({ packing, layout }: Fitting): string[] {
  const grown = layout.packing;
  const growthFix = growthAdvisor();
  const otherwise = beyondHelp(grown).flatMap((group) => {
    const limit = limitOn(group, grown);
    const isAboutDomains = limit.kind === 'anti-affinity' || limit.kind === 'spread';
    return isAboutDomains ? growthFix({ groups: [group], limit, packing: grown }) : [];
  });
  return unique([...limitsToRaise(packing, grown), ...nodesToName(layout), ...otherwise]);
}

/** A pool of named nodes has no limit to raise. */
function nodesToName(layout: Layout): string[] {
  const { pools } = layout.packing.snapshot.base;
  if (isCutShort(layout.packing)) return [];
  return pools.pools.flatMap((pool) => {
    const lacking = layout.nodesOf(pool).length - (pool.declared?.nodeNames?.length ?? Infinity);
    return lacking > 0 ? `add ${count(lacking, 'node')} to ${pool.path}` : [];
  });
}

/** Whether each proof that it cannot fit is about a workload that acknowledges its rule. */
export function isAccepted(
  { name, sizing }: Outcome,
  acknowledged: readonly AcknowledgedFinding[],
): boolean {
  const rule = { peak: autoscalerExceedsPools, 'zone-loss': zoneLossOutage }[name as string];
  if (!rule || sizing.verdict !== 'no') return false;
  const paths = new Set(
    acknowledged.filter((each) => each.rule === rule.id).map(({ path }) => path),
  );
  // A workload that loses only some of its replicas with a zone has no finding.
  const accepts = ({ fitted: { workload } }: WorkloadGroup): boolean =>
    paths.has(workload.path) || workload.acknowledgements.some((each) => covers(each, rule.id));
  const isAcknowledged = (group: PodGroup): boolean => (group as JointGroup).members.some(accepts);
  return sizing.shortages.every(({ groups }) => groups.some(isAcknowledged));
}

/** @param grown with no limit on the pools that ran out */
function beyondHelp(grown: Packing): JointGroup[] {
  return grown.pendingGroups.filter(isCertain) as JointGroup[];
}

function limitOn(group: PodGroup, { scenario }: Packing): Limit {
  const { pods, limit } = capacityOf(scenario, group);
  return limit && pods < group.count ? limit : { kind: 'arrangement' };
}

function reasonFor(group: JointGroup, grown: Packing): string {
  if (isCutShort(grown)) return 'they are far more than any cluster holds, and were not all packed';
  const limit = limitOn(group, grown);
  if (limit.kind === 'arrangement') return 'no place was found beside the other pods';
  const isCutOff = limit.kind === 'nodes' && group.volumes.length > 0;
  return isCutOff ? 'no node can reach its volume' : describeLimit(limit);
}
