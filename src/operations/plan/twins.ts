/** New nodes that are like those of a cluster. */
import { isDaemonPod, isForeignAgent, PlanContext } from './context';
import { ClusterPod, isFinished, READY } from '../../model/cluster-pod';
import { Node } from '../../model/host';
import { Pool } from '../../model/pool';
import { atRest } from '../../model/shapes';
import { LABEL } from '../../model/well-known';
import { isDaemonSet } from '../../model/workload';
import { checkTargeting } from '../../scheduling/daemon-set';
import { admitWorkload } from '../../scheduling/eligibility';

export interface Twin {
  readonly node: Node;
  readonly pool: Pool;
  /** The pods that it starts with. */
  readonly agents: readonly ClusterPod[];
}

/** @param role goes into its name, in a form that no object's name can have */
export function twinOf(name: string, role: 'new' | 'replacement', context: PlanContext): Twin {
  const { inventory, pools } = context.view;
  const original = inventory.nodes.get(name)!;
  const pool = pools.find(({ hosts }) => hosts.some((host) => !host.open && host.name === name))!;
  const node = renamed({ ...original, ...atRest(original, pool) }, `${name} (${role})`);
  const agents = [...fromTemplates(node, context), ...withoutTemplates(original, context)].map(
    (agent) => ({ ...agent, name: `${agent.name} on ${node.name}`, node: node.name }),
  );
  return { node, pool, agents };
}

/** Drivers of local volumes repeat a node's name in labels of their own. */
function renamed(node: Node, name: string): Node {
  const labels = new Map(node.labels).set(LABEL.hostname, name);
  for (const [key, value] of labels) {
    if (value === node.name && /(node|nodename|hostname)$/i.test(key)) labels.set(key, name);
  }
  return { ...node, name, labels, conditions: new Map() };
}

/** These include the DaemonSets that have found no room on the original. */
function fromTemplates(node: Node, { view, admission }: PlanContext): ClusterPod[] {
  return view.ownership.workloads
    .filter((workload) => isDaemonSet(workload) && !workload.admitted)
    .flatMap((workload) => {
      const { kind, namespace, name } = workload;
      const { pod, daemon } = admitWorkload(workload, admission);
      if (checkTargeting(daemon!, node).reasons.length > 0) return [];
      return { ...READY, namespace, name, owner: { kind, name }, pod };
    });
}

function withoutTemplates({ name }: Node, context: PlanContext): ClusterPod[] {
  const isOfUnseenDaemonSet = (pod: ClusterPod): boolean =>
    isDaemonPod(pod) && !context.templateOf(pod) && !context.isOrphan(pod);
  return context
    .podsOn(name)
    .filter((pod) => !isFinished(pod))
    .filter((pod) => pod.mirror || isForeignAgent(pod) || isOfUnseenDaemonSet(pod))
    .map((pod) => ({ ...pod, ...READY, mirror: pod.mirror }));
}
