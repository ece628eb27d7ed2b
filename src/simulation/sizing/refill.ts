/**
 * First fit puts alike pods together, and so fills one node's CPU and another's memory. This fills
 * one node at a time instead, always with the pod that best matches what the node has left: the dot
 * product of Panigrahy et al., "Heuristics for Vector Bin Packing".
 */
import { Bin, bulkOf, empty, fitsIn, Item, put } from './bins';
import { groupBy, minBy, sortBy, sumBy } from '../../model/collections';

/** Each choice is made among so many kinds of pod, spread evenly over their sizes. */
const MOST_COMPARED = 64;

/** Fills the bins in their order, so that the last stay empty. False if pods are left over. */
export function refill(bins: readonly Bin[]): boolean {
  const alike = groupBy(bins.flatMap(empty), (item) => item);
  const largestFirst = sortBy(alike.keys(), (item) => -bulkOf(item));
  let waiting = sortBy(largestFirst, ({ suits }) => sumBy(suits, Number));
  const isWaiting = (item: Item): boolean => alike.get(item)!.length > 0;

  for (const bin of bins) {
    let fitting = waiting.filter((item) => fitsIn(item, bin));
    // The hardest pod goes first, or all such would be left for the end.
    if (fitting.length > 0) put(alike.get(fitting[0])!.pop()!, bin);
    const stillFits = (item: Item): boolean => fitsIn(item, bin) && isWaiting(item);
    while ((fitting = fitting.filter(stillFits)).length > 0) {
      const stride = Math.ceil(fitting.length / MOST_COMPARED);
      let compared = fitting.filter((_, index) => index % stride === 0);
      while ((compared = compared.filter(stillFits)).length > 0) {
        const best = minBy(compared, (item) => -matchOf(item, bin))!;
        put(alike.get(best)!.pop()!, bin);
      }
    }
    if (!bin.pods.every(isWaiting)) waiting = waiting.filter(isWaiting);
  }
  return waiting.length === 0;
}

/** High for a pod that asks for what is free, and a little higher for a large one. */
function matchOf({ size }: Item, { free }: Bin): number {
  let product = 0;
  let square = 0;
  for (let resource = 0; resource < size.length; resource++) {
    product += size[resource] * free[resource];
    square += size[resource] ** 2;
  }
  return product / square ** 0.4;
}
