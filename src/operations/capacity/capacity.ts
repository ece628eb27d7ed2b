/** Asks the simulation for its forecast, and turns that into plain data. */
import { notesOn } from './notes';
import { openPointsOf } from './open-points';
import { nodesToAdd, poolCapacity, totalCost } from './pools';
import { CapacityReport, CapacityScenario, CapacityVerdict } from './types';
import { fixesFor, homelessIn, isAccepted, unplacedIn } from './unplaced';
import { compareNames, compareText, groupBy } from '../../model/collections';
import { Prices } from '../../model/prices';
import { poolAtRest, withShapes } from '../../model/shapes';
import { autoscalerExceedsPools } from '../../rules/autoscaler-exceeds-pools';
import { CapacityContext } from '../../rules/capacity/context';
import { AcknowledgedFinding } from '../../rules/finding';
import { CAPACITY_RULES } from '../../rules/registry';
import { CheckSubject, findAll, ruleContext, sortFindings } from '../../rules/run-check';
import { mayRunUndeclared } from '../../rules/support/undeclared';
import { describeUnread, unjudgedEntry } from '../../rules/unjudged';
import { FittedWorkload } from '../../simulation/fit-workloads';
import { forecast, Outcome } from '../../simulation/sizing/forecast';
import { MachineChoice } from '../../simulation/sizing/machine-choice';

export interface CapacityRequest {
  readonly prices?: Prices;
  /** Some of the cluster could not be read, so nothing is known to fit. */
  readonly isPartial?: boolean;
}

export function capacity(subject: CheckSubject, request: CapacityRequest = {}): CapacityReport {
  const context = contextOf(subject, request.prices);
  const { steady, peak, rollout, zoneLoss } = context.forecast;
  const onlyPeakFails = peak.sizing.verdict === 'no' && steady.sizing.verdict !== 'no';
  const ofPeak = onlyPeakFails ? [autoscalerExceedsPools] : [];
  const { findings, acknowledged } = sortFindings(
    findAll([...ofPeak, ...CAPACITY_RULES], context),
    subject.settings,
  );

  const outcomes = [steady, peak, rollout, zoneLoss];
  const open = outcomes.map((outcome) => openPointsOf(outcome, context));
  const unread = [...subject.inventory.unread.map(describeUnread), ...(subject.unjudged ?? [])];
  const seesAll = !request.isPartial && unread.length === 0;
  const byPath = groupBy(open.flat(), ([path]) => path);
  return {
    scenarios: outcomes.map((outcome, index) =>
      scenarioOf(outcome, context, seesAll && open[index].length === 0, acknowledged),
    ),
    findings,
    acknowledged,
    unjudged: [
      ...[...byPath].map(([path, entries]) =>
        unjudgedEntry(
          path,
          entries.map(([, point]) => point),
        ),
      ),
      ...unread.sort((a, b) => compareText(a.path, b.path)),
    ],
  };
}

/** In an order of our own, so that the answer does not depend on that of the input. */
function contextOf(subject: CheckSubject, prices?: Prices): CapacityContext {
  const context = ruleContext({
    ...subject,
    workloads: [...subject.workloads].sort((a, b) => compareText(a.path, b.path)),
    pools: subject.pools
      .map(poolAtRest)
      .map(withShapes)
      .sort((a, b) => compareText(a.name, b.name)),
  });
  const { workloads, snapshot } = context;
  const isUnheld = (fitted: FittedWorkload): boolean =>
    mayRunUndeclared(fitted, context) || fitted.workload.hasUnseenFields === true;
  return {
    ...context,
    forecast: forecast(workloads, snapshot, isUnheld, new MachineChoice(prices)),
  };
}

function scenarioOf(
  outcome: Outcome,
  context: CapacityContext,
  isJudged: boolean,
  acknowledged: readonly AcknowledgedFinding[],
): CapacityScenario {
  const { name, zone, sizing } = outcome;
  const { layout, verdict } = sizing;
  const { prices } = context.forecast.choice;
  const homeless = homelessIn(outcome, context);
  let fits = verdict as CapacityVerdict;
  if (homeless.length > 0) fits = CapacityVerdict.NO;
  else if (verdict === 'yes' && !isJudged) fits = CapacityVerdict.UNPROVED;
  return {
    name,
    fits,
    zone,
    leastNodes: sizing.leastInAll,
    nodes: layout.nodes.length,
    pools: layout.packing.snapshot.base.pools.pools
      .map((pool) => poolCapacity(pool, sizing, prices))
      .sort((a, b) => compareNames(a.name, b.name)),
    unplaced: [...homeless, ...unplacedIn(outcome)],
    fixes: fixesFor(sizing),
    nodesToAdd: context.inventory.seesNodes ? nodesToAdd(layout.packing) : [],
    notes: notesOn(outcome, context),
    acknowledged: (homeless.length === 0 && isAccepted(outcome, acknowledged)) || undefined,
    monthlyCost: prices && totalCost(layout.nodes),
  };
}
