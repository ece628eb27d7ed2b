import { Impact, isLeaving, PlanFinding, podId } from './types';
import { Budget, covers, healthyPodsWanted } from '../../model/budget';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { append, groupBy, memoized } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { Severity } from '../../model/settings';
import { count, list, someOf } from '../../model/text';

/** As in a PodDisruptionBudget's status. */
interface BudgetStatus {
  readonly pods: readonly ClusterPod[];
  readonly expectedPods: number;
  readonly currentHealthy: number;
  readonly desiredHealthy: number;
  /** Those that it covers, and that are not ready. */
  readonly unhealthy: readonly ClusterPod[];
}

/** The PodDisruptionBudgets of a cluster, as the Eviction API applies them. */
export class Budgets {
  public readonly statusOf: (budget: Budget) => BudgetStatus;
  private readonly byNamespace: ReadonlyMap<string, Budget[]>;

  constructor(inventory: Inventory) {
    this.byNamespace = groupBy(inventory.budgets, ({ namespace }) => namespace);
    const pods = groupBy(inventory.pods.values(), ({ namespace }) => namespace);
    this.statusOf = memoized((budget) => countStatus(budget, pods.get(budget.namespace) ?? []));
  }

  /** The budgets that select a pod. */
  public of(pod: ClusterPod): Budget[] {
    const inNamespace = this.byNamespace.get(pod.namespace) ?? [];
    return inNamespace.filter((budget) => covers(budget, pod.pod));
  }

  /**
   * How many ready pods may go now. A budget from a manifest has no status, so its pods are
   * counted.
   */
  public allowed(budget: Budget): number {
    if (budget.disruptionsAllowed !== undefined) return budget.disruptionsAllowed;
    const { currentHealthy, desiredHealthy } = this.statusOf(budget);
    return Math.max(currentHealthy - desiredHealthy, 0);
  }

  /** The ready pods among these, by each budget that counts them. */
  public charged(impacts: readonly Impact[]): Map<Budget, Impact[]> {
    const charges = new Map<Budget, Impact[]>();
    for (const impact of impacts) {
      if (!isHealthy(impact.pod)) continue;
      for (const budget of this.of(impact.pod)) append(charges, budget, impact);
    }
    return charges;
  }

  /** Why the Eviction API would not let this pod go, even as the first. */
  public obstacle(pod: ClusterPod): Pick<Impact, 'fate' | 'reason'> | undefined {
    if (isFinished(pod) || pod.phase === 'Pending') return undefined;

    const budgets = this.of(pod);
    if (budgets.length > 1) {
      return {
        fate: 'blocked',
        reason: `the Eviction API refuses a pod with several budgets: ${list(budgets.map(podId))}`,
      };
    }
    const [budget] = budgets;
    if (!budget || this.allowed(budget) > 0) return undefined;
    const refusal = `the budget ${podId(budget)} allows no disruption`;
    if (pod.ready) return { fate: 'blocked', reason: refusal + usedUpBy(this.statusOf(budget)) };
    if (budget.letsUnhealthyGo) return undefined;

    // A pod that is not ready may go as long as the others meet the budget.
    const { currentHealthy, desiredHealthy } = this.statusOf(budget);
    if (desiredHealthy > 0 && currentHealthy >= desiredHealthy) return undefined;
    return {
      fate: 'blocked',
      reason:
        `is not ready, and ${refusal}: ` +
        'unhealthyPodEvictionPolicy: AlwaysAllow would let such a pod go',
    };
  }
}

/** Names the pods that are down, if the budget would allow a disruption with them up. */
function usedUpBy({ currentHealthy, desiredHealthy, unhealthy }: BudgetStatus): string {
  if (unhealthy.length === 0 || currentHealthy + unhealthy.length <= desiredHealthy) return '';
  const pods = unhealthy.map((pod) => `${pod.name} (${describeUnhealthy(pod)})`);
  return `: it is used up by ${someOf(pods)}`;
}

function describeUnhealthy({ trouble, node, terminating }: ClusterPod): string {
  if (node === undefined) return 'Pending';
  const state = terminating ? 'Terminating' : trouble?.reason;
  return `${state ?? 'not ready'} on ${node}`;
}

function countStatus(budget: Budget, podsOfNamespace: readonly ClusterPod[]): BudgetStatus {
  const covered = podsOfNamespace.filter((pod) => covers(budget, pod.pod) && !isFinished(pod));
  // A StatefulSet's pod has no replacement while it is Terminating, so it is still expected.
  const pods = covered.filter((pod) => !pod.terminating || pod.owner?.kind === 'StatefulSet');
  const expectedPods = Math.max(budget.expectedPods ?? 0, pods.length);
  return {
    pods,
    expectedPods,
    unhealthy: pods.filter((pod) => !isHealthy(pod)),
    currentHealthy: pods.filter(isHealthy).length,
    desiredHealthy: healthyPodsWanted(budget, expectedPods),
  };
}

/** The budgets that a plain delete breaks, and those that slow a drain down. */
export function budgetFindings(impacts: readonly Impact[], budgets: Budgets): PlanFinding[] {
  // A pod whose timer runs already would have left without this change.
  const leaving = impacts.filter((impact) => isLeaving(impact) && !impact.timerRunning);
  const findings: PlanFinding[] = [];
  for (const [budget, charged] of budgets.charged(leaving)) {
    const allowed = budgets.allowed(budget);
    if (charged.length <= allowed) continue;

    if (charged[0].by !== 'eviction') {
      findings.push(brokenBudget(budget, allowed, charged));
    } else if (charged.every(({ fate }) => fate === 'evicted')) {
      // A drain that may stall instead has a finding of its own.
      findings.push(pacedDrain(budget, allowed, charged));
    }
  }
  return findings;
}

function pacedDrain(budget: Budget, allowed: number, evicted: readonly Impact[]): PlanFinding {
  return {
    rule: 'budget-paces-drain',
    severity: Severity.INFO,
    message:
      `${describeAllowance(budget, allowed)}, ` + 'so the drain waits for replacements to be ready',
    subjects: evicted.map(({ pod }) => podId(pod)),
  };
}

function brokenBudget(budget: Budget, allowed: number, deleted: readonly Impact[]): PlanFinding {
  const waves = [...groupBy(deleted, ({ afterSeconds }) => afterSeconds).values()];
  const isCertain = waves.some((wave) => wave.length > allowed);
  const doubt = isCertain ? '' : ', perhaps faster than they are replaced';
  return {
    rule: 'budget-broken',
    severity: Severity.ERROR,
    message:
      `${describeAllowance(budget, allowed)}, ` +
      `but this deletes ${count(deleted.length, 'ready pod')}${doubt}`,
    subjects: deleted.map(({ pod }) => podId(pod)),
    fix: howToKeepBudget(deleted[0]),
  };
}

function describeAllowance(budget: Budget, allowed: number): string {
  return `the budget ${podId(budget)} allows ${count(allowed, 'disruption')}`;
}

function howToKeepBudget({ by }: Impact): string {
  if (by === 'delete') return 'leave out --disable-eviction';
  if (by === 'taint') return 'drain first, which honours budgets';
  return 'change fewer nodes at a time';
}

function isActive(pod: ClusterPod): boolean {
  return !pod.terminating && !isFinished(pod);
}

function isHealthy(pod: ClusterPod): boolean {
  return pod.ready && isActive(pod);
}
