import { capacityData, ScenarioData } from './capacity-data';
import { NameParts, nameSplitter } from './name-parts';
import { compareNames, groupBy, unique, uniqueBy } from '../../model/collections';
import { nodesOf, Pool } from '../../model/pool';
import { lastingTaints } from '../../model/shapes';
import { formatTaint } from '../../model/taint';
import { count } from '../../model/text';
import { CapacityReport } from '../../operations/capacity/types';
import { Cell, nodeShare, PlacementRow, reasonsOf, Standing } from '../../operations/where';
import { CellChange, Place, PlacementChange } from '../../operations/where-changes';
import { CheckReport, Finding } from '../../rules/finding';
import { sourceOf } from '../findings';
import { safeLine } from '../plain-text';
import { workloadName, WhereReport } from '../where';
import { describeWhereabouts } from '../where-pools';

/** All that the map shows. */
export interface MapReport extends WhereReport {
  readonly check: CheckReport;
  /** Absent when the cluster is too large to wait for it. */
  readonly capacity?: CapacityReport;
  readonly cluster?: string;
}

export interface CellData {
  readonly standing: Standing;
  readonly sizeNotJudged: boolean;
  readonly share?: string;
  readonly reasons: readonly string[];
  /** With a base, where the cell differs. `brief` fits into the grid. */
  readonly change?: { readonly brief: string; readonly before: string; readonly after: string };
}

export interface RowData {
  readonly namespace: string;
  readonly kind: string;
  readonly name: NameParts;
  readonly path: string;
  readonly place?: string;
  /** The base lacks it. */
  readonly isAdded?: boolean;
  /** Why the check did not fully judge it. */
  readonly unjudged?: readonly string[];
  /** Indexes into `cells`, one for each pool. */
  readonly cells: readonly number[];
}

export interface PoolData {
  readonly name: string;
  readonly parts: NameParts;
  readonly size: string;
  readonly taints: readonly string[];
}

/** What the page's script draws. Most cells are alike, so each distinct one is stored once. */
export interface MapData {
  readonly pools: readonly PoolData[];
  readonly namespaces: readonly string[];
  readonly cells: readonly CellData[];
  readonly rows: readonly RowData[];
  readonly findings: readonly Finding[];
  readonly scenarios: readonly ScenarioData[];
}

const ON_REMOVED_POOL: CellData = {
  standing: 'blocked',
  sizeNotJudged: false,
  reasons: ['the pool was removed'],
};

export function mapData({ map, changes, check, capacity }: MapReport): MapData {
  const shown: readonly Partial<PlacementChange>[] =
    changes?.filter(({ after }) => after) ?? map.rows.map((after) => ({ after }));
  const removed = removedPools(changes ?? []);
  const columns = [...map.pools, ...removed].sort((a, b) => compareNames(a.name, b.name));
  const splitPool = nameSplitter(columns.map(({ name }) => safeLine(name)));
  const splitWorkload = nameSplitter(shown.map(({ after }) => nameOf(after!)));
  const unjudged = groupBy(check.unjudged, ({ path }) => path);
  const table = new CellTable();

  const rows = shown.map(({ change, after, cells = [] }): RowData => {
    const { namespace, kind, path, source } = after!.workload;
    const cellOn = new Map(after!.cells.map((cell) => [cell.pool, cell]));
    const changeOn = new Map(cells.map((cell) => [cell.pool, cell]));
    return {
      namespace: safeLine(namespace),
      kind: safeLine(kind),
      name: splitWorkload(nameOf(after!)),
      path,
      place: source && safeLine(sourceOf(source)!),
      isAdded: change === 'added' || undefined,
      unjudged: unjudged.get(path)?.flatMap(({ reasons }) => reasons.map(safeLine)),
      cells: columns.map((pool) =>
        table.indexOf(cellData(cellOn.get(pool), changeOn.get(pool.name))),
      ),
    };
  });
  return {
    pools: columns.map((pool) => ({
      name: safeLine(pool.name),
      parts: splitPool(safeLine(pool.name)),
      size: removed.includes(pool) ? 'removed' : sizeOf(pool),
      taints: taintsOf(pool),
    })),
    namespaces: unique(rows.map(({ namespace }) => namespace)).sort(compareNames),
    cells: table.cells,
    rows,
    findings: check.findings,
    scenarios: capacity ? capacityData(capacity, columns) : [],
  };
}

class CellTable {
  public readonly cells: CellData[] = [];
  private readonly indexes = new Map<string, number>();

  public indexOf(cell: CellData): number {
    const key = JSON.stringify(cell);
    if (!this.indexes.has(key)) {
      this.indexes.set(key, this.cells.length);
      this.cells.push({ ...cell, reasons: cell.reasons.map(safeLine) });
    }
    return this.indexes.get(key)!;
  }
}

/** Those that some workload has lost. They keep their columns, so that the loss has a cell. */
export function removedPools(changes: readonly PlacementChange[]): Pool[] {
  const lost = changes.flatMap(({ before, cells }) =>
    cells
      .filter(({ after }) => !after)
      .map(({ pool }) => before!.cells.find((cell) => cell.pool.name === pool)!.pool),
  );
  return uniqueBy(lost, ({ name }) => name);
}

function cellData(cell?: Cell, change?: CellChange): CellData {
  const data = cell && {
    standing: cell.standing,
    sizeNotJudged: cell.sizeNotJudged,
    share: nodeShare(cell),
    reasons: reasonsOf(cell),
  };
  return { ...(data ?? ON_REMOVED_POOL), change: change && changeData(change) };
}

function changeData({ before, after }: CellChange): CellData['change'] {
  const sides = { before: describePlace(before), after: describePlace(after) };
  if (!before) return { brief: 'new pool', ...sides };
  if (before.standing !== after?.standing) return { brief: `was ${before.standing}`, ...sides };
  if (!before.zones) return { brief: describeNodeChange(before, after), ...sides };
  const [from, to] = [before, after].map(({ zones }) => zones!.join(', ') || 'any zone');
  return { brief: safeLine(`${from} → ${to}`), ...sides };
}

function describeNodeChange({ nodes: lost }: Place, { nodes: gained }: Place): string {
  if (!lost?.length) return 'more nodes';
  return gained?.length ? 'other nodes' : 'fewer nodes';
}

function describePlace(place?: Place): string {
  if (!place) return 'no such pool';
  return safeLine(`${place.standing} ${describeWhereabouts(place) ?? ''}`.trim());
}

function nameOf({ workload }: PlacementRow): string {
  return safeLine(workloadName(workload).slice(workload.kind.length + 1));
}

function sizeOf(pool: Pool): string {
  const nodes = nodesOf(pool).length;
  return nodes > 0 ? count(nodes, 'node') : 'declared';
}

function taintsOf({ hosts, declared }: Pool): string[] {
  return unique(
    hosts.flatMap((host) => lastingTaints(host, declared?.startupTaints)).map(formatTaint),
  );
}
