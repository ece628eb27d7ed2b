/**
 * `audit` describes a cluster's real nodes: their pools, their taints and who tolerates each, the
 * nodes that each DaemonSet misses, and where nodes differ from their pool's declaration.
 *
 * `AuditSubject` applies the command's filters once, and every part of the report reads from it.
 */
import { AgentCoverage, agentCoverage } from './agents';
import { AuditRule } from './audit-rule';
import {
  driftLabelMissing,
  driftLabelUndeclared,
  driftTaintMissing,
  driftTaintUndeclared,
  nodesWithoutPool,
  poolWithoutNodes,
} from './drift-rules';
import {
  controlPlaneUntainted,
  gpuNodesUntainted,
  leftoverStartupTaint,
  unevenLabel,
  unevenTaint,
} from './node-rules';
import { podInUntoleratedPool } from './pod-in-untolerated-pool';
import { PoolSummary, summarizePool } from './pool-summary';
import { AuditOptions, AuditSubject } from './subject';
import { TaintAccess, taintAccess } from './taint-access';
import { View } from '../../model/view';
import { daemonsetMissesPool } from '../../rules/daemonset-misses-pool';
import { AcknowledgedFinding, Finding } from '../../rules/finding';
import { gpuPluginBlocked } from '../../rules/gpu-plugin-blocked';
import { Rule } from '../../rules/rule';
import { runCheck } from '../../rules/run-check';

export interface AuditReport {
  readonly pools: readonly PoolSummary[];
  readonly taints: readonly TaintAccess[];
  readonly agents: readonly AgentCoverage[];
  readonly findings: readonly Finding[];
  readonly acknowledged: readonly AcknowledgedFinding[];
  readonly nodeCount: number;
  readonly workloadCount: number;
}

/** A rule of the check that `audit` runs unchanged. */
function fromCheck(rule: Rule): AuditRule {
  return { ...rule, check: (_, context) => rule.check(context) };
}

/** In the order of the report. */
export const AUDIT_RULES: readonly AuditRule[] = [
  driftTaintMissing,
  driftTaintUndeclared,
  driftLabelMissing,
  driftLabelUndeclared,
  poolWithoutNodes,
  nodesWithoutPool,
  controlPlaneUntainted,
  gpuNodesUntainted,
  leftoverStartupTaint,
  unevenTaint,
  unevenLabel,
  podInUntoleratedPool,
  fromCheck(daemonsetMissesPool),
  fromCheck(gpuPluginBlocked),
];

/** Which taints exist, who gets past them, and where the nodes differ from what is declared. */
export function audit(view: View, options: AuditOptions): AuditReport {
  const subject = new AuditSubject(view, options);
  const { pools, daemonSets } = subject;
  const rules = AUDIT_RULES.map((rule): Rule => ({
    ...rule,
    check: (context) => rule.check(subject, context),
  }));
  // The rules of the check that run here judge no other kind of workload.
  const { findings, acknowledged } = runCheck(
    { inventory: view.inventory, settings: view.settings, pools, workloads: daemonSets },
    rules,
  );
  return {
    pools: pools.map((pool) => summarizePool(pool, subject)),
    taints: taintAccess(subject),
    agents: agentCoverage(subject),
    findings,
    acknowledged,
    nodeCount: subject.nodeCount,
    workloadCount: subject.workloads.size,
  };
}
