/**
 * Packs a few nodes anew, one at a time, and leaves a node only when it wastes no more than all of
 * them can spare: Korf's bin completion. The less there is to spare, the fewer fillings it has to
 * follow up, so it finds the tight packings that moving pods about does not.
 */
import { Bin, bulkOf, empty, fitsIn, Item, put, SLACK, take } from './bins';
import { groupBy, sortBy, sumBy } from '../../model/collections';

/** Alike pods that have no node yet. */
interface Stock {
  readonly item: Item;
  count: number;
}

export class CompletionSearch {
  /** @param steps a count and not a time, so that the same input always gets the same answer */
  constructor(private steps: number) {}

  /** False if some pods found no room. The bins are then spoilt. */
  public place(pods: readonly Item[], bins: readonly Bin[]): boolean {
    const alike = groupBy([...pods, ...bins.flatMap(empty)], (item) => item);
    const stocks = [...alike].map(([item, { length }]) => ({ item, count: length }));
    return this.fillAll(
      bins,
      sortBy(stocks, ({ item }) => -bulkOf(item)),
    );
  }

  private fillAll(bins: readonly Bin[], stocks: readonly Stock[]): boolean {
    const left = stocks.filter(({ count }) => count > 0);
    if (left.length === 0) return true;
    // The largest pod has to go somewhere, so only the fillings that hold it are tried.
    const [largest] = left;
    const bin = bins.find((each) => fitsIn(largest.item, each));
    if (!bin) return false;

    this.steps -= left.length * bins.length;
    const others = bins.filter((other) => other !== bin);
    const spare = bin.free.map(
      (_, resource) =>
        sumBy(bins, ({ free }) => free[resource]) -
        sumBy(left, ({ item, count }) => item.size[resource] * count),
    );
    const isFull = (): boolean => bin.free.every((free, index) => free <= spare[index] + SLACK);

    const fillWith = (index: number): boolean => {
      const stock = left[index];
      put(stock.item, bin);
      stock.count--;
      for (let next = index; next < left.length && this.steps-- > 0; next++) {
        if (left[next].count > 0 && fitsIn(left[next].item, bin) && fillWith(next)) return true;
      }
      if (this.steps > 0 && isFull() && this.fillAll(others, left)) return true;
      take(stock.item, bin);
      stock.count++;
      return false;
    };
    return fillWith(0);
  }
}
