import { fitComment, markdownTable, markdownText } from './markdown';
import { partialJson, partialMarkdown, partialText } from './partial';
import { safeLine, table, TextStyle } from './plain-text';
import { describeSide, poolsOf, SHOWN } from './where-pools';
import { SETTLED_BY, settlingOf } from '../advice/settling';
import { compareNames, compareText, groupBy, minBy, unique } from '../model/collections';
import { Unread } from '../model/inventory';
import { count, list, someOf } from '../model/text';
import { Gap } from '../model/view';
import { Workload } from '../model/workload';
import {
  Cell,
  codesOf,
  hostNames,
  PlacementMap,
  PlacementRow,
  reasonsOf,
  runsNowhere,
} from '../operations/where';
import { PlacementChange } from '../operations/where-changes';
import { QuotaRefusal } from '../operations/where-quotas';
import { distance } from '../scheduling/distance';

/** What `where` has to say. */
export interface WhereReport {
  readonly map: PlacementMap;
  /** With `--base`, these are shown in place of every row. */
  readonly changes?: readonly PlacementChange[];
  readonly quotas?: ReadonlyMap<Workload, QuotaRefusal>;
  readonly unread: readonly Unread[];
  readonly missing: readonly Gap[];
}

/**
 * A table, lists that explain its rows, and a line of totals. Text and Markdown only lay these out
 * differently.
 */
interface Layout {
  readonly rows: string[][];
  readonly notes: (readonly [heading: string, lines: string[]])[];
  readonly summary: string;
}

/** What a note says of a workload. Each text follows its name. */
type Remarks = (row: PlacementRow) => string[];

export function formatWhereText(report: WhereReport, { paint, wide }: TextStyle): string[] {
  const { rows, notes, summary } = layOut(report, wide);
  const [heading, ...body] = rows;
  const decorate = (cell: string, row: number): string => (row === 0 ? paint('bold', cell) : cell);
  const lines = table([heading.map((cell) => cell.toUpperCase()), ...body], decorate);
  const noteLines = notes.flatMap(([title, items]) => [
    `${paint('yellow', title)}:`,
    ...items.map((item) => `  ${safeLine(item)}`),
    '',
  ]);
  return [
    ...partialText(report.missing, paint),
    ...(body.length === 0 ? [] : [...lines, '']),
    ...noteLines,
    summary,
  ];
}

export function formatWhereMarkdown(report: WhereReport): string[] {
  const { rows, notes, summary } = layOut(report, false);
  const [heading, rule, ...body] = markdownTable(rows);
  return fitComment([
    ['### Placement', '', ...partialMarkdown(report.missing), summary],
    ...notes.flatMap(([title, lines]) =>
      lines.map((line, i) => [
        ...(i === 0 ? ['', `**${markdownText(title)}**`, ''] : []),
        `- ${markdownText(line)}`,
      ]),
    ),
    ...body.map((line, i) => (i === 0 ? ['', heading, rule, line] : [line])),
  ]);
}

export function whereData({ map, changes, quotas, unread, missing }: WhereReport): object {
  const identity = ({ kind, namespace, name, template }: Workload): object => ({
    kind,
    namespace,
    name,
    template,
  });
  const hosts = (row?: PlacementRow): object => ({
    eligible: row ? hostNames(row, 'yes') : [],
    unknown: row ? hostNames(row, 'unknown') : [],
    ...(row && codesJson(row)),
    quota: row && quotas?.get(row.workload),
    pools: Object.fromEntries(row?.cells.map(({ pool, standing }) => [pool.name, standing]) ?? []),
  });
  const workloads = changes
    ? changes.map(({ change, before, after, cells }) => ({
        ...identity((after ?? before!).workload),
        ...hosts(after),
        change,
        before: before && hosts(before),
        changedPools: change === 'changed' ? cells : undefined,
      }))
    : map.rows.map((row) => ({ ...identity(row.workload), ...hosts(row) }));
  return {
    workloads,
    ...(unread.length > 0 && { unread: unread.map(({ path, field }) => ({ path, field })) }),
    ...partialJson(missing),
  };
}

function codesJson(row: PlacementRow): object {
  const codes = codesOf(row);
  return codes.length > 0 ? { codes } : {};
}

/** `Deployment/api`, with the template when the object has several. */
export function workloadName({ kind, name, template }: Workload): string {
  return `${kind}/${name}${template ? ` (${template})` : ''}`;
}

export function summarizeWhere({ map, changes, quotas }: WhereReport): string {
  const nowhere = map.rows.filter(runsNowhere).length;
  const stuck = nowhere > 0 ? `, ${nowhere} with nowhere to run` : '';
  const refused = map.rows.filter(({ workload }) => quotas?.has(workload)).length;
  const overQuota = refused > 0 ? `, ${refused} over a quota` : '';
  const counted = `${count(map.rows.length, 'workload')} on ${count(map.pools.length, 'pool')}`;
  const all = `${counted}${stuck}${overQuota}.`;
  if (!changes) return all;
  const changed = changes.length === 0 ? 'No placement' : count(changes.length, 'placement');
  return `${changed} changed. ${all}`;
}

