/** How two placement maps differ, down to the cell. */
import { Cell, PlacementMap, PlacementRow, Standing } from './where';
import { zonesOfNewNodes, zonesOfNodes } from './where-zones';
import { compareNames, groupBy, unique } from '../model/collections';
import { Host } from '../model/host';
import { nodesOf } from '../model/pool';
import { AdmittedWorkload } from '../scheduling/eligibility';

/** One side of a changed cell. */
export interface Place {
  readonly standing: Standing;
  /** Where it can run, if the other side's zones differ. Empty for any zone. */
  readonly zones?: readonly string[];
  /** The nodes on which only this side can run, if the zones do not tell the sides apart. */
  readonly nodes?: readonly string[];
}

/** A side is absent when its map has no such pool. */
export interface CellChange {
  readonly pool: string;
  readonly before?: Place;
  readonly after?: Place;
}

/**
 * A workload whose placement differs. It has no `before` when it was added, and no `after` when it
 * was removed.
 */
export interface PlacementChange {
  readonly change: 'added' | 'removed' | 'changed';
  readonly before?: PlacementRow;
  readonly after?: PlacementRow;
  /** By pool. Empty when it was added or removed. */
  readonly cells: readonly CellChange[];
}

interface Side {
  readonly admitted: AdmittedWorkload;
  readonly cell: Cell;
}

/**
 * A pool that comes or goes changes only the workloads that can run on it. Nodes count only if both
 * maps have them.
 */
export function placementChanges(base: PlacementMap, current: PlacementMap): PlacementChange[] {
  const [oldNodes, newNodes] = [base, current].map(
    ({ pools }) => new Set(pools.flatMap(nodesOf).map(({ name }) => name)),
  );
  const isShared = ({ name }: Host): boolean => oldNodes.has(name) && newNodes.has(name);
  const pools = unique([...base.pools, ...current.pools].map(({ name }) => name));
  pools.sort(compareNames);

  const unmatched = groupBy(base.rows, ({ workload }) => workload.path);
  const changes: PlacementChange[] = [];
  for (const after of current.rows) {
    const before = unmatched.get(after.workload.path)?.shift();
    if (!before) {
      changes.push({ change: 'added', after, cells: [] });
      continue;
    }
    const [oldSides, newSides] = [before, after].map(sidesByPool);
    const cells = pools.flatMap(
      (pool) => cellChange(pool, oldSides.get(pool), newSides.get(pool), isShared) ?? [],
    );
    if (cells.length > 0) changes.push({ change: 'changed', before, after, cells });
  }
  for (const before of [...unmatched.values()].flat()) {
    changes.push({ change: 'removed', before, cells: [] });
  }
  return changes;
}

function sidesByPool({ admitted, cells }: PlacementRow): Map<string, Side> {
  return new Map(cells.map((cell) => [cell.pool.name, { admitted, cell }]));
}

function cellChange(
  pool: string,
  before: Side | undefined,
  after: Side | undefined,
  isShared: (node: Host) => boolean,
): CellChange | undefined {
  if (!canRun(before) && !canRun(after)) return undefined;
  const moved = canRun(before) && canRun(after) ? moveWithin([before!, after!], isShared) : [];
  if (moved.length === 0 && before?.cell.standing === after?.cell.standing) return undefined;
  return {
    pool,
    before: before && { standing: before.cell.standing, ...moved[0] },
    after: after && { standing: after.cell.standing, ...moved[1] },
  };
}

function canRun(side?: Side): boolean {
  return side !== undefined && side.cell.standing !== 'blocked';
}

/** What tells apart two sides that can both run on the pool. Empty when nothing does. */
function moveWithin(sides: readonly Side[], isShared: (node: Host) => boolean): Partial<Place>[] {
  const nodes = sides.map(({ cell }) => eligibleNodes(cell).filter(isShared));
  const zonesNow = nodes.map(zonesOfNodes);
  if (zonesNow.every(({ length }) => length > 0) && differ(zonesNow)) {
    return zonesNow.map((zones) => ({ zones }));
  }

  const [old, current] = nodes.map((hosts) => new Set(hosts.map(({ name }) => name)));
  const lost = [...old].filter((name) => !current.has(name));
  const gained = [...current].filter((name) => !old.has(name));
  if (lost.length + gained.length > 0) {
    return [lost, gained].map((names) => ({ nodes: names.sort(compareNames) }));
  }

  const zonesLater = sides.map(({ admitted, cell }) => zonesOfNewNodes(admitted, cell));
  if (zonesLater.includes(undefined) || !differ(zonesLater)) return [];
  return zonesLater.map((zones) => ({ zones }));
}

function eligibleNodes({ fit }: Cell): Host[] {
  const eligible = fit.classes.filter(({ verdict, isNew }) => verdict === 'yes' && !isNew);
  return eligible.flatMap(({ on }) => on.hosts);
}

function differ([before, after]: readonly (readonly string[] | undefined)[]): boolean {
  return String(before) !== String(after);
}
