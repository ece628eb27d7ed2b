/** Rules on the taints and labels of real nodes, whether or not their pool is declared. */
import { AuditRule } from './audit-rule';
import { declaresLabel, nodesByLabelKey, nodesByTaint } from './pool-nodes';
import { whichNodes } from './wording';
import { unique } from '../../model/collections';
import { gpuResources, Host, isControlPlane, Node } from '../../model/host';
import { isNewNode, isStartupTaint, STARTUP_MINUTES } from '../../model/node-startup';
import { nodeRequirements } from '../../model/pod';
import { Severity } from '../../model/settings';
import { lastingTaints } from '../../model/shapes';
import { formatTaint, Taint, taintSlot } from '../../model/taint';
import { TAINT_KEY } from '../../model/well-known';
import { gpuPoolUntainted } from '../../rules/gpu-pool-untainted';
import { guardingTaints } from '../../scheduling/intent';

function isUnguarded(node: Host): boolean {
  return guardingTaints(node).length === 0;
}

export const controlPlaneUntainted: AuditRule = {
  id: 'control-plane-untainted',
  severity: Severity.WARNING,
  summary: 'A control plane node has no taint that keeps workloads off it.',
  *check(subject) {
    const hasWorkers = ![...subject.view.inventory.nodes.values()].every(isControlPlane);
    for (const pool of subject.pools) {
      const open = pool.hosts.filter(isControlPlane).filter(isUnguarded);
      if (open.length === 0) continue;
      yield {
        pool,
        severity: hasWorkers ? Severity.WARNING : Severity.INFO,
        message:
          'lets any pod run beside the API server and etcd: ' +
          `there is no taint on ${whichNodes(open, pool)}`,
        fix: hasWorkers
          ? subject.kubectl('taint', open, `${TAINT_KEY.controlPlane}:NoSchedule`)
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
      const pool = violation.pool!;
      const open = pool.hosts.filter((node) => gpuResources(node).length > 0 && isUnguarded(node));
      yield { ...violation, message: `${violation.message}\nseen on ${whichNodes(open, pool)}` };
    }
  },
};

export const leftoverStartupTaint: AuditRule = {
  id: 'leftover-startup-taint',
  severity: Severity.WARNING,
  summary: `A node still has a startup taint after ${STARTUP_MINUTES} minutes.`,
  *check(subject) {
    for (const pool of subject.pools) {
      const leftOn = (node: Host): Taint[] => {
        if (isNewNode(node as Node, subject.options.now)) return [];
        return node.taints.filter((taint) => isStartupTaint(taint, pool));
      };
      for (const { taint, nodes } of nodesByTaint(pool, leftOn)) {
        const where = whichNodes(nodes, pool);
        const command = subject.kubectl('taint', nodes, `${taintSlot(taint)}-`);
        yield {
          pool,
          message: `still has the startup taint ${formatTaint(taint)} on ${where}`,
          fix: `see why its agent has not removed it; once that works, run ${command}`,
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
    for (const pool of subject.wholePools()) {
      if (pool.declared) continue;
      for (const { taint, nodes } of nodesByTaint(pool, (node) => lastingTaints(node))) {
        if (nodes.length === pool.hosts.length) continue;
        yield {
          pool,
          message:
            `has ${formatTaint(taint)} on only ${whichNodes(nodes, pool)}, ` +
            'so it was added or removed by hand',
          fix:
            'set it on the pool itself, so that every new node has it, ' +
            'or remove it from these nodes',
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
    const requirements = [...subject.workloads.keys()].flatMap(({ pod }) => nodeRequirements(pod));
    const selectedKeys = new Set(requirements.map(({ key }) => key));
    for (const pool of subject.wholePools()) {
      // Nodes that are grouped only by their taints were never promised to be alike.
      if (!pool.selector) continue;
      for (const [key, nodes] of nodesByLabelKey(pool)) {
        if (nodes.length === pool.hosts.length || declaresLabel(pool, key)) continue;
        const [value, ...otherValues] = unique(nodes.map(({ labels }) => labels.get(key)!));
        if (otherValues.length > 0 || !subject.isPoolLabel([key, value])) continue;
        const isSelected = selectedKeys.has(key);
        yield {
          pool,
          severity: isSelected ? Severity.WARNING : Severity.INFO,
          message:
            `has the label ${key}=${value} on only ${whichNodes(nodes, pool)}, ` +
            `so the next node may lack it${isSelected ? ', and pods select by it' : ''}`,
          fix: 'set it on the pool itself, or give these nodes a pool of their own',
        };
      }
    }
  },
};
