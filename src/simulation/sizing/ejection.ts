/**
 * Finds room for the pods of a node on the others. A pod that fits nowhere takes the place of a few
 * others, which then look for room in turn. A pod that has often failed is the last to be pushed
 * out, so the search moves on: the guided ejection search of Nagata and Bräysy.
 */
import { Bin, bulkOf, fitsIn, Item, put, SLACK, take } from './bins';
import { sortBy } from '../../model/collections';

const MOST_EJECTED = 3;
/** A pod looks for others to push out on so many nodes, and on the next ones the next time. */
const MOST_VISITED = 48;

interface Ejection {
  readonly bin?: Bin;
  readonly pods: readonly Item[];
  readonly cost: number;
}

export class EjectionSearch {
  private turn = 0;

  /** @param steps a count and not a time, so that the same input always gets the same answer */
  constructor(public steps: number) {}

  /** False if some pods found no room, within so many of the steps. The bins are then spoilt. */
  public place(pods: readonly Item[], bins: readonly Bin[], steps: number): boolean {
    const end = Math.max(this.steps - steps, 0);
    const loose = sortBy(pods, bulkOf);
    for (const each of [...pods, ...bins.flatMap((bin) => bin.pods)]) each.penalty = 0;
    while (loose.length > 0) {
      if (this.steps <= end) return false;
      const item = loose.pop()!;
      this.steps -= 1 + bins.length / 8;
      const roomy = bins.find((bin) => fitsIn(item, bin));
      if (roomy) {
        put(item, roomy);
        continue;
      }
      item.penalty += item.bulk;
      const { bin, pods: ejected } = this.cheapestEjection(item, bins);
      if (!bin) return false;
      for (const other of ejected) take(other, bin);
      put(item, bin);
      loose.push(...sortBy(ejected, bulkOf));
    }
    return true;
  }

  private cheapestEjection(item: Item, bins: readonly Bin[]): Ejection {
    let best: Ejection = { pods: [], cost: Infinity };
    let visited = 0;
    for (let step = 0; step < bins.length && (visited < MOST_VISITED || !best.bin); step++) {
      const bin = bins[this.turn++ % bins.length];
      if (!item.suits[bin.kind]) continue;
      visited++;
      best = this.cheaperOn(bin, item, best);
    }
    // Ties then go to another node the next time.
    this.turn++;
    return best;
  }

  private cheaperOn(bin: Bin, item: Item, toBeat: Ejection): Ejection {
    let best = toBeat;
    const lacking = item.size.map((amount, resource) => amount - bin.free[resource]);
    const pods: Item[] = [];
    const extend = (from: number, cost: number): void => {
      for (let index = from; index < bin.pods.length; index++) {
        const other = bin.pods[index];
        this.steps--;
        if (other === item || (index > from && other === bin.pods[index - 1])) continue;
        const total = cost + other.bulk + other.penalty;
        if (total >= best.cost) continue;
        pods.push(other);
        if (shift(lacking, other, -1)) best = { bin, pods: [...pods], cost: total };
        else if (pods.length < MOST_EJECTED) extend(index + 1, total);
        shift(lacking, pods.pop()!, +1);
      }
    };
    extend(0, 0);
    return best;
  }
}

/** Adds or subtracts a pod's size, and tells whether nothing is lacking then. */
function shift(lacking: number[], { size }: Item, sign: number): boolean {
  let isMet = true;
  for (let resource = 0; resource < size.length; resource++) {
    lacking[resource] += sign * size[resource];
    isMet &&= lacking[resource] <= SLACK;
  }
  return isMet;
}
