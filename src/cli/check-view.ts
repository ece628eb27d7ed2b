import { Unread } from '../model/inventory';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { atRest } from '../model/shapes';
import { View } from '../model/view';
import { CheckReport, Finding } from '../rules/finding';
import { runCheck } from '../rules/run-check';

/**
 * Runs the rules over every workload, since an agent of another namespace still takes room and
 * removes taints, and reports on those in scope and on the pools.
 */
export function checkView(view: View): CheckReport {
  const { inventory, ownership, settings } = view;
  const report = runCheck({
    inventory,
    settings,
    workloads: ownership.workloads,
    pools: view.pools.map(poolAtRest),
  });
  const outside = new Set([...ownership.workloads, ...inventory.unread].map(({ path }) => path));
  for (const { path } of [...view.workloads, ...unreadInScope(view)]) outside.delete(path);
  const inScope = <T extends { path: string }>(items: readonly T[]): T[] =>
    items.filter(({ path }) => !outside.has(path));
  return {
    findings: inScope(report.findings),
    acknowledged: inScope(report.acknowledged),
    unjudged: inScope(report.unjudged),
    workloadCount: view.workloads.length,
    poolCount: report.poolCount,
  };
}

export function unreadInScope({ inventory, scope }: View): Unread[] {
  return inventory.unread.filter(
    ({ namespace }) => scope.namespace === undefined || namespace === scope.namespace,
  );
}

export function fails(
  { findings }: { readonly findings: readonly Finding[] },
  onWarning: boolean,
): boolean {
  return findings.some(
    ({ severity }) => severity === Severity.ERROR || (onWarning && severity === Severity.WARNING),
  );
}

/**
 * A check must not fail because a node is cordoned or starting at this moment. `where` and
 * `explain` tell of the moment.
 */
function poolAtRest(pool: Pool): Pool {
  return { ...pool, hosts: pool.hosts.map((host) => (host.open ? host : atRest(host, pool))) };
}
