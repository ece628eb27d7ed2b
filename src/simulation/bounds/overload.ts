/**
 * Finds demands that together exceed all the supplies open to them. This is a maximum flow: each
 * demand draws on its supplies, and moves an earlier one aside where that one has another way. When
 * a demand is still unmet, every supply that it can reach by such moves is used up, and only by the
 * demands met on the way. Those are the overloaded set, and no other division could do better.
 */
import { connectedSets, getOrCreate } from '../../model/collections';
import { smaller } from '../../model/quantity';

export interface Demand<Supply> {
  readonly amount: bigint;
  readonly supplies: readonly Supply[];
}

export interface Overload<D, Supply> {
  readonly demands: readonly D[];
  readonly supplies: readonly Supply[];
  readonly asked: bigint;
  readonly offered: bigint;
}

/**
 * Sets that share no supply.
 * @param capacityOf undefined for a supply without a known limit
 */
export function overloads<Supply, D extends Demand<Supply>>(
  demands: readonly D[],
  capacityOf: (supply: Supply) => bigint | undefined,
): Overload<D, Supply>[] {
  const capacities = new Map<Supply, bigint | undefined>();
  const capacity = (supply: Supply): bigint | undefined =>
    getOrCreate(capacities, supply, () => capacityOf(supply));
  const limited = demands.filter(
    ({ amount, supplies }) =>
      amount > 0n && supplies.every((supply) => capacity(supply) !== undefined),
  );
  const flow = new Flow<Supply, D>((supply) => capacity(supply)!);
  const unmet = limited.filter((demand) => !flow.meet(demand));

  const stuck = new Set(flow.search(unmet).demands.keys());
  const inOrder = limited.filter((demand) => stuck.has(demand));
  return connectedSets(inOrder, ({ supplies }) => supplies).map((some) => {
    const supplies = [...new Set(some.flatMap((demand) => demand.supplies))];
    return {
      demands: some,
      supplies,
      asked: some.reduce((sum, { amount }) => sum + amount, 0n),
      offered: supplies.reduce((sum, supply) => sum + capacity(supply)!, 0n),
    };
  });
}

/** A breadth-first search, with the step by which each demand and supply was reached. */
interface Search<Supply, D> {
  readonly demands: Map<D, Supply | undefined>;
  readonly supplies: Map<Supply, D>;
  /** A supply with something left. */
  readonly found?: Supply;
}

class Flow<Supply, D extends Demand<Supply>> {
  private readonly left = new Map<Supply, bigint>();
  private readonly drawn = new Map<Supply, Map<D, bigint>>();

  constructor(private readonly capacityOf: (supply: Supply) => bigint) {}

  /** Meets as much of a demand as it can, and tells whether that is all. */
  public meet(demand: D): boolean {
    let wanted = demand.amount;
    // Most is to be had without moving anything.
    for (const supply of demand.supplies) {
      const amount = smaller(wanted, this.leftOf(supply));
      this.draw(demand, supply, amount);
      wanted -= amount;
    }
    while (wanted > 0n) {
      const search = this.search([demand]);
      if (search.found === undefined) return false;
      wanted -= this.moveAlong(search, wanted);
    }
    return true;
  }

  public search(start: readonly D[]): Search<Supply, D> {
    const demands = new Map<D, Supply | undefined>(start.map((demand) => [demand, undefined]));
    const supplies = new Map<Supply, D>();
    for (const demand of demands.keys()) {
      for (const supply of demand.supplies) {
        if (supplies.has(supply)) continue;
        supplies.set(supply, demand);
        if (this.leftOf(supply) > 0n) return { demands, supplies, found: supply };
        for (const [other, amount] of this.drawnFrom(supply)) {
          if (amount > 0n && !demands.has(other)) demands.set(other, supply);
        }
      }
    }
    return { demands, supplies };
  }

  /** Moves each demand on the path from the supply that it had to the next one. */
  private moveAlong({ demands, supplies, found }: Search<Supply, D>, wanted: bigint): bigint {
    const moves: { demand: D; from?: Supply; to: Supply }[] = [];
    for (let to = found; to !== undefined; to = moves[moves.length - 1].from) {
      const demand = supplies.get(to)!;
      moves.push({ demand, from: demands.get(demand), to });
    }
    const movable = moves.map(({ demand, from }) =>
      from === undefined ? wanted : this.drawnFrom(from).get(demand)!,
    );
    const amount = movable.reduce(smaller, this.leftOf(found!));
    for (const { demand, from, to } of moves) {
      this.draw(demand, to, amount);
      if (from !== undefined) this.draw(demand, from, -amount);
    }
    return amount;
  }

  private draw(demand: D, supply: Supply, amount: bigint): void {
    if (amount === 0n) return;
    const drawn = this.drawnFrom(supply);
    drawn.set(demand, (drawn.get(demand) ?? 0n) + amount);
    this.left.set(supply, this.leftOf(supply) - amount);
  }

  private leftOf(supply: Supply): bigint {
    return this.left.get(supply) ?? this.capacityOf(supply);
  }

  private drawnFrom(supply: Supply): Map<D, bigint> {
    return getOrCreate(this.drawn, supply, () => new Map());
  }
}
