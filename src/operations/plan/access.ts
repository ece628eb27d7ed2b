import { isDaemonPod, PlanContext } from './context';
import { losesItsNode } from './impacts';
import { NodeClasses } from './node-classes';
import { about, Impact, PlanFinding, podId, workloadId } from './types';
import { isFinished } from '../../model/cluster-pod';
import { Host, isControlPlane } from '../../model/host';
import { Severity } from '../../model/settings';
import { isHard } from '../../model/taint';
import { count } from '../../model/text';
import { TAINT_KEY } from '../../model/well-known';
import { objectId } from '../../model/workload';
import { AdmittedWorkload, admitWorkload } from '../../scheduling/eligibility';
import { Scenario } from '../../simulation/scenario';
import { Snapshot } from '../../simulation/snapshot';

/** Who can use the nodes afterwards and could not before, and whose next pod has nowhere to go. */
export function accessFindings(impacts: readonly Impact[], context: PlanContext): PlanFinding[] {
  if (context.changed.length === 0) return [];
  const workloads = context.view.ownership.workloads
    .filter(({ kind }) => kind !== 'Pod')
    .map((workload) => admitWorkload(workload, context.admission));
  const classes = new NodeClasses(workloads, context);
  const gaining = workloads.filter((admitted) => classes.gainsNode(admitted));
  return [
    ...shutOut(workloads, classes, impacts, context),
    ...selectorMismatches(impacts, context),
    ...controlPlaneOpened(context),
    ...about(gaining.map(idOf), (n) => ({
      rule: 'lets-in',
      severity: Severity.INFO,
      message: `this lets ${count(n, 'workload')} onto nodes that were closed before`,
    })),
  ];
}

function shutOut(
  workloads: readonly AdmittedWorkload[],
  classes: NodeClasses,
  impacts: readonly Impact[],
  context: PlanContext,
): PlanFinding[] {
  // What becomes of these is told by their replacements.
  const evictions = impacts.filter(({ fate }) => fate === 'evicted');
  const evicted = new Set(evictions.map(({ pod }) => workloadId(context.whose(pod))));
  const nextPods = workloads
    .filter((admitted) => !admitted.daemon && !evicted.has(idOf(admitted)))
    .filter((admitted) => classes.losesLastNode(admitted))
    .map((admitted) => ({ ...admitted, name: idOf(admitted), count: 1 }));
  if (nextPods.length === 0) return [];

  const emptyNodes = Snapshot.of(context.view, { pools: context.pools, pods: [] });
  const scenario = Scenario.of(emptyNodes, nextPods);
  const names = nextPods
    .filter((pod) => scenario.templates(pod).length === 0)
    .map(({ name }) => name);
  return about(names, (n) => ({
    rule: 'shut-out',
    severity: Severity.WARNING,
    message:
      `no node is left for the next pod of ${count(n, 'workload')}, ` +
      'so a rollout or a lost pod would leave it Pending',
    fix: 'leave a node open, or change their tolerations and selectors first',
  }));
}

function selectorMismatches(impacts: readonly Impact[], { targets }: PlanContext): PlanFinding[] {
  const targetsByName = new Map(targets.map((target) => [target.after.name, target]));
  const mismatched = impacts
    .filter(({ fate }) => fate === 'stays')
    .map(({ pod }) => pod)
    .filter((pod) => !isDaemonPod(pod) && !pod.mirror && !isFinished(pod))
    .filter((pod) => losesItsNode(pod, targetsByName.get(pod.node!)!));
  return about(mismatched.map(podId), (n) => ({
    rule: 'selector-mismatch',
    severity: Severity.WARNING,
    message:
      `the node no longer matches the selector of ${count(n, 'running pod')}; ` +
      'a kubelet that restarts may reject such a pod',
    fix: 'drain the node first, or change the selector',
  }));
}

function controlPlaneOpened({ changed }: PlanContext): PlanFinding[] {
  const opened = changed
    .filter(({ before, after }) => isControlPlane(before) && isGuarded(before) && !isGuarded(after))
    .map(({ after }) => after.name);
  return about(opened, () => ({
    rule: 'control-plane-opened',
    severity: Severity.WARNING,
    message:
      'any pod can then run beside etcd and the API server: one can starve them, ' +
      "and one that escapes its container holds the cluster's keys",
    fix:
      'do this only on a development cluster; ' +
      'elsewhere, give a toleration to the one workload that needs it',
  }));
}

function isGuarded({ taints }: Host): boolean {
  return taints.some((taint) => isHard(taint) && taint.key !== TAINT_KEY.unschedulable);
}

function idOf({ workload: { kind, namespace, name } }: AdmittedWorkload): string {
  return objectId(kind, namespace, name);
}
