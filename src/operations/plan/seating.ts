import { boundsOf, possibleNodes, shortfall } from './bounds';
import { Batch, Floor, Stranded } from './floor';
import { Rivals } from './rivals';
import { search } from './search';
import { groupBy } from '../../model/collections';
import { Host } from '../../model/host';

export interface Seating {
  readonly stranded: ReadonlyMap<Batch, Stranded>;
  /**
   * The fewest pods of the counted batches that find no node, which can exceed the sum over each
   * batch.
   */
  readonly least: number;
  possibleNodes(batch: Batch): Host[];
}

/**
 * Fits all the batches together: by bounds where those settle it, and else by trying every choice.
 */
export function seat(floor: Floor, counted: (batch: Batch) => boolean): Seating {
  const rivals = new Rivals(floor);
  const stranded = new Map(floor.batches.map((batch) => [batch, boundsOf(batch, floor, rivals)]));
  const isHopeless = (batch: Batch): boolean => stranded.get(batch)!.least === batch.count;
  const sumLeast = (batches: readonly Batch[]): number =>
    batches.reduce((sum, batch) => sum + stranded.get(batch)!.least, 0);
  const hopeful = floor.batches.filter((batch) => !isHopeless(batch));
  const hopeless = sumLeast(floor.batches.filter((batch) => counted(batch) && isHopeless(batch)));

  let least = 0;
  if (hopeful.some((batch) => stranded.get(batch)!.least < stranded.get(batch)!.most)) {
    const searched = search(floor, hopeful, counted);
    for (const [batch, found] of searched?.stranded ?? []) {
      const known = stranded.get(batch)!;
      stranded.set(batch, {
        least: Math.max(known.least, found.least),
        most: Math.min(known.most, found.most),
      });
    }
    const short = hopeful.filter((batch) => counted(batch) && stranded.get(batch)!.most > 0);
    least =
      searched?.least ??
      [...groupBy(short, (batch) => floor.reachOf(batch)).values()].reduce(
        (sum, together) => sum + Math.max(shortfall(together, floor), sumLeast(together)),
        0,
      );
  }
  return {
    stranded,
    least: hopeless + Math.max(least, sumLeast(hopeful.filter(counted))),
    possibleNodes: (batch) => [...possibleNodes(batch, floor, rivals).keys()],
  };
}
