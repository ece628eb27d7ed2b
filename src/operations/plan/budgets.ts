import { Impact, isLeaving, PlanFinding, podId } from './types';
import { Budget, scaled } from '../../model/budget';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { append, groupBy } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { selects } from '../../model/selector';
import { Severity } from '../../model/settings';
import { count, list } from '../../model/text';

interface Standing {
  readonly healthy: number;
  readonly desired: number;
}

/** The PodDisruptionBudgets of a cluster, as the Eviction API applies them. */
export class Budgets {
  private readonly byNamespace: ReadonlyMap<string, Budget[]>;
  private readonly podsByNamespace: ReadonlyMap<string, ClusterPod[]>;
  private readonly standings = new Map<Budget, Standing>();

  constructor(inventory: Inventory) {
    this.byNamespace = groupBy(inventory.budgets, ({ namespace }) => namespace);
    this.podsByNamespace = groupBy(inventory.pods.values(), ({ namespace }) => namespace);
  }

  public of(pod: ClusterPod): Budget[] {
    return this.byNamespace.get(pod.namespace)?.filter((budget) => covers(budget, pod)) ?? [];
  }

  /**
   * How many ready pods may go now. A budget from a manifest has no status, so its pods are
   * counted.
   */
  public allowed(budget: Budget): number {
    if (budget.disruptionsAllowed !== undefined) return budget.disruptionsAllowed;
    const { healthy, desired } = this.standing(budget);
    return Math.max(healthy - desired, 0);
  }

  /** The ready pods among these, by each budget that counts them. */
  public charged(impacts: readonly Impact[]): Map<Budget, Impact[]> {
    const charges = new Map<Budget, Impact[]>();
    for (const impact of impacts) {
      if (isHealthy(impact.pod)) {
        this.of(impact.pod).forEach((budget) => append(charges, budget, impact));
      }
    }
    return charges;
  }

  /** Why the Eviction API would not let this pod go, even as the first. */
  public obstacle(pod: ClusterPod): Pick<Impact, 'fate' | 'reason'> | undefined {
    const budgets = isFinished(pod) || pod.phase === 'Pending' ? [] : this.of(pod);
    if (budgets.length > 1) {
      return {
        fate: 'blocked',
        reason: `the Eviction API refuses a pod with several budgets: ${list(budgets.map(podId))}`,
      };
    }
    const [budget] = budgets;
    if (!budget || this.allowed(budget) > 0) return undefined;
    if (pod.ready) {
      return { fate: 'blocked', reason: `the budget ${podId(budget)} allows no disruption` };
    }
    const { healthy, desired } = this.standing(budget);
    if (desired > 0 && healthy >= desired) return undefined;
    return {
      fate: 'maybe-evicted',
      reason: `is not ready, and goes only if the budget ${podId(budget)} has unhealthyPodEvictionPolicy: AlwaysAllow`,
    };
  }

  private standing(budget: Budget): Standing {
    let standing = this.standings.get(budget);
    if (!standing) {
      const pods =
        this.podsByNamespace
          .get(budget.namespace)
          ?.filter((pod) => covers(budget, pod) && !pod.terminating && !isFinished(pod)) ?? [];
      const desired =
        budget.maxUnavailable === undefined
          ? scaled(budget.minAvailable ?? 0, pods.length, Math.ceil)
          : Math.max(pods.length - scaled(budget.maxUnavailable, pods.length, Math.ceil), 0);
      standing = { healthy: pods.filter(isHealthy).length, desired };
      this.standings.set(budget, standing);
    }
    return standing;
  }
}

/** The budgets that a plain delete breaks, and those that slow a drain down. */
export function budgetFindings(impacts: readonly Impact[], budgets: Budgets): PlanFinding[] {
  return [
    ...budgets.charged(impacts.filter((impact) => isLeaving(impact) && !impact.timerRunning)),
  ].flatMap(([budget, pods]): PlanFinding[] => {
    const allowed = budgets.allowed(budget);
    if (pods.length <= allowed) return [];
    const subjects = pods.map(({ pod }) => podId(pod));
    const name = `the budget ${podId(budget)} allows ${count(allowed, 'disruption')}`;
    if (pods[0].by === 'eviction') {
      const message = `${name}, so the drain waits for replacements to be ready`;
      return pods.every(({ fate }) => fate === 'evicted')
        ? [{ rule: 'budget-paces-drain', severity: Severity.INFO, message, subjects }]
        : [];
    }
    const atOnce = [...groupBy(pods, ({ afterSeconds }) => afterSeconds).values()].some(
      (together) => together.length > allowed,
    );
    return [
      {
        rule: 'budget-broken',
        severity: Severity.ERROR,
        message: `${name}, but this deletes ${count(pods.length, 'ready pod')}${atOnce ? '' : ', perhaps faster than they are replaced'}`,
        subjects,
        fix:
          pods[0].by === 'delete'
            ? 'leave out --disable-eviction'
            : pods[0].by === 'taint'
              ? 'drain first, which honours budgets'
              : 'change fewer nodes at a time',
      },
    ];
  });
}

function covers({ selector }: Budget, { pod }: ClusterPod): boolean {
  return selector !== undefined && selects(selector, pod.labels);
}

function isHealthy(pod: ClusterPod): boolean {
  return pod.ready && !pod.terminating && !isFinished(pod);
}
