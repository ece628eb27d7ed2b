import { Paint, safeLine, Style, table } from './plain-text';
import { groupBy, unique } from '../model/collections';
import { Severity } from '../model/settings';
import { count, someOf } from '../model/text';
import { AgentCoverage } from '../operations/audit/agents';
import { AuditReport, PoolSummary } from '../operations/audit/audit';
import { Passer, TaintAccess } from '../operations/audit/taint-access';
import { describeOrigin } from '../operations/taint-origin';
import { Finding } from '../rules/finding';

export interface AuditTextOptions {
  /** Name every workload that gets past a taint, and not just the first few. */
  readonly listAll: boolean;
  readonly paint: Paint;
}

/** So that the report of the largest cluster is still a few screens. */
const MOST = { pools: 40, taints: 40, agents: 40, linesOfOne: 6, findingsOfRule: 10 };
const COLOURS: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'cyan' };

export function auditText(report: AuditReport, { listAll, paint }: AuditTextOptions): string[] {
  const { pools, taints, agents, findings, acknowledged, nodeCount, workloadCount } = report;
  const section = (heading: string, lines: readonly string[]): string[] =>
    lines.length === 0 ? [] : [paint('bold', heading), ...indent(lines), ''];
  const gaps = agents.filter(({ misses }) => misses.length > 0);
  const of = (severity: Severity): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const totals = [
    count(of(Severity.ERROR), 'error'),
    count(of(Severity.WARNING), 'warning'),
    ...(of(Severity.INFO) > 0 ? [`${of(Severity.INFO)} for information`] : []),
    ...(acknowledged.length > 0 ? [`${acknowledged.length} acknowledged`] : []),
  ];
  return [
    ...section(
      'Pools',
      pools.length === 0
        ? ['no node matches']
        : [...poolTable(pools.slice(0, MOST.pools)), ...rest(pools, MOST.pools, 'pool')],
    ),
    ...section('Taints', [
      ...taints
        .slice(0, MOST.taints)
        .flatMap((taint) => taintLines(taint, workloadCount > 0 || listAll, listAll)),
      ...rest(taints, MOST.taints, 'taint'),
    ]),
    ...section('Agents', [
      ...gaps.slice(0, MOST.agents).flatMap((agent) => agentLines(agent, nodeCount)),
      ...rest(gaps, MOST.agents, 'agent'),
      ...(agents.length > gaps.length && nodeCount > 0
        ? [
            safeLine(
              `on every node: ${someOf(agents.filter(({ misses }) => misses.length === 0).map(({ path }) => path))}`,
            ),
          ]
        : []),
    ]),
    ...[...groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`).values()].flatMap(
      (all) => [
        ...all
          .slice(0, MOST.findingsOfRule)
          .flatMap((finding) => [...findingLines(finding, paint), '']),
        ...rest(all, MOST.findingsOfRule, `${all[0].rule} finding`).flatMap((line) => [line, '']),
      ],
    ),
    ...(workloadCount === 0 && !listAll
      ? ['No workload was seen, so who gets past each taint is not known.']
      : []),
    `Audited ${count(nodeCount, 'node')} in ${count(pools.length, 'pool')}, and ${count(workloadCount, 'workload')}: ${totals.join(', ')}.`,
  ];
}

function poolTable(pools: readonly PoolSummary[]): string[] {
  return table([
    ['POOL', 'NODES', 'TAINTS', 'LABELS'],
    ...pools.flatMap(({ name, nodes, taints, labels }) => {
      const left = capped(
        taints.map(({ taint, nodeCount }) =>
          nodeCount < nodes.length ? `${taint} (on ${nodeCount})` : taint,
        ),
      );
      // Nearly every node has these two, so they would only hide the others.
      const right = capped(
        Object.entries(labels)
          .map((label) => label.join('='))
          .filter((label) => !/^kubernetes\.io\/(os=linux|arch=amd64)$/.test(label)),
      );
      return Array.from({ length: Math.max(left.length, right.length, 1) }, (_, i) =>
        i === 0
          ? [name, String(nodes.length), left[0] ?? 'none', right[0] ?? '']
          : ['', '', left[i] ?? '', right[i] ?? ''],
      );
    }),
  ]);
}

function taintLines(access: TaintAccess, withWorkloads: boolean, listAll: boolean): string[] {
  const { taint, nodeCount, pools, toleratedBy } = access;
  const show = ({ path, seconds }: Passer): string =>
    `${path}${seconds === undefined ? '' : ` (for ${seconds} s)`}`;
  const passers = [
    ...groupBy(toleratedBy, ({ wildcard }) =>
      wildcard ? 'passed with a wildcard by' : 'tolerated by',
    ),
  ].flatMap(([how, all]) =>
    listAll ? [`${how}:`, ...indent(all.map(show))] : [`${how} ${someOf(all.map(show))}`],
  );
  return [
    `${taint}, on ${nodeCount === 0 ? 'no node' : `${count(nodeCount, 'node')} of ${someOf(pools)}`}`,
    ...indent([
      ...capped(describeOrigin(access)),
      ...(passers.length === 0 && withWorkloads ? ['tolerated by no workload'] : passers),
    ]),
  ].map(safeLine);
}

function agentLines({ path, nodeCount, misses }: AgentCoverage, total: number): string[] {
  const unselected = misses.filter(({ bySelector }) => bySelector);
  const blocked = misses
    .filter(({ bySelector }) => !bySelector)
    .map(
      (miss) =>
        `misses ${someOf(miss.nodes)} of ${miss.pool}: ${miss.reasons.slice(0, 2).join('; ')}`,
    );
  const skipped = unselected.reduce((sum, miss) => sum + miss.nodes.length, 0);
  return [
    `${path}, on ${nodeCount} of ${count(total, 'node')}`,
    ...indent([
      ...capped(blocked),
      ...(skipped > 0
        ? [
            `does not select ${count(skipped, 'node')} of ${someOf(unique(unselected.map(({ pool }) => pool)))}`,
          ]
        : []),
    ]),
  ].map(safeLine);
}

function findingLines({ severity, rule, path, message, fix }: Finding, paint: Paint): string[] {
  const [headline, ...details] = `${path} ${message}`.split('\n');
  return [
    `${paint(COLOURS[severity], `${severity} ${rule}`)}: ${safeLine(headline)}`,
    ...indent([...details, `fix: ${fix}`].map(safeLine)),
  ];
}

function capped(lines: readonly string[]): readonly string[] {
  return lines.length > MOST.linesOfOne
    ? [...lines.slice(0, MOST.linesOfOne - 1), `and ${lines.length - MOST.linesOfOne + 1} more`]
    : lines;
}

function rest(all: readonly unknown[], shown: number, what: string): string[] {
  return all.length > shown
    ? [
        `and ${count(all.length - shown, `more ${what}`)}: narrow with -l or --taint, or see -o json`,
      ]
    : [];
}

function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
