/** How `where` words the pools of one workload. */
import { groupBy } from '../model/collections';
import { count, list, someOf } from '../model/text';
import { Cell, nodeShare, PlacementRow, Standing } from '../operations/where';
import { CellChange, Place } from '../operations/where-changes';

export const SHOWN: readonly Standing[] = ['required', 'allowed', 'unknown'];
const MOST_POOLS_NAMED = 6;

export function poolsOf({ cells }: PlacementRow, standing: Standing, wide: boolean): string {
  const alike = cells.filter((cell) => cell.standing === standing);
  return shortList(labelsOf(alike, '*'), wide);
}

/** `required: gpu in zone-a; unknown: spot`, for one side of a change. */
export function describeSide(
  row: PlacementRow,
  changes: readonly CellChange[],
  side: 'before' | 'after',
  wide: boolean,
): string {
  const places = new Map(changes.map((change) => [change.pool, change[side]]));
  const parts = SHOWN.flatMap((standing) => {
    const cells = row.cells.filter((cell) => cell.standing === standing);
    if (cells.length === 0) return [];
    const pools =
      changes.length > 0 ? changedList(cells, places, wide) : shortList(labelsOf(cells), wide);
    return `${standing}: ${pools}`;
  });
  return parts.join('; ') || 'nowhere';
}

/** `in zone-a`, or `on node-1`: what sets one side of a change apart, beside its standing. */
export function describeWhereabouts({ zones, nodes }: Place): string | undefined {
  if (zones) return zones.length === 0 ? 'in any zone' : `in ${list(zones, 'or')}`;
  return nodes?.length ? `on ${someOf(nodes)}` : undefined;
}

/** However long the list, a pool that is won or lost is named. */
function changedList(
  cells: readonly Cell[],
  places: ReadonlyMap<string, Place | undefined>,
  wide: boolean,
): string {
  const byWhereabouts = groupBy(cells, ({ pool }) => {
    const place = places.get(pool.name);
    return place && describeWhereabouts(place);
  });
  const moved = [...byWhereabouts].flatMap(([whereabouts, alike]) =>
    whereabouts ? `${shortList(labelsOf(alike), wide)} ${whereabouts}` : [],
  );
  const others = byWhereabouts.get(undefined) ?? [];
  const isLong = !wide && cells.length > MOST_POOLS_NAMED;
  const named = isLong ? others.filter(({ pool }) => places.has(pool.name)) : others;
  const unnamed = others.length - named.length;
  const rest = unnamed > 0 ? [count(unnamed, 'unchanged pool')] : [];
  return [...moved, ...labelsOf(named), ...rest].join(', ');
}

function labelsOf(cells: readonly Cell[], sizeMark: string = ' (size not judged)'): string[] {
  return cells.map((cell) => {
    const name = `${cell.pool.name}${cell.sizeNotJudged ? sizeMark : ''}`;
    const share = nodeShare(cell);
    return share ? `${name} (${share})` : name;
  });
}

function shortList(names: readonly string[], wide: boolean): string {
  if (wide || names.length <= MOST_POOLS_NAMED + 1) return names.join(', ');
  const named = names.slice(0, MOST_POOLS_NAMED);
  return `${named.join(', ')} and ${names.length - named.length} more`;
}
