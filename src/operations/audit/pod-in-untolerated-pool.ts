import { AuditRule } from './audit-rule';
import { AuditSubject } from './subject';
import { addTolerations, listTaints } from '../../advice/phrases';
import { ClusterPod, isFinished } from '../../model/cluster-pod';
import { append, groupBy } from '../../model/collections';
import { Pool } from '../../model/pool';
import { Severity } from '../../model/settings';
import { lastingTaints } from '../../model/shapes';
import { isHard, Taint } from '../../model/taint';
import { count, someOf } from '../../model/text';
import { isTolerated } from '../../model/toleration';
import { Workload } from '../../model/workload';

interface TaintedNode {
  readonly pool: Pool;
  readonly taints: readonly Taint[];
}

interface MisplacedPod {
  readonly pod: ClusterPod;
  readonly pool: Pool;
  readonly untolerated: readonly Taint[];
}

export const podInUntoleratedPool: AuditRule = {
  id: 'pod-in-untolerated-pool',
  severity: Severity.WARNING,
  summary: 'A pod runs on a node whose taint it does not tolerate.',
  *check(subject) {
    for (const [workload, misplaced] of misplacedPods(subject)) {
      for (const [pool, inPool] of groupBy(misplaced, (each) => each.pool)) {
        const { untolerated } = inPool[0];
        const examples = someOf(inPool.map(({ pod }) => `${pod.name} on ${pod.node}`));
        yield {
          workload,
          pool,
          message:
            `runs ${count(inPool.length, 'pod')} on ${pool.name} ` +
            `without tolerating ${listTaints(untolerated)}: ${examples}`,
          fix:
            'the taint came after the pod, or nodeName went round it; ' +
            `delete the pod to move it, or if it belongs there, ${addTolerations(untolerated)}`,
        };
      }
    }
  },
};

function misplacedPods({ view, pools, workloads }: AuditSubject): Map<Workload, MisplacedPod[]> {
  const nodes = hardTaintsByNode(pools);
  const misplaced = new Map<Workload, MisplacedPod[]>();
  for (const [pod, workload] of view.ownership.workloadOf) {
    const node = nodes.get(pod.node ?? '');
    if (!node || pod.terminating || isFinished(pod)) continue;
    // The kubelet runs a static pod whatever the taints.
    if (pod.mirror) continue;
    const untolerated = node.taints.filter((taint) => !isTolerated(pod.pod.tolerations, taint));
    if (untolerated.length > 0 && workloads.has(workload)) {
      append(misplaced, workload, { pod, pool: node.pool, untolerated });
    }
  }
  return misplaced;
}

/** The lasting taints that keep pods off each node, by the node's name. */
function hardTaintsByNode(pools: readonly Pool[]): Map<string, TaintedNode> {
  const nodes = new Map<string, TaintedNode>();
  for (const pool of pools) {
    for (const node of pool.hosts) {
      const taints = lastingTaints(node, pool.declared?.startupTaints).filter(isHard);
      nodes.set(node.name, { pool, taints });
    }
  }
  return nodes;
}
