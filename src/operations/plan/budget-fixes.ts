/** What lets a drain past its budgets. A fix is offered only if the drain, planned again, ends. */
import { Consequences, isReplaced } from './consequences';
import { consequencesAfter } from './replan';
import { cautionsAboutRoom } from './room-fix';
import { Impact, isLeaving, PlanFinding, podId } from './types';
import {
  addReplicas,
  BudgetEdit,
  letUnhealthyGo,
  loosenBudget,
  ReplicaRoom,
  scalableOwner,
} from '../../advice/budget-steps';
import { CommandFix } from '../../advice/fix';
import { cheapestThatWork } from '../../advice/proposal';
import { COST } from '../../advice/step';
import { Budget, healthyPodsWanted } from '../../model/budget';
import { unique } from '../../model/collections';
import { someOf } from '../../model/text';
import { isServiceKind } from '../../model/workload';
import { QuotaUsage } from '../../scheduling/admission/quota';
import { Snapshot } from '../../simulation/snapshot';

/** A budget that gives way may uncover another on a later node, and each costs a whole plan. */
const MOST_ROUNDS = 4;
const MOST_EXTRA_REPLICAS = 3;

const HELD_UP = ['drain-blocked', 'drain-may-stall'];

/** What a drain needs of one budget. */
interface Need {
  readonly disruptions: number;
  /** It must let a pod go that is not ready. */
  readonly unhealthy: boolean;
}

/** Gives the findings about a drain that does not end the fixes with which it does. */
export function withBudgetFixes(findings: PlanFinding[], now: Consequences): PlanFinding[] {
  const first = findings.find(({ rule }) => HELD_UP.includes(rule));
  if (!first) return findings;
  const fixes = cheapestThatWork([
    { cost: COST.tweak, tryOut: () => tryUntilItEnds(now, true) },
    { cost: COST.relax, tryOut: () => tryUntilItEnds(now, false) },
  ]);
  if (fixes.length === 0) return findings;
  const fix = fixes.map(({ summary }) => summary).join(', or ');
  return findings.map((finding) => {
    if (finding === first) return { ...finding, fix, fixes };
    return HELD_UP.includes(finding.rule) ? { ...finding, fix } : finding;
  });
}

/** @param scales add replicas where that is enough, and change only the other budgets */
function tryUntilItEnds(now: Consequences, scales: boolean): CommandFix | undefined {
  const { context } = now;
  const needs = new Map<string, Need>();
  let after = now;
  for (let round = 0; round < MOST_ROUNDS && addNeeds(after, needs); round++) {
    const room = scales ? replicaRoom(now) : undefined;
    const editsByBudget = context.view.inventory.budgets.map((budget) => {
      const need = needs.get(podId(budget));
      return { budget, edits: need ? editsFor(budget, need, now, room) : [] };
    });
    const edits = editsByBudget.flatMap((each) => each.edits);
    const newPods = edits.flatMap((edit) => edit.newPods ?? []);
    if (scales && newPods.length === 0) return undefined;
    const budgets = editsByBudget.map((each) => each.edits.at(-1)?.budget ?? each.budget);
    after = consequencesAfter({ budgets, newPods }, context);
    if (!after.impacts.some(isHeldUp)) return fixOf(edits, after);
  }
  return undefined;
}

/** Notes what each budget that is in the way lacks. False when there is no such budget. */
function addNeeds(after: Consequences, needs: Map<string, Need>): boolean {
  const { budgets, impacts } = after;
  const drained = impacts.filter(({ by }) => by === 'eviction');
  let isAdded = false;
  const add = (budget: Budget, need: Partial<Need>): void => {
    const known = needs.get(podId(budget)) ?? { disruptions: 0, unhealthy: false };
    needs.set(podId(budget), { ...known, ...need });
    isAdded = true;
  };
  for (const [budget, charged] of budgets.charged(drained)) {
    // A pod whose replacement never runs uses up one disruption for good.
    const lost = charged.filter((impact) => isLeaving(impact) && !isReplaced(impact.pod, after));
    const disruptions = Math.min(lost.length + 1, charged.length);
    if (budgets.allowed(budget) < disruptions) add(budget, { disruptions });
  }
  for (const { pod } of drained.filter((impact) => !impact.pod.ready)) {
    if (budgets.obstacle(pod)) add(budgets.of(pod)[0], { unhealthy: true });
  }
  return isAdded;
}

/** Each edit builds on the one before. */
function editsFor(budget: Budget, need: Need, now: Consequences, room?: ReplicaRoom): BudgetEdit[] {
  const forUnhealthy = need.unhealthy ? [letUnhealthyGo(budget)] : [];
  if (need.disruptions === 0) return forUnhealthy;
  const edited = forUnhealthy[0]?.budget ?? budget;
  const scaled = room && scaleFor(edited, need.disruptions, now, room);
  return [...forUnhealthy, scaled ?? loosenFor(edited, need.disruptions, now)];
}

function scaleFor(
  budget: Budget,
  disruptions: number,
  { budgets }: Consequences,
  room: ReplicaRoom,
): BudgetEdit | undefined {
  const { pods } = budgets.statusOf(budget);
  const workload = scalableOwner(pods, room.view);
  if (!workload) return undefined;
  for (let extra = 1; extra <= MOST_EXTRA_REPLICAS; extra++) {
    const replicas = workload.replicas + extra;
    const allowed = replicas - healthyPodsWanted(budget, replicas);
    if (allowed < disruptions) continue;
    const edit = addReplicas(budget, workload, extra, room);
    // A later step may evict a new replica, which then comes back as its siblings do.
    const { owner } = pods[0];
    return edit && { ...edit, newPods: edit.newPods!.map((pod) => ({ ...pod, owner })) };
  }
  return undefined;
}

function loosenFor(budget: Budget, disruptions: number, { budgets }: Consequences): BudgetEdit {
  const { pods, expectedPods, currentHealthy } = budgets.statusOf(budget);
  const minAvailable = currentHealthy - disruptions;
  // The controller cannot tell how many pods are unavailable unless each has an owner that scales.
  const isCountable = pods.every(({ owner }) => owner && isServiceKind(owner.kind));
  if (budget.maxUnavailable === undefined || !isCountable) {
    return loosenBudget(budget, 'minAvailable', minAvailable);
  }
  return loosenBudget(budget, 'maxUnavailable', expectedPods - minAvailable);
}

function replicaRoom({ context, steps }: Consequences): ReplicaRoom {
  const { view } = context;
  const pools = steps ? view.pools : context.pools;
  return { view, fork: Snapshot.of(view, { pools }), quotas: QuotaUsage.of(view.inventory) };
}

function isHeldUp({ fate, by }: Impact): boolean {
  return by === 'eviction' && fate !== 'evicted';
}

function fixOf(edits: readonly BudgetEdit[], after: Consequences): CommandFix {
  const cautions = unique(edits.map(({ caution }) => caution));
  return {
    summary: someOf(edits.map(({ summary }) => summary)),
    commands: edits.map(({ command }) => command(after.context.change.flags)),
    cautions: [
      ...cautionsAboutRoom(
        after.steps ? 'no budget is then in the way' : 'the drain then ends',
        after,
      ),
      ...cautions,
    ],
  };
}
