/** The steps of a rolling upgrade, as a table and as a verdict. */
import { Section } from './plan-sections';
import { Shortener } from './shortener';
import { PlannedStep, Rolling, StepOutcome } from '../operations/plan/types';

const OUTCOMES: Record<StepOutcome, string> = {
  passes: 'passes',
  unproved: 'see the warnings',
  loses: 'would do harm',
  'may-fail': 'may fail',
  fails: 'would fail',
  'not-planned': 'not planned',
};

/** Steps in a row, counted from 1. */
interface Run {
  readonly first: number;
  readonly steps: PlannedStep[];
}

/** The first step that goes wrong, and the one that ends the upgrade if that is another. */
export function describeFailure(
  { steps, failedStep }: Rolling,
  shortener: Shortener,
): string | undefined {
  if (failedStep === undefined) return undefined;
  const first = steps[failedStep - 1];
  const last = steps.find(({ outcome }) => outcome === 'fails' || outcome === 'may-fail');
  const describe = (step: PlannedStep): string => {
    const which = `step ${steps.indexOf(step) + 1} of ${steps.length}`;
    return `${which} (${shortener.names(step.nodes)}) ${OUTCOMES[step.outcome]}`;
  };
  return last && last !== first ? `${describe(first)}, and ${describe(last)}` : describe(first);
}

/** Wide output has a row for each step, with its commands. Otherwise like steps share one. */
export function stepsSection({ steps }: Rolling, shortener: Shortener): Section {
  const runs: Run[] = [];
  for (const [index, step] of steps.entries()) {
    const run = runs.at(-1);
    if (!shortener.wide && run?.steps[0].outcome === step.outcome) run.steps.push(step);
    else runs.push({ first: index + 1, steps: [step] });
  }
  const rows = runs.map(({ first, steps: alike }) => ({
    cells: [
      alike.length > 1 ? `${first} to ${first + alike.length - 1}` : String(first),
      OUTCOMES[alike[0].outcome],
      shortener.names(alike.flatMap(({ nodes }) => nodes)),
    ],
    notes: shortener.wide ? alike[0].commands : [],
  }));
  return { title: 'Steps', heading: ['STEP', 'OUTCOME', 'NODES'], rows };
}
