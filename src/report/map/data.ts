import { Pool } from '../../model/pool';
import { lastingTaints } from '../../model/shapes';
import { formatTaint } from '../../model/taint';
import { count } from '../../model/text';
import { Cell, nodeShare, PlacementRow, reasonsOf, Standing } from '../../operations/where';
import { CheckReport, Finding } from '../../rules/finding';
import { safeLine } from '../plain-text';
import { describePlacement, workloadName, WhereReport } from '../where';

interface CellData {
  readonly standing: Standing;
  readonly sizeNotJudged: boolean;
  readonly share?: string;
  readonly reasons: readonly string[];
}

interface RowData {
  readonly namespace: string;
  readonly kind: string;
  readonly name: string;
  readonly path: string;
  readonly place?: string;
  /** With a base: how it differs. */
  readonly change?: string;
  /** Indexes into `cells`, one for each pool. */
  readonly cells: readonly number[];
}

/** What the page's script draws. Most cells are alike, so each distinct one is stored once. */
export interface MapData {
  readonly pools: readonly {
    readonly name: string;
    readonly size: string;
    readonly taints: readonly string[];
  }[];
  readonly cells: readonly CellData[];
  readonly rows: readonly RowData[];
  readonly findings: readonly Finding[];
}

export function mapData({ map, changes }: WhereReport, { findings }: CheckReport): MapData {
  const cells: CellData[] = [];
  const indexes = new Map<string, number>();
  const indexOf = (cell: Cell): number => {
    const data = {
      standing: cell.standing,
      sizeNotJudged: cell.sizeNotJudged,
      share: nodeShare(cell),
      reasons: reasonsOf(cell),
    };
    const key = `${data.standing} ${data.sizeNotJudged} ${data.share} ${data.reasons.join('\n')}`;
    if (!indexes.has(key)) {
      indexes.set(key, cells.push({ ...data, reasons: data.reasons.map(safeLine) }) - 1);
    }
    return indexes.get(key)!;
  };
  const rowOf = ({ workload, cells: own }: PlacementRow, change?: string): RowData => ({
    namespace: safeLine(workload.namespace),
    kind: safeLine(workload.kind),
    name: safeLine(workloadName(workload).slice(workload.kind.length + 1)),
    path: workload.path,
    place: workload.source && safeLine(`${workload.source.file}:${workload.source.line}`),
    change,
    cells: own.map(indexOf),
  });
  const rows = changes
    ? changes.flatMap(({ before, after }) =>
        after ? rowOf(after, before ? `Before: ${describePlacement(before)}` : 'Added') : [],
      )
    : map.rows.map((row) => rowOf(row));
  return { pools: map.pools.map(poolData), cells, rows, findings };
}

function poolData({ name, hosts, declared }: Pool): MapData['pools'][number] {
  const nodes = hosts.filter((host) => !host.open).length;
  return {
    name: safeLine(name),
    size: nodes > 0 ? count(nodes, 'node') : 'declared',
    taints: [
      ...new Set(
        hosts.flatMap((host) => lastingTaints(host, declared?.startupTaints)).map(formatTaint),
      ),
    ],
  };
}
