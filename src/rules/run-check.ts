/**
 * The check. It fits the workloads on the pools once, hands that to each rule, and sorts what the
 * rules find by the user's severities and acknowledgements. A rule is one file, and only words what
 * the simulation has worked out.
 */
import { AcknowledgedFinding, CheckReport, Finding, UnjudgedWorkload } from './finding';
import { COMMAND_LINE_IDS, UNUSED_ACKNOWLEDGEMENT } from './ids';
import { RULES } from './registry';
import { Rule, RuleContext, Violation } from './rule';
import { mayRunUndeclared } from './support/undeclared';
import { unjudgedOf } from './unjudged';
import { Acknowledgement, covers, formatAcknowledgement } from '../model/annotations';
import { sortBy } from '../model/collections';
import { Inventory } from '../model/inventory';
import { Pool } from '../model/pool';
import { CheckSettings, Severity } from '../model/settings';
import { Workload } from '../model/workload';
import { admitWorkload } from '../scheduling/eligibility';
import { needingPacking } from '../simulation/app/ample-room';
import { AppFit } from '../simulation/app/app-fit';
import { workloadGroups } from '../simulation/app/workload-groups';
import { DaemonSets } from '../simulation/daemon-sets';
import { FittedWorkload, fitWorkload } from '../simulation/fit-workloads';
import { Snapshot } from '../simulation/snapshot';

/** An acknowledgement where it was written in code. */
export interface DeclaredAcknowledgement {
  readonly acknowledgement: Acknowledgement;
  readonly path: string;
  /** All that apply at that scope. */
  readonly inForce: readonly Acknowledgement[];
}

/** A finding, with the acknowledgements over the object that it is about. */
type Scoped = readonly [Finding, readonly Acknowledgement[]];

export interface CheckSubject {
  readonly inventory: Inventory;
  readonly workloads: readonly Workload[];
  readonly pools: readonly Pool[];
  readonly settings: CheckSettings;
  /**
   * One that matches no finding is reported. An annotation cannot tell, since a whole scope
   * inherits it.
   */
  readonly declaredAcknowledgements?: readonly DeclaredAcknowledgement[];
  /** Findings that only the construct tree shows. */
  readonly treeFindings?: readonly Scoped[];
  /** Objects besides workloads and pools that could not be read whole. */
  readonly unjudged?: readonly UnjudgedWorkload[];
}

const SEVERITY_ORDER = [Severity.ERROR, Severity.WARNING, Severity.INFO];

/** Judges every workload on every pool, with DaemonSets counted against each pool's size. */
export function ruleContext(subject: CheckSubject): RuleContext {
  const { inventory, pools, settings } = subject;
  const admission = { inventory, extendedResourceToleration: settings.extendedResourceToleration };
  const admitted = subject.workloads.map((workload) => admitWorkload(workload, admission));
  const snapshot = Snapshot.empty(inventory, pools, new DaemonSets(admitted, inventory));
  const workloads = admitted.map((each) => fitWorkload(each, snapshot));

  const isUnheld = (fitted: FittedWorkload): boolean => mayRunUndeclared(fitted, subject);
  const fitApp = (): AppFit => {
    const groups = workloadGroups(needingPacking(workloads, snapshot), snapshot, isUnheld);
    return new AppFit(snapshot, groups);
  };
  let app: AppFit | undefined;
  return {
    workloads,
    pools,
    inventory,
    settings,
    snapshot,
    app: () => (app ??= fitApp()),
  };
}

export function runCheck(subject: CheckSubject, rules: readonly Rule[] = RULES): CheckReport {
  const context = ruleContext(subject);
  const found = [...findAll(rules, context), ...(subject.treeFindings ?? [])];
  found.push(...unusedAcknowledgements(subject.declaredAcknowledgements ?? [], found));
  return {
    ...sortFindings(found, subject.settings),
    unjudged: [...unjudgedOf(context), ...(subject.unjudged ?? [])],
    workloadCount: subject.workloads.length,
    poolCount: subject.pools.length,
  };
}

export function findAll<Context>(rules: readonly Rule<Context>[], context: Context): Scoped[] {
  return rules.flatMap((rule) =>
    Array.from(rule.check(context), (violation) => scoped(violation, rule)),
  );
}

/** By the user's severities and acknowledgements. */
export function sortFindings(
  found: readonly Scoped[],
  settings: CheckSettings,
): Pick<CheckReport, 'findings' | 'acknowledged'> {
  const findings: Finding[] = [];
  const acknowledged: AcknowledgedFinding[] = [];
  for (const each of found) {
    const finding = { ...each[0], severity: severityOf(each[0], settings) };
    const [accepted] = accepting(each);
    if (!accepted) findings.push(finding);
    else if (accepted.reason === undefined) acknowledged.push(finding);
    else acknowledged.push({ ...finding, reason: accepted.reason });
  }
  return {
    findings: bySeverity(findings),
    acknowledged,
  };
}

/** Errors first, then warnings, then information. */
export function bySeverity(findings: readonly Finding[]): Finding[] {
  return sortBy(findings, ({ severity }) => SEVERITY_ORDER.indexOf(severity));
}

function scoped(violation: Violation, rule: Pick<Rule, 'id' | 'severity'>): Scoped {
  const { workload, pool, severity = rule.severity, message, fix, unselectedPools } = violation;
  const { path, source } = workload ?? pool;
  // What was not seen of a pod may let it run, but cannot make what was seen valid.
  const isDoubtful =
    severity === Severity.ERROR && workload?.hasUnseenFields && workload.problems.length === 0;
  const finding = {
    rule: rule.id,
    severity: isDoubtful ? Severity.WARNING : severity,
    path,
    message,
    fix,
    ...(pool && { pool: pool.name }),
    ...(unselectedPools?.length && { unselectedPools }),
    ...source,
  };
  return [finding, (workload ?? pool.declared)?.acknowledgements ?? []];
}

function accepting([finding, inForce]: Scoped): Acknowledgement[] {
  return inForce.filter((each) => covers(each, finding.rule, finding.pool));
}

function unusedAcknowledgements(
  declared: readonly DeclaredAcknowledgement[],
  found: readonly Scoped[],
): Scoped[] {
  const used = new Set(found.flatMap(accepting));
  const cannotTell = [UNUSED_ACKNOWLEDGEMENT, ...COMMAND_LINE_IDS];
  const unused = declared.filter(
    ({ acknowledgement }) =>
      !used.has(acknowledgement) && !cannotTell.includes(acknowledgement.rule),
  );
  return unused.map(({ acknowledgement, path, inForce }) => {
    const finding = {
      rule: UNUSED_ACKNOWLEDGEMENT,
      severity: Severity.WARNING,
      path,
      message: `acknowledges ${formatAcknowledgement(acknowledgement)}, but there is no such finding`,
      fix: 'remove the acknowledgement, so that it cannot hide a later mistake',
    };
    return [finding, inForce];
  });
}

function severityOf(
  { rule, severity }: Finding,
  { severities, warnOnly }: CheckSettings,
): Severity {
  const chosen = Object.hasOwn(severities, rule) ? severities[rule] : severity;
  return warnOnly && chosen === Severity.ERROR ? Severity.WARNING : chosen;
}
