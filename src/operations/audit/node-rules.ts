import { AuditRule } from './audit-rule';
import { whichNodes } from './wording';
import { addTolerations, listTaints } from '../../advice/phrases';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { append, groupBy, unique } from '../../model/collections';
import { gpuResources, Host, isControlPlane, Node } from '../../model/host';
import { lastingTaints } from '../../model/node-groups';
import { nodeRequirements } from '../../model/pod';
import { Pool } from '../../model/pool';
import { Severity } from '../../model/settings';
import { formatTaint, isHard, Taint, taintSlot } from '../../model/taint';
import { count, someOf } from '../../model/text';
import { isTolerated } from '../../model/toleration';
import { TAINT_KEY } from '../../model/well-known';
import { Workload } from '../../model/workload';
import { gpuPoolUntainted } from '../../rules/gpu-pool-untainted';
import { guardingTaints } from '../../scheduling/intent';
import { isNewNode, isStartupTaint, STARTUP_MINUTES } from '../../model/node-startup';

/** The nodes of a pool that hold each taint, by the taint's key and effect. */
export function holdersOf(
  pool: Pool,
  taintsOf: (node: Host) => readonly Taint[],
): { taint: Taint; nodes: Host[] }[] {
  const held = groupBy(
    pool.hosts.flatMap((node) => taintsOf(node).map((taint) => ({ taint, node }))),
    ({ taint }) => taintSlot(taint),
  );
  return Array.from(held.values(), (all) => ({
    taint: all[0].taint,
    nodes: all.map(({ node }) => node),
  }));
}

export const controlPlaneUntainted: AuditRule = {
  id: 'control-plane-untainted',
  severity: Severity.WARNING,
  summary: 'A control plane node has no taint that keeps workloads off it.',
  *check(subject) {
    const hasWorkers = [...subject.view.inventory.nodes.values()].some(
      (node) => !isControlPlane(node),
    );
    for (const pool of subject.pools) {
      const open = pool.hosts.filter(
        (node) => isControlPlane(node) && guardingTaints(node).length === 0,
      );
      if (open.length === 0) continue;
      yield {
        pool,
        severity: hasWorkers ? Severity.WARNING : Severity.INFO,
        message: `lets any pod run beside the API server and etcd: there is no taint on ${whichNodes(open, pool)}`,
        fix: hasWorkers
          ? subject.onNodes('taint', open, `${TAINT_KEY.controlPlane}:NoSchedule`)
          : 'nothing, while the cluster has no other node',
      };
    }
  },
};

/** The rule of the check, which here can name the nodes. */
export const gpuNodesUntainted: AuditRule = {
  ...gpuPoolUntainted,
  *check(_, context) {
    for (const violation of gpuPoolUntainted.check(context)) {
      const open = violation.pool!.hosts.filter(
        (node) => gpuResources(node).length > 0 && guardingTaints(node).length === 0,
      );
      yield {
        ...violation,
        message: `${violation.message}\nseen on ${whichNodes(open, violation.pool!)}`,
      };
    }
  },
};

export const leftoverStartupTaint: AuditRule = {
  id: 'leftover-startup-taint',
  severity: Severity.WARNING,
  summary: `A node still has a startup taint after ${STARTUP_MINUTES} minutes.`,
  *check(subject) {
    for (const pool of subject.pools) {
      const leftOn = (node: Host): Taint[] =>
        isNewNode(node as Node, subject.options.now)
          ? []
          : node.taints.filter((taint) => isStartupTaint(taint, pool));
      for (const { taint, nodes } of holdersOf(pool, leftOn)) {
        yield {
          pool,
          message: `still has the startup taint ${formatTaint(taint)} on ${whichNodes(nodes, pool)}`,
          fix: `see why its agent has not removed it; once that works, run ${subject.onNodes('taint', nodes, `${taintSlot(taint)}-`)}`,
        };
      }
    }
  },
};

