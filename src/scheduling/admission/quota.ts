/** The API server's ResourceQuota plugin, as far as it depends on what other pods have taken. */
import { chargeOf, counts, POD_OBJECTS, quotasOver } from './quota-charge';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { getOrCreate, groupBy, memoized, sortBy } from '../../model/collections';
import { Inventory } from '../../model/inventory';
import { Pod } from '../../model/pod';
import { Quota } from '../../model/policies';
import { formatQuantity, larger, Quantity } from '../../model/quantity';

/** One entry of a quota that has no room for all the pods that are asked for. */
export interface QuotaExcess {
  readonly quota: Quota;
  /** Such as `requests.cpu`. */
  readonly entry: string;
  readonly hard: Quantity;
  readonly used: Quantity;
  /** What one pod takes. */
  readonly each: Quantity;
  /** How many of the pods it still admits. */
  readonly admits: number;
}

export interface Pods {
  readonly pod: Pod;
  readonly count: number;
}

/** What the quotas have given out, and what they would after some pods have come and gone. */
export class QuotaUsage {
  /** As the cluster has it now. */
  public static of(inventory: Inventory): QuotaUsage {
    return new QuotaUsage(inventory, (quota, entry) => usedNow(quota, entry, inventory));
  }

  /** Before any pod is made. */
  public static empty(inventory: Inventory): QuotaUsage {
    return new QuotaUsage(inventory, () => 0n);
  }

  private readonly amounts = new Map<Quota, Map<string, Quantity>>();

  private constructor(
    private readonly inventory: Inventory,
    private readonly usedAtFirst: (quota: Quota, entry: string) => Quantity,
  ) {}

  /** Counts pods that are made, whether or not there is room for them. */
  public add(pod: Pod, count: number = 1): void {
    for (const quota of quotasOver(pod, this.inventory)) {
      const amounts = this.amountsOf(quota);
      for (const [entry, used] of amounts) {
        amounts.set(entry, larger(0n, used + chargeOf(pod, entry) * BigInt(count)));
      }
    }
  }

  public remove(pod: Pod, count: number = 1): void {
    this.add(pod, -count);
  }

  /** Counts what a pod's replacement takes beyond it. What it gives back may come too late. */
  public allowReplacing(old: Pod, next: Pod): void {
    for (const quota of quotasOver(next, this.inventory)) {
      const amounts = this.amountsOf(quota);
      for (const [entry, used] of amounts) {
        const held = counts(quota, old) ? chargeOf(old, entry) : 0n;
        amounts.set(entry, used + larger(0n, chargeOf(next, entry) - held));
      }
    }
  }

  /** The entries that a pod draws on, and of which more is counted than they allow. */
  public overdrafts(pod: Pod): QuotaExcess[] {
    return this.excesses(pod).filter(({ used, hard }) => used > hard);
  }

  /**
   * What keeps so many more of a pod from being made, the tightest first. Empty if nothing does.
   * @param pod after admission, whose defaults count
   */
  public excesses(pod: Pod, count: number = 1): QuotaExcess[] {
    const all = quotasOver(pod, this.inventory).flatMap((quota) => this.roomIn(quota, pod));
    const exceeded = all.filter(({ admits }) => admits < count);
    return sortBy(exceeded, ({ admits }) => admits);
  }

  /** The same, as if some pods that are counted were not there. */
  public excessesInPlaceOf(gone: readonly Pods[], pod: Pod, count: number): QuotaExcess[] {
    for (const each of gone) this.remove(each.pod, each.count);
    const excesses = this.excesses(pod, count);
    for (const each of gone) this.add(each.pod, each.count);
    return excesses;
  }

  private roomIn(quota: Quota, pod: Pod): QuotaExcess[] {
    return [...quota.hard].flatMap(([entry, hard]) => {
      const each = chargeOf(pod, entry);
      // A quota that is overdrawn still admits a pod that takes none of it.
      if (each <= 0n) return [];
      const used = this.amountsOf(quota).get(entry)!;
      return { quota, entry, hard, used, each, admits: Number(larger(0n, hard - used) / each) };
    });
  }

  private amountsOf(quota: Quota): Map<string, Quantity> {
    const atFirst = (entry: string): [string, Quantity] => [entry, this.usedAtFirst(quota, entry)];
    return getOrCreate(this.amounts, quota, () => new Map([...quota.hard.keys()].map(atFirst)));
  }
}

/** `the ResourceQuota compute allows 2 requests.cpu, 1500m is taken, and a pod needs 1`. */
export function describeExcess({ quota, entry, hard, used, each }: QuotaExcess): string {
  const show = (amount: Quantity): string => formatCharge(entry, amount);
  const allows = `the ResourceQuota ${quota.name} allows ${show(hard)} ${entry}`;
  return `${allows}, with ${show(used)} taken, and a pod needs ${show(each)}`;
}

/** The least that an entry must allow for so many more pods. */
export function neededFor({ entry, used, each }: QuotaExcess, count: number): string {
  return formatCharge(entry, used + each * BigInt(count));
}

/** `raise requests.cpu to 3 in the ResourceQuota compute`. */
export function describeRaise(excess: QuotaExcess, count: number): string {
  const { quota, entry } = excess;
  return `raise ${entry} to ${neededFor(excess, count)} in the ResourceQuota ${quota.name}`;
}

function formatCharge(entry: string, amount: Quantity): string {
  return formatQuantity(entry.replace(/^(requests|limits)\./, ''), amount);
}

const podsByNamespace = memoized(({ pods }: Inventory) =>
  groupBy(pods.values(), ({ namespace }) => namespace),
);

/** The API server goes by the quota's status. A manifest has none yet, so its pods are summed. */
function usedNow(quota: Quota, entry: string, inventory: Inventory): Quantity {
  const isCharged = (each: ClusterPod): boolean =>
    (entry === POD_OBJECTS || !isFinished(each)) && counts(quota, each.pod);
  const reported = quota.used.get(entry);
  if (reported !== undefined) return reported;
  const pods = podsByNamespace(inventory).get(quota.namespace) ?? [];
  return pods.filter(isCharged).reduce((sum, { pod }) => sum + chargeOf(pod, entry), 0n);
}