export function describeUnread({ path, field }: Unread): string {
  return `${path} seems to hold a pod at ${field}, which was not judged`;
}

function layOut(report: WhereReport, wide: boolean): Layout {
  const { map, changes, unread } = report;
  const shown = changes ? changes.flatMap(({ after }) => after ?? []) : map.rows;
  const remarks = (remarksOn: Remarks): string[] => remarkLines(shown, remarksOn, wide);
  const notes: Layout['notes'] = [
    ['Nowhere to run', remarks(nearestMiss)],
    ['Refused by a quota', remarks((row) => refusedPods(row, report))],
    ['* Size not judged', changes ? [] : undeclaredSizes(shown)],
    ['Unknown', [...remarks(doubts), ...unread.map(describeUnread)]],
    ['To settle what is unknown', changes ? [] : settlings(shown)],
    ['Blocked', wide ? remarks(blockedPools) : []],
  ];
  return {
    rows: changes ? changesTable(changes, wide) : standingsTable(shown, wide),
    notes: notes.filter(([, lines]) => lines.length > 0),
    summary: summarizeWhere(report),
  };
}

/** Unless wide, the workloads of which the same is said share a line. */
function remarkLines(rows: readonly PlacementRow[], remarksOn: Remarks, wide: boolean): string[] {
  const said = rows.flatMap((row) => remarksOn(row).map((text) => ({ ...row, text })));
  const groups = groupBy(said, (each) => (wide ? each : each.text));
  return [...groups.values()].map(
    (alike) => someOf(alike.map(({ workload }) => workload.path)) + alike[0].text,
  );
}

function changesTable(changes: readonly PlacementChange[], wide: boolean): string[][] {
  const body = changes.map(({ before, after, cells }) => [
    ...nameColumns(after ?? before!),
    before ? describeSide(before, cells, 'before', wide) : '(added)',
    after ? describeSide(after, cells, 'after', wide) : '(removed)',
  ]);
  return [['Namespace', 'Workload', 'Before', 'After'], ...body];
}

function standingsTable(rows: readonly PlacementRow[], wide: boolean): string[][] {
  const body = rows.map((row) => [
    ...nameColumns(row),
    ...SHOWN.map((standing) => poolsOf(row, standing, wide) || '-'),
  ]);
  return [['Namespace', 'Workload', 'Required', 'Allowed', 'Unknown'], ...body];
}

function nameColumns({ workload }: PlacementRow): string[] {
  return [workload.namespace, workloadName(workload)];
}

function nearestMiss(row: PlacementRow): string[] {
  if (!runsNowhere(row)) return [];
  const nearest = minBy(row.cells, ({ fit }) => distance(fit))!;
  const isInvalid = nearest.fit.reasons[0].kind === 'invalid';
  const where = isInvalid ? '' : `, nearest is ${nearest.pool.name}`;
  return [`${where}: ${reasonsOf(nearest).join('; ')}`];
}

function refusedPods({ workload }: PlacementRow, { quotas }: WhereReport): string[] {
  const refusal = quotas?.get(workload);
  return refusal ? [`, ${count(refusal.refusedPods, 'pod')}: ${refusal.reason}`] : [];
}

function blockedPools({ cells }: PlacementRow): string[] {
  const blocked = cells.filter(({ standing }) => standing === 'blocked');
  return blocked.map((cell) => ` on ${cell.pool.name}: ${reasonsOf(cell).join('; ')}`);
}

function doubts({ workload, cells }: PlacementRow): string[] {
  const onPools = cells.filter(({ standing }) => standing === 'unknown').flatMap(reasonsOf);
  const reasons = unique([...onPools, ...(workload.unknowns ?? [])]);
  return reasons.length === 0 ? [] : [`: ${reasons.join('; ')}`];
}

function settlings(rows: readonly PlacementRow[]): string[] {
  const open = rows.flatMap(({ cells }) => cells.filter(({ fit }) => fit.verdict === 'unknown'));
  const forDoubts = open.flatMap(({ fit }) => fit.doubts.map(settlingOf));
  const hasOperator = rows.some(({ workload }) => workload.unknowns?.length);
  return unique([...forDoubts, ...(hasOperator ? [SETTLED_BY.operator] : [])]);
}

/** One line for the pools that leave the same sizes out. */
function undeclaredSizes(rows: readonly PlacementRow[]): string[] {
  const open = rows.flatMap(({ cells }) => cells.filter(({ sizeNotJudged }) => sizeNotJudged));
  const byPool = groupBy(open, ({ pool }) => pool.name);
  const poolNames = [...byPool.keys()].sort(compareNames);
  const bySizes = groupBy(poolNames, (name) => list(doubtedResources(byPool.get(name)!), 'or'));
  return [...bySizes].map(
    ([sizes, names]) => `no allocatable ${sizes} is declared for ${someOf(names)}`,
  );
}

function doubtedResources(cells: readonly Cell[]): string[] {
  const all = cells.flatMap(({ fit }) => fit.classes).flatMap((fit) => fit.doubts);
  const resources = all.flatMap((doubt) => (doubt.kind === 'resource' ? doubt.resource : []));
  return unique(resources).sort(compareText);
}
