/** A whole app in its quotas. As on nodes, the long-running pods must all be there at once. */
import { wantedReplicas } from './workload-groups';
import { isFinished } from '../../model/cluster-pod';
import { sumBy, uniqueBy } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { resolveOwnership } from '../../model/ownership';
import { objectId } from '../../model/workload';
import { QuotaExcess, QuotaUsage } from '../../scheduling/admission/quota';
import { mayNotSelect } from '../../scheduling/intent';
import { isReachable } from '../../scheduling/reason';
import { FittedWorkload, PoolFit } from '../fit-workloads';

export class QuotaFit {
  /** With only the pods that the workloads must have, so that what does not fit never will. */
  public static atLeast(workloads: readonly FittedWorkload[], inventory: Inventory): QuotaFit {
    return new QuotaFit(underQuota(workloads, inventory), QuotaUsage.empty(inventory), inventory);
  }

  /** The manifests, beside all else that a cluster runs at this moment. */
  public static now(workloads: readonly FittedWorkload[], inventory: Inventory): QuotaFit {
    const manifests = underQuota(workloads, inventory).filter(isManifest);
    const usage = QuotaUsage.of(inventory);
    if (manifests.length > 0) {
      const replaced = new Set(manifests.map(({ workload }) => workload.path));
      for (const [pod, { path }] of resolveOwnership(inventory).workloadOf) {
        if (replaced.has(path) && !isFinished(pod)) usage.remove(pod.pod);
      }
    }
    return new QuotaFit(manifests, usage, inventory);
  }

  /** How many pods each workload needs at once. */
  public readonly wanted: ReadonlyMap<FittedWorkload, number>;

  private constructor(
    workloads: readonly FittedWorkload[],
    private readonly usage: QuotaUsage,
    inventory: Inventory,
  ) {
    this.wanted = new Map(workloads.map((fitted) => [fitted, leastPods(fitted, inventory)]));
    for (const fitted of workloads) usage.add(fitted.pod, this.lasting(fitted));
  }

  /** What keeps a workload from having all its pods, beside the others' long-running ones. */
  public excessesOf(fitted: FittedWorkload): QuotaExcess[] {
    const own = { pod: fitted.pod, count: this.lasting(fitted) };
    return this.usage.excessesInPlaceOf([own], fitted.pod, this.wanted.get(fitted) ?? 0);
  }

  /** What keeps a workload that has all its pods from getting one more. */
  public surgeExcessesOf(fitted: FittedWorkload): QuotaExcess[] {
    if (this.excessesOf(fitted).length > 0) return [];
    return this.usage.excesses(fitted.pod);
  }

  private lasting(fitted: FittedWorkload): number {
    const isLasting = fitted.daemon !== undefined || fitted.workload.isLongRunning;
    return isLasting ? (this.wanted.get(fitted) ?? 0) : 0;
  }
}

export function isManifest({ workload }: FittedWorkload): boolean {
  return !workload.admitted && !workload.progress;
}

function underQuota(workloads: readonly FittedWorkload[], { quotas }: Inventory): FittedWorkload[] {
  const counted = workloads.filter(
    ({ pod, refusals }) => quotas.has(pod.namespace) && refusals.length === 0,
  );
  // Of two manifests of one object, only one can be in force.
  return uniqueBy(counted, ({ workload }) => {
    const { kind, namespace, name, template } = workload;
    return `${objectId(kind, namespace, name)} ${template}`;
  });
}

function leastPods(fitted: FittedWorkload, inventory: Inventory): number {
  const { workload, daemon, reachable } = fitted;
  if (!daemon) return wantedReplicas(workload, inventory);
  const chosen = reachable.filter(({ doubts }) => !mayNotSelect(daemon, doubts));
  return Math.max(sumBy(chosen, leastNodes), Math.min(chosen.length, 1));
}

function leastNodes({ pool, classes }: PoolFit): number {
  const existing = classes.filter(({ isNew }) => !isNew);
  if (existing.length > 0) return sumBy(existing.filter(isReachable), ({ on }) => on.size);
  return classes.every(isReachable) ? (pool.declared?.minNodes ?? 0) : 0;
}
