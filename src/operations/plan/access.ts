import { Growth } from './growth';
import { losesItsNode } from './impacts';
import { isDaemonPod, PlanContext } from './context';
import { about, Impact, PlanFinding, podId, workloadId } from './types';
import { isFinished } from '../../model/cluster-pod';
import { groupBy } from '../../model/collections';
import { Host, isControlPlane } from '../../model/host';
import { Severity } from '../../model/settings';
import { isHard } from '../../model/taint';
import { count } from '../../model/text';
import { TAINT_KEY } from '../../model/well-known';
import { objectId } from '../../model/workload';
import { eligibility, admitWorkload, AdmittedWorkload } from '../../scheduling/eligibility';
import { hostClassifier } from '../../scheduling/host-classes';
import { isReachable } from '../../scheduling/reason';

/** Who can use the nodes afterwards and could not before, and whose next pod has nowhere to go. */
export function accessFindings(impacts: readonly Impact[], context: PlanContext): PlanFinding[] {
  if (context.changed.length === 0) return [];
  const workloads = context.view.ownership.workloads
    .filter(({ kind }) => kind !== 'Pod')
    .map((workload) => admitWorkload(workload, context.admission));
  const classify = hostClassifier(workloads);
  const states = context.changed.flatMap(({ before, after }) => [before, after]);
  const classOf = new Map(classify(states).flatMap((hosts, i) => hosts.map((host) => [host, i])));
  const kindsOfChange = [
    ...groupBy(
      context.changed,
      ({ before, after }) => `${classOf.get(before)} ${classOf.get(after)}`,
    ).values(),
  ].map(([first]) => first);
  const kindsOfNode = classify([...context.nodes.values()]).map(([first]) => first);
  const suits = (prepared: AdmittedWorkload, host: Host): boolean =>
    isReachable(eligibility(prepared, host));
  const idOf = ({ workload: { kind, namespace, name } }: AdmittedWorkload): string =>
    objectId(kind, namespace, name);

  const growth = new Growth(context.view);
  const evicted = new Set(
    impacts
      .filter(({ fate }) => fate === 'evicted')
      .map(({ pod }) => workloadId(context.whose(pod))),
  );
  const letIn = workloads.filter((prepared) =>
    kindsOfChange.some(({ before, after }) => suits(prepared, after) && !suits(prepared, before)),
  );
  const shutOut = workloads.filter(
    (prepared) =>
      !prepared.daemon &&
      !evicted.has(idOf(prepared)) &&
      kindsOfChange.some(({ before }) => suits(prepared, before)) &&
      !kindsOfNode.some((node) => suits(prepared, node)) &&
      !growth.suits(prepared),
  );
  const targets = new Map(context.changed.map((target) => [target.after.name, target]));
  const mismatched = impacts.filter(
    ({ pod, fate }) =>
      fate === 'stays' &&
      !isDaemonPod(pod) &&
      !pod.mirror &&
      !isFinished(pod) &&
      targets.has(pod.node!) &&
      losesItsNode(pod, targets.get(pod.node!)!),
  );
  const isGuarded = ({ taints }: Host): boolean =>
    taints.some((taint) => isHard(taint) && taint.key !== TAINT_KEY.unschedulable);
  const opened = context.changed.filter(
    ({ before, after }) => isControlPlane(before) && isGuarded(before) && !isGuarded(after),
  );

  return [
    ...about(shutOut.map(idOf), (n) => ({
      rule: 'shut-out',
      severity: Severity.WARNING,
      message: `no node is left for the next pod of ${count(n, 'workload')}, so a rollout or a lost pod would leave it Pending`,
      fix: 'leave a node open, or change their tolerations and selectors first',
    })),
    ...about(
      mismatched.map(({ pod }) => podId(pod)),
      (n) => ({
        rule: 'selector-mismatch',
        severity: Severity.WARNING,
        message: `the node no longer matches the selector of ${count(n, 'running pod')}; a kubelet that restarts may reject such a pod`,
        fix: 'drain the node first, or change the selector',
      }),
    ),
    ...about(
      opened.map(({ after }) => after.name),
      () => ({
        rule: 'control-plane-opened',
        severity: Severity.WARNING,
        message:
          "any pod can then run beside etcd and the API server: one can starve them, and one that escapes its container holds the cluster's keys",
        fix: 'do this only on a development cluster; elsewhere, give a toleration to the one workload that needs it',
      }),
    ),
    ...about(letIn.map(idOf), (n) => ({
      rule: 'lets-in',
      severity: Severity.INFO,
      message: `this lets ${count(n, 'workload')} onto nodes that were closed before`,
    })),
  ];
}
