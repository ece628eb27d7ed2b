import { findingBlocks } from './check-text';
import { findingTotals } from './findings';
import { indent, joinParagraphs, namesIn, safeLine, table, TextStyle } from './plain-text';
import { groupBy, unique } from '../model/collections';
import { count, someOf } from '../model/text';
import { AgentCoverage, AgentMiss } from '../operations/audit/agents';
import { AuditReport } from '../operations/audit/audit';
import { PoolSummary } from '../operations/audit/pool-summary';
import { TaintAccess, TolerantWorkload } from '../operations/audit/taint-access';
import { describeOrigin } from '../operations/taint-origin';

export interface AuditStyle extends TextStyle {
  /** Name every workload that gets past a taint, and not just the first few. */
  readonly listAll: boolean;
}

/** So that the report of the largest cluster is still a few screens. */
const MOST_ENTRIES = 40;
const MOST_LINES_OF_ENTRY = 6;

/** Nearly every node has these, so they would only hide the others. */
const USUAL_LABELS = ['kubernetes.io/os=linux', 'kubernetes.io/arch=amd64'];

export function auditText(report: AuditReport, style: AuditStyle): string[] {
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [style.paint('bold', heading), ...indent(lines)];
  return joinParagraphs([
    ...findingBlocks(report.findings, style).map((block) => block.split('\n')),
    section('Pools', poolSection(report.pools, style)),
    section('Taints', taintSection(report, style)),
    section('Agents', agentSection(report, style)),
    closingLines(report, style.listAll),
  ]);
}

function poolSection(pools: readonly PoolSummary[], style: AuditStyle): string[] {
  if (pools.length === 0) return ['no node matches'];
  const heading = ['POOL', 'NODES', 'TAINTS', 'LABELS'];
  const rows = firstEntries(pools, style).flatMap((pool) => poolRows(pool, style));
  return [...table([heading, ...rows]), ...leftOutNote(pools, 'pool', style)];
}

/** A pool's taints and labels are listed side by side, one of each to a row. */
function poolRows({ name, nodes, taints, labels }: PoolSummary, style: AuditStyle): string[][] {
  const allTaints = taints.map(({ taint, nodeCount }) =>
    nodeCount < nodes.length ? `${taint} (on ${nodeCount})` : taint,
  );
  const allLabels = Object.entries(labels)
    .map((label) => label.join('='))
    .filter((label) => !USUAL_LABELS.includes(label));
  const taintCells = allTaints.length > 0 ? capped(allTaints, style) : ['none'];
  const labelCells = capped(allLabels, style);
  return Array.from({ length: Math.max(taintCells.length, labelCells.length) }, (_, row) => {
    const poolCells = row === 0 ? [name, String(nodes.length)] : ['', ''];
    return [...poolCells, taintCells[row] ?? '', labelCells[row] ?? ''];
  });
}

function taintSection({ taints, workloadCount }: AuditReport, style: AuditStyle): string[] {
  const knowsWorkloads = workloadCount > 0 || style.listAll;
  const listAll = style.listAll || style.wide;
  const lines = firstEntries(taints, style).flatMap((access) => {
    const origin = capped(describeOrigin(access), style);
    const tolerant = knowsWorkloads ? tolerantLines(access.toleratedBy, listAll) : [];
    return [taintHeadline(access, style), ...indent([...origin, ...tolerant])];
  });
  return [...lines.map(safeLine), ...leftOutNote(taints, 'taint', style)];
}

function taintHeadline({ taint, nodeCount, pools }: TaintAccess, style: AuditStyle): string {
  if (nodeCount === 0) return `${taint}, on no node`;
  return `${taint}, on ${count(nodeCount, 'node')} of ${namesIn(pools, style)}`;
}

function tolerantLines(workloads: readonly TolerantWorkload[], listAll: boolean): string[] {
  if (workloads.length === 0) return ['tolerated by no workload'];
  const byWildcard = groupBy(workloads, ({ wildcard }) => wildcard);
  return [...byWildcard].flatMap(([wildcard, group]) => {
    const how = wildcard ? 'passed with a wildcard by' : 'tolerated by';
    const names = group.map(describeTolerant);
    return listAll ? [`${how}:`, ...indent(names)] : [`${how} ${someOf(names)}`];
  });
}

function describeTolerant({ path, seconds }: TolerantWorkload): string {
  return seconds === undefined ? path : `${path} (for ${seconds} s)`;
}

function agentSection({ agents, nodeCount }: AuditReport, style: AuditStyle): string[] {
  const withMisses = agents.filter(({ misses }) => misses.length > 0);
  const everywhere = agents.filter(({ misses }) => misses.length === 0).map(({ path }) => path);
  const lines = [
    ...firstEntries(withMisses, style).flatMap((agent) => agentLines(agent, nodeCount, style)),
    ...leftOutNote(withMisses, 'agent', style),
  ];
  if (everywhere.length > 0 && nodeCount > 0) {
    lines.push(`on every node: ${namesIn(everywhere, style)}`);
  }
  return lines.map(safeLine);
}

function agentLines(
  { path, nodeCount, misses }: AgentCoverage,
  total: number,
  style: AuditStyle,
): string[] {
  const byTaints = misses.filter(({ bySelector }) => !bySelector);
  const unselected = misses.filter(({ bySelector }) => bySelector);
  const details = [
    ...capped(
      byTaints.map((miss) => describeMiss(miss, style)),
      style,
    ),
  ];
  if (unselected.length > 0) {
    const nodes = unselected.reduce((sum, miss) => sum + miss.nodes.length, 0);
    const pools = unique(unselected.map(({ pool }) => pool));
    details.push(`does not select ${count(nodes, 'node')} of ${namesIn(pools, style)}`);
  }
  return [`${path}, on ${nodeCount} of ${count(total, 'node')}`, ...indent(details)];
}

function describeMiss({ nodes, pool, reasons }: AgentMiss, style: AuditStyle): string {
  const shown = style.wide ? reasons : reasons.slice(0, 2);
  return `misses ${namesIn(nodes, style)} of ${pool}: ${shown.join('; ')}`;
}

function closingLines(report: AuditReport, listAll: boolean): string[] {
  const { pools, findings, acknowledged, nodeCount, workloadCount } = report;
  const nodes = `${count(nodeCount, 'node')} in ${count(pools.length, 'pool')}`;
  const totals = findingTotals(findings, acknowledged).join(', ');
  const summary = `Audited ${nodes}, and ${count(workloadCount, 'workload')}: ${totals}.`;
  if (workloadCount > 0 || listAll) return [summary];
  return ['No workload was seen, so who gets past each taint is not known.', summary];
}

/** The lines of one entry. If they are too many, the last counts those left out. */
function capped(lines: readonly string[], { wide }: AuditStyle): readonly string[] {
  if (wide || lines.length <= MOST_LINES_OF_ENTRY) return lines;
  const shown = lines.slice(0, MOST_LINES_OF_ENTRY - 1);
  return [...shown, `and ${lines.length - shown.length} more`];
}

function firstEntries<T>(all: readonly T[], { wide }: AuditStyle): readonly T[] {
  return wide ? all : all.slice(0, MOST_ENTRIES);
}

function leftOutNote(all: readonly unknown[], what: string, style: AuditStyle): string[] {
  const rest = all.length - firstEntries(all, style).length;
  if (rest === 0) return [];
  return [`and ${count(rest, `more ${what}`)}: narrow with -l or --taint, or see ${style.wholeIn}`];
}
