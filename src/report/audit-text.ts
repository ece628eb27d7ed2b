import { findingTotals, SEVERITY_STYLES } from './findings';
import { indent, joinParagraphs, Paint, safeLine, table } from './plain-text';
import { groupBy, unique } from '../model/collections';
import { count, someOf } from '../model/text';
import { AgentCoverage, AgentMiss } from '../operations/audit/agents';
import { AuditReport } from '../operations/audit/audit';
import { PoolSummary } from '../operations/audit/pool-summary';
import { TaintAccess, TolerantWorkload } from '../operations/audit/taint-access';
import { describeOrigin } from '../operations/taint-origin';
import { Finding } from '../rules/finding';

export interface AuditTextOptions {
  /** Name every workload that gets past a taint, and not just the first few. */
  readonly listAll: boolean;
  readonly paint: Paint;
}

/** So that the report of the largest cluster is still a few screens. */
const MOST = { pools: 40, taints: 40, agents: 40, linesOfOne: 6, findingsOfRule: 10 };

/** Nearly every node has these, so they would only hide the others. */
const USUAL_LABELS = ['kubernetes.io/os=linux', 'kubernetes.io/arch=amd64'];

export function auditText(report: AuditReport, { listAll, paint }: AuditTextOptions): string[] {
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [paint('bold', heading), ...indent(lines)];
  return joinParagraphs([
    section('Pools', poolSection(report.pools)),
    section('Taints', taintSection(report, listAll)),
    section('Agents', agentSection(report)),
    ...findingParagraphs(report.findings, paint),
    closingLines(report, listAll),
  ]);
}

function poolSection(pools: readonly PoolSummary[]): string[] {
  if (pools.length === 0) return ['no node matches'];
  const heading = ['POOL', 'NODES', 'TAINTS', 'LABELS'];
  const rows = pools.slice(0, MOST.pools).flatMap(poolRows);
  return [...table([heading, ...rows]), ...leftOutNote(pools, MOST.pools, 'pool')];
}

/** A pool's taints and labels are listed side by side, one of each to a row. */
function poolRows({ name, nodes, taints, labels }: PoolSummary): string[][] {
  const allTaints = taints.map(({ taint, nodeCount }) =>
    nodeCount < nodes.length ? `${taint} (on ${nodeCount})` : taint,
  );
  const allLabels = Object.entries(labels)
    .map((label) => label.join('='))
    .filter((label) => !USUAL_LABELS.includes(label));
  const taintCells = allTaints.length > 0 ? capped(allTaints) : ['none'];
  const labelCells = capped(allLabels);
  return Array.from({ length: Math.max(taintCells.length, labelCells.length) }, (_, row) => {
    const poolCells = row === 0 ? [name, String(nodes.length)] : ['', ''];
    return [...poolCells, taintCells[row] ?? '', labelCells[row] ?? ''];
  });
}

function taintSection({ taints, workloadCount }: AuditReport, listAll: boolean): string[] {
  const knowsWorkloads = workloadCount > 0 || listAll;
  const lines = taints.slice(0, MOST.taints).flatMap((access) => {
    const origin = capped(describeOrigin(access));
    const tolerant = knowsWorkloads ? tolerantLines(access.toleratedBy, listAll) : [];
    return [taintHeadline(access), ...indent([...origin, ...tolerant])];
  });
  return [...lines.map(safeLine), ...leftOutNote(taints, MOST.taints, 'taint')];
}

function taintHeadline({ taint, nodeCount, pools }: TaintAccess): string {
  if (nodeCount === 0) return `${taint}, on no node`;
  return `${taint}, on ${count(nodeCount, 'node')} of ${someOf(pools)}`;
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

function agentSection({ agents, nodeCount }: AuditReport): string[] {
  const withMisses = agents.filter(({ misses }) => misses.length > 0);
  const everywhere = agents.filter(({ misses }) => misses.length === 0).map(({ path }) => path);
  const lines = [
    ...withMisses.slice(0, MOST.agents).flatMap((agent) => agentLines(agent, nodeCount)),
    ...leftOutNote(withMisses, MOST.agents, 'agent'),
  ];
  if (everywhere.length > 0 && nodeCount > 0) lines.push(`on every node: ${someOf(everywhere)}`);
  return lines.map(safeLine);
}

function agentLines({ path, nodeCount, misses }: AgentCoverage, total: number): string[] {
  const byTaints = misses.filter(({ bySelector }) => !bySelector);
  const unselected = misses.filter(({ bySelector }) => bySelector);
  const details = [...capped(byTaints.map(describeMiss))];
  if (unselected.length > 0) {
    const nodes = unselected.reduce((sum, miss) => sum + miss.nodes.length, 0);
    const pools = unique(unselected.map(({ pool }) => pool));
    details.push(`does not select ${count(nodes, 'node')} of ${someOf(pools)}`);
  }
  return [`${path}, on ${nodeCount} of ${count(total, 'node')}`, ...indent(details)];
}

function describeMiss({ nodes, pool, reasons }: AgentMiss): string {
  return `misses ${someOf(nodes)} of ${pool}: ${reasons.slice(0, 2).join('; ')}`;
}

function findingParagraphs(findings: readonly Finding[], paint: Paint): string[][] {
  const byKind = groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`);
  return [...byKind.values()].flatMap((ofKind) => [
    ...ofKind.slice(0, MOST.findingsOfRule).map((finding) => findingLines(finding, paint)),
    leftOutNote(ofKind, MOST.findingsOfRule, `${ofKind[0].rule} finding`),
  ]);
}

function findingLines({ severity, rule, path, message, fix }: Finding, paint: Paint): string[] {
  const [headline, ...details] = `${path} ${message}`.split('\n');
  const label = paint(SEVERITY_STYLES[severity], `${severity} ${rule}`);
  const body = [...details, `fix: ${fix}`].map(safeLine);
  return [`${label}: ${safeLine(headline)}`, ...indent(body)];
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
function capped(lines: readonly string[]): readonly string[] {
  if (lines.length <= MOST.linesOfOne) return lines;
  const shown = lines.slice(0, MOST.linesOfOne - 1);
  return [...shown, `and ${lines.length - shown.length} more`];
}

function leftOutNote(all: readonly unknown[], shown: number, what: string): string[] {
  if (all.length <= shown) return [];
  const rest = count(all.length - shown, `more ${what}`);
  return [`and ${rest}: narrow with -l or --taint, or see -o json`];
}
