import { askReleasedRule, offerToRelease, ReleasedViolation } from './first-release';
import { renderAll } from './hooks';
import { originOf, subjectOf } from './subject';
import { Workload } from '../../model/workload';
import { Rule, RuleContext, Violation } from '../../rules/rule';
import { ruleContext } from '../../rules/run-check';
import { FittedWorkload } from '../../simulation/fit-workloads';
import { IRule, RuleSubject, violationsOf } from '../custom-rule';
import { deepCopy } from '../placing/json-edits';
import { ClusterRecord, RuleRecord } from '../records';
import { verdictsOf } from '../verdicts';

// A team's rule is stored as the public `IRule`, and the copy of the library that runs the check
// builds its `RuleSubject`. So no copy sees another's model.

/** What `Cluster.addRule` stores. */
export function ruleRecord(cluster: ClusterRecord, rule: IRule): RuleRecord {
  const record = { id: rule.id, severity: rule.severity, rule };
  return offerToRelease(record, () => judgeApp(cluster, record));
}

/** A team's rule in the form of a built-in one. */
export function engineRule(record: RuleRecord): Rule {
  const { id, severity } = record;
  return { id, severity, summary: '', check: (context) => judge(record, context) };
}

function* judge(
  record: RuleRecord,
  context: RuleContext,
): Iterable<Violation & { workload: Workload }> {
  for (const fitted of context.workloads) {
    const subject = ruleSubject(fitted, context);
    const { rule } = record;
    const violations = rule ? violationsOf(rule, subject) : askReleasedRule(record, subject);
    for (const { message, fix, pool: poolName } of violations) {
      const pool = context.pools.find(({ name }) => name === poolName);
      yield { workload: fitted.workload, pool, message, fix };
    }
  }
}

/** Runs a rule on the app as it is now, and gives its violations as plain data. */
function judgeApp(cluster: ClusterRecord, record: RuleRecord): ReleasedViolation[] {
  const manifests = renderAll(cluster.construct.node.root);
  const context = ruleContext(subjectOf(cluster, manifests));
  return [...judge(record, context)].map(({ workload, pool, message, fix }) => ({
    workload: { path: workload.path, acknowledgements: workload.acknowledgements },
    pool: pool && { name: pool.name },
    message,
    fix,
  }));
}

function ruleSubject(fitted: FittedWorkload, context: RuleContext): RuleSubject {
  const { path, kind, namespace, name } = fitted.workload;
  const manifest = deepCopy(originOf(fitted.workload)?.manifest);
  return { path, kind, namespace, name, manifest, pools: verdictsOf(fitted, context) };
}
