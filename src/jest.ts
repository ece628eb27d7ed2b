import { IConstruct } from 'constructs';
import { Cluster } from './constructs/cluster';
import { INodePool } from './constructs/pools/node-pool';
import { clusterRecord, pathOf, poolRecord } from './constructs/records';
import { PoolVerdict, Verdict } from './constructs/verdicts';
import { groupBy } from './model/collections';
import { refuse } from './model/problem';
import { list } from './model/text';
import { formatCheckReport } from './report/check-text';

/** What importing this module adds to `expect(workload)` and `expect(cluster)`. */
export interface PlacementMatchers<R> {
  /** Every pod template under the scope can run on one of these pools, and on no other. */
  toRunOnlyOn(...pools: INodePool[]): R;
  /** No pod template under the scope can run on any of these pools. */
  toNeverRunOn(...pools: INodePool[]): R;
  /** Every pod template under the scope can run on each pool of its cluster. */
  toRunOnEveryPool(): R;
  /** The cluster's check finds nothing that is not acknowledged. */
  toHaveNoFindings(): R;
}

declare global {
  namespace jest {
    interface Matchers<R> extends PlacementMatchers<R> {}
  }
}

interface Result {
  readonly pass: boolean;
  message(): string;
}

/**
 * For `expect.extend`, where `expect` is not a global. An unknown verdict counts as "may run
 * there".
 */
export const matchers = {
  toRunOnlyOn(scope: IConstruct, ...pools: INodePool[]): Result {
    const names = namesOf('toRunOnlyOn', scope, pools);
    return judge(
      scope,
      `run only on ${list(names, 'or')}`,
      (open) => open.length > 0 && open.every((pool) => names.includes(pool)),
    );
  },

  toNeverRunOn(scope: IConstruct, ...pools: INodePool[]): Result {
    const names = namesOf('toNeverRunOn', scope, pools);
    return judge(
      scope,
      `never run on ${list(names, 'or')}`,
      (open) => !open.some((pool) => names.includes(pool)),
    );
  },

  toRunOnEveryPool(scope: IConstruct): Result {
    const names = Cluster.of(scope).pools.map(({ name }) => name);
    return judge(
      scope,
      'run on every pool',
      (open) => names.length > 0 && names.every((name) => open.includes(name)),
    );
  },

  toHaveNoFindings(cluster: Cluster): Result {
    clusterRecord('toHaveNoFindings', cluster);
    const report = cluster.check();
    const pass = report.findings.length === 0;
    return {
      pass,
      message: () =>
        `expected the cluster ${cluster.name} to have ${pass ? 'a finding' : 'no findings'}\n\n${formatCheckReport(report)}`,
    };
  },
};

(globalThis as { expect?: { extend?(added: typeof matchers): void } }).expect?.extend?.(matchers);

function namesOf(matcher: string, scope: IConstruct, pools: readonly INodePool[]): string[] {
  const cluster = Cluster.of(scope);
  const records = pools.map((pool) => poolRecord(matcher, pool));
  refuse(
    matcher,
    pools.length > 0 ? undefined : { message: 'was given no pool', fix: 'pass at least one' },
    ...records
      .filter((pool) => pool.cluster.construct !== cluster)
      .map(({ declared }) => ({
        message: `${declared.path} is not a pool of ${cluster.name}, the cluster of ${pathOf(scope)}`,
        fix: 'pass a pool from the same app and cluster',
      })),
  );
  return records.map(({ declared }) => declared.name);
}

/** @param holds is given the names of the pools where one pod template may run */
function judge(scope: IConstruct, claim: string, holds: (open: string[]) => boolean): Result {
  const templates = [...groupBy(Cluster.of(scope).explain(scope), ({ path }) => path).values()];
  const failing = templates.filter(
    (rows) => !holds(rows.filter(({ verdict }) => verdict !== Verdict.NO).map(({ pool }) => pool)),
  );
  const pass = failing.length === 0 && templates.length > 0;
  const tables = (pass ? templates : failing).map(table).join('\n\n');
  return {
    pass,
    message: () => `expected ${pathOf(scope)} ${pass ? 'not to' : 'to'} ${claim}\n\n${tables}`,
  };
}

function table(rows: readonly PoolVerdict[]): string {
  const width = Math.max(...rows.map(({ pool }) => pool.length));
  const lines = rows.map(({ pool, verdict, reasons }) =>
    `  ${pool.padEnd(width)}  ${verdict.padEnd(7)}  ${reasons.join('; ')}`.trimEnd(),
  );
  return [rows[0].path, ...lines].join('\n');
}
