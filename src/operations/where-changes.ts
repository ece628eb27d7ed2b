import { hostNames, PlacementMap, PlacementRow } from './where';
import { groupBy } from '../model/collections';

/**
 * A workload whose placement differs. It has no `before` when it was added, and no `after` when it
 * was removed.
 */
export interface PlacementChange {
  readonly change: 'added' | 'removed' | 'changed';
  readonly before?: PlacementRow;
  readonly after?: PlacementRow;
}

/**
 * A pool that comes or goes changes only the workloads that can run on it. Nodes count only if both
 * maps have them.
 */
export function placementChanges(base: PlacementMap, current: PlacementMap): PlacementChange[] {
  const [oldHosts, newHosts] = [base, current].map(
    ({ pools }) => new Set(pools.flatMap(({ hosts }) => hosts.map(({ name }) => name))),
  );
  const signature = (row: PlacementRow): string =>
    JSON.stringify([
      row.cells
        .filter(({ standing }) => standing !== 'blocked')
        .map(({ pool, standing }) => `${standing} ${pool.name}`)
        .sort(),
      hostNames(row, 'yes').filter((name) => oldHosts.has(name) && newHosts.has(name)),
    ]);

  const unmatched = groupBy(base.rows, ({ workload }) => workload.path);
  const changes: PlacementChange[] = [];
  for (const after of current.rows) {
    const before = unmatched.get(after.workload.path)?.shift();
    if (!before) {
      changes.push({ change: 'added', after });
    } else if (signature(before) !== signature(after)) {
      changes.push({ change: 'changed', before, after });
    }
  }
  return [
    ...changes,
    ...[...unmatched.values()].flat().map((before) => ({ change: 'removed' as const, before })),
  ];
}