export const unevenTaint: AuditRule = {
  id: 'uneven-taint',
  severity: Severity.WARNING,
  summary: 'Only some nodes of a pool that is not declared have a taint.',
  *check(subject) {
    for (const pool of subject.pools
      .filter(({ declared }) => !declared)
      .map((shown) => subject.whole(shown))) {
      for (const { taint, nodes } of holdersOf(pool, (node) => lastingTaints(node))) {
        if (nodes.length === pool.hosts.length) continue;
        yield {
          pool,
          message: `has ${formatTaint(taint)} on only ${whichNodes(nodes, pool)}, so it was added or removed by hand`,
          fix: 'set it on the pool itself, so that every new node has it, or remove it from these nodes',
        };
      }
    }
  },
};

export const unevenLabel: AuditRule = {
  id: 'uneven-label',
  severity: Severity.WARNING,
  summary: 'Only some nodes of a pool have a label that the pool does not declare.',
  *check(subject) {
    const selected = new Set(
      [...subject.workloads.keys()].flatMap(({ pod }) =>
        nodeRequirements(pod).map(({ key }) => key),
      ),
    );
    // Nodes that are grouped only by their taints were never promised to be alike.
    for (const pool of subject.pools
      .filter(({ selector }) => selector)
      .map((shown) => subject.whole(shown))) {
      const holders = new Map<string, Host[]>();
      for (const node of pool.hosts) {
        for (const key of node.labels.keys()) append(holders, key, node);
      }
      for (const [key, nodes] of holders) {
        if (nodes.length === pool.hosts.length || declaresLabel(pool, key)) continue;
        const [value, ...others] = unique(nodes.map(({ labels }) => labels.get(key)!));
        if (others.length > 0 || !subject.isPoolLabel([key, value])) continue;
        yield {
          pool,
          severity: selected.has(key) ? Severity.WARNING : Severity.INFO,
          message: `has the label ${key}=${value} on only ${whichNodes(nodes, pool)}, so the next node may lack it${selected.has(key) ? ', and pods select by it' : ''}`,
          fix: 'set it on the pool itself, or give these nodes a pool of their own',
        };
      }
    }
  },
};

export function declaresLabel({ declared }: Pool, key: string): boolean {
  return (
    declared !== undefined &&
    (Object.hasOwn(declared.labels, key) ||
      declared.requirements.some((requirement) => requirement.key === key))
  );
}

export const podInUntoleratedPool: AuditRule = {
  id: 'pod-in-untolerated-pool',
  severity: Severity.WARNING,
  summary: 'A pod runs on a node whose taint it does not tolerate.',
  *check({ view, pools, workloads }) {
    const guarded = new Map(
      pools.flatMap((pool) =>
        pool.hosts.map(
          (node) =>
            [
              node.name,
              { pool, taints: lastingTaints(node, pool.declared?.startupTaints).filter(isHard) },
            ] as const,
        ),
      ),
    );
    const strays = new Map<Workload, { pod: ClusterPod; pool: Pool; taints: Taint[] }[]>();
    for (const [pod, workload] of view.ownership.workloadOf) {
      const at = guarded.get(pod.node ?? '');
      // The kubelet runs a static pod whatever the taints.
      if (!at || pod.mirror || pod.terminating || isFinished(pod)) continue;
      const taints = at.taints.filter((taint) => !isTolerated(pod.pod.tolerations, taint));
      if (taints.length > 0 && workloads.has(workload)) {
        append(strays, workload, { pod, pool: at.pool, taints });
      }
    }
    for (const [workload, all] of strays) {
      for (const [pool, here] of groupBy(all, (stray) => stray.pool)) {
        const [{ taints }] = here;
        yield {
          workload,
          pool,
          message: `runs ${count(here.length, 'pod')} on ${pool.name} without tolerating ${listTaints(taints)}: ${someOf(here.map(({ pod }) => `${pod.name} on ${pod.node}`))}`,
          fix: `the taint came after the pod, or nodeName went round it; delete the pod to move it, or if it belongs there, ${addTolerations(taints)}`,
        };
      }
    }
  },
};
