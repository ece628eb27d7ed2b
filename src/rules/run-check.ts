import { AcknowledgedFinding, CheckReport, Finding, UnjudgedWorkload } from './finding';
import { AUDIT_ONLY_IDS, UNUSED_ACKNOWLEDGEMENT } from './ids';
import { RULES } from './registry';
import { Rule, RuleContext } from './rule';
import { mayRunUndeclared } from './support/demand';
import { Acknowledgement, ANNOTATION, formatAcknowledgement } from '../model/annotations';
import { unique } from '../model/collections';
import { Inventory } from '../model/inventory';
import { Pool } from '../model/pool';
import { CheckSettings, Severity } from '../model/settings';
import { Workload } from '../model/workload';
import { describeDoubt } from '../scheduling/wording';
import { fitWorkloads, FittedWorkload } from '../simulation/fit-workloads';

/** An acknowledgement where it was written in code. */
export interface DeclaredAcknowledgement {
  readonly acknowledgement: Acknowledgement;
  readonly path: string;
  /** All that apply at that scope. */
  readonly inForce: readonly Acknowledgement[];
}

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
  /** Findings that only the construct tree shows, each with the acknowledgements over it. */
  readonly treeFindings?: readonly (readonly [Finding, readonly Acknowledgement[]])[];
}

const SEVERITY_ORDER = [Severity.ERROR, Severity.WARNING, Severity.INFO];

/** Judges every workload on every pool, with DaemonSets counted against each pool's size. */
export function ruleContext({ inventory, workloads, pools, settings }: CheckSubject): RuleContext {
  const options = {
    inventory,
    extendedResourceToleration: settings.extendedResourceToleration,
    countAgents: true,
  };
  return { workloads: fitWorkloads(workloads, pools, options), pools, inventory, settings };
}

export function runCheck(subject: CheckSubject, rules: readonly Rule[] = RULES): CheckReport {
  const context = ruleContext(subject);
  const findings: Finding[] = [];
  const acknowledged: AcknowledgedFinding[] = [];
  const used = new Set<Acknowledgement>();
  const record = (found: Finding, inForce: readonly Acknowledgement[]): void => {
    const severity = severityOf(found, subject.settings);
    const finding = severity === found.severity ? found : { ...found, severity };
    const accepted = inForce.filter(
      ({ rule, pool }) => rule === finding.rule && (!pool || pool === finding.pool),
    );
    accepted.forEach((acknowledgement) => used.add(acknowledgement));
    if (accepted.length === 0) {
      findings.push(finding);
    } else {
      acknowledged.push(
        accepted[0].reason === undefined ? finding : { ...finding, reason: accepted[0].reason },
      );
    }
  };

  for (const rule of rules) {
    for (const { workload, pool, severity = rule.severity, message, fix } of rule.check(context)) {
      const { path, source } = workload ?? pool;
      const inForce = workload
        ? workload.acknowledgements
        : (pool.declared?.acknowledgements ?? []);
      record(
        Object.assign(
          { rule: rule.id, severity, path, message, fix },
          pool && { pool: pool.name },
          source,
        ),
        inForce,
      );
    }
  }
  for (const [finding, inForce] of subject.treeFindings ?? []) record(finding, inForce);
  for (const { acknowledgement, path, inForce } of subject.declaredAcknowledgements ?? []) {
    if (
      used.has(acknowledgement) ||
      [UNUSED_ACKNOWLEDGEMENT, ...AUDIT_ONLY_IDS].includes(acknowledgement.rule)
    ) {
      continue;
    }
    record(
      {
        rule: UNUSED_ACKNOWLEDGEMENT,
        severity: Severity.WARNING,
        path,
        message: `acknowledges ${formatAcknowledgement(acknowledgement)}, but there is no such finding`,
        fix: 'remove the acknowledgement, so that it cannot hide a later mistake',
      },
      inForce,
    );
  }

  return {
    findings: SEVERITY_ORDER.flatMap((severity) =>
      findings.filter((finding) => finding.severity === severity),
    ),
    acknowledged,
    unjudged: context.workloads
      .flatMap((workload) => unjudged(workload, context))
      .concat(unread(subject.inventory)),
    workloadCount: subject.workloads.length,
    poolCount: subject.pools.length,
  };
}

function severityOf(
  { rule, severity }: Finding,
  { severities, warnOnly }: CheckSettings,
): Severity {
  const chosen = Object.hasOwn(severities, rule) ? severities[rule] : severity;
  return warnOnly && chosen === Severity.ERROR ? Severity.WARNING : chosen;
}

function unjudged(fitted: FittedWorkload, context: RuleContext): UnjudgedWorkload[] {
  const { workload, possible, refusals, daemon } = fitted;
  if (refusals.length > 0 || possible.some(({ verdict }) => verdict === 'yes')) return [];
  const reasons = unique(possible.flatMap(({ doubts }) => doubts.map(describeDoubt)));
  if (reasons.length === 0 && !daemon && mayRunUndeclared(fitted, context)) {
    reasons.push('it fits no declared pool, and the other nodes are not known');
  }
  return reasons.length > 0 ? [{ path: workload.path, reasons }] : [];
}

function unread(inventory: Inventory): UnjudgedWorkload[] {
  return inventory.unread.map(({ path, field }) => ({
    path,
    reasons: [
      `it seems to hold a pod at ${field}; name that path with Placement.addPodTemplatePath, or in the annotation ${ANNOTATION.podTemplates}`,
    ],
  }));
}
