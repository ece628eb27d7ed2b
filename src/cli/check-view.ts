import { Unread } from '../model/inventory';
import { Pool } from '../model/pool';
import { Severity } from '../model/settings';
import { poolAtRest } from '../model/shapes';
import { isInScope, View } from '../model/view';
import { Workload } from '../model/workload';
import { poolChange } from '../operations/pool-change';
import { CheckReport, Finding } from '../rules/finding';
import { CLUSTER_RULES, RULES } from '../rules/registry';
import { bySeverity, CheckSubject, ruleContext, runCheck } from '../rules/run-check';
import { restatementIn, strandedWorkload } from '../rules/stranded-workload';

/**
 * Runs the rules over every workload, since an agent of another namespace still takes room and
 * removes taints, and reports on those in scope and on the pools.
 */
export function checkView(view: View): CheckReport {
  const { inventory, ownership } = view;
  const report = runCheck(subjectOf(view, view.pools), [...CLUSTER_RULES, ...RULES]);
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

/**
 * Checks the files' own workloads, and what going from the base's pools to the view's would do to
 * every workload in scope. What is wrong with a live workload already is not this change's doing.
 */
export function checkChange(view: View, base: View): CheckReport {
  const own = view.workloads.filter(({ isStored, admitted }) => !isStored && !admitted);
  const report = checkView({ ...view, workloads: own });

  const stranded = checkStranded(view, base);
  const restatementOf = restatementIn(stranded.findings);
  const others = report.findings.filter((finding) => !restatementOf(finding));
  return {
    ...report,
    findings: bySeverity([...stranded.findings, ...others]),
    acknowledged: [...stranded.acknowledged, ...report.acknowledged],
    workloadCount: workloadsInScope(view).length,
  };
}

/** As `checkView`, but a finding that comes of a change of pools says so. */
export function checkViewSince(view: View, base: View): CheckReport {
  const report = checkView(view);
  const restatementOf = restatementIn(checkStranded(view, base).findings);
  return { ...report, findings: report.findings.map((each) => restatementOf(each) ?? each) };
}

function checkStranded(view: View, base: View): Pick<CheckReport, 'findings' | 'acknowledged'> {
  const { leaving, poolsAfter } = poolChange(base, view);
  if (leaving.length === 0) return { findings: [], acknowledged: [] };
  const before = ruleContext(subjectOf(view, base.pools));
  const rule = strandedWorkload(before, leaving, new Set(workloadsInScope(view)));
  return runCheck(subjectOf(view, poolsAfter), [rule]);
}

function workloadsInScope({ ownership, scope }: View): Workload[] {
  return ownership.workloads.filter(({ namespace, labels, pod }) =>
    isInScope(scope, namespace, labels, pod.labels),
  );
}

function subjectOf({ inventory, ownership, settings }: View, pools: readonly Pool[]): CheckSubject {
  return { inventory, settings, workloads: ownership.workloads, pools: pools.map(poolAtRest) };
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
