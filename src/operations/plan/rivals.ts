import { Batch, Floor, needsOf, Reach, spreadSelects } from './floor';
import { groupBy } from '../../model/collections';
import { Host } from '../../model/host';
import { Pod, Spread } from '../../model/pod';

/** The batches that can take room within one reach, with their totals. */
export interface Demand {
  readonly batches: readonly Batch[];
  readonly pods: number;
  readonly total: ReadonlyMap<string, number>;
  readonly largest: ReadonlyMap<string, number>;
}

/**
 * So many other new pods can each shut a pod out of one domain of this key. With no key, out of one
 * node.
 */
export interface Clash {
  readonly topologyKey?: string;
  readonly pods: number;
  readonly spread?: Spread;
}

/** Who can get in whose way. */
export class Rivals {
  private readonly demands = new Map<Reach, Demand>();
  private readonly bulks = new Map<Demand, Map<string, number>>();
  private readonly mobile: readonly Batch[];
  private readonly repellers: readonly Batch[];
  private readonly unpinned: readonly Reach[];
  private readonly pinned: ReadonlyMap<Host | undefined, Batch[]>;

  constructor(private readonly floor: Floor) {
    this.mobile = floor.batches.filter((batch) => floor.reachOf(batch).nodes.length > 0);
    this.repellers = this.mobile.filter(({ candidate }) => candidate.pod.antiAffinity.length > 0);
    this.unpinned = [...floor.byReach].filter(([, [first]]) => !first.only).map(([reach]) => reach);
    this.pinned = groupBy(this.mobile, ({ only }) => only);
  }

  /** The batch itself is among them. */
  public demandAround(batch: Batch): Demand {
    const reach = this.floor.reachOf(batch);
    let demand = this.demands.get(reach);
    if (!demand) {
      const overlapping = this.unpinned.filter((other) => overlap(reach.classes, other.classes));
      const pinned = reach.nodes.flatMap((node) => this.pinned.get(node) ?? []);
      demand = demandOf([
        ...overlapping.flatMap((other) => this.floor.byReach.get(other)!),
        ...pinned,
      ]);
      this.demands.set(reach, demand);
    }
    return demand;
  }

  /** The sum of every pod's `shareOf`. */
  public bulk(demand: Demand, resources: readonly string[]): number {
    const known = this.bulks.get(demand) ?? new Map<string, number>();
    const key = resources.join();
    if (!known.has(key)) {
      known.set(
        key,
        demand.batches.reduce(
          (sum, batch) => sum + batch.count * shareOf(batch, demand, resources),
          0,
        ),
      );
    }
    this.bulks.set(demand, known);
    return known.get(key)!;
  }

  /** How many other new pods `test` holds for. */
  public count(
    batch: Batch,
    test: (other: Pod) => boolean,
    among: readonly Batch[] = this.mobile,
  ): number {
    return among.reduce(
      (sum, other) => sum + (test(other.candidate.pod) ? other.count - Number(other === batch) : 0),
      0,
    );
  }

  public clashes(batch: Batch): Clash[] {
    const { pod } = batch.candidate;
    const byKey = new Map<string, number>();
    for (const other of pod.antiAffinity.length > 0 ? this.mobile : this.repellers) {
      const theirs = other.candidate.pod;
      const terms = [
        ...pod.antiAffinity.filter((term) => this.floor.termSelects(term, pod, theirs)),
        ...theirs.antiAffinity.filter((term) => this.floor.termSelects(term, theirs, pod)),
      ];
      if (terms.length === 0) continue;
      for (const key of new Set(terms.map((term) => term.topologyKey))) {
        byKey.set(key, (byKey.get(key) ?? 0) + other.count - Number(other === batch));
      }
    }
    const sharesPort = (other: Pod): boolean =>
      other.hostPorts.some((a) =>
        pod.hostPorts.some((b) => a.port === b.port && a.protocol === b.protocol),
      );
    return [
      ...[...byKey].map(([topologyKey, pods]) => ({ topologyKey, pods })),
      ...pod.spread.map((spread) => ({
        spread,
        topologyKey: spread.topologyKey,
        pods: this.count(batch, (other) => spreadSelects(spread, pod, other)),
      })),
      {
        pods:
          pod.hostPorts.length === 0
            ? 0
            : this.count(batch, sharesPort, this.demandAround(batch).batches),
      },
    ].filter(({ pods }) => pods > 0);
  }
}

/** The largest part that one pod has in the total demand for any of these resources. */
export function shareOf(batch: Batch, { total }: Demand, resources: readonly string[]): number {
  return needsOf(batch).reduce(
    (most, [name, amount]) =>
      resources.includes(name) ? Math.max(most, amount / total.get(name)!) : most,
    0,
  );
}

function demandOf(batches: readonly Batch[]): Demand {
  const [total, largest] = [new Map<string, number>(), new Map<string, number>()];
  for (const batch of batches) {
    for (const [name, amount] of needsOf(batch)) {
      total.set(name, (total.get(name) ?? 0) + amount * batch.count);
      largest.set(name, Math.max(largest.get(name) ?? 0, amount));
    }
  }
  return { batches, pods: batches.reduce((sum, { count }) => sum + count, 0), total, largest };
}

function overlap(a: ReadonlySet<number>, b: ReadonlySet<number>): boolean {
  if (a.size > b.size) return overlap(b, a);
  for (const item of a) if (b.has(item)) return true;
  return false;
}
