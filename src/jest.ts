import { IConstruct } from 'constructs';
import { Cluster, INodePool } from './constructs/cluster';
import { clusterRecord, pathOf, poolRecord } from './constructs/records';
import { PoolVerdict, Verdict } from './constructs/verdicts';
import { groupBy } from './model/collections';
import { refuse, UserError } from './model/problem';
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
    return judge(scope, `run only on ${list(names, 'or')}`, (open) => {
      return open.length > 0 && open.every((pool) => names.includes(pool));
    });
  },

  toNeverRunOn(scope: IConstruct, ...pools: INodePool[]): Result {
    const names = namesOf('toNeverRunOn', scope, pools);
    return judge(scope, `never run on ${list(names, 'or')}`, (open) => {
      return !open.some((pool) => names.includes(pool));
    });
  },

  toRunOnEveryPool(scope: IConstruct): Result {
    const names = Cluster.of(scope).pools.map(({ name }) => name);
    return judge(scope, 'run on every pool', (open) => {
      return names.length > 0 && names.every((name) => open.includes(name));
    });
  },

  toHaveNoFindings(cluster: Cluster): Result {
    clusterRecord('toHaveNoFindings', cluster);
    const report = cluster.check();
    const pass = report.findings.length === 0;
    const wanted = pass ? 'a finding' : 'no findings';
    const expected = `expected the cluster ${cluster.name} to have ${wanted}`;
    return { pass, message: () => `${expected}\n\n${formatCheckReport(report)}` };
  },
};

const runner = globalThis as { expect?: { extend?(added: typeof matchers): void } };
runner.expect?.extend?.(matchers);

function namesOf(matcher: string, scope: IConstruct, pools: readonly INodePool[]): string[] {
  const cluster = Cluster.of(scope);
  if (pools.length === 0) {
    throw UserError.at(matcher, { message: 'was given no pool', fix: 'pass at least one' });
  }
  const records = pools.map((pool) => poolRecord(matcher, pool));
  const foreign = records.filter((pool) => pool.cluster.construct !== cluster);
  const faults = foreign.map(({ declared }) => ({
    message: `${declared.path} is not a pool of ${cluster.name}, the cluster of ${pathOf(scope)}`,
    fix: 'pass a pool from the same app and cluster',
  }));
  refuse(matcher, ...faults);
  return records.map(({ declared }) => declared.name);
}

/** @param holds is given the names of the pools where one pod template may run */
function judge(scope: IConstruct, claim: string, holds: (open: string[]) => boolean): Result {
  const verdicts = Cluster.of(scope).explain(scope);
  const templates = [...groupBy(verdicts, ({ path }) => path).values()];
  const failing = templates.filter((rows) => !holds(openPools(rows)));
  const pass = failing.length === 0 && templates.length > 0;
  const tables = (pass ? templates : failing).map(table).join('\n\n');
  return {
    pass,
    message: () => `expected ${pathOf(scope)} ${pass ? 'not to' : 'to'} ${claim}\n\n${tables}`,
  };
}

function openPools(rows: readonly PoolVerdict[]): string[] {
  return rows.filter(({ verdict }) => verdict !== Verdict.NO).map(({ pool }) => pool);
}

function table(rows: readonly PoolVerdict[]): string {
  const width = Math.max(...rows.map(({ pool }) => pool.length));
  const lines = rows.map(({ pool, verdict, reasons }) =>
    `  ${pool.padEnd(width)}  ${verdict.padEnd(7)}  ${reasons.join('; ')}`.trimEnd(),
  );
  return [rows[0].path, ...lines].join('\n');
}
