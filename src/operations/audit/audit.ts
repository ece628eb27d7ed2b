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
  podInUntoleratedPool,
  unevenLabel,
  unevenTaint,
} from './node-rules';
import { AuditOptions, AuditSubject } from './subject';
import { TaintAccess, taintAccess, taintName } from './taint-access';
import { compareText, groupBy } from '../../model/collections';
import { Pool } from '../../model/pool';
import { View } from '../../model/view';
import { LABEL } from '../../model/well-known';
import { isDaemonSet } from '../../model/workload';
import { daemonsetMissesPool } from '../../rules/daemonset-misses-pool';
import { AcknowledgedFinding, Finding } from '../../rules/finding';
import { gpuPluginBlocked } from '../../rules/gpu-plugin-blocked';
import { Rule } from '../../rules/rule';
import { runCheck } from '../../rules/run-check';
import { commonLabels } from '../node-labels';

export interface PoolSummary {
  readonly name: string;
  /** By `pools.json` or a Karpenter NodePool. */
  readonly declared: boolean;
  readonly nodes: readonly string[];
  readonly taints: readonly { readonly taint: string; readonly nodeCount: number }[];
  /**
   * Those that all its nodes have: the ones that select it, that people chose, and that tell its
   * kind of machine.
   */
  readonly labels: Readonly<Record<string, string>>;
}

export interface AuditReport {
  readonly pools: readonly PoolSummary[];
  readonly taints: readonly TaintAccess[];
  readonly agents: readonly AgentCoverage[];
  readonly findings: readonly Finding[];
  readonly acknowledged: readonly AcknowledgedFinding[];
  readonly nodeCount: number;
  readonly workloadCount: number;
}

const MACHINE_KEYS: readonly string[] = [LABEL.os, LABEL.arch, LABEL.instanceType, LABEL.zone];

function borrowed(rule: Rule): AuditRule {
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
  borrowed(daemonsetMissesPool),
  borrowed(gpuPluginBlocked),
];

/** Which taints exist, who gets past them, and where the nodes differ from what is declared. */
export function audit(view: View, options: AuditOptions): AuditReport {
  const subject = new AuditSubject(view, options);
  const { pools, workloads } = subject;
  const { findings, acknowledged } = runCheck(
    {
      inventory: view.inventory,
      settings: view.settings,
      pools,
      workloads: [...workloads.keys()].filter(isDaemonSet),
    },
    AUDIT_RULES.map((rule): Rule => ({
      ...rule,
      check: (context) => rule.check(subject, context),
    })),
  );
  return {
    pools: pools.map((pool) => summarize(pool, subject)),
    taints: taintAccess(subject),
    agents: agentCoverage(subject),
    findings,
    acknowledged,
    nodeCount: pools.reduce((sum, { hosts }) => sum + hosts.length, 0),
    workloadCount: workloads.size,
  };
}

function summarize(
  { name, declared, selector = {}, hosts }: Pool,
  { isPoolLabel }: AuditSubject,
): PoolSummary {
  const labels = commonLabels(hosts).filter(
    (label) =>
      Object.hasOwn(selector, label[0]) || MACHINE_KEYS.includes(label[0]) || isPoolLabel(label),
  );
  return {
    name,
    declared: declared !== undefined,
    nodes: hosts.map((node) => node.name),
    taints: Array.from(
      groupBy(
        hosts.flatMap(({ taints }) => taints),
        taintName,
      ),
      ([taint, all]) => ({ taint, nodeCount: all.length }),
    ).sort((a, b) => b.nodeCount - a.nodeCount || compareText(a.taint, b.taint)),
    labels: Object.fromEntries(labels.sort(([a], [b]) => compareText(a, b))),
  };
}
