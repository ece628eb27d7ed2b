/**
 * A rolling upgrade. Each step drains a few nodes, and each node is replaced by an empty twin: a
 * surge node before its step, any other after it.
 *
 * Where a step puts its pods is the scheduler's choice, and bears on every later step. So no
 * choice is assumed. The pods that have moved are fitted again at each step, in any order, beside
 * those that it evicts. That covers every place where they can be, the drained nodes included.
 */
import { Budgets } from './budgets';
import { Consequences, consequencesAtOnce, Step } from './consequences';
import { PlanContext } from './context';
import { requireFlags } from './drain';
import { forkOf } from './fork';
import { nodesPerStep } from './pace';
import { Twin, twinOf } from './twins';
import { Impact, isLeaving, Landing, Outcome, Pace, Setback } from './types';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { maxOf } from '../../model/collections';
import { isSilent } from '../../model/host';

const FAILS: readonly Outcome[] = ['pending', 'refused', 'returns'];
const MAY_FAIL: readonly Outcome[] = ['may-stay-pending', 'may-preempt', 'may-be-refused'];

/** What the steps so far have done. */
interface Progress {
  readonly replaced: readonly string[];
  readonly twins: readonly Twin[];
  /** The twins that joined when the last step had ended. */
  readonly fresh: readonly Twin[];
  readonly moved: readonly ClusterPod[];
}

const AT_START: Progress = { replaced: [], twins: [], fresh: [], moved: [] };

/** Stops after the first step that may fail, since nothing is known of the cluster from then on. */
export function consequencesInSteps(context: PlanContext, pace: Pace): Consequences {
  requireFlags(context);
  const steps: Step[] = [];
  let progress = AT_START;
  for (const names of batchesOf(context, pace)) {
    const twins = names.map((name) => twinOf(name, 'replacement', context));
    const step = stepAfter(progress, names, twins.slice(0, pace.surge), context);
    steps.push(step);
    if (step.setback) break;
    progress = {
      replaced: [...progress.replaced, ...names],
      twins: [...progress.twins, ...twins],
      fresh: twins.slice(pace.surge),
      moved: [...progress.moved, ...step.landings.replacements.keys()],
    };
  }
  return merged(steps, context);
}

/** The names of each step's nodes. */
export function batchesOf({ targetNames }: PlanContext, pace: Pace): string[][] {
  const names = [...targetNames];
  const batches: string[][] = [];
  while (names.length > 0) batches.push(names.splice(0, nodesPerStep(pace)));
  return batches;
}

/** What would come of starting with these nodes. */
export function asFirstStep(names: readonly string[], context: PlanContext, pace: Pace): Step {
  const surge = names.slice(0, pace.surge).map((name) => twinOf(name, 'replacement', context));
  return stepAfter(AT_START, names, surge, context);
}

function stepAfter(
  { replaced, twins, fresh, moved }: Progress,
  names: readonly string[],
  surge: readonly Twin[],
  { view, change }: PlanContext,
): Step {
  const fork = forkOf(view, { goneNodes: new Set(replaced), newNodes: [...twins, ...surge] });
  const drain = { ...change, pace: undefined, selector: undefined, names };
  const emptyNodes = [...surge, ...fresh].map(({ node }) => node);
  const consequences = consequencesAtOnce(new PlanContext(fork, drain, { moved, emptyNodes }));
  return { ...consequences, setback: setbackOf(consequences) };
}

function setbackOf({ context, impacts, landings }: Consequences): Setback | undefined {
  const hangs = (impact: Impact): boolean =>
    isSilent(context.nodes.get(impact.pod.node!)!) &&
    (impact.isAwaited === true || (isLeaving(impact) && !isFinished(impact.pod)));
  const all = [...landings.replacements.values(), ...landings.movedAgain.values()];
  const has = (outcomes: readonly Outcome[]): boolean =>
    all.some(({ outcome }) => outcomes.includes(outcome));

  const isStuck = impacts.some((impact) => impact.fate === 'blocked' || hangs(impact));
  if (isStuck || has(FAILS)) return 'fails';
  const mayStall = impacts.some(({ fate }) => fate === 'maybe-evicted');
  return mayStall || has(MAY_FAIL) ? 'may-fail' : undefined;
}

/** A pod that moves more than once is reported with the last move that does not simply fit. */
function merged(steps: readonly Step[], context: PlanContext): Consequences {
  const all = steps.map(({ landings }) => landings);
  const replacements = new Map<ClusterPod, Landing>(
    all.flatMap((landings) => [...landings.replacements, ...landings.movedAgain]),
  );
  return {
    context,
    steps,
    budgets: new Budgets(context.view.inventory),
    impacts: steps.flatMap(({ impacts }) => impacts),
    landings: {
      replacements,
      movedAgain: new Map(),
      starting: all.flatMap(({ starting }) => starting),
      leastPending: maxOf(all, ({ leastPending }) => leastPending),
      overdrafts: all.flatMap(({ overdrafts }) => overdrafts),
    },
  };
}
