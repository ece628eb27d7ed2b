import { Batch, Floor, isLiftable, Stranded } from './floor';
import { Host } from '../../model/host';
import { checkHost, decide } from '../../scheduling/fit';

/** A count of verdicts, and not a time, so that one input always gets one answer. */
const MOST_VERDICTS = 200_000;
const MOST_PODS = 64;

export interface Searched {
  readonly stranded: ReadonlyMap<Batch, Stranded>;
  /** The fewest pods of the counted batches that are stranded together. */
  readonly least: number;
}

/**
 * Tries every order of the pods and every node that the scheduler could pick. Undefined when there
 * are too many.
 * @param batches those that can land somewhere
 */
export function search(
  floor: Floor,
  batches: readonly Batch[],
  counted: (batch: Batch) => boolean,
): Searched | undefined {
  if (batches.reduce((sum, { count }) => sum + count, 0) > MOST_PODS) return undefined;
  const { state } = floor;
  const left = batches.map(({ count }) => count);
  const lenient = batches.map((batch) => floor.leansOnLeavers(batch));
  const stranded = new Map<Batch, Stranded>();
  const seen = new Set<string>();
  const seated: string[] = [];
  let least = Infinity;
  let verdicts = 0;

  /**
   * `open` nodes certainly pass the filters now. `possible` ones may, or may have at an earlier
   * moment.
   */
  const choicesOf = (batch: Batch, index: number): { open: boolean; possible: Host[] } => {
    if (left[index] === 0) return { open: false, possible: [] };
    const neighbours = floor.neighbourFilter(batch);
    const { nodes } = floor.reachOf(batch);
    verdicts +=
      nodes.length +
      state.withAntiAffinity.size +
      (state.byNamespace.get(batch.candidate.pod.namespace)?.size ?? 0) / 16;
    let open = false;
    const possible = nodes.filter((node) => {
      const { reasons, doubts } = checkHost(batch.candidate, node, state.loadOf(node));
      reasons.push(...neighbours(node));
      open ||= reasons.length === 0;
      return (
        decide({
          reasons: lenient[index] ? reasons.filter((reason) => !isLiftable(reason)) : reasons,
          doubts,
        }).verdict !== 'no'
      );
    });
    return { open, possible };
  };

  const visit = (): void => {
    const key = [...seated].sort().join();
    if (seen.has(key) || verdicts > MOST_VERDICTS) return;
    seen.add(key);
    const choices = batches.map(choicesOf);
    // The scheduler rests when it can bind no pod that certainly exists.
    if (
      batches.every(
        (batch, i) => !choices[i].open || batch.optional || batch.candidate.doubts.length > 0,
      )
    ) {
      let together = 0;
      batches.forEach((batch, i) => {
        if (choices[i].open) return;
        const known = stranded.get(batch) ?? { least: left[i], most: left[i] };
        stranded.set(batch, {
          least: Math.min(known.least, left[i]),
          most: Math.max(known.most, left[i]),
        });
        if (counted(batch)) together += left[i];
      });
      if (batches.every((batch, i) => !counted(batch) || !choices[i].open)) {
        least = Math.min(least, together);
      }
    }
    choices.forEach(({ possible }, i) =>
      possible.forEach((node) => {
        if (verdicts > MOST_VERDICTS) return;
        const resident = state.bind(batches[i].candidate.pod, node);
        left[i]--;
        seated.push(`${i} ${node.name}`);
        visit();
        seated.pop();
        left[i]++;
        state.unbind(resident);
      }),
    );
  };

  visit();
  return verdicts > MOST_VERDICTS ? undefined : { stranded, least };
}
