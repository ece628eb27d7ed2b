/** What a plan says of the steps of a rolling upgrade. */
import { budgetFindings } from './budgets';
import { drainCommands } from './commands';
import { Consequences, Step } from './consequences';
import { PlanContext } from './context';
import { evictionFindings, rowsOf } from './findings';
import { asFirstStep, batchesOf } from './rolling';
import { paceFix } from './room-fix';
import { about, Pace, PlanFinding, Rolling, StepOutcome } from './types';
import { groupBy } from '../../model/collections';
import { Severity } from '../../model/settings';

const ASSUMPTIONS = [
  'the nodes go in this order, and are cordoned only when their step begins',
  'each is replaced by an empty node with its size, zone, labels and DaemonSets, and a new name',
  'the pods that a step moves are ready before the next, so budgets recover',
];

export function rollingOf({ context, steps = [] }: Consequences, pace: Pace): Rolling {
  const targets = new Map(context.targets.map((target) => [target.after.name, target]));
  const reported = batchesOf(context, pace).map((nodes, index) => ({
    nodes,
    outcome: outcomeOf(steps[index]),
    commands: drainCommands(
      nodes.map((name) => targets.get(name)!),
      context.change.flags,
    ),
  }));
  const failed = reported.findIndex(
    ({ outcome }) => outcome !== 'passes' && outcome !== 'unproved',
  );
  return {
    ...pace,
    failedStep: failed < 0 ? undefined : failed + 1,
    steps: reported,
    assumptions: [...ASSUMPTIONS, ...surgeAssumptions(pace)],
  };
}

function surgeAssumptions({ surge, maxUnavailable }: Pace): string[] {
  if (surge === 0) return [];
  const joining = 'the cloud has the surge nodes, and they are ready before their step';
  if (maxUnavailable === 0) return [joining];
  return [joining, 'the surge nodes are like those that their step names first, in zone too'];
}

function outcomeOf(step: Step | undefined): StepOutcome {
  if (!step) return 'not-planned';
  if (step.setback) return step.setback;
  const findings = [
    ...evictionFindings(rowsOf(step), step.context),
    ...budgetFindings(step.impacts, step.budgets),
  ];
  if (findings.some(({ severity }) => severity === Severity.ERROR)) return 'loses';
  const { replacements, movedAgain } = step.landings;
  const fit = [...replacements.values(), ...movedAgain.values()].every(
    ({ outcome }) => outcome === 'fits',
  );
  return fit ? 'passes' : 'unproved';
}

/** A budget recovers between steps, so each step is charged by itself. */
export function stepFindings(now: Consequences, pace: Pace): PlanFinding[] {
  const { context, steps = [] } = now;
  const ofBudgets = steps.flatMap(({ impacts, budgets }) => budgetFindings(impacts, budgets));
  const merged = [...groupBy(ofBudgets, ({ message }) => message).values()].map((alike) => ({
    ...alike[0],
    subjects: alike.flatMap(({ subjects }) => subjects),
  }));
  const isThrough = steps.every(({ setback }) => !setback);
  return [...merged, ...(isThrough ? orderFindings(context, pace) : [])];
}

/** The first step is the hardest, since no node has been replaced by an empty one yet. */
function orderFindings(context: PlanContext, pace: Pace): PlanFinding[] {
  if (pace.maxUnavailable === 0) return [];
  const [, ...later] = batchesOf(context, pace);
  const badStarts = later.filter((names) => asFirstStep(names, context, pace).setback);
  return about(badStarts.flat(), () => ({
    rule: 'order-matters',
    severity: Severity.WARNING,
    message: 'the upgrade may fail if it starts with these nodes, and a cloud picks its own order',
    fix: `keep to this order${paceFix(context, [{ maxUnavailable: 0, surge: 1 }])}`,
  }));
}
